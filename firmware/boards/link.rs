//! The build script of every board, which links with the board's `layout.x`.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=layout.x");
    println!("cargo::rustc-link-search={}", var("CARGO_MANIFEST_DIR").unwrap());
    for script in ["layout.x", "link.x", "defmt.x"] {
        println!("cargo::rustc-link-arg=-T{script}");
    }
}
