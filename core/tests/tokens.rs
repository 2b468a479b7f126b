//! Table-driven tests of the tokenizer's rules.

use lexmote_core::text::{Kind, Revision, Token, Tokenizer};
use unicode_normalization::UnicodeNormalization;

fn map_tokens<T>(text: &[u8], map_token: impl Fn(Token<'_>) -> T) -> Vec<T> {
    let mut tokenizer = Tokenizer::new();
    let mut tokens = Vec::new();
    let mut sink = |token: Token<'_>| tokens.push(map_token(token));
    tokenizer.feed(text, &mut sink);
    tokenizer.finish(&mut sink);
    tokens
}

fn hash_tokens(text: impl AsRef<[u8]>) -> Vec<u32> {
    map_tokens(text.as_ref(), |token| token.hash)
}

#[test]
fn splits_text_at_expected_boundaries() {
    let cases = [
        ("Good, not great!?", "Good|,|not|great|!|?"),
        ("don't 'quote' rock'n'roll", "don't|'|quote|'|rock'n'roll"),
        ("nice🙂🙂:):-(<3!", "nice|🙂|🙂|:)|:-(|<3|!"),
        ("menu:Dinner :D ;-pizza a:-b", "menu|:|Dinner|:D|;|-|pizza|a|:|-|b"),
        (
            "see https://a.example/x?y=1 or www.a.example",
            "see|https://a.example/x?y=1|or|www.a.example",
        ),
        ("n:’ ：Dinner ：", "n||:’||：Dinner|："),
        ("is n't, je n'ai a n 'b' c n", "is n't|,|je|n'ai|a|n|'|b|'|c|n"),
        ("rock n' roll `quoted`", "rock|n|'|roll|`|quoted|`"),
        ("@some_one, @ 5", "@some_one|,|@|5"),
        ("很好吃です", "很|好|吃|で|す"),
        ("очень вкусно。", "очень|вкусно|。"),
    ];
    for (text, expected) in cases {
        let parts = map_tokens(text.as_bytes(), |token| {
            &text[token.span.start as usize..token.span.end as usize]
        });
        assert_eq!(parts.join("|"), expected);
    }
}

#[test]
fn equivalent_spellings_have_equal_hashes() {
    let cases = [
        ("don’t donʼt don‘t", "don't don't don't"),
        ("isn`t isn´t isnʻt isn｀t isn\u{92}t", "isn't isn't isn't isn't isn't"),
        ("is n't CA N'T do n’t wo\tn`t.", "isn't can't don't won't."),
        ("Soooooo GOOOOD", "soo good"),
        ("CAFÉ cafe\u{301}", "café café"),
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ ПРИВЕТ ԲԱՐԵՎ", "οδος привет բարեվ"),
        ("İYİ KAPI", "iyi kapı"),
        ("ＧＯＯＤ！", "good!"),
        ("👍🏽 ❤️", "👍 ❤"),
        ("“wait…” — so", "\"wait..\" - so"),
        (":-) =)", ":) :)"),
        ("http://a.example @ann", "https://b.example/c @bob_2"),
        ("soft\u{AD}ware\u{A0}a\tb\0c", "software a b c"),
    ];
    for (text, equivalent_text) in cases {
        assert_eq!(hash_tokens(text), hash_tokens(equivalent_text), "{text}");
    }
}

#[test]
fn first_revision_splits_at_backticks_and_clitics() {
    let mut tokenizer = Tokenizer::new();
    tokenizer.set_revision(Revision::First);
    let mut spans = Vec::new();
    let mut sink = |token: Token<'_>| spans.push((token.span.start, token.span.end));
    tokenizer.feed(b"isn`t is n't", &mut sink);
    tokenizer.finish(&mut sink);
    assert_eq!(spans, [(0, 3), (3, 4), (4, 5), (6, 8), (9, 12)]);
}

#[test]
fn distinct_tokens_have_distinct_hashes() {
    let words =
        "god good 100 1000 cafe café cafè мир мор ๑ ก か が ぱ ば 好 🙂 🙁 :) :( ! ? @a http://a";
    let mut hashes = hash_tokens(words);
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), words.split(' ').count());
}

#[test]
fn hashes_are_invariant_under_nfd() {
    let blocks = [
        0xC0..0x250,
        0x388..0x3CF,
        0x400..0x530,
        0x600..0xE00,
        0x1E00..0x1F00,
        0x3041..0x3100,
        0xAC00..0xD7A4,
    ];
    for character in blocks.into_iter().flatten().filter_map(char::from_u32) {
        let word = format!("x{character}y");
        assert_eq!(
            hash_tokens(&word),
            hash_tokens(word.nfd().collect::<String>()),
            "{:04X}",
            u32::from(character)
        );
    }
}

#[test]
fn hashes_are_case_insensitive() {
    let blocks = [0x41..0x23A, 0x386..0x3CF, 0x400..0x557, 0x1C90..0x1CBB, 0x1E00..0x1F00];
    for character in blocks.into_iter().flatten().filter_map(char::from_u32) {
        let word = format!("x{character}y");
        assert_eq!(
            hash_tokens(&word),
            hash_tokens(word.to_lowercase()),
            "{:04X}",
            u32::from(character)
        );
    }
}

#[test]
fn invalid_utf8_decodes_as_spaces() {
    assert_eq!(
        hash_tokens(b"a\xFFb\xE2\x82c\xC0\xAFd\xED\xA0\x80e\xF0\x9F"),
        hash_tokens("a b c d e")
    );
}

#[test]
fn splits_long_word_into_overlapping_pieces() {
    let pieces =
        map_tokens("abcdefg".repeat(1000).as_bytes(), |token| (token.kind, token.letters.to_vec()));
    assert_eq!(pieces.len(), (7000usize - 3).div_ceil(29));
    for [(kind, piece), (_, next)] in pieces.array_windows() {
        assert_eq!((*kind, &piece[29..]), (Kind::Word, &next[..3]));
    }
}

/// Stored models depend on these hashes. Changing them requires a new format version.
#[test]
fn hashes_are_pinned() {
    let text = "good internationalisation café Ελλάδα хорошо طيب अच्छा อร่อย 맛있다 好 が 🙂 :) ! @a";
    let expected = [
        0xFDFEA6E4, 0x74F80628, 0xCA6A7CE4, 0xA7BA5EC1, 0x358CB477, 0xA254753B, 0x9AC0E737,
        0xE3C47E88, 0x5F0F7565, 0xC1B8A6E7, 0x8C96F366, 0x89DD4CF1, 0x207831DE, 0x2D2F2473,
        0x0A646834,
    ];
    assert_eq!(hash_tokens(text), expected, "{:#010X?}", hash_tokens(text));
}

/// Stored models depend on every character's class and folding, whichever path reads it.
#[test]
fn tokens_of_all_characters_are_pinned() {
    let mut digest = 0u64;
    let mut tokenizer = Tokenizer::new();
    let mut sink = |token: Token<'_>| {
        let letters = token.letters.iter().map(|&letter| letter.into());
        for value in
            letters.chain([token.hash, token.kind as u32, token.span.start, token.span.end])
        {
            digest = (digest.rotate_left(5) ^ u64::from(value)).wrapping_mul(0x100_0000_01B3);
        }
    };
    for character in ('\0'..='\u{2_00FF}').chain(['\u{E_0001}', char::MAX]) {
        let text =
            format!("{character} x{character}y 好{character}好 {character}{character}{character}.");
        tokenizer.feed(text.as_bytes(), &mut sink);
        tokenizer.finish(&mut sink);
    }
    assert_eq!(digest, 0x859C_24B8_31A7_1CB8);
}
