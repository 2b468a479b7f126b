//! Finds annotation artefacts that leak the label, and removes tokens from the text.

use std::borrow::Cow;
use std::fmt;

use lexmote_core::text::Kind;
use rustc_hash::FxHashMap;

use super::tasks::get_mbti_letter;
use super::{Dataset, limits};
use crate::label_keys::normalize_label;
use crate::labels::LabelColumn;
use crate::tokens::for_each_token;

const MAX_SAMPLE_ROWS: usize = 20_000;
/// A token in fewer rows than this is never reported.
const MIN_ROW_COUNT: u32 = 8;
/// The fraction of a class's rows that must have a hashtag, unless it is a variant of another name.
const MIN_CLASS_FRACTION: f64 = 0.15;
/// How many times as frequent in one class as in the others a hashtag must be.
const MIN_FREQUENCY_RATIO: f64 = 20.0;
/// The minimum frequency ratio for a variant of a label or of a leaking hashtag, which other
/// classes may contain too.
const MIN_VARIANT_FREQUENCY_RATIO: f64 = 3.0;
/// The minimum length of the common prefix of two variants, in characters.
const MIN_STEM_LEN: usize = 4;
/// The maximum number of characters that a variant has after the common prefix.
const MAX_SUFFIX_LEN: usize = 3;

/// A hashtag or a personality type's name that was left in the text by whatever gave the label.
#[derive(Clone, Debug, PartialEq)]
pub struct Leak {
    /// The token, in lower case.
    pub token: String,
    /// The label that the token leaks.
    pub label: String,
    /// The fraction of the rows with `label` that contain the token.
    pub class_fraction: f64,
    /// The fraction of the other rows that contain the token.
    pub other_fraction: f64,
}

impl Leak {
    /// Returns whether excluding `token` also removes this leak's token.
    pub fn is_removed_by(&self, token: &str) -> bool {
        let token = hash_tokens(token);
        !token.is_empty() && hash_tokens(&self.token).ends_with(&token)
    }
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { token, label, class_fraction, other_fraction } = self;
        write!(
            f,
            "{token} is in {:.0}% of the {label} rows and {:.0}% of the others",
            class_fraction * 100.0,
            other_fraction * 100.0
        )
    }
}

/// Finds annotation artefacts: hashtags that mark a class, their variants, and the names of MBTI
/// types. An ordinary word is no leak, even if it is the class's name.
pub fn find_leaks(data: &Dataset) -> Vec<Leak> {
    let mut leaks: Vec<Leak> = data
        .columns
        .iter()
        .filter(|column| column.values.len() <= limits::MAX_CLASS_COUNT)
        .flat_map(|column| find_column_leaks(data, column))
        .collect();
    leaks.sort_by(|a, b| {
        b.class_fraction.total_cmp(&a.class_fraction).then_with(|| a.token.cmp(&b.token))
    });
    leaks
}

fn find_column_leaks(data: &Dataset, column: &LabelColumn) -> Vec<Leak> {
    let (mut leaks, hashtags): (Vec<Leak>, Vec<Leak>) =
        list_candidates(data, column).into_iter().partition(|leak| {
            let is_type_name = !leak.token.starts_with('#');
            is_type_name
                || leak.class_fraction >= MIN_CLASS_FRACTION
                    && leak.class_fraction >= MIN_FREQUENCY_RATIO * leak.other_fraction
        });
    let names: Vec<String> = leaks.iter().map(|leak| leak.token.replace('#', "")).collect();
    leaks.extend(hashtags.into_iter().filter(|hashtag| {
        let label = normalize_label(&hashtag.label);
        hashtag.class_fraction >= MIN_VARIANT_FREQUENCY_RATIO * hashtag.other_fraction
            && names.iter().chain([&label]).any(|name| are_variants(&hashtag.token[1..], name))
    }));
    leaks
}

/// Returns whether two words are equal or differ only in a short suffix, as `irony` and `ironic`.
fn are_variants(a: &str, b: &str) -> bool {
    let stem_len = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let has_short_suffix = |word: &str| word.chars().count() <= stem_len + MAX_SUFFIX_LEN;
    a == b || stem_len >= MIN_STEM_LEN && has_short_suffix(a) && has_short_suffix(b)
}

/// The rows of each class that have one token.
struct TokenCounts {
    by_class: Vec<u32>,
    last_row: usize,
    /// The class that the token names, if it is an MBTI type.
    named_class: Option<usize>,
}

/// Lists the hashtags and type names of a sample of rows, each with the class that it names or is
/// most frequent in.
fn list_candidates(data: &Dataset, column: &LabelColumn) -> Vec<Leak> {
    let (class_sizes, counts_by_token) = count_tokens(data, column);
    let row_count: u32 = class_sizes.iter().sum();
    let describe_token = |(token, counts): (String, TokenCounts)| {
        let get_fraction =
            |class: usize| f64::from(counts.by_class[class]) / f64::from(class_sizes[class].max(1));
        let total: u32 = counts.by_class.iter().sum();
        let frequent_classes =
            (0..class_sizes.len()).filter(|&class| counts.by_class[class] >= MIN_ROW_COUNT);
        let class = counts.named_class.filter(|_| total >= MIN_ROW_COUNT).or_else(|| {
            frequent_classes.max_by(|&a, &b| get_fraction(a).total_cmp(&get_fraction(b)))
        })?;
        let other_row_count = (row_count - class_sizes[class]).max(1);
        let other_fraction = f64::from(total - counts.by_class[class]) / f64::from(other_row_count);
        Some(Leak {
            token,
            label: data.get_label_name(column, class)?.into(),
            class_fraction: get_fraction(class),
            other_fraction,
        })
    };
    counts_by_token.into_iter().filter_map(describe_token).collect()
}

/// Returns the sampled rows of each class, and the counts of each hashtag and type name.
fn count_tokens(
    data: &Dataset,
    column: &LabelColumn,
) -> (Vec<u32>, FxHashMap<String, TokenCounts>) {
    let type_names = index_type_names(column);
    let class_count = column.values.len();
    let mut class_sizes = vec![0; class_count];
    let mut counts_by_token = FxHashMap::<String, TokenCounts>::default();
    let stride = data.len().div_ceil(MAX_SAMPLE_ROWS) as u64;
    for row in (0..data.len()).filter(|&row| (data.keys[row] >> 8).is_multiple_of(stride)) {
        let Some(class) = column.cells[row] else { continue };
        class_sizes[class as usize] += 1;
        let text = data.text(row);
        if type_names.is_empty() && !text.contains('#') {
            continue;
        }
        for_each_token(text, |token| {
            let start = token.span.start as usize;
            let (spelling, named_class) = match type_names.get(&token.hash) {
                Some((name, class)) => (Some(name.clone()), Some(*class)),
                None if token.kind == Kind::Word && text.as_bytes()[..start].ends_with(b"#") => {
                    (text.get(start - 1..token.span.end as usize).map(str::to_lowercase), None)
                }
                None => (None, None),
            };
            let Some(spelling) = spelling else { return };
            let counts = counts_by_token.entry(spelling).or_insert_with(|| TokenCounts {
                by_class: vec![0; class_count],
                last_row: usize::MAX,
                named_class,
            });
            counts.by_class[class as usize] += u32::from(counts.last_row != row);
            counts.last_row = row;
        });
    }
    (class_sizes, counts_by_token)
}

/// Maps the hash of each MBTI label, its plural and its possessive to that spelling and the class.
fn index_type_names(column: &LabelColumn) -> FxHashMap<u32, (String, usize)> {
    let mut type_names = FxHashMap::default();
    let labels = column.values.iter().enumerate();
    for (class, label) in labels.filter(|(_, label)| get_mbti_letter(label, 0).is_some()) {
        let name: String = normalize_label(label).chars().take(4).collect();
        for spelling in ["", "s", "'s"].map(|suffix| format!("{name}{suffix}")) {
            if let [hash] = hash_tokens(&spelling)[..] {
                type_names.insert(hash, (spelling, class));
            }
        }
    }
    type_names
}

fn hash_tokens(text: &str) -> Vec<u32> {
    let mut hashes = Vec::new();
    for_each_token(text, |token| hashes.push(token.hash));
    hashes
}

/// Runs of tokens that training must not see. They are cut from the text itself, so that their
/// bigrams and character n-grams are excluded too.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Exclusions(Vec<Vec<u32>>);

impl Exclusions {
    /// Excludes each of `tokens`, which may be phrases.
    pub fn new<'a>(tokens: impl Iterator<Item = &'a str>) -> Self {
        let mut runs: Vec<Vec<u32>> =
            tokens.map(hash_tokens).filter(|run| !run.is_empty()).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        Self(runs)
    }

    /// Returns whether nothing is excluded.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns `text` with each excluded token sequence replaced by spaces.
    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_empty() {
            return text.into();
        }
        let mut hashes = Vec::new();
        let mut spans = Vec::new();
        for_each_token(text, |token| {
            hashes.push(token.hash);
            spans.push(token.span);
        });
        let mut bytes = Cow::from(text.as_bytes());
        for index in 0..hashes.len() {
            if let Some(run) = self.0.iter().find(|run| hashes[index..].starts_with(run)) {
                // Remove a hashtag's `#` with its word, since the `#` alone would leak the label.
                let start = spans[index].start as usize;
                let start = start - usize::from(text.as_bytes()[..start].ends_with(b"#"));
                bytes.to_mut()[start..spans[index + run.len() - 1].end as usize].fill(b' ');
            }
        }
        match bytes {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(bytes) => String::from_utf8_lossy_owned(bytes).into(),
        }
    }
}
