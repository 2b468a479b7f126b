//! The state machine that implements every tokenization rule.
//!
//! It returns each token instead of calling a sink, so that its stack frame and the sink's are
//! never live at the same time.

use super::ascii;
use super::emoticon::{Emoticon, Transition};
use super::letter_run::append_letters;
use super::revision::Revision;
use super::token::{Kind, MENTION, Span, Token, URL};
use super::unicode::{self, Character, DOT_ABOVE};
use super::utf8::{self, Decoder};
use super::word::{Letters, Word};
use crate::branch::unwrap_or_empty;
use crate::hash;

/// The kind of token that is in progress. It takes four bytes so that [`StateMachine`] has no
/// padding, whose initialization would link an unaligned `memclr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
enum State {
    Idle,
    Word,
    /// A word and an apostrophe, which becomes part of the word only if a letter follows.
    Apostrophe,
    /// A word and one space. The word continues if the clitic `n't` follows.
    Gap,
    /// A word, one space and `n`.
    GapN,
    /// A word, one space and `n'`.
    GapApostrophe,
    /// A word whose buffer is full.
    FullWord,
    /// A full word has been emitted, and its next piece starts with the next letter.
    NextPiece,
    /// An ideograph, which is not emitted yet because a voicing mark may follow.
    Ideograph,
    Emoji,
    Punctuation,
    Emoticon,
    /// A rejected emoticon, such as `:Dinner`, whose eyes are emitted as punctuation.
    Eyes,
    /// A rejected emoticon whose nose is emitted as punctuation.
    Nose,
    /// The letter in `Emoticon::mouth` starts a word, after the preceding token has been emitted.
    Mouth,
    /// As `Mouth`, with an apostrophe after the letter.
    MouthApostrophe,
    AtSign,
    Mention,
    Url,
}

/// The tokenizer's state. Small fields come first, because a Cortex-M0 byte load has an immediate
/// offset of at most 31.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct StateMachine {
    state: State,
    decoder: Decoder,
    emoticon: Emoticon,
    pub(super) revision: Revision,
    /// The unconsumed code points of the current character's decomposition, padded with zeros.
    pending_codes: [u32; 3],
    /// The code that identifies the token in progress; for a word that may continue, its end offset
    /// so far.
    code: u32,
    /// The byte range of the token in progress.
    span: Span,
    /// The byte range of the current character.
    character_span: Span,
    word: Word,
}

impl StateMachine {
    pub(super) const fn new(revision: Revision) -> Self {
        const EMPTY_SPAN: Span = Span { start: 0, end: 0 };
        Self {
            state: State::Idle,
            emoticon: Emoticon::NONE,
            revision,
            decoder: Decoder::new(),
            pending_codes: [0; 3],
            code: 0,
            span: EMPTY_SPAN,
            character_span: EMPTY_SPAN,
            word: Word::EMPTY,
        }
    }

    /// Returns whether no token or character is in progress.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        self.state == State::Idle
            && self.pending_codes[0] == 0
            && !self.decoder.is_inside_character()
    }

    pub(super) fn position(&self) -> u32 {
        self.character_span.end
    }

    pub(super) fn skip_to(&mut self, position: u32) {
        self.character_span.end = position;
    }

    /// Returns the word buffer, which the fast path uses while the state machine is idle.
    #[inline(always)]
    pub(super) fn letters_mut(&mut self) -> &mut Letters {
        &mut self.word.letters
    }

    /// Takes over from the fast path at `position`, where a word starts if `scanned_len` is not
    /// zero. That many of its bytes are already in the word buffer.
    #[inline(always)]
    pub(super) fn resume(&mut self, position: u32, scanned_len: usize) {
        self.span = Span { start: position, end: position.wrapping_add(scanned_len as u32) };
        self.skip_to(self.span.end);
        if scanned_len != 0 {
            self.state = State::Word;
            self.word.resume(scanned_len);
        }
    }

    /// Consumes `bytes` until a token ends, and returns the token. Returns `None` if the state
    /// machine becomes idle or `bytes` is exhausted first.
    #[inline(never)]
    pub(super) fn advance(&mut self, bytes: &mut &[u8]) -> Option<Token<'_>> {
        loop {
            // The byte after a gap is not consumed, so that the fast path can resume at it.
            if self.state == State::Gap && bytes.first()? | 0x20 != b'n' {
                break;
            }
            if self.pending_codes[0] == 0
                && !self.decoder.is_inside_character()
                && self.skip_ahead(bytes)
            {
                break;
            }
            while self.pending_codes[0] == 0 {
                self.decode_byte(bytes)?;
            }
            let [code, second, third] = self.pending_codes;
            if !self.consume_character(code) {
                break;
            }
            self.pending_codes = [second, third, 0];
            if self.state == State::Idle && second == 0 {
                return None;
            }
        }
        Some(self.emit_token())
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn decode_byte(&mut self, bytes: &mut &[u8]) -> Option<()> {
        const SPACE: u32 = b' ' as u32;
        let (&byte, rest) = bytes.split_first()?;
        if !self.decoder.is_inside_character() {
            self.character_span.start = self.character_span.end;
        } else if !self.decoder.is_continued_by(byte) {
            (self.decoder, self.pending_codes[0]) = (Decoder::new(), SPACE);
            return Some(());
        }
        (*bytes, self.character_span.end) = (rest, self.character_span.end.wrapping_add(1));
        match self.decoder.push(byte) {
            None => {}
            Some(code @ ..0x80) => self.pending_codes[0] = code.max(SPACE),
            Some(code) => unicode::decompose(code, &mut self.pending_codes),
        }
        Some(())
    }

    /// Consumes a run of characters that only extend the token in progress, or that start a word.
    /// Returns whether the remaining `bytes` are certain to end the token. No character may be in
    /// progress.
    #[inline(always)]
    fn skip_ahead(&mut self, bytes: &mut &[u8]) -> bool {
        let len = match self.state {
            State::Ideograph | State::Emoji | State::Punctuation => {
                return utf8::starts_with_base_character(bytes);
            }
            State::Idle | State::Word => {
                if self.state == State::Idle {
                    self.word.clear();
                    self.span.start = self.position();
                }
                append_letters(&mut self.word, bytes)
            }
            State::Mention | State::Url => ascii::count_alphanumerics(bytes),
            _ => return false,
        };
        if len != 0 {
            if self.state == State::Idle {
                self.state = State::Word;
            }
            *bytes = unwrap_or_empty(bytes.get(len..));
            self.character_span.end = self.position().wrapping_add(len as u32);
            self.span.end = self.position();
        }
        self.state != State::Idle && matches!(bytes, [b' ', next, ..] if next | 0x20 != b'n')
    }

    /// Consumes the code point `code`. Returns `false`, without consuming it, if the token in
    /// progress must be emitted first.
    #[inline(always)]
    fn consume_character(&mut self, mut code: u32) -> bool {
        if unicode::resembles_apostrophe(code) && self.revision != Revision::First {
            code = b'\''.into();
        }
        let character = unicode::classify(code);
        if character == Character::Ignored {
            return true;
        }
        if self.state != State::Idle {
            let is_consumed =
                self.extend_token(if code < 0x80 { code as u8 } else { 0 }, character);
            if is_consumed {
                self.span.end = self.character_span.end;
            }
            return is_consumed;
        }
        (self.span, self.code) = (self.character_span, code);
        self.state = match character {
            Character::Space | Character::Ignored | Character::Accent(_) => State::Idle,
            Character::Letter { letter, accent } => {
                self.word.reset(letter, accent);
                State::Word
            }
            Character::Ideograph => State::Ideograph,
            Character::Emoji => State::Emoji,
            Character::Punctuation => match u8::try_from(code).ok().and_then(Emoticon::from_eyes) {
                Some(emoticon) => {
                    self.emoticon = emoticon;
                    State::Emoticon
                }
                None if code == b'@'.into() => State::AtSign,
                None => State::Punctuation,
            },
        };
        true
    }

    /// Appends `character` to the token in progress, and returns whether it belongs to that token.
    /// `ascii` is its ASCII value, or zero.
    #[inline(always)]
    fn extend_token(&mut self, ascii: u8, character: Character) -> bool {
        use Character::{Accent, Letter, Punctuation};
        if matches!(self.state, State::Mouth | State::MouthApostrophe) {
            self.state = if self.state == State::Mouth { State::Word } else { State::Apostrophe };
            self.word.reset(self.emoticon.mouth, 0);
        }
        match (self.state, character, ascii) {
            (State::Word | State::Apostrophe | State::NextPiece, Letter { letter, accent }, _) => {
                match core::mem::replace(&mut self.state, State::Word) {
                    State::Apostrophe => _ = self.word.push(b'\'', 0),
                    State::NextPiece => self.word.start_next_piece(),
                    _ => {}
                }
                if !self.word.push(letter, accent) {
                    self.state = State::FullWord;
                    return false;
                }
            }
            (State::Word, Accent(DOT_ABOVE), _) if self.word.letters().last() == Some(&b'i') => {}
            (State::Word, Accent(accent), _) => self.word.add_accent(accent),
            // Save the word's end offset, in case the apostrophe is a closing quotation mark.
            (State::Word, _, b'\'') => (self.state, self.code) = (State::Apostrophe, self.span.end),
            (State::Word, _, b' ') if self.is_at_gap() => {
                (self.state, self.code) = (State::Gap, self.span.end);
            }
            (State::Gap, ..) => self.state = State::GapN,
            (State::GapN, _, b'\'') => self.state = State::GapApostrophe,
            (State::GapApostrophe, _, b't' | b'T') => {
                self.state = State::Word;
                b"n't".iter().for_each(|&letter| _ = self.word.push(letter, 0));
            }
            (State::Word, _, b':' | b'.') if self.is_url_prefix(ascii) => {
                (self.state, self.code) = (State::Url, URL);
            }
            (State::Emoticon, ..) => return self.extend_emoticon(ascii, character),
            (State::Ideograph, Accent(accent), _) => self.code ^= u32::from(accent) << 24,
            (State::AtSign | State::Mention, Letter { .. }, _)
            | (State::AtSign | State::Mention, _, b'_') => {
                (self.state, self.code) = (State::Mention, MENTION);
            }
            (State::Mention | State::Url, Accent(_) | Letter { .. }, _) => {}
            (State::Url, Punctuation, 1..) if !matches!(ascii, b'"' | b'<' | b'>' | b'|') => {}
            _ => return false,
        }
        true
    }

    /// Returns whether a clitic may follow the current space, which must be one byte long and
    /// directly after the word.
    #[inline(always)]
    fn is_at_gap(&self) -> bool {
        self.revision != Revision::First && self.character_span.end.wrapping_sub(self.span.end) == 1
    }

    fn is_url_prefix(&self, next_byte: u8) -> bool {
        const HTTP: u64 = u64::from_le_bytes(*b"http\0\0\0\0");
        const HTTPS: u64 = u64::from_le_bytes(*b"https\0\0\0");
        const WW: u64 = u64::from_le_bytes(*b"ww\0\0\0\0\0\0");
        match self.word.first_eight_bytes() {
            HTTP | HTTPS => next_byte == b':',
            // `www` was three bytes long before repeated letters were capped at two.
            WW => next_byte == b'.' && self.span.end.wrapping_sub(self.span.start) == 3,
            _ => false,
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn extend_emoticon(&mut self, ascii: u8, character: Character) -> bool {
        match self.emoticon.advance(ascii.to_ascii_lowercase()) {
            Transition::Partial(emoticon) => self.emoticon = emoticon,
            Transition::Complete(emoticon) => {
                (self.state, self.code) = (State::Emoji, emoticon.to_code())
            }
            Transition::Rejected => {
                let is_word = matches!(character, Character::Letter { .. } | Character::Accent(_));
                if self.emoticon.mouth == 0 || is_word {
                    self.state = State::Eyes;
                } else {
                    (self.state, self.code) = (State::Emoji, self.emoticon.to_code());
                }
                return false;
            }
        }
        true
    }

    /// Returns the token in progress, or its first part. Any other part remains in progress.
    #[inline(always)]
    fn emit_token(&mut self) -> Token<'_> {
        let mut code = self.code;
        let mut span = self.span;
        let mut next_state = State::Idle;
        let mut gap_length = 0;
        let kind = match self.state {
            State::Word => Kind::Word,
            State::Gap | State::GapN | State::GapApostrophe => {
                next_state = match self.state {
                    State::Gap => State::Idle,
                    State::GapN => State::Mouth,
                    _ => State::MouthApostrophe,
                };
                span.end = code;
                gap_length = 1;
                // The `n` starts the next word, which so far ends after it.
                self.emoticon.mouth = b'n';
                self.code = code.wrapping_add(2);
                Kind::Word
            }
            State::FullWord => {
                next_state = State::NextPiece;
                Kind::Word
            }
            State::Apostrophe => {
                (next_state, span.end, self.code) = (State::Punctuation, code, b'\''.into());
                Kind::Word
            }
            State::Eyes | State::Nose => {
                let Emoticon { eyes, nose, mouth } = self.emoticon;
                let is_eyes = self.state == State::Eyes;
                let mut part_count = 1;
                if mouth != 0 {
                    (next_state, part_count) = (State::Mouth, 2);
                }
                if is_eyes && nose != 0 {
                    (next_state, part_count) = (State::Nose, part_count + 1);
                }
                code = if is_eyes { eyes } else { nose }.into();
                if part_count > 1 {
                    // Unless each part is one byte long, the last part gets the entire span.
                    let are_parts_single_bytes = span.end.wrapping_sub(span.start) == part_count;
                    span.end = span.start.wrapping_add(are_parts_single_bytes.into());
                }
                Kind::Punctuation
            }
            State::Ideograph => Kind::Ideograph,
            State::Emoji => Kind::Emoji,
            State::Mention | State::Url => Kind::Placeholder,
            _ => Kind::Punctuation,
        };
        (self.state, self.span.start) = (next_state, span.end.wrapping_add(gap_length));
        match kind {
            Kind::Word => {
                Token { kind, hash: self.word.hash(), letters: self.word.letters(), span }
            }
            _ => Token { kind, hash: hash::hash_code(code), letters: &[], span },
        }
    }
}
