//! Errors in a recipe.

use std::fmt;
use std::path::PathBuf;

use lexmote_data::UnknownLanguage;

use crate::lexicon::LexiconKind;

/// Why a recipe is invalid, alone or with the other options.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// A name is neither a built-in recipe nor a file.
    #[error("{name} is neither a file nor one of {}", built_in_names.join(", "))]
    NotFound {
        /// The name.
        name: String,
        /// The built-in recipes.
        built_in_names: Vec<&'static str>,
    },
    /// A recipe file is invalid.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// The error in its text.
        cause: Box<Self>,
    },
    /// The text is not TOML, or a value has the wrong type or is not one of its key's choices.
    #[error("{cause}")]
    InvalidValue {
        /// The parser's message, which names the key or the position.
        cause: String,
    },
    /// No stage or model has this key.
    #[error("unknown recipe key `{key}`; known keys: {}", known_keys.join(", "))]
    UnknownKey {
        /// The key.
        key: String,
        /// All keys.
        known_keys: Vec<&'static str>,
    },
    /// The key `model` names no model.
    #[error("unknown model `{name}`; known models: {}", known_names.join(", "))]
    UnknownModel {
        /// The key's value.
        name: String,
        /// All models.
        known_names: Vec<&'static str>,
    },
    /// The key `lang` names an unsupported language.
    #[error(transparent)]
    UnknownLanguage(#[from] UnknownLanguage),
    /// The key `base` names no built-in recipe.
    #[error("`base` must name a built-in recipe, not {name}")]
    UnknownBase {
        /// The key's value, as TOML.
        name: String,
    },
    /// A number is out of range.
    #[error("`{key}` must be from {min} to {max}, not {value}")]
    OutOfRange {
        /// The key.
        key: &'static str,
        /// Its value.
        value: f32,
        /// The minimum.
        min: f32,
        /// The maximum.
        max: f32,
    },
    /// A vote has no members.
    #[error("a vote needs [[members]]; see the recipe hybrid-vote")]
    NoMembers,
    /// A model search has no candidates.
    #[error("`best` needs [[candidates]]; see the recipe auto")]
    NoCandidates,
    /// A member names the default model, a vote or a search.
    #[error("model `{model}` cannot be one of the [[members]]")]
    InvalidMember {
        /// The member's model.
        model: String,
    },
    /// A key that all members or candidates share is set in one of them.
    #[error("`{key}` belongs at the top of a recipe, not in one {table}")]
    MisplacedKey {
        /// The key.
        key: String,
        /// `member` or `candidate`.
        table: &'static str,
    },
    /// A key would have no effect.
    #[error(
        "recipe key `{key}` does not apply to {subject}{}; valid keys: {}",
        requirement.as_ref().map_or_default(|requirement| format!(" (it needs {requirement})")),
        valid_keys.join(", ")
    )]
    InapplicableKey {
        /// The key.
        key: String,
        /// What it was set for.
        subject: KeySubject,
        /// What would make it apply, if that is known.
        requirement: Option<KeyRequirement>,
        /// The keys that do apply.
        valid_keys: Vec<&'static str>,
    },
    /// No member reads a lexicon's scores.
    #[error(
        "lexicon {name} ({kind}) does not apply to model `{model}` with these keys, which reads no \
         scores from it; slang, lemma and stop-word lists apply to every model"
    )]
    InapplicableLexicon {
        /// The lexicon's name.
        name: String,
        /// The lexicon's kind.
        kind: LexiconKind,
        /// The recipe's model.
        model: &'static str,
    },
    /// A recipe with a `[teacher]` table has a key that is not about the text outside that table.
    #[error("a teacher takes no `{key}` outside [teacher]")]
    KeyOutsideTeacher {
        /// The key.
        key: String,
    },
    /// A teacher's `heads` is empty.
    #[error("`heads` must name at least one head")]
    NoHeads,
    /// The recipe stems, and the languages do not select exactly one stemmer.
    #[error(
        "stemming needs exactly one of English and Indonesian, and the languages are {language_codes:?}"
    )]
    NoStemmer {
        /// The requested or detected languages.
        language_codes: Vec<&'static str>,
    },
}

/// What a recipe key was set for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeySubject {
    /// Training the named model.
    Model(&'static str),
    /// Online learning with the named model.
    Stream(&'static str),
    /// Cleaning texts, without a model.
    Cleaning,
    /// Fine-tuning a transformer.
    Teacher,
    /// Training a recurrent student.
    RecurrentStudent,
}

impl fmt::Display for KeySubject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(name) => write!(formatter, "model `{name}`"),
            Self::Stream(name) => write!(formatter, "a stream with model `{name}`"),
            Self::Cleaning => formatter.write_str("cleaning"),
            Self::Teacher => formatter.write_str("this teacher"),
            Self::RecurrentStudent => formatter.write_str("model `gru` with a teacher"),
        }
    }
}

/// The condition under which a recipe key has an effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyRequirement {
    /// The model is one of these.
    Models(Vec<&'static str>),
    /// The model is not the default one.
    NamedModel,
    /// A condition on other keys, in words.
    Condition(&'static str),
}

impl fmt::Display for KeyRequirement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Models(names) => write!(formatter, "`model` to be {}", names.join(" or ")),
            Self::NamedModel => formatter.write_str("a model other than `default`"),
            Self::Condition(condition) => formatter.write_str(condition),
        }
    }
}
