//! Suggests the commands that usually follow `train`.

use std::path::Path;

use lexmote_train::Options;
use lexmote_train::inference::Inspection;

/// With fewer training rows than this, pretrained knowledge and more labels help most.
const FEW_ROWS: u64 = 2000;
/// The labels of the built-in teachers.
const SENTIMENT_LABELS: [&str; 3] = ["negative", "neutral", "positive"];

/// Prints to standard error what to do with the `model` at `path`, which was trained with `options`.
pub fn print_next_steps(path: &Path, model: &Inspection, options: &Options) {
    let path = path.to_string_lossy();
    let path = shlex::try_quote(&path).unwrap_or_default();
    let mut steps = vec![
        ("try it", format!("echo 'some text' | lexmote predict {path}")),
        ("test it on other rows", format!("lexmote eval {path} TEST.csv")),
        ("put it in firmware", format!("lexmote export {path} --to c -o DIR")),
    ];
    if model.training_rows < FEW_ROWS {
        steps.push(("choose rows to label", format!("lexmote suggest {path} UNLABELLED.txt")));
        let lacks_pretraining = model.members.is_empty()
            && options.distillation.is_none()
            && options.embeddings.is_none();
        if lacks_pretraining {
            steps.push(("gain from pretrained words", "train again with --embeddings auto".into()));
        }
        if lacks_pretraining && is_sentiment_model(model) {
            let step = "train again with --teacher en, or id, es, fr, de or pt";
            steps.push(("start from a sentiment model", step.into()));
        }
    }
    super::print_to_stderr("\nnext:");
    let rows = steps.iter().map(|(purpose, command)| [*purpose, command]);
    super::format_table("<", rows).iter().for_each(|line| super::print_to_stderr(line));
}

fn is_sentiment_model(model: &Inspection) -> bool {
    let is_sentiment = |label: &String| SENTIMENT_LABELS.contains(&label.to_lowercase().as_str());
    matches!(&model.tasks[..], [task] if task.label_thresholds.is_none() && task.labels.iter().all(is_sentiment))
}
