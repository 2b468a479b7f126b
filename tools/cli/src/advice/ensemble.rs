//! Remedies for an ensemble that cannot be trained.

use lexmote_train::error::EnsembleError;

pub(super) fn get_advice(error: &EnsembleError) -> Option<&'static str> {
    match error {
        EnsembleError::OnlineOnly { .. } => Some("use `lexmote learn`"),
        EnsembleError::ExceedsBudget { .. } => {
            Some("raise --budget, or lower `keep` or `dimensions`")
        }
        _ => None,
    }
}
