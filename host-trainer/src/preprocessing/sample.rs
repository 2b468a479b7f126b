//! Bounds the amount of text that a statistic is computed from.

/// Returns the leading `texts` that start within the first `max_bytes` of their concatenation.
pub(crate) fn take_leading_texts<'a>(
    texts: &[&'a str],
    max_bytes: usize,
) -> impl Iterator<Item = &'a str> {
    let mut byte_count = 0;
    texts.iter().copied().take_while(move |text| {
        byte_count += text.len();
        byte_count - text.len() < max_bytes
    })
}
