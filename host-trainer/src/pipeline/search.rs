//! Model search: trains each candidate of a recipe, and keeps the best on validation rows.

use rustc_hash::FxHashMap;

use super::driver::Trained;
use crate::calibration::Logits;
use crate::error::{Error, Result};
use crate::note::Note;
use crate::progress::{Progress, Step};
use crate::recipe::Recipe;
use crate::targets::Targets;

/// Returns the model with the lowest validation loss. A candidate is skipped if it does not suit
/// the options or the budget.
///
/// # Errors
/// Every candidate is skipped, or one fails for another reason.
pub(super) fn select_candidate(
    candidates: &[Recipe],
    targets: &Targets,
    fit_candidate: impl Fn(&Recipe, Progress<'_>) -> Result<Trained>,
    progress: Progress<'_>,
) -> Result<Trained> {
    let mut names = Vec::new();
    let mut models = Vec::new();
    let mut notes = Vec::new();
    let mut first_error = None;
    for (index, candidate) in candidates.iter().enumerate() {
        let name = candidate.name();
        let report_step = |step: Step<'_>, fraction: f32| {
            let fraction = (index as f32 + fraction) / candidates.len() as f32;
            progress(Step::TryingCandidate { name, step: &step }, fraction);
        };
        match fit_candidate(candidate, &report_step) {
            Ok(trained) => {
                names.push(name);
                models.push(trained);
            }
            Err(
                error @ (Error::Recipe(_)
                | Error::Ensemble(_)
                | Error::Options(_)
                | Error::Budget { .. }),
            ) => {
                notes.push(Note::CandidateSkipped { name: name.into(), cause: error.to_string() });
                first_error.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }
    let losses = compute_comparable_losses(&models, targets);
    let best_index = (0..losses.len())
        .min_by(|&a, &b| losses[a].total_cmp(&losses[b]))
        .ok_or_else(|| first_error.expect("a recipe has at least one candidate"))?;
    // Rows that a teacher may have seen can rank its students, but their losses are optimistic.
    if models.iter().all(|trained| trained.is_held_out) {
        let create_note =
            |(&name, loss): (&&str, f32)| Note::CandidateLoss { name: name.into(), loss };
        notes.extend(names.iter().zip(losses).map(create_note));
    }
    let mut trained = models.swap_remove(best_index);
    trained
        .notes
        .extend(notes.into_iter().chain([Note::CandidateSelected(names[best_index].into())]));
    Ok(trained)
}

/// Returns the loss of each of `models` on the validation rows that all of them have. Students of
/// different kinds hold out different rows.
fn compute_comparable_losses(models: &[Trained], targets: &Targets) -> Vec<f32> {
    let mut model_count_by_row: FxHashMap<u32, usize> = FxHashMap::default();
    for logits in models.iter().flat_map(|trained| &trained.validation_logits) {
        logits.rows.iter().for_each(|&row| *model_count_by_row.entry(row).or_default() += 1);
    }
    let select_shared_rows = |logits: &Logits| {
        let is_shared = |&(_, row): &(u32, u32)| model_count_by_row[&row] == models.len();
        let (indices, rows): (Vec<u32>, Vec<u32>) =
            (0..).zip(logits.rows.iter().copied()).filter(is_shared).unzip();
        Logits { rows, ..Logits::from_selected_rows(&logits.values, &indices) }
    };
    let compute_loss = |trained: &Trained| {
        let logits: Vec<Logits> =
            trained.validation_logits.iter().map(select_shared_rows).collect();
        Logits::compute_loss(&logits, targets)
    };
    models.iter().map(compute_loss).collect()
}
