//! Recognizes a data set of commands, for which rejection is worth suggesting.

use lexmote_core::text::Kind;
use lexmote_data::tokens::{for_each_token, hash_token};
use rustc_hash::FxHashSet;

use crate::data::{Dataset, normalize_label};
use crate::out_of_scope::is_out_of_scope_label;

/// The words that start an English command or question.
const OPENING_WORDS: &str = "activate add adjust are book call can cancel change check close could create decrease \
    delete dim disable do does enable find get give go help how increase is let list lock look lower make move mute \
    open order pause play please put raise read remind remove reserve reset resume schedule search send set show \
    skip start stop switch tell turn unlock update what what's whats when where which who will would";
/// The normalized names of a column of intents.
const COLUMN_NAMES: [&str; 4] = ["intent", "intents", "command", "commands"];
/// The maximum number of words in a command.
const MAX_WORD_COUNT: usize = 20;
/// The maximum number of texts that are examined.
const MAX_SAMPLE_SIZE: usize = 2000;
/// The minimum fraction of the texts that are short, and start with one of [`OPENING_WORDS`].
const MIN_COMMAND_FRACTION: f32 = 0.35;

/// Returns whether `data` appears to label commands or questions with their intents: it has one
/// label per row, and the label column is named `intent` or `command`, or a label means out of
/// scope, or over a third of the texts are short and start as English commands do.
pub fn looks_like_commands(data: &Dataset) -> bool {
    let column_names = data.column_names().labels;
    let [column_name] = &column_names[..] else { return false };
    if data.is_multi_label() {
        return false;
    }
    let opening_words: FxHashSet<u32> = OPENING_WORDS.split_whitespace().map(hash_token).collect();
    let is_command = |text: &&str| {
        let mut first_word = None;
        let mut word_count = 0;
        for_each_token(text, |token| {
            if token.kind == Kind::Word {
                first_word.get_or_insert(token.hash);
                word_count += 1;
            }
        });
        word_count <= MAX_WORD_COUNT && first_word.is_some_and(|word| opening_words.contains(&word))
    };
    // Longer texts cannot be commands, and are not worth tokenizing.
    let short_texts = data.texts().filter(|text| text.len() <= 16 * MAX_WORD_COUNT);
    let labels: FxHashSet<&str> = (0..data.len()).filter_map(|row| data.label(row)).collect();
    let step = data.len().div_ceil(MAX_SAMPLE_SIZE).max(1);
    COLUMN_NAMES.contains(&&*normalize_label(column_name))
        || labels.into_iter().any(is_out_of_scope_label)
        || (short_texts.step_by(step).filter(is_command).count() * step) as f32
            > MIN_COMMAND_FRACTION * data.len() as f32
}
