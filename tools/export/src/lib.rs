//! Exports a model as a C, Arduino or Rust library that contains the core.
//!
//! ```
//! use lexmote_export::{Export, Format, Name, Options};
//!
//! let model = &std::fs::read("../../core/examples/reviews.lxm")?;
//! let options = Options {
//!     format: Format::C,
//!     name: Name::parse("reviews")?,
//!     golden_texts: &["Lovely coffee"],
//!     extra_features: &[],
//! };
//! let directory = tempfile::tempdir()?;
//! Export::new(model, &options)?.write(directory.path())?;
//! assert!(directory.path().join("include/reviews_model.h").is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod description;
mod directory;
mod error;
mod identifier;
mod layout;
mod name;
pub mod prebuilt;
mod template;

use std::collections::BTreeMap;
use std::path::Path;

use description::Description;
pub use description::Sizes;
pub use directory::Changes;
pub use error::{Error, Result};
pub use layout::Format;
use lexmote_core::Model;
pub use name::Name;
use prebuilt::Bundle;

/// The settings of an export.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// The kind of library.
    pub format: Format,
    /// The prefix of the generated identifiers and file names.
    pub name: Name,
    /// The texts whose host scores the generated test checks, besides the model's first labels.
    pub golden_texts: &'a [&'a str],
    /// Cargo features of `lexmote-core` to enable beyond those that the model needs, such as
    /// `all-models`.
    pub extra_features: &'a [&'a str],
}

/// A generated library, in memory.
#[derive(Clone, Debug)]
pub struct Export {
    /// The contents of each file, by relative path with `/` as the separator.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The memory that the model needs.
    pub sizes: Sizes,
    /// The cargo features of the core in the library.
    pub features: Vec<String>,
}

impl Export {
    /// Generates the library for the packed model in `model_bytes`.
    ///
    /// # Errors
    ///
    /// [`Error::Model`] if the model is invalid, and [`Error::UnsupportedFeatures`] if no prebuilt
    /// library has the features that it and `options` need.
    pub fn new(model_bytes: &[u8], options: &Options<'_>) -> Result<Self> {
        let mut features: Vec<&str> = Model::load(model_bytes)?.list_cargo_features().collect();
        features.extend(options.extra_features);
        features.sort_unstable();
        features.dedup();
        let bundle = Bundle::load_embedded();
        let variant =
            bundle.find_smallest_variant(&features).ok_or_else(|| Error::UnsupportedFeatures {
                features: features.iter().map(|&name| name.into()).collect(),
            })?;
        // A Rust library is built from source, so it has exactly the features that it needs.
        let c_variant = (options.format != Format::Rust).then_some(variant);
        let features = c_variant.map_or(&features, |variant| &variant.features);
        let description = Description::new(
            model_bytes,
            &options.name,
            options.golden_texts,
            features,
            c_variant,
        )?;
        Ok(Self {
            files: options.format.generate_files(&description, &bundle, variant),
            sizes: description.sizes,
            features: features.iter().map(|&name| name.into()).collect(),
        })
    }

    /// Writes the library into `directory`, which is created if necessary. It replaces or removes
    /// only files that an earlier export wrote and that are unmodified.
    ///
    /// # Errors
    ///
    /// [`Error::Conflict`] if any other file would be replaced; nothing is written in that case.
    /// [`Error::File`] if a file cannot be read or written.
    pub fn write(&self, directory: &Path) -> Result<Changes> {
        directory::write_files(directory, &self.files)
    }
}
