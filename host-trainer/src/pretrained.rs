//! The built-in review models, for users who have no labelled data yet.

use std::path::Path;

use lexmote_core::model::format::Header;

use crate::owned_model::OwnedModel;

/// A built-in model of sentiment or of topics. `starters/README.md` credits its data.
#[derive(Clone, Copy)]
pub struct PretrainedModel {
    /// The name that selects the model instead of a path, such as `es` or `es-topics`.
    pub name: &'static str,
    /// The code of the model's language.
    pub code: &'static str,
    /// The contents of the `.lxm` file.
    pub model: &'static [u8],
    phrases: &'static str,
    /// The contents of the `.seen` file: the Bloom filter of the training texts.
    pub(crate) training_texts: &'static [u8],
}

/// Defines the models of the languages `code`. The data is in statics, so that the program has one
/// copy of it however many crates use the constants.
macro_rules! define_models {
    ($($code:literal),*) => {
        /// The sentiment models, which predict `negative`, `neutral` or `positive`. The first is
        /// English.
        pub const ALL: [Self; 6] = [$(define_models!(@model $code, "",
            include_str!(concat!("../starters/", $code, ".txt")))),*];

        /// The multi-label topic models, in the order of [`Self::ALL`].
        pub const TOPICS: [Self; 6] = [$(define_models!(@model $code, "-topics", "")),*];
    };
    (@model $code:literal, $suffix:literal, $phrases:expr) => {{
        static MODEL: &[u8] = include_bytes!(concat!("../starters/", $code, $suffix, ".lxm"));
        static PHRASES: &str = $phrases;
        static TRAINING_TEXTS: &[u8] =
            include_bytes!(concat!("../starters/", $code, $suffix, ".seen"));
        Self {
            name: concat!($code, $suffix),
            code: $code,
            model: MODEL,
            phrases: PHRASES,
            training_texts: TRAINING_TEXTS,
        }
    }};
}

impl PretrainedModel {
    define_models!("en", "id", "es", "fr", "de", "pt");

    /// Returns every sentiment model, and then every topic model.
    pub fn list_models() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Self::TOPICS)
    }

    /// Returns the sentiment model for the language `code`, if there is one.
    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pretrained| pretrained.code == code)
    }

    /// Returns the sentiment or topic model called `name`, if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::list_models().find(|pretrained| pretrained.name == name)
    }

    /// Returns the built-in model whose file is `bytes`.
    pub(crate) fn from_model(bytes: &[u8]) -> Option<Self> {
        Self::list_models().find(|pretrained| pretrained.model == bytes)
    }

    /// Returns the model whose name is `path`, unless a file or a transformer directory exists
    /// there.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_name(path.to_str()?)
            .filter(|_| !path.is_file() && !path.join("config.json").is_file())
    }

    /// Returns the topic model for this model's language.
    pub fn get_topic_model(self) -> Self {
        let topic_model = Self::TOPICS.into_iter().find(|topics| topics.code == self.code);
        topic_model.expect("every language has a topic model")
    }

    /// Loads the model's file.
    pub fn load(self) -> OwnedModel {
        OwnedModel::new(self.model.into()).expect("a built-in model is valid")
    }

    pub(crate) fn get_checksum(self) -> u32 {
        Header::read(self.model).expect("a built-in model is valid").checksum
    }

    /// Returns phrases that together contain every feature of a sentiment model, by descending
    /// frequency. A topic model has none.
    pub fn phrases(self) -> Vec<String> {
        self.phrases.lines().map(String::from).collect()
    }
}
