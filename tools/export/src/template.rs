//! Renders templates. Users' text enters them only through the literal filters.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};

use crate::description::Description;

/// Renders the built-in template `source` with `description`.
pub(crate) fn render_template(source: &str, description: &Description<'_>) -> String {
    let render = || {
        let mut environment = Environment::new();
        environment.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_filter("c_string", format_c_string);
        environment.add_filter("rust_string", format_rust_string);
        environment.render_str(source, Serde(description))
    };
    render().expect("the built-in templates are valid")
}

/// Returns `text` as a C string literal in printable ASCII. It uses octal escapes, which end after
/// three digits, and escapes `?`, which could start a trigraph.
fn format_c_string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// Returns `text` as a Rust string literal, with invisible characters escaped.
fn format_rust_string(text: &str) -> String {
    format!("{text:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_escape_quotes_trigraphs_and_control_characters() {
        let text = "\"\\??/\n\u{0}1é\u{202e}";
        assert_eq!(format_c_string(text), r#""\"\\\?\?/\012\0001\303\251\342\200\256""#);
        assert_eq!(format_rust_string(text), r#""\"\\??/\n\01é\u{202e}""#);
    }
}
