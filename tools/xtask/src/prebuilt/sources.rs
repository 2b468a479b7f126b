//! Copies the C API and its dependencies into a standalone cargo workspace.
//!
//! The prebuilt libraries are built from it, and every export contains it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use toml::{Table, Value};
use xshell::{Shell, cmd};

/// The directory and the name of each package.
const PACKAGES: [(&str, &str); 3] =
    [("core", "lexmote-core"), ("firmware/device", "lexmote-device"), ("tools/c-api", "lexmote-c")];
const LICENSES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// A workspace on disk, and the contents of its files by relative path.
pub struct Sources {
    pub directory: PathBuf,
    files: BTreeMap<String, String>,
}

impl Sources {
    /// Writes the workspace to `target/prebuilt`.
    pub fn collect(sh: &Shell) -> Result<Self> {
        let root: Table = sh.read_file("Cargo.toml")?.parse()?;
        let mut files = BTreeMap::from([("Cargo.toml".into(), create_root_manifest(&root))]);
        for (directory, package) in PACKAGES {
            let _directory_guard = sh.push_dir(directory);
            let manifest = convert_manifest(sh.read_file("Cargo.toml")?.parse()?, &root)?;
            files.insert(format!("{package}/Cargo.toml"), manifest);
            let listing =
                cmd!(sh, "git ls-files --cached --others --exclude-standard src include").read()?;
            for path in listing.lines().filter(|path| sh.path_exists(path)) {
                files.insert(format!("{package}/{path}"), sh.read_file(path)?);
            }
        }
        for license in LICENSES {
            files.insert(format!("lexmote-core/{license}"), sh.read_file(license)?);
        }
        files.insert("Cargo.lock".into(), sh.read_file("Cargo.lock")?);

        let directory = crate::get_workspace_root().join("target/prebuilt");
        sh.remove_path(&directory)?;
        let _directory_guard = sh.push_dir(sh.create_dir(&directory)?);
        files.iter().try_for_each(|(path, text)| sh.write_file(path, text))?;
        // This removes the unused packages from the lockfile, and keeps the others' versions.
        cmd!(sh, "cargo update --quiet --workspace").quiet().run()?;
        files.insert("Cargo.lock".into(), sh.read_file("Cargo.lock")?);
        Ok(Self { directory, files })
    }

    pub fn borrow_files(&self) -> BTreeMap<&str, &[u8]> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())).collect()
    }
}

fn create_root_manifest(root: &Table) -> String {
    let members = PACKAGES.map(|(_, package)| package).to_vec();
    let profile = root["profile"]["firmware"].clone();
    let manifest = toml::toml! {
        [workspace]
        resolver = "3"
        members = members
        default-members = ["lexmote-c"]
        [profile]
        firmware = profile
    };
    manifest.to_string()
}

/// Returns a package's `manifest` without its tests, and with the values that it inherits from the
/// `root` manifest. A Rust export copies the core's package into the user's workspace.
fn convert_manifest(mut manifest: Table, root: &Table) -> Result<String> {
    for key in ["dev-dependencies", "example", "test", "bench", "lints"] {
        manifest.remove(key);
    }
    let library = manifest.entry("lib").or_insert(Table::new().into());
    let library = library.as_table_mut().context("`lib` is not a table")?;
    library.extend(toml::toml! { test = false doctest = false });
    resolve_inheritance(&mut manifest, "", &root["workspace"]);
    Ok(manifest.to_string())
}

/// Replaces each `workspace = true` under `table`, whose key is `section`, with its value.
fn resolve_inheritance(table: &mut Table, section: &str, workspace: &Value) {
    for (key, value) in table.iter_mut() {
        let Value::Table(fields) = value else { continue };
        if fields.remove("workspace").is_none() {
            resolve_inheritance(fields, key, workspace);
        } else if section == "package" {
            *value = workspace[section][key].clone();
        } else {
            inherit_dependency(fields, key, &workspace[section][key]);
        }
    }
}

/// Merges the `inherited` declaration of the dependency `name` into its `fields`.
fn inherit_dependency(fields: &mut Table, name: &str, inherited: &Value) {
    let Value::Table(inherited) = inherited else {
        fields.insert("version".into(), inherited.clone());
        return;
    };
    for (key, value) in inherited {
        match (fields.get_mut(key), value) {
            (Some(Value::Array(features)), Value::Array(more)) => features.extend_from_slice(more),
            _ if key == "path" => _ = fields.insert(key.into(), format!("../{name}").into()),
            _ => _ = fields.insert(key.into(), value.clone()),
        }
    }
}
