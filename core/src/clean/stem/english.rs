//! The English (Porter2) stemmer, as Snowball 3 defines it.
//!
//! Where two suffixes of a rule list overlap, the longer comes first. `r1_start` and `r2_start` are
//! the offsets of the regions R1 and R2.

use super::{LazyBuffer, WordBuffer};

/// A suffix and its replacement.
struct Rule {
    /// The suffix's last letter, which rejects most rules with one load.
    last_letter: u8,
    suffix: &'static [u8],
    replacement: &'static [u8],
}

/// Creates a list of rules, each `suffix => replacement`, or `suffix` alone to remove it.
macro_rules! rules {
    ($($suffix:literal $(=> $replacement:literal)?),* $(,)?) => {
        const {
            &[$(Rule {
                last_letter: $suffix.as_bytes()[$suffix.len() - 1],
                suffix: $suffix.as_bytes(),
                replacement: concat!($($replacement)?).as_bytes(),
            }),*]
        }
    };
}

const IRREGULAR_FORMS: &[Rule] = rules!["skis" => "ski", "skies" => "sky", "idly" => "idl", "gently" => "gentl", "ugly" => "ugli", "early" => "earli", "only" => "onli", "singly" => "singl", "sky" => "sky", "news" => "news", "howe" => "howe", "atlas" => "atlas", "cosmos" => "cosmos", "bias" => "bias", "andes" => "andes"];
const MAX_IRREGULAR_LEN: usize = 6;
const MIN_R1_PREFIX_LEN: usize = 4;
/// Prefixes after which R1 starts, regardless of their vowels.
const R1_PREFIXES: [&[u8]; 9] =
    [b"gener", b"commun", b"arsen", b"past", b"univers", b"later", b"emerg", b"organ", b"inter"];
const STEP_2_RULES: &[Rule] = rules!["ational" => "ate", "tional" => "tion", "enci" => "ence", "anci" => "ance", "abli" => "able", "entli" => "ent", "izer" => "ize", "ization" => "ize", "ation" => "ate", "ator" => "ate", "alism" => "al", "aliti" => "al", "alli" => "al", "fulness" => "ful", "ousli" => "ous", "ousness" => "ous", "iveness" => "ive", "iviti" => "ive", "biliti" => "ble", "bli" => "ble", "ogist" => "og", "ogi" => "og", "fulli" => "ful", "lessli" => "less", "li"];
const STEP_3_RULES: &[Rule] = rules!["ational" => "ate", "tional" => "tion", "alize" => "al", "icate" => "ic", "iciti" => "ic", "ical" => "ic", "ful", "ness", "ative"];
const STEP_4_RULES: &[Rule] = rules![
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ism", "ate",
    "iti", "ous", "ive", "ize", "ion"
];

/// Returns the stem, the suffix and the replacement for the first of `rules` that matches the end
/// of `word`.
#[inline(never)]
fn match_suffix<'w>(
    word: &'w [u8],
    rules: &[Rule],
) -> Option<(&'w [u8], &'static [u8], &'static [u8])> {
    let &last_letter = word.last()?;
    rules.iter().filter(|rule| rule.last_letter == last_letter).find_map(|rule| {
        let (stem, ending) = word.split_at_checked(word.len().checked_sub(rule.suffix.len())?)?;
        starts_with(ending, rule.suffix).then_some((stem, rule.suffix, rule.replacement))
    })
}

/// Returns whether `word` starts with `prefix`. Most calls fail at the first letter, and so need no
/// `memcmp`.
#[inline(always)]
fn starts_with(word: &[u8], prefix: &[u8]) -> bool {
    word.first() == prefix.first() && word.starts_with(prefix)
}

fn is_one_of(word: &[u8], rules: &[Rule]) -> bool {
    match_suffix(word, rules).is_some_and(|(stem, ..)| stem.is_empty())
}

/// Returns whether `letter` is a vowel. During stemming, a consonantal `y` is written as `Y`.
fn is_vowel(letter: &u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

/// Returns the offset after the first vowel-consonant pair at or after `start`, or the length of
/// `word` if there is none.
fn find_region_start(word: &[u8], start: usize) -> usize {
    let mut pairs = word.iter().zip(word.iter().skip(1)).skip(start);
    pairs
        .position(|(letter, next_letter)| is_vowel(letter) && !is_vowel(next_letter))
        .map_or(word.len(), |index| start + index + 2)
}

fn ends_with_short_syllable(word: &[u8]) -> bool {
    match word {
        [.., b'p', b'a', b's', b't'] => true,
        [.., a, b, c] => !is_vowel(a) && is_vowel(b) && !is_vowel(c) && !b"wxY".contains(c),
        [a, b] => is_vowel(a) && !is_vowel(b),
        _ => false,
    }
}

/// Returns the stem of `word`, which is `word` itself, a constant, or stored in `buffer`.
#[inline(never)]
pub(super) fn stem<'w>(word: &'w [u8], buffer: &'w mut LazyBuffer) -> &'w [u8] {
    if word.len() < 3 {
        return word;
    } else if word.len() <= MAX_IRREGULAR_LEN
        && let Some(([], _, stem)) = match_suffix(word, IRREGULAR_FORMS)
    {
        return stem;
    }
    let marked = buffer.insert(WordBuffer::EMPTY);
    let mut previous_letter = b'a';
    for &letter in word.strip_prefix(b"'").unwrap_or(word) {
        previous_letter = if letter == b'y' && is_vowel(&previous_letter) { b'Y' } else { letter };
        marked.push(previous_letter);
    }
    let letters = marked.as_bytes();
    let prefix = R1_PREFIXES
        .iter()
        .find(|prefix| letters.len() >= MIN_R1_PREFIX_LEN && starts_with(letters, prefix));
    let r1_start = prefix.map_or_else(|| find_region_start(letters, 0), |prefix| prefix.len());
    let regions = [r1_start, find_region_start(letters, r1_start)];
    // Each step has the region in which its suffixes must lie.
    let steps: [(Step, usize); 8] = [
        (strip_possessive, 0),
        (strip_plural, 0),
        (strip_verb_suffix, 0),
        (replace_final_y, 0),
        (apply_step_2, r1_start),
        (apply_step_3, r1_start),
        (apply_step_4, regions[1]),
        (strip_final_letter, r1_start),
    ];
    for &(step, region_start) in &steps {
        if marked.as_bytes().len() > region_start
            && let Some((stem_len, replacement)) = step(marked.as_bytes(), regions)
        {
            marked.replace_suffix(stem_len, replacement);
        }
    }
    marked.make_lowercase();
    marked.as_bytes()
}

/// The length of the stem to keep and the suffix to append, or `None` if a step does not apply.
type SuffixEdit = Option<(usize, &'static [u8])>;
type Step = fn(&[u8], [usize; 2]) -> SuffixEdit;

fn strip_possessive(word: &[u8], _: [usize; 2]) -> SuffixEdit {
    match_suffix(word, rules!["'s'", "'s", "'"])
        .map(|(stem, _, replacement)| (stem.len(), replacement))
}

fn strip_plural(word: &[u8], _: [usize; 2]) -> SuffixEdit {
    match match_suffix(
        word,
        rules!["sses" => "ss", "ied" => "i", "ies" => "i", "ss" => "ss", "us" => "us", "s"],
    )? {
        (stem @ ([] | [_]), _, b"i") => Some((stem.len(), b"ie")),
        (stem, b"s", replacement) => {
            stem.split_last()?.1.iter().any(is_vowel).then_some((stem.len(), replacement))
        }
        (stem, _, replacement) => Some((stem.len(), replacement)),
    }
}

fn strip_verb_suffix(word: &[u8], [r1_start, _]: [usize; 2]) -> SuffixEdit {
    let (stem, suffix, replacement) =
        match_suffix(word, rules!["eedly" => "ee", "eed" => "ee", "edly", "ed", "ingly", "ing"])?;
    let len = stem.len();
    match (stem, suffix) {
        _ if !replacement.is_empty() => (len >= r1_start
            && !is_one_of(stem, rules!["proc", "exc", "succ"]))
        .then_some((len, replacement)),
        ([start, b'y'], b"ing") if !is_vowel(start) => Some((1, b"ie")),
        (_, b"ing") if is_one_of(stem, rules!["inn", "out", "cann", "herr", "earr", "even"]) => {
            None
        }
        _ if !stem.iter().any(is_vowel) => None,
        ([.., b'a', b't'] | [.., b'b', b'l'] | [.., b'i', b'z'], _) => Some((len, b"e")),
        ([start @ .., a, b], _) if a == b && b"bdfgmnprt".contains(a) => {
            Some((if matches!(start, b"a" | b"e" | b"o") { len } else { len - 1 }, b""))
        }
        _ => {
            Some((len, if len == r1_start && ends_with_short_syllable(stem) { b"e" } else { b"" }))
        }
    }
}

fn replace_final_y(word: &[u8], _: [usize; 2]) -> SuffixEdit {
    matches!(word, [_, .., previous, b'y' | b'Y'] if !is_vowel(previous))
        .then(|| (word.len() - 1, &b"i"[..]))
}

fn apply_step_2(word: &[u8], [r1_start, _]: [usize; 2]) -> SuffixEdit {
    let (stem, suffix, replacement) = match_suffix(word, STEP_2_RULES)?;
    let is_applicable = match suffix {
        b"ogi" => stem.ends_with(b"l"),
        b"li" => b"cdeghkmnrt".contains(stem.last()?),
        _ => true,
    };
    (is_applicable && stem.len() >= r1_start).then_some((stem.len(), replacement))
}

fn apply_step_3(word: &[u8], [r1_start, r2_start]: [usize; 2]) -> SuffixEdit {
    let (stem, suffix, replacement) = match_suffix(word, STEP_3_RULES)?;
    (stem.len() >= if suffix == b"ative" { r2_start } else { r1_start })
        .then_some((stem.len(), replacement))
}

fn apply_step_4(word: &[u8], [_, r2_start]: [usize; 2]) -> SuffixEdit {
    let (stem, suffix, replacement) = match_suffix(word, STEP_4_RULES)?;
    let is_applicable = suffix != b"ion" || matches!(stem, [.., b's' | b't']);
    (is_applicable && stem.len() >= r2_start).then_some((stem.len(), replacement))
}

fn strip_final_letter(word: &[u8], [r1_start, r2_start]: [usize; 2]) -> SuffixEdit {
    let (last, stem) = word.split_last()?;
    let should_strip = match last {
        b'e' => stem.len() >= r2_start || stem.len() >= r1_start && !ends_with_short_syllable(stem),
        b'l' => stem.len() >= r2_start && stem.ends_with(b"l"),
        _ => false,
    };
    should_strip.then_some((stem.len(), b""))
}
