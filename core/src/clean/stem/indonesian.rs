//! The Indonesian (Tala) stemmer, as Snowball 3 defines it. Each affix contains one vowel, and a
//! stem must keep at least two.

use super::{LazyBuffer, WordBuffer};

/// The class of the prefix that was removed. Some suffixes never occur with some prefixes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefix {
    None,
    /// `di`, `meng` and `ter`.
    Verb,
    Per,
    /// `ke` and `peng`.
    Noun,
    Ber,
}

/// The number of vowels that a word needs for an affix to be removed.
const MIN_VOWEL_COUNT: usize = 3;

/// One for each vowel, and zero for every other byte. A lookup is faster than five comparisons.
static VOWEL_FLAGS: [u8; 256] = {
    let mut flags = [0; _];
    (flags[b'a' as usize], flags[b'e' as usize], flags[b'i' as usize]) = (1, 1, 1);
    (flags[b'o' as usize], flags[b'u' as usize]) = (1, 1);
    flags
};

fn is_vowel(letter: &u8) -> bool {
    VOWEL_FLAGS[usize::from(*letter)] != 0
}

/// What remains of a word after some of its affixes have been removed.
struct Root<'w> {
    letters: &'w [u8],
    vowel_count: usize,
}

/// Returns the stem of `word`. Uses `buffer` only to restore a first letter.
#[inline(never)]
pub(super) fn stem<'w>(word: &'w [u8], buffer: &'w mut LazyBuffer) -> &'w [u8] {
    if word.len() < MIN_VOWEL_COUNT {
        return word;
    }
    let vowel_count =
        word.iter().map(|&letter| usize::from(VOWEL_FLAGS[usize::from(letter)])).sum();
    if vowel_count < MIN_VOWEL_COUNT {
        return word;
    }
    strip_affixes(Root { letters: word, vowel_count }, buffer)
}

#[inline(never)]
fn strip_affixes<'w>(mut root: Root<'w>, buffer: &'w mut LazyBuffer) -> &'w [u8] {
    if let Some([rest @ .., b'k' | b'l', b'a', b'h'] | [rest @ .., b'p', b'u', b'n']) =
        root.get_strippable()
    {
        root.keep(rest);
    }
    if let Some([rest @ .., b'n', b'y', b'a'] | [rest @ .., b'k' | b'm', b'u']) =
        root.get_strippable()
    {
        root.keep(rest);
    }
    match root.strip_first_order_prefix() {
        Some((prefix, Some(initial))) => {
            let restored = buffer.insert(WordBuffer::EMPTY);
            restored.push(initial);
            restored.replace_suffix(1, root.letters);
            root.letters = restored.as_bytes();
            root.strip_derivational_suffix(prefix);
        }
        Some((prefix, None)) => {
            if root.strip_derivational_suffix(prefix).is_some() {
                root.strip_second_order_prefix();
            }
        }
        None => {
            let prefix = root.strip_second_order_prefix().unwrap_or(Prefix::None);
            root.strip_derivational_suffix(prefix);
        }
    }
    root.letters
}

impl<'w> Root<'w> {
    /// Returns the letters if an affix may be removed from them.
    fn get_strippable(&self) -> Option<&'w [u8]> {
        (self.vowel_count >= MIN_VOWEL_COUNT).then_some(self.letters)
    }

    /// Removes one affix, which leaves `letters`.
    fn keep(&mut self, letters: &'w [u8]) {
        (self.letters, self.vowel_count) = (letters, self.vowel_count - 1);
    }

    /// Removes a first-order prefix. Returns its class, and the root's first letter if the prefix had
    /// assimilated it.
    fn strip_first_order_prefix(&mut self) -> Option<(Prefix, Option<u8>)> {
        let (prefix, initial, rest) = match self.get_strippable()? {
            [b'd', b'i', rest @ ..] | [b't', b'e', b'r', rest @ ..] => (Prefix::Verb, None, rest),
            [b'k', b'e', rest @ ..] => (Prefix::Noun, None, rest),
            [start @ (b'm' | b'p'), b'e', nasal @ ..] => {
                let prefix = if *start == b'm' { Prefix::Verb } else { Prefix::Noun };
                match nasal {
                    [b'n', b'y', rest @ ..] if rest.first().is_some_and(is_vowel) => {
                        (prefix, Some(b's'), rest)
                    }
                    [b'm', rest @ ..] if rest.first().is_some_and(is_vowel) => {
                        (prefix, Some(b'p'), rest)
                    }
                    [b'n', b'g', rest @ ..] | [b'n' | b'm', rest @ ..] => (prefix, None, rest),
                    _ if prefix == Prefix::Verb => (prefix, None, nasal),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.keep(rest);
        Some((prefix, initial))
    }

    fn strip_second_order_prefix(&mut self) -> Option<Prefix> {
        let (prefix, rest) = match self.get_strippable()? {
            [b'p', b'e', b'l', rest @ ..] if rest.starts_with(b"ajar") => (Prefix::None, rest),
            [b'b', b'e', b'l', rest @ ..] if rest.starts_with(b"ajar") => (Prefix::Ber, rest),
            [b'p', b'e', b'r', rest @ ..] | [b'p', b'e', rest @ ..] => (Prefix::Per, rest),
            [b'b', b'e', b'r', rest @ ..] => (Prefix::Ber, rest),
            [b'b', b'e', rest @ ..] if matches!(rest, [first, b'e', b'r', ..] if !is_vowel(first)) => {
                (Prefix::Ber, rest)
            }
            _ => return None,
        };
        self.keep(rest);
        Some(prefix)
    }

    fn strip_derivational_suffix(&mut self, prefix: Prefix) -> Option<()> {
        let rest = match self.get_strippable()? {
            [rest @ .., b'k', b'a', b'n'] if !matches!(prefix, Prefix::Per | Prefix::Noun) => rest,
            [rest @ .., b'a', b'n'] if prefix != Prefix::Verb => rest,
            [.., b's', b'i'] => return None,
            [rest @ .., b'i'] if !matches!(prefix, Prefix::Noun | Prefix::Ber) => rest,
            _ => return None,
        };
        self.keep(rest);
        Some(())
    }
}
