//! Changes the settings, from the owner's form or from the command line. Every value is
//! validated before any is saved.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lexmote_train::escape::{encode_hex, quote_excerpt};
use sha2::{Digest, Sha256};

use super::Kiosk;
use crate::alert;
use crate::error::{Result, refuse};
use crate::locale::message;
use crate::models::SentimentModel;
use crate::names::parse_line;
use crate::store::{ModelRecord, Settings};

/// In characters.
const MAX_NAME_LENGTH: usize = 80;
/// In characters.
const MAX_QUESTION_LENGTH: usize = 120;

impl Kiosk {
    /// Applies `edit`, which assigns a form's values, to the settings, and saves them if they are
    /// valid. A blank URL or question is removed.
    pub(crate) fn save_settings(&self, edit: impl FnOnce(&mut Settings)) -> Result<()> {
        let is_new_url = self.update_config(|store, config| {
            let mut settings = config.settings.clone();
            edit(&mut settings);
            self.normalize_settings(&mut settings)?;
            store.write_settings(&settings)?;
            Ok(settings.alert_url != config.settings.alert_url)
        })?;
        if is_new_url { self.alerts.clear_failures() } else { Ok(()) }
    }

    fn normalize_settings(&self, settings: &mut Settings) -> Result<()> {
        settings.name = parse_name(&settings.name)?;
        settings.language = self.parse_language(&settings.language)?;
        settings.languages =
            settings.languages.as_deref().map(|codes| self.parse_languages(codes)).transpose()?;
        settings.alert_url = alert::parse_url(settings.alert_url.as_deref().unwrap_or_default())?;
        settings.public_url.take_if(|url| url.trim().is_empty());
        for question in settings.questions.values_mut() {
            *question = parse_line(question, "field-question", MAX_QUESTION_LENGTH)?;
        }
        settings.questions.retain(|_, question| !question.is_empty());
        match settings.summary_hour {
            Some(hour @ 24..) => refuse(format!("the summary's hour is {hour}; the maximum is 23")),
            Some(_) if settings.alert_url.is_none() => refuse(message!("error-summary-needs-url")),
            _ => Ok(()),
        }
    }

    /// Returns the canonical form of `code`, which must have a message file.
    fn parse_language(&self, code: &str) -> Result<String> {
        let Some(locale) = self.locales.find(code) else {
            let codes: Vec<_> = self.locales.iter().map(|locale| locale.get_code()).collect();
            return refuse(format!(
                "the language must be one of {}, not {}",
                codes.join(", "),
                quote_excerpt(code)
            ));
        };
        Ok(locale.get_code())
    }

    /// Returns the distinct canonical forms of `codes`, in their order.
    fn parse_languages(&self, codes: &[String]) -> Result<Vec<String>> {
        let mut languages = Vec::new();
        for code in codes {
            let language = self.parse_language(code)?;
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
        Ok(languages)
    }

    /// Applies `--name`, `--lang`, `--languages` and `--model`; `model` is a file's name and its bytes.
    ///
    /// Without `language`, a new `languages` that omits the default language makes its first code
    /// the default.
    ///
    /// A value takes effect the first time that it is passed. Passing it again, as a service does
    /// at each start, keeps what the owner has chosen since. Returns a note for each value that
    /// is overridden in this way.
    ///
    /// # Errors
    ///
    /// If a value is invalid, in which case nothing is saved; or if the database fails.
    pub fn apply_startup_options(
        &self,
        name: Option<&str>,
        language: Option<&str>,
        languages: Option<&[String]>,
        model: Option<(String, Vec<u8>)>,
    ) -> Result<Vec<String>> {
        let name = name.map(parse_name).transpose()?;
        let language = language.map(|code| self.parse_language(code)).transpose()?;
        let languages = languages.map(|codes| self.parse_languages(codes)).transpose()?;
        let model = model
            .map(|(file_name, bytes)| SentimentModel::new(bytes).map(|model| (file_name, model)));
        let model = model.transpose()?;

        let previous = self.get_config().settings.clone();
        let mut settings = previous.clone();
        let mut notes = Vec::new();
        if let Some(codes) = languages {
            if settings.startup_languages.replace(codes.join(",")) != Some(codes.join(",")) {
                if language.is_none() && !codes.contains(&settings.language) {
                    settings.language = codes.first().unwrap_or(&settings.language).clone();
                }
                settings.languages = Some(codes);
            } else if !has_same_languages(&settings, codes) {
                notes.push("the languages saved in Settings override --languages".into());
            }
        }
        for (flag, value, last_value, setting) in [
            ("--name", name, &mut settings.startup_name, &mut settings.name),
            ("--lang", language, &mut settings.startup_language, &mut settings.language),
        ] {
            let Some(value) = value else { continue };
            if last_value.as_ref() != Some(&value) {
                *last_value = Some(value.clone());
                *setting = value;
            } else if *setting != value {
                notes.push(format!(
                    "{}, saved in Settings, overrides {flag}",
                    quote_excerpt(setting)
                ));
            }
        }
        settings.startup_model =
            model.as_ref().map(|(_, model)| encode_hex(&Sha256::digest(model.bytes())));
        if let Some((file_name, model)) = model {
            let is_repeated = settings.startup_model == previous.startup_model
                && settings.language == previous.language;
            if !self.is_base_model(&settings.language, &model)? {
                if is_repeated {
                    notes.push(
                        "--model is not in use, since it was undone or the language was changed; \
                         to use it again, start once without --model"
                            .into(),
                    );
                } else {
                    self.adopt_base_model(&settings.language, &file_name, model)?;
                }
            }
        }
        self.update_settings(|saved| *saved = settings)?;
        Ok(notes)
    }

    /// Whether `model` is in use for `language`, or is the one that retraining started from.
    fn is_base_model(&self, language: &str, model: &SentimentModel) -> Result<bool> {
        let models = self.store.list_models(language)?;
        let base = models.iter().rfind(|adopted| !adopted.is_retrained);
        Ok(base.is_some_and(|base| base.bytes == model.bytes()))
    }

    fn adopt_base_model(
        &self,
        language: &str,
        file_name: &str,
        model: SentimentModel,
    ) -> Result<()> {
        let description = message!("model-given", file = file_name);
        let time = Timestamp::now();
        let model =
            ModelRecord { bytes: model.bytes().into(), description, is_retrained: false, time };
        self.update_config(|store, _| store.add_model(language, &model))
    }
}

/// Returns whether `codes` would enable the languages that `settings` does.
fn has_same_languages(settings: &Settings, codes: Vec<String>) -> bool {
    let requested = Settings { languages: Some(codes), ..settings.clone() };
    BTreeSet::from_iter(requested.list_languages())
        == BTreeSet::from_iter(settings.list_languages())
}

/// Collapses white space in the kiosk's name, and checks its length.
pub(crate) fn parse_name(name: &str) -> Result<String> {
    parse_line(name, "field-name", MAX_NAME_LENGTH)
}
