//! Converts users' labels and task names to distinct C and Rust identifiers.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use lexmote_io::escape::encode_hex;
use sha2::{Digest, Sha256};

const MAX_WORD_COUNT: usize = 8;
const MAX_WORD_LEN: usize = 24;
/// Names that a Rust enum variant cannot have: a keyword, and the generated associated constants.
const RESERVED_VARIANTS: [&str; 3] = ["Self", "ALL", "TASK"];

/// A non-empty sequence of words of lower-case ASCII letters and digits.
#[derive(Clone, Debug)]
pub(crate) struct Identifier(Vec<String>);

impl Identifier {
    /// Returns the words in upper case, joined by underscores.
    pub(crate) fn to_upper_snake_case(&self) -> String {
        self.0.join("_").to_uppercase()
    }

    /// Returns the words in lower case, with no separator.
    pub(crate) fn to_flat_case(&self) -> String {
        self.0.concat()
    }

    /// Returns a valid name for a Rust type or enum variant.
    pub(crate) fn to_camel_case(&self) -> String {
        let mut name = String::new();
        for word in &self.0 {
            let is_digit = |character: char| character.is_ascii_digit();
            if word.starts_with(is_digit) && (name.is_empty() || name.ends_with(is_digit)) {
                name.push('_');
            }
            name += &word[..1].to_uppercase();
            name += &word[1..];
        }
        if RESERVED_VARIANTS.contains(&name.as_str()) { name + "_" } else { name }
    }
}

/// Transliterates `text` to ASCII, and splits it into lower-case words. Signs that commonly
/// distinguish labels become words.
pub(crate) fn split_words(text: &str) -> Vec<String> {
    let ascii = deunicode::deunicode_with_tofu(text, " ");
    let mut spelled = String::new();
    for (offset, character) in ascii.char_indices() {
        let follows_word = ascii[..offset].ends_with(char::is_alphanumeric);
        match character {
            '-' if !follows_word && ascii[offset + 1..].starts_with(char::is_numeric) => {
                spelled += " minus ";
            }
            '+' => spelled += " plus ",
            '<' => spelled += " below ",
            '>' => spelled += " above ",
            _ => spelled.push(character),
        }
    }
    spelled.to_snake_case().split_terminator('_').map(String::from).collect()
}

/// Returns one identifier per text. They are distinct in every case convention.
///
/// A text that has no words, or the same letters and digits as another, gets a suffix from its hash
/// and not from its index, so that retraining never gives an identifier to a different label.
pub(crate) fn create_identifiers(texts: &[&str]) -> Vec<Identifier> {
    let shorten = |text| {
        let words = split_words(text).into_iter().take(MAX_WORD_COUNT);
        Identifier(words.map(|word| word[..word.len().min(MAX_WORD_LEN)].into()).collect())
    };
    let mut identifiers: Vec<Identifier> = texts.iter().copied().map(shorten).collect();
    let mut counts = HashMap::<String, usize>::new();
    for identifier in &identifiers {
        *counts.entry(identifier.to_flat_case()).or_default() += 1;
    }
    let mut used = HashSet::new();
    for (identifier, text) in identifiers.iter_mut().zip(texts) {
        let suffix = format!("x{}", encode_hex(&Sha256::digest(text)[..3]));
        if identifier.0.is_empty() || counts[&identifier.to_flat_case()] > 1 {
            identifier.0.push(suffix.clone());
        }
        while !used.insert(identifier.to_flat_case()) {
            identifier.0.push(suffix.clone());
        }
    }
    identifiers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_labels_to_readable_identifiers() {
        for (label, constant, variant) in [
            ("positive", "POSITIVE", "Positive"),
            ("playMusic", "PLAY_MUSIC", "PlayMusic"),
            ("très bien!", "TRES_BIEN", "TresBien"),
            ("хорошо", "KHOROSHO", "Khorosho"),
            ("-1", "MINUS_1", "Minus1"),
            ("1-2 stars", "1_2_STARS", "_1_2Stars"),
            ("c++", "C_PLUS_PLUS", "CPlusPlus"),
            ("self", "SELF", "Self_"),
            ("a l l", "A_L_L", "ALL_"),
        ] {
            let identifier = &create_identifiers(&[label])[0];
            assert_eq!(identifier.to_upper_snake_case(), constant);
            assert_eq!(identifier.to_camel_case(), variant);
        }
    }

    #[test]
    fn colliding_labels_keep_identifiers_when_another_is_added() {
        let before = create_identifiers(&["good", "good!"]);
        let after = create_identifiers(&["Good", "good", "good!"]);
        for (before, after) in before.iter().zip(&after[1..]) {
            assert_eq!(before.to_camel_case(), after.to_camel_case());
        }
    }

    #[test]
    fn random_labels_give_valid_distinct_identifiers() {
        const PIECES: [&str; 16] = [
            "a",
            "A",
            "1",
            "_",
            " ",
            "-",
            "+",
            "é",
            "好",
            "🙂",
            "\0",
            "\"",
            "*/",
            "self",
            "\u{202e}",
            "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..30 {
            let mut create_label =
                |_| (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
            let labels: Vec<String> = (0..255).map(&mut create_label).collect();
            let identifiers =
                create_identifiers(&labels.iter().map(|label| &**label).collect::<Vec<_>>());
            for convert in [
                Identifier::to_upper_snake_case,
                Identifier::to_flat_case,
                Identifier::to_camel_case,
            ] {
                let names: HashSet<String> = identifiers.iter().map(convert).collect();
                assert_eq!(names.len(), labels.len());
                for name in names {
                    assert!(!name.is_empty() && !name.contains("__"), "{name}");
                    assert!(name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
                }
            }
            assert!(
                !identifiers
                    .iter()
                    .any(|identifier| { identifier.to_camel_case().starts_with(char::is_numeric) })
            );
        }
    }
}
