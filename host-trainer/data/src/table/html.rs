//! Decodes the HTML that scraped and exported text carries.

use std::borrow::Cow;

/// The length in bytes of the longest character reference, `&CounterClockwiseContourIntegral;`.
const MAX_REFERENCE_LENGTH: usize = 33;

/// Decodes character references such as `&#39;` and `&amp;`, and turns `<br>` into a line feed.
///
/// A reference must end in a semicolon, so `AT&T`, `good&not dear` and `?a=1&copy=2` are unchanged.
/// Text that was escaped twice, as in `&amp;#39;`, is decoded too. Other tags are kept.
pub fn decode_html(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'&', b'<', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut text = Cow::from(text);
    for _ in 0..2 {
        let Some(decoded) = replace_matches(&text, b'&', match_reference) else { break };
        text = decoded.into();
    }
    replace_matches(&text, b'<', match_line_break).map_or(text, Cow::from)
}

/// Returns `text` with each character reference replaced by `_`, or `None` if it has none.
pub(super) fn mask_references(text: &str) -> Option<String> {
    replace_matches(text, b'&', |rest| {
        match_reference(rest).map(|(length, _)| (length, "_".into()))
    })
}

/// The length in bytes of a matched prefix, and its replacement.
type Match<'a> = Option<(usize, Cow<'a, str>)>;

/// Tries `matcher` at each `marker` byte. Returns `None` if nothing matched.
fn replace_matches(text: &str, marker: u8, matcher: fn(&str) -> Match<'_>) -> Option<String> {
    let mut output = String::new();
    let mut copied_length = 0;
    for offset in memchr::memchr_iter(marker, text.as_bytes()) {
        if let Some((length, replacement)) = matcher(&text[offset..]) {
            output.push_str(&text[copied_length..offset]);
            output.push_str(&replacement);
            copied_length = offset + length;
        }
    }
    (copied_length > 0).then(|| output + &text[copied_length..])
}

fn match_reference(text: &str) -> Match<'_> {
    let mut bytes = text.bytes().enumerate().take(MAX_REFERENCE_LENGTH).skip(1);
    let (end, terminator) =
        bytes.find(|&(_, byte)| !byte.is_ascii_alphanumeric() && byte != b'#')?;
    let reference = (terminator == b';').then(|| &text[..=end])?;
    let decoded = htmlize::unescape_attribute(reference);
    (decoded != reference).then_some((reference.len(), decoded))
}

fn match_line_break(text: &str) -> Match<'_> {
    let has_prefix =
        |tag: &&str| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    let tag = ["<br>", "<br/>", "<br />", "<br >", "</br>"].into_iter().find(has_prefix)?;
    Some((tag.len(), "\n".into()))
}
