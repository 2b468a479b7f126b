//! Generates the bundle of prebuilt C libraries that `lexmote export` embeds.

mod archive;
mod libraries;
mod sources;

use anyhow::{Result, ensure};
use lexmote_device::store::Manifest;
use lexmote_export::prebuilt::Bundle;
use xshell::Shell;

use sources::Sources;

const BUNDLE_PATH: &str = "tools/export/prebuilt.xz";

/// Builds the libraries and writes the bundle, unless it is up to date.
pub fn write_bundle(sh: &Shell) -> Result<()> {
    let sources = Sources::collect(sh)?;
    if is_up_to_date(sh, &sources)? {
        return Ok(());
    }
    let builds = libraries::build_variants(sh, &sources.directory)?;
    let bundle = Bundle {
        builder_digest: &compute_builder_digest(),
        sources: sources.borrow_files(),
        variants: builds.iter().map(libraries::Build::to_variant).collect(),
    };
    Ok(sh.write_file(BUNDLE_PATH, bundle.encode()?)?)
}

/// Fails unless the bundle was built from the current sources by the current builder.
pub fn check_bundle(sh: &Shell) -> Result<()> {
    let is_up_to_date = is_up_to_date(sh, &Sources::collect(sh)?)?;
    ensure!(is_up_to_date, "{BUNDLE_PATH} is out of date; run `cargo xtask generate`");
    Ok(())
}

/// Compares the bundle's inputs, because a library's bytes also depend on the compiler's version.
fn is_up_to_date(sh: &Shell, sources: &Sources) -> Result<bool> {
    let bytes = Bundle::decompress(&sh.read_binary_file(BUNDLE_PATH)?).unwrap_or_default();
    Ok(Bundle::parse(&bytes).is_some_and(|bundle| {
        bundle.builder_digest == compute_builder_digest()
            && bundle.sources == sources.borrow_files()
    }))
}

fn compute_builder_digest() -> [u8; 32] {
    let source = concat!(include_str!("libraries.rs"), include_str!("archive.rs"));
    Manifest::compute_digest(source.as_bytes())
}
