//! Parses Fluent files, and formats their messages with a fallback chain.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::memoizer::MemoizerKind;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;
use icu_decimal::input::Decimal;
use icu_decimal::{DecimalFormatter, DecimalFormatterPreferences};
use lexmote_train::escape::quote_excerpt;
use serde_json::Value;
use unic_langid::{CharacterDirection, LanguageIdentifier};

/// The language that has every message, and ends every fallback chain.
pub(super) const FALLBACK_CODE: &str = "en";

/// With a model's label, the id of the message that names that topic.
pub(super) const TOPIC_PREFIX: &str = "topic-";

macro_rules! include_locales {
    ($($code:literal),*) => { [$(($code, include_str!(concat!("../../locales/", $code, ".ftl")))),*] };
}

pub(super) static BUILT_IN_BUNDLES: LazyLock<BTreeMap<String, Arc<Bundle>>> = LazyLock::new(|| {
    let parse_file = |(code, source): (&str, &str)| {
        let bundle = Bundle::parse(format!("{code}.ftl").into(), source.into());
        (code.into(), bundle.expect("the built-in message files are valid").into())
    };
    include_locales!["de", "en", "es", "fr", "id", "pt"].map(parse_file).into()
});

/// A message file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", .path.display())]
pub struct LocaleError {
    pub(super) path: PathBuf,
    pub(super) kind: LocaleErrorKind,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LocaleErrorKind {
    #[error("{0}")]
    Io(std::io::Error),
    #[error("the file name must be a language tag followed by .ftl, such as nl.ftl or pt-BR.ftl")]
    InvalidFileName,
    #[error("line {line_number}: invalid Fluent syntax in {excerpt}: {cause}")]
    Syntax { line_number: usize, excerpt: String, cause: String },
    #[error("{0} is defined twice")]
    DuplicateId(String),
    #[error("another file has the language tag {0}")]
    DuplicateLanguage(String),
    #[error("a new language must define language-name, as in `language-name = Nederlands`")]
    MissingLanguageName,
}

/// The messages of one file.
pub(super) struct Bundle {
    pub(super) language: LanguageIdentifier,
    pub(super) message_ids: Vec<String>,
    messages: FluentBundle<FluentResource>,
}

impl Bundle {
    /// Parses `source`, the contents of `path`, whose file stem is the language tag.
    pub(super) fn parse(path: PathBuf, source: String) -> Result<Self, LocaleError> {
        let create_error = |kind| LocaleError { path: path.clone(), kind };
        let language = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        let language = language
            .filter(|tag: &LanguageIdentifier| tag.language.as_str().len() <= 3)
            .ok_or_else(|| create_error(LocaleErrorKind::InvalidFileName))?;
        let source =
            source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let resource = FluentResource::try_new(source).map_err(|(resource, errors)| {
            let error = &errors[0];
            let preceding_bytes = resource.source().bytes().take(error.pos.start);
            let line_index = preceding_bytes.filter(|&byte| byte == b'\n').count();
            let entry = error.slice.clone().and_then(|span| resource.source().get(span));
            create_error(LocaleErrorKind::Syntax {
                line_number: line_index + 1,
                excerpt: quote_excerpt(entry.unwrap_or_default().trim()),
                cause: error.to_string(),
            })
        })?;
        let message_ids = resource.entries().filter_map(|entry| match entry {
            Entry::Message(message) => Some(message.id.name.to_owned()),
            _ => None,
        });
        let message_ids = message_ids.collect();
        let mut messages = FluentBundle::new_concurrent(vec![language.clone()]);
        // Isolation marks would end up in web hooks and in the terminal.
        messages.set_use_isolating(false);
        messages.set_formatter(Some(format_number));
        if let Err(errors) = messages.add_resource(resource)
            && let Some(FluentError::Overriding { id, .. }) = errors.into_iter().next()
        {
            return Err(create_error(LocaleErrorKind::DuplicateId(id)));
        }
        Ok(Self { language, message_ids, messages })
    }

    /// Formats the message `id`. The errors list each unresolved reference, and are empty if the
    /// message is missing.
    pub(super) fn format(&self, id: &str, args: &FluentArgs) -> Result<String, Vec<FluentError>> {
        let mut errors = Vec::new();
        let pattern = self.messages.get_message(id).and_then(|message| message.value());
        let text =
            pattern.map(|pattern| self.messages.format_pattern(pattern, Some(args), &mut errors));
        text.filter(|_| errors.is_empty()).map(String::from).ok_or(errors)
    }
}

/// A bundle's locale for ICU. Fluent's formatter callback can get it only from the memoizer.
struct NumberLocale(DecimalFormatterPreferences);

impl intl_memoizer::Memoizable for NumberLocale {
    type Args = ();
    type Error = icu_locale_core::ParseError;

    fn construct(language: LanguageIdentifier, (): ()) -> Result<Self, Self::Error> {
        Ok(Self(language.to_string().parse::<icu_locale_core::Locale>()?.into()))
    }
}

/// Formats `value` with the locale's separators. Returns `None` if it is not a number.
fn format_number(value: &FluentValue, memoizer: &impl MemoizerKind) -> Option<String> {
    let FluentValue::Number(number) = value else { return None };
    let preferences =
        memoizer.with_try_get_threadsafe((), |locale: &NumberLocale| locale.0).ok()?;
    let formatter = DecimalFormatter::try_new(preferences, Default::default()).ok()?;
    Some(formatter.format(&number.as_string().parse::<Decimal>().ok()?).to_string())
}

/// One language of the pages.
#[derive(Clone)]
pub(crate) struct Locale {
    /// The bundles to try, in order. The first is in this language.
    pub(super) bundles: Vec<Arc<Bundle>>,
}

impl Locale {
    /// Returns the language tag, such as `pt-BR`.
    pub(crate) fn get_code(&self) -> String {
        self.bundles[0].language.to_string()
    }

    /// Returns the language's name in that language.
    pub(crate) fn get_name(&self) -> String {
        self.format_id("language-name", &Value::Null).unwrap_or_default()
    }

    /// Returns the value of HTML's `dir` attribute.
    pub(crate) fn get_direction(&self) -> &'static str {
        match self.bundles[0].language.character_direction() {
            CharacterDirection::RTL => "rtl",
            _ => "ltr",
        }
    }

    /// Formats the message `id` with the JSON object `args`. Returns `None` if no bundle has the
    /// message, or if it needs an argument that `args` lacks.
    pub(crate) fn format_id(&self, id: &str, args: &Value) -> Option<String> {
        let convert_arg = |value: &Value| match value.as_f64() {
            Some(number) => FluentValue::from(number),
            None => self.format_json(value).into(),
        };
        let entries = args.as_object().into_iter().flatten();
        let args = entries.map(|(name, value)| (name.as_str(), convert_arg(value))).collect();
        self.bundles.iter().find_map(|bundle| bundle.format(id, &args).ok())
    }

    /// Returns the name of a model's topic, or `label` if no bundle has one.
    pub(crate) fn format_topic(&self, label: &str) -> String {
        self.format_id(&format!("{TOPIC_PREFIX}{label}"), &Value::Null)
            .unwrap_or_else(|| label.into())
    }

    /// Formats the JSON form of a message: a string verbatim, an object by its `id` and `args`, or
    /// an array as its non-empty elements with spaces between them.
    pub(crate) fn format_json(&self, message: &Value) -> String {
        match message {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(parts) => {
                let texts = parts.iter().map(|part| self.format_json(part));
                texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
            }
            _ => match message["id"].as_str() {
                Some(id) => self.format_id(id, &message["args"]).unwrap_or_else(|| id.into()),
                None => message.to_string(),
            },
        }
    }
}
