//! Loads a kiosk's languages, and selects one for a browser.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use fluent_bundle::resolver::errors::{ReferenceKind, ResolverError};
use fluent_bundle::{FluentArgs, FluentError};
use unic_langid::LanguageIdentifier;

use super::bundle::{
    BUILT_IN_BUNDLES, Bundle, FALLBACK_CODE, Locale, LocaleError, LocaleErrorKind, TOPIC_PREFIX,
};

/// The subdirectory of the data directory that holds the owner's message files.
const DIRECTORY_NAME: &str = "locales";

/// The built-in languages, and those that the owner's files add or override.
pub(crate) struct Locales {
    locales_by_code: BTreeMap<String, Arc<Locale>>,
    /// For each of the owner's languages, the ids of the messages that fall back, if any do.
    pub(crate) unusable_ids_by_code: BTreeMap<String, Vec<String>>,
}

impl Locales {
    /// Reads every `locales/*.ftl` in `data_directory`. A message is looked up in the language,
    /// then in the language without its region, then in English; in each, the owner's file first.
    pub(crate) fn load(data_directory: &Path) -> Result<Self, LocaleError> {
        let custom_bundles = read_bundles(&data_directory.join(DIRECTORY_NAME))?;
        let create_locale = |(code, bundle): (&String, &Arc<Bundle>)| {
            let codes = [code, bundle.language.language.as_str(), FALLBACK_CODE];
            let bundles =
                codes.map(|code| [custom_bundles.get(code), BUILT_IN_BUNDLES.get(code)]).concat();
            (
                code.clone(),
                Locale { bundles: bundles.into_iter().flatten().cloned().collect() }.into(),
            )
        };
        let unusable_ids =
            custom_bundles.iter().map(|(code, bundle)| (code.clone(), list_unusable_ids(bundle)));
        Ok(Self {
            locales_by_code: BUILT_IN_BUNDLES
                .iter()
                .chain(&custom_bundles)
                .map(create_locale)
                .collect(),
            unusable_ids_by_code: unusable_ids.filter(|(_, ids)| !ids.is_empty()).collect(),
        })
    }

    /// Iterates over the languages in the order of their tags.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Locale>> {
        self.locales_by_code.values()
    }

    /// Returns the language whose tag is exactly `code`.
    pub(crate) fn find(&self, code: &str) -> Option<&Arc<Locale>> {
        self.locales_by_code.get(code)
    }

    /// Returns the language `code`, or English if its file has been removed.
    pub(crate) fn get(&self, code: &str) -> &Arc<Locale> {
        self.find(code).unwrap_or_else(|| self.get_fallback())
    }

    /// Returns English.
    pub(crate) fn get_fallback(&self) -> &Arc<Locale> {
        &self.locales_by_code[FALLBACK_CODE]
    }
}

/// Returns the best of `candidates` for the value of an `Accept-Language` header.
pub(crate) fn negotiate_locale<'a>(
    candidates: &[&'a Arc<Locale>],
    header_value: &str,
) -> Option<&'a Arc<Locale>> {
    let mut preferences = accept_language::parse_with_quality(header_value).into_iter();
    preferences.find_map(|(tag, quality)| {
        let tag = tag.parse::<LanguageIdentifier>().ok().filter(|_| quality > 0.0)?;
        let matches =
            candidates.iter().filter(|locale| locale.bundles[0].language.language == tag.language);
        // Without an exact match the first is chosen, and `pt` sorts before `pt-BR`.
        matches.min_by_key(|locale| locale.bundles[0].language != tag).copied()
    })
}

/// Parses the message files in `directory`, which need not exist.
fn read_bundles(directory: &Path) -> Result<BTreeMap<String, Arc<Bundle>>, LocaleError> {
    let entries = match directory.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => entries,
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => {
            return Err(LocaleError { path: directory.into(), kind: LocaleErrorKind::Io(error) });
        }
    };
    let mut bundles = BTreeMap::new();
    for entry in entries {
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if is_hidden || !path.extension().is_some_and(|name| name.eq_ignore_ascii_case("ftl")) {
            continue;
        }
        let create_error = |kind| LocaleError { path: path.clone(), kind };
        let source = std::fs::read_to_string(&path)
            .map_err(|error| create_error(LocaleErrorKind::Io(error)))?;
        let bundle = Bundle::parse(path.clone(), source)?;
        let code = bundle.language.to_string();
        let has_name = bundle.format("language-name", &FluentArgs::new()).is_ok();
        if !has_name && !BUILT_IN_BUNDLES.contains_key(&code) {
            return Err(create_error(LocaleErrorKind::MissingLanguageName));
        } else if bundles.insert(code.clone(), Arc::new(bundle)).is_some() {
            return Err(create_error(LocaleErrorKind::DuplicateLanguage(code)));
        }
    }
    Ok(bundles)
}

/// Returns the ids in `bundle` that English lacks, or that use a variable that English does not.
/// They are not errors, since an upgrade that renames a message must not stop the kiosk.
fn list_unusable_ids(bundle: &Bundle) -> Vec<String> {
    let english = &BUILT_IN_BUNDLES[FALLBACK_CODE];
    let is_usable = |id: &String| {
        let errors = english.format(id, &FluentArgs::new()).err().unwrap_or_default();
        let args = errors.into_iter().filter_map(|error| match error {
            FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable {
                id,
            })) => Some((id, 2)),
            _ => None,
        });
        let is_known = english.message_ids.contains(id) || id.starts_with(TOPIC_PREFIX);
        is_known && bundle.format(id, &args.collect()).is_ok()
    };
    bundle.message_ids.iter().filter(|id| !is_usable(id)).cloned().collect()
}
