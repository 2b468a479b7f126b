//! Renders the HTML templates.

use lexmote_train::data::Dataset;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::error::Result;

/// Returns the file name of `data` without its directories, which a shared report must not reveal.
pub(crate) fn get_file_name(data: &Dataset) -> String {
    data.path().file_name().unwrap_or_default().to_string_lossy().into()
}

/// Formats `fraction` as a percentage. Only an exact 0 or 1 is shown as 0% or 100%.
fn format_percent(fraction: f64, decimal_count: Option<usize>) -> String {
    let decimal_count = decimal_count.unwrap_or(0);
    let step = 0.1f64.powi(decimal_count as i32);
    let percent = match fraction * 100.0 {
        percent if percent > 0.0 && percent < 100.0 => percent.clamp(step, 100.0 - step),
        percent => percent,
    };
    format!("{percent:.decimal_count$}%")
}

/// Renders `template` with `page`. Values are HTML-escaped, because template names end in `.html`.
pub(crate) fn render_page(template: &str, page: &impl Serialize) -> Result<String> {
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("../templates/page.html"))?;
    templates.add_template("summary.html", include_str!("../templates/summary.html"))?;
    templates.add_template("details.html", include_str!("../templates/details.html"))?;
    templates.add_template("multi_label.html", include_str!("../templates/multi_label.html"))?;
    templates.add_template("study.html", include_str!("../templates/study.html"))?;
    templates.add_template("chart.html", include_str!("../templates/chart.html"))?;
    templates.add_template("style.css", include_str!("../templates/style.css"))?;
    templates.add_filter("percent", format_percent);
    templates.add_filter("count", |count: usize, noun: &str| {
        format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
    });
    templates
        .add_filter("fixed", |value: f64, decimal_count: usize| format!("{value:.decimal_count$}"));
    Ok(templates.get_template(template)?.render(Serde(page))?)
}
