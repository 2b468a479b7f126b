//! Generates the derived files, which are committed so that users need no extra tools.

use anyhow::{Result, ensure};
use lexmote_device::store::Manifest;
use lexmote_link::BOARDS;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use crate::{cross, prebuilt, unicode};

const IMAGE_DIRECTORY: &str = "tools/link/images";
/// Git pathspecs of the firmware's sources.
const FIRMWARE_SOURCES: [&str; 7] = [
    ".cargo/config.toml",
    "core/Cargo.toml",
    "core/src",
    "firmware",
    ":!firmware/boards/baseline",
    ":!firmware/boards/gauge",
    ":!firmware/boards/proof",
];

/// Returns the bytes of the example model, and its training set.
pub fn train_example_model() -> Result<(Vec<u8>, Dataset)> {
    let data = Dataset::read("examples/reviews.csv", &ReadOptions::default())?;
    Ok((train(&data, None, &Options { budget: 8 << 10, ..Options::default() })?.bytes, data))
}

/// Returns the SHA-256 of the firmware's sources, in hex. An image's bytes depend on the build
/// directory, so staleness is detected from its sources.
fn hash_firmware_sources(sh: &Shell) -> Result<Vec<u8>> {
    let listing = cmd!(sh, "git ls-files --cached --others --exclude-standard")
        .args(FIRMWARE_SOURCES)
        .read()?;
    let mut files: Vec<&str> = listing.lines().filter(|file| sh.path_exists(file)).collect();
    files.sort_unstable();
    let texts = files.iter().map(|file| Ok(sh.read_file(file)?.replace('\r', "")));
    let digest = Manifest::compute_digest(texts.collect::<Result<String>>()?.as_bytes());
    Ok((lexmote_train::escape::encode_hex(&digest) + "\n").into())
}

/// Returns the path and contents of each generated file, except the firmware images and the C libraries.
fn generate_files(sh: &Shell) -> Result<[(String, Vec<u8>); 4]> {
    let config =
        cbindgen::Config::from_file("tools/c-api/cbindgen.toml").map_err(anyhow::Error::msg)?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("tools/c-api/src/lib.rs")
        .generate()?
        .write(&mut header);
    Ok([
        (unicode::PATH.into(), unicode::generate_source().into()),
        ("core/examples/reviews.lxm".into(), train_example_model()?.0),
        ("tools/c-api/include/lexmote.h".into(), header),
        (format!("{IMAGE_DIRECTORY}/sources.sha256"), hash_firmware_sources(sh)?),
    ])
}

/// Writes every generated file. Run it twice after a change to the Unicode tables, because xtask
/// itself is built with them.
pub fn write_files(sh: &Shell) -> Result<()> {
    for board in &BOARDS {
        let package = cross::get_package_name(board);
        sh.copy_file(
            cross::build_package(sh, &package, board.target)?.join(package),
            format!("{IMAGE_DIRECTORY}/{}.elf", board.name),
        )?;
    }
    generate_files(sh)?.into_iter().try_for_each(|(path, bytes)| sh.write_file(path, bytes))?;
    // The bundle contains the C header and the Unicode tables.
    prebuilt::write_bundle(sh)
}

/// Fails if a generated file is out of date, or a board's firmware does not build.
pub fn check_files(sh: &Shell) -> Result<()> {
    for (path, bytes) in generate_files(sh)? {
        ensure!(
            sh.read_binary_file(&path)? == bytes,
            "{path} is out of date; run `cargo xtask generate`"
        );
    }
    prebuilt::check_bundle(sh)?;
    BOARDS.iter().try_for_each(|board| {
        cross::build_package(sh, &cross::get_package_name(board), board.target).map(drop)
    })
}
