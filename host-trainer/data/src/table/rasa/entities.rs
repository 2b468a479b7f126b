//! Removes the entity annotations from an example.

/// Replaces `[text](entity)`, `[text]{"entity": ...}` and `[text][{...}, ...]` by `text`.
pub(super) fn strip_annotations(example: &str) -> String {
    let mut output = String::new();
    let mut rest = example;
    while let Some((before, after)) = rest.split_once(']') {
        match before.rsplit_once('[').zip(find_annotation_length(after)) {
            Some(((prefix, text), length)) => {
                output.extend([prefix, text]);
                rest = &after[length..];
            }
            None => {
                output.extend([before, "]"]);
                rest = after;
            }
        }
    }
    output + rest
}

/// Returns the length in bytes of the annotation that `text` starts with, if there is one.
fn find_annotation_length(text: &str) -> Option<usize> {
    let terminator = match text.as_bytes() {
        [b'(', ..] => ")",
        [b'{', ..] => "}",
        [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => "]",
        _ => return None,
    };
    // The strings of a JSON annotation may contain its terminator.
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => Some(values.byte_offset()),
        _ => text.find(terminator).map(|offset| offset + 1),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn strip_annotations_keeps_only_the_spoken_text() {
        for (example, expected) in [
            ("fly to [Köln](city) from [NYC](city:New York)", "fly to Köln from NYC"),
            (r#"to [Oslo]{"entity": "city", "value": "a}b"}!"#, "to Oslo!"),
            (r#"[two][{"entity": "count"}, {"entity": "size"}] cups"#, "two cups"),
            ("[tea]{'entity': 'drink'} now", "tea now"),
            ("see [1] and [2][3] (later)", "see [1] and [2][3] (later)"),
            ("a [b [c](d) e](", "a [b c e]("),
        ] {
            assert_eq!(super::strip_annotations(example), expected);
        }
    }
}
