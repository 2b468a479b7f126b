//! Tests on small crates in temporary directories.

use crate::graph::find_cycles;
use crate::parse::parse_crate;

/// Writes `files`, and returns the cycles of the crate whose root is `lib.rs`.
fn list_cycles(files: &[(&str, &str)]) -> anyhow::Result<Vec<String>> {
    let directory = tempfile::tempdir()?;
    for (name, source) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.with_file_name(""))?;
        std::fs::write(path, source)?;
    }
    let tree = parse_crate(&directory.path().join("lib.rs"))?;
    Ok(find_cycles(&tree).iter().map(|cycle| cycle.modules.join(" ")).collect())
}

/// Returns the cycles of a crate whose module `b` imports from `a`, and whose root ends with
/// `root_source`.
fn list_cycles_with_module(root_source: &str, a_source: &str) -> Vec<String> {
    let root_source = format!("mod a; mod b; {root_source}");
    let b_source = "use crate::a::A; pub struct B;";
    list_cycles(&[("lib.rs", &root_source), ("a.rs", a_source), ("b.rs", b_source)]).unwrap()
}

#[test]
fn finds_cycle_through_each_kind_of_reference() {
    for (root_source, a_source) in [
        ("", "use crate::b::B;"),
        ("", "use super::{b::{self as alias}};"),
        ("", "use crate::b::*;"),
        ("", "fn f() -> Vec<crate::b::B> {}"),
        ("", "fn f() { use crate::b::B; }"),
        ("", "fn f() { assert!(matches!(x, crate::b::B)); }"),
        ("", "#[cfg(test)] mod tests { use super::super::b::B; }"),
        ("pub use b::B as Renamed;", "use crate::Renamed;"),
        ("pub use b::*;", "use crate::B;"),
        ("use b::B;", "use super::*; fn f(_: B) {}"),
        ("use b::B;", "use crate as root; fn f(_: root::B) {}"),
    ] {
        assert_eq!(list_cycles_with_module(root_source, a_source), ["a b"], "{a_source}");
    }
}

#[test]
fn ignores_names_that_are_not_dependencies() {
    for (root_source, a_source) in [
        ("", ""),
        ("pub struct Shared(b::B);", "use crate::Shared;"),
        ("pub use b::*; pub use a::*;", "use crate::*; fn f(_: Vec<u8>) {}"),
        ("use b::B;", "use super::*; struct B; fn f(b: B) { drop(b) }"),
        ("", "/// See [`crate::b::B`].\nfn f() { \"crate::b::B\"; other::b::B; }"),
    ] {
        assert_eq!(list_cycles_with_module(root_source, a_source), [""; 0], "{a_source}");
    }
}

#[test]
fn finds_long_cycle_among_nested_modules_in_conditional_files() {
    let cycles = list_cycles(&[
        ("lib.rs", "mod outer; pub use outer::First;"),
        (
            "outer/mod.rs",
            r#"mod a; mod b; #[cfg_attr(unix, path = "unix.rs")] mod c; pub use a::First;"#,
        ),
        ("outer/a.rs", "mod inner; pub struct First;"),
        ("outer/a/inner.rs", "use crate::outer::b::Second;"),
        ("outer/b.rs", "use super::c::Third;"),
        ("outer/c.rs", ""),
        ("outer/unix.rs", "use crate::First;"),
    ]);
    assert_eq!(cycles.unwrap(), ["outer::a outer::b outer::c"]);
}

#[test]
fn fails_on_missing_or_invalid_module_file() {
    assert!(list_cycles(&[("lib.rs", "mod a;")]).is_err());
    assert!(list_cycles(&[("lib.rs", "mod a;"), ("a.rs", "fn")]).is_err());
}
