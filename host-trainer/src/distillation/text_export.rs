//! A transfer set without labels, for a model outside lexmote to label.

use rustc_hash::FxHashSet;

use super::augmentation::AddedTexts;
use crate::split::compute_text_key;
use crate::teacher::{TextKind, TransferText};
use crate::training_set::TrainingSet;

/// Returns at most `count` texts: the distinct training rows, and then `unlabelled_texts` and
/// variants, evenly interleaved.
pub(crate) fn export_transfer_texts(
    training_set: &TrainingSet<'_>,
    unlabelled_texts: &[String],
    count: usize,
    seed: u64,
) -> Vec<TransferText> {
    let mut seen_keys = FxHashSet::from_iter([compute_text_key("")]);
    let mut texts: Vec<TransferText<u32>> = (training_set.list_training_rows().into_iter())
        .map(|row| TransferText {
            text: training_set.get_filtered_text(row as usize).into(),
            kind: TextKind::Training,
            sources: vec![row],
        })
        .filter(|row| seen_keys.insert(compute_text_key(&row.text)))
        .take(count)
        .collect();

    let AddedTexts { unlabelled, generated, .. } =
        AddedTexts::without_teacher(training_set, unlabelled_texts, count - texts.len(), seed);
    let mut positioned_texts = Vec::new();
    for list in [unlabelled, generated] {
        let length = list.len() as f64;
        positioned_texts.extend((0u32..).map(|index| f64::from(index) / length).zip(list));
    }
    positioned_texts.sort_by(|a, b| a.0.total_cmp(&b.0));
    texts.extend(positioned_texts.into_iter().map(|(_, text)| text));

    let row_keys: Vec<u64> = training_set.texts.iter().map(|text| compute_text_key(text)).collect();
    let replace_rows_by_keys = |TransferText { text, kind, sources }: TransferText<u32>| {
        let sources = sources.into_iter().map(|row| row_keys[row as usize]).collect();
        TransferText { text, kind, sources }
    };
    texts.into_iter().map(replace_rows_by_keys).collect()
}
