//! The prebuilt static libraries, and the Rust source that they were built from.
//!
//! `cargo xtask generate` writes them to `prebuilt.xz`, as one xz stream, in which the libraries'
//! common code is stored once.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::LazyLock;

use lzma_rust2::{XzOptions, XzReader, XzWriter};
use serde::{Deserialize, Serialize};

/// The Rust targets of the libraries for microcontrollers.
pub const MCU_TARGETS: [&str; 4] = [THUMBV6M, THUMBV7M, THUMBV7EM_HARD_FLOAT, RV32IMC];
/// The target for the Cortex-M0, M0+ and M23.
pub const THUMBV6M: &str = "thumbv6m-none-eabi";
/// The target for the Cortex-M3, and for the M4, M7 and M33 with the soft-float ABI.
pub const THUMBV7M: &str = "thumbv7m-none-eabi";
/// The target for the Cortex-M4, M7 and M33 with the hard-float ABI.
pub const THUMBV7EM_HARD_FLOAT: &str = "thumbv7em-none-eabihf";
/// The target for RV32IMC and RV32IMAC.
pub const RV32IMC: &str = "riscv32imc-unknown-none-elf";
/// The target for tests on x86-64 Linux. It has the same code paths as a microcontroller.
pub const HOST_TARGET: &str = "x86_64-unknown-none";

/// The xz preset whose dictionary, of 16 MiB, is larger than the bundle.
const XZ_PRESET: u32 = 7;

/// The contents of `prebuilt.xz`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle<'a> {
    /// The digest of the program that built the libraries.
    pub builder_digest: &'a [u8],
    /// The files of a cargo workspace with the C API and its dependencies, by relative path.
    pub sources: BTreeMap<&'a str, &'a [u8]>,
    /// One build per set of cargo features.
    pub variants: Vec<Variant<'a>>,
}

/// The libraries that were built with one set of cargo features.
#[derive(Debug, Serialize, Deserialize)]
pub struct Variant<'a> {
    /// The features of `lexmote-core`, including those that others imply.
    #[serde(borrow)]
    pub features: Vec<&'a str>,
    /// Whether the libraries have the functions for model slots and updates.
    pub has_slots: bool,
    /// The size in bytes of a `LexmoteModel` on a microcontroller.
    pub model_size: usize,
    /// The size in bytes of a `LexmoteClassifier` on a microcontroller.
    pub classifier_size: usize,
    /// The contents of `liblexmote.a`, by Rust target.
    pub libraries: BTreeMap<&'a str, &'a [u8]>,
}

impl Bundle<'static> {
    /// Returns the bundle that is embedded in this crate.
    pub fn load_embedded() -> Self {
        static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
            Bundle::decompress(include_bytes!("../prebuilt.xz")).expect("prebuilt.xz is valid")
        });
        Self::parse(&BYTES).expect("prebuilt.xz contains a bundle")
    }
}

impl<'a> Bundle<'a> {
    /// Decompresses the contents of `prebuilt.xz`.
    ///
    /// # Errors
    ///
    /// `compressed` is not a valid xz stream.
    pub fn decompress(compressed: &[u8]) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        XzReader::new(compressed, false).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Parses the result of [`Self::decompress`]. Returns `None` if it is malformed.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// Returns the contents of `prebuilt.xz` for this bundle.
    ///
    /// # Errors
    ///
    /// Serialization or compression fails.
    pub fn encode(&self) -> io::Result<Vec<u8>> {
        let mut writer = XzWriter::new(Vec::new(), XzOptions::with_preset(XZ_PRESET))?;
        writer.write_all(&postcard::to_vec(self).map_err(io::Error::other)?)?;
        writer.finish()
    }

    /// Returns the variant with the fewest features among those that have all of `features`.
    pub fn find_smallest_variant(&self, features: &[&str]) -> Option<&Variant<'a>> {
        self.variants
            .iter()
            .filter(|variant| features.iter().all(|feature| variant.features.contains(feature)))
            .min_by_key(|variant| variant.features.len())
    }
}
