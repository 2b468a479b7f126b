//! A recipe is a TOML file that configures the stages of training. `docs/recipes.md` lists the
//! keys.
//!
//! ```
//! use lexmote_train::recipe::Recipe;
//!
//! let forest = Recipe::default().with("model", "forest")?.with("clean", "stop-words+stem")?;
//! assert_eq!(forest, Recipe::parse("", "model = 'forest'\nclean = ['stop-words', 'stem']")?);
//! # Ok::<(), lexmote_train::Error>(())
//! ```

mod applicability;
mod built_in;
mod config;
mod keys;
mod nested;
mod recipe_file;
mod teacher;
mod validation;

pub(crate) use config::{EnsembleConfig, MemberConfig, ModelConfig, Voting};
pub use config::{NonInterpretive, format_choice};
pub(crate) use keys::TEXT_KEYS;
pub(crate) use recipe_file::KeyOrigin;
pub use recipe_file::Recipe;
pub use teacher::{Head, PoolingStrategy, TeacherKeys};
pub(crate) use validation::{InvalidOption, has_stop_word_list};

pub use crate::feature_selection::Selector;
pub use crate::preprocessing::Stage;
