//! Tests that an export replaces only its own, unmodified files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lexmote_export::{Changes, Error, Export, Sizes};

const CHECKSUM_FILE: &str = ".lexmote-export.sha256";

fn write_export(directory: &Path, files: &[(&str, &str)]) -> Result<Changes, Error> {
    let export = Export {
        files: files.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
        sizes: Sizes { model_bytes: 0, scratch_len: 0, ram_bytes: 0 },
        features: Vec::new(),
    };
    export.write(directory)
}

/// Returns the contents of every file under `directory`, by path.
fn read_tree(directory: &Path) -> BTreeMap<PathBuf, String> {
    let read_entry = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => BTreeMap::from([(path, text)]),
        Err(_) => read_tree(&path),
    };
    directory.read_dir().unwrap().flat_map(|entry| read_entry(entry.unwrap().path())).collect()
}

#[track_caller]
fn assert_conflict(directory: &Path, files: &[(&str, &str)], expected_path: &str) {
    let before = read_tree(directory);
    let error = write_export(directory, files).unwrap_err();
    assert!(
        matches!(&error, Error::Conflict { paths, .. } if paths == &[Path::new(expected_path)]),
        "{error}"
    );
    assert_eq!(read_tree(directory), before);
}

#[test]
fn replaces_and_removes_only_unmodified_files() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    write_export(root, &[("src/a.c", "1\n"), ("old/deep/b.c", "1"), ("edited.c", "1")]).unwrap();
    fs::write(root.join("edited.c"), "edited").unwrap();
    fs::write(root.join("src/user.c"), "user").unwrap();
    // Git converts line endings on Windows.
    fs::write(root.join("src/a.c"), "1\r\n").unwrap();

    let changes = write_export(root, &[("src/a.c", "2\n")]).unwrap();
    assert_eq!(changes.removed_paths, [Path::new("old/deep/b.c")]);
    assert_eq!(changes.kept_paths, [Path::new("edited.c")]);
    assert!(!root.join("old").exists());
    for (path, expected) in [("src/a.c", "2\n"), ("src/user.c", "user"), ("edited.c", "edited")] {
        assert_eq!(fs::read_to_string(root.join(path)).unwrap(), expected);
    }
}

#[test]
fn conflict_changes_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    fs::write(root.join("README.md"), "user").unwrap();
    assert_conflict(root, &[("a.c", "1"), ("README.md", "1")], "README.md");

    write_export(root, &[("a.c", "1"), ("b.c", "1")]).unwrap();
    fs::write(root.join("b.c"), "edited").unwrap();
    assert_conflict(root, &[("a.c", "2"), ("b.c", "2")], "b.c");

    fs::create_dir(root.join("c.c")).unwrap();
    assert_conflict(root, &[("a.c", "2"), ("c.c", "2")], "c.c");
}

#[cfg(unix)]
#[test]
fn does_not_write_through_symbolic_link() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    write_export(root, &[("a.c", "1")]).unwrap();
    fs::rename(root.join("a.c"), root.join("user.c")).unwrap();
    std::os::unix::fs::symlink("user.c", root.join("a.c")).unwrap();
    assert_conflict(root, &[("a.c", "2")], "a.c");
}

#[test]
fn rejects_checksum_file_with_path_outside_directory() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path().join("export");
    write_export(&root, &[("a.c", "1")]).unwrap();
    fs::write(directory.path().join("a.c"), "1").unwrap();
    let checksums = fs::read_to_string(root.join(CHECKSUM_FILE)).unwrap();
    fs::write(root.join(CHECKSUM_FILE), checksums.replace("a.c", "../a.c")).unwrap();

    let error = write_export(&root, &[]).unwrap_err();
    assert!(matches!(error, Error::InvalidChecksums { line_number: 1, .. }), "{error}");
    assert!(directory.path().join("a.c").exists());
}
