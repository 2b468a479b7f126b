//! Formats the periodic report of `learn`.

use lexmote_train::stream::PrequentialMetrics;

use super::format_percent;

/// Formats the prequential accuracy and Cohen's kappa, over all rows and over the recent ones.
pub fn format_stream_metrics(metrics: &PrequentialMetrics) -> Vec<String> {
    vec![format!(
        "{} rows: accuracy {}, kappa {:.3}; lately {}, kappa {:.3}",
        metrics.rows,
        format_percent(metrics.accuracy),
        metrics.kappa,
        format_percent(metrics.recent_accuracy),
        metrics.recent_kappa
    )]
}
