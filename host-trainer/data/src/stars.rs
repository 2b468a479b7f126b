//! Star ratings on the common scales.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::numbers::parse_number;

/// More distinct values than this are not the points of a rating scale.
pub(crate) const MAX_SCALE_POINTS: usize = 11;

/// The classes that star ratings become.
pub(crate) const POLARITIES: [&str; 3] = ["negative", "neutral", "positive"];

/// The best possible rating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum StarScale {
    /// Stars. A half star rounds down.
    #[default]
    Five = 5,
    /// Two points a star: 5 and 6 are three stars.
    Ten = 10,
    /// Ten points a star, as TripAdvisor writes them. A half star rounds down.
    Fifty = 50,
    /// Twenty points a star: 50 to 69 are three stars.
    Hundred = 100,
}

/// The ratings of a column fit no scale clearly.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the highest rating is {max_rating}, so it is not clear what the ratings are out of")]
pub struct AmbiguousScale {
    /// The highest rating.
    pub max_rating: f64,
    /// Whether over nine in ten ratings are 5 or less, so that the others may be errors.
    pub is_mostly_five: bool,
}

impl StarScale {
    /// Every scale, in ascending order.
    pub const ALL: [Self; 4] = [Self::Five, Self::Ten, Self::Fifty, Self::Hundred];

    /// Infers the scale from all the `cells` of a column. Those that state their own scale, such
    /// as `8/10`, and those that are not ratings are ignored.
    ///
    /// # Errors
    ///
    /// Fails if the highest rating is 6 or 7, or from 11 to 50 without being 50 in steps of 5, or
    /// if under a tenth of the ratings need the scale that the highest needs.
    pub fn infer<'a>(cells: impl IntoIterator<Item = &'a str>) -> Result<Self, AmbiguousScale> {
        Self::infer_from_counts(cells.into_iter().map(|cell| (cell, 1)))
    }

    /// [`Self::infer`] for distinct cells, each with its row count.
    pub(crate) fn infer_from_counts<'a>(
        cells: impl Iterator<Item = (&'a str, usize)>,
    ) -> Result<Self, AmbiguousScale> {
        let ratings: Vec<(f64, usize)> =
            cells.filter_map(|(cell, count)| Some((parse_bare_rating(cell)?, count))).collect();
        let count_above = |limit: f64| -> usize {
            ratings.iter().filter(|(value, _)| *value > limit).map(|(_, count)| count).sum()
        };
        let is_often_above = |limit: f64| count_above(limit) * 10 >= count_above(-1.0);
        let has_half_star_steps = ratings.iter().all(|(value, _)| value % 5.0 == 0.0);
        match ratings.iter().map(|&(value, _)| value).fold(0.0, f64::max) {
            ..=5.0 => Ok(Self::Five),
            max if max > 7.0 && max <= 10.0 && is_often_above(5.0) => Ok(Self::Ten),
            50.0 if has_half_star_steps && is_often_above(10.0) => Ok(Self::Fifty),
            max if max > 50.0 && is_often_above(50.0) => Ok(Self::Hundred),
            max_rating => Err(AmbiguousScale { max_rating, is_mostly_five: !is_often_above(5.0) }),
        }
    }

    /// Converts `cell` to whole stars, from 1 to 5. Returns `None` if it is not a rating on this
    /// scale. A cell that states its own scale, such as `8/10`, `80%` or `★★★★☆`, is read on that.
    pub fn parse_stars(self, cell: &str) -> Option<u8> {
        let rating = Rating::parse(cell)?;
        let max_value = rating.max_value.unwrap_or(f64::from(self as u8));
        let stars = rating.value * 5.0 / max_value;
        let counts_stars = max_value == 5.0 || max_value == 50.0;
        // A bare 0 among stars means "not rated", or classes that are numbered from 0.
        let min_stars = if counts_stars && rating.max_value.is_none() { 0.5 } else { 0.0 };
        let whole_stars = if counts_stars { stars.floor() } else { stars.round() };
        (min_stars..=5.0).contains(&stars).then_some((whole_stars as u8).max(1))
    }
}

impl From<StarScale> for u8 {
    fn from(scale: StarScale) -> Self {
        scale as Self
    }
}

impl TryFrom<u8> for StarScale {
    type Error = &'static str;

    fn try_from(max_rating: u8) -> Result<Self, Self::Error> {
        let scale = Self::ALL.into_iter().find(|&scale| scale as u8 == max_rating);
        scale.ok_or("the scales are 5, 10, 50 and 100")
    }
}

impl FromStr for StarScale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::try_from(text.parse::<u8>().unwrap_or(0))
    }
}

impl fmt::Display for StarScale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", *self as u8)
    }
}

/// The value of a rating that does not state its scale.
pub(crate) fn parse_bare_rating(cell: &str) -> Option<f64> {
    Rating::parse(cell).filter(|rating| rating.max_value.is_none()).map(|rating| rating.value)
}

/// A rating from 0 to 100, as a cell states it.
pub(crate) struct Rating {
    value: f64,
    max_value: Option<f64>,
}

impl Rating {
    /// Reads `4`, `4,5`, `8/10`, `Rated 4.0 out of 5 stars`, `5 - Excellent`, `Good (4)`,
    /// `bubble_40`, `80%` and `★★★★☆`.
    pub(crate) fn parse(cell: &str) -> Option<Self> {
        let cell = cell.trim();
        if let Some(value) = parse_number(cell).filter(|value| (0.0..=100.0).contains(value)) {
            return Some(Self { value, max_value: None });
        }
        let Some((prefix, value, suffix)) = split_number(cell) else {
            return Self::parse_symbols(cell);
        };
        let is_introduced = prefix.is_empty()
            || prefix.ends_with('(') && suffix == ")"
            || prefix.contains(['★', '⭐'])
            || ["rat", "star", "bubble", "bintang"]
                .iter()
                .any(|word| prefix.to_lowercase().contains(word));
        let max_value = match split_number(suffix) {
            None => suffix.trim_start().starts_with('%').then_some(100.0),
            Some((link, max_value, rest)) => {
                let is_ratio =
                    link.contains('/') || link.ends_with(' ') && link.contains(char::is_alphabetic);
                if !is_ratio || max_value < 3.0 || split_number(rest).is_some() {
                    return None;
                }
                Some(max_value)
            }
        };
        (is_introduced && value <= max_value.unwrap_or(100.0)).then_some(Self { value, max_value })
    }

    /// Whether it lies between 0 and 1, as probabilities do.
    pub(crate) fn is_fraction(&self) -> bool {
        self.value > 0.0 && self.value < 1.0
    }

    fn parse_symbols(cell: &str) -> Option<Self> {
        let filled_count = cell.matches(['★', '⭐', '*']).count();
        let symbol_count = filled_count + cell.matches('☆').count();
        let max_value = if symbol_count > 5 { 10.0 } else { 5.0 };
        (filled_count > 0 && symbol_count <= 10)
            .then_some(Self { value: filled_count as f64, max_value: Some(max_value) })
    }
}

/// The text before the first unsigned decimal number, the number, and the text after it.
fn split_number(text: &str) -> Option<(&str, f64, &str)> {
    let (prefix, rest) = text.split_at(text.find(|character: char| character.is_ascii_digit())?);
    let is_numeric = |character: char| character.is_ascii_digit() || ".,".contains(character);
    let length = rest.len() - rest.trim_start_matches(is_numeric).len();
    let digits = rest[..length].trim_end_matches(['.', ',']);
    // Anything else that starts with a digit, such as a date, is too large to be a rating.
    let value = digits.replace(',', ".").parse().unwrap_or(f64::INFINITY);
    Some((prefix, value, &rest[digits.len()..]))
}

#[cfg(test)]
mod tests {
    use super::StarScale::{self, Fifty, Five, Hundred, Ten};

    #[test]
    fn ratings_convert_to_whole_stars() {
        let cases = [
            (Five, "0.5|1|2.5|3,5|4 stars|5.0", [1, 1, 2, 3, 4, 5]),
            (Ten, "0|4|5|6.9|7|10", [1, 2, 3, 3, 4, 5]),
            (Fifty, "10|25|30|35|ui_bubble_rating bubble_40|50", [1, 2, 3, 3, 4, 5]),
            (Hundred, "0|40|50|69|80|100", [1, 2, 3, 3, 4, 5]),
            (Five, "4/10|80%|★★★☆☆|5 - Excellent|Good (4)|Rated 2 out of 5", [2, 4, 3, 5, 4, 2]),
            (Ten, "4/5|4,0 von 5 Sternen|40/50|⭐⭐|★★★★☆☆☆☆☆☆|4/7", [4, 4, 4, 2, 2, 3]),
        ];
        for (scale, cells, expected) in cases {
            let stars: Vec<_> = cells.split('|').map(|cell| scale.parse_stars(cell)).collect();
            assert_eq!(stars, expected.map(Some), "{cells}");
        }
        for cell in ["0", "6", "-1", "6/5", "not rated", "visit 3", "1/2/2026", "1.2.3", "1-5", ""]
        {
            assert_eq!(Five.parse_stars(cell), None, "{cell}");
        }
    }

    #[test]
    fn scale_is_inferred_only_when_clear() {
        let cases = [
            ("1 3 5 9/10", Some(Five)),
            ("6 7 9", Some(Ten)),
            ("10 20 45 50", Some(Fifty)),
            ("20 60 100", Some(Hundred)),
            ("1 4 7", None),
            ("8 14 20", None),
            ("12 37 50", None),
            ("1 2 3 4 5 1 2 3 4 5 9", None),
        ];
        for (cells, expected) in cases {
            assert_eq!(StarScale::infer(cells.split(' ')).ok(), expected, "{cells}");
        }
    }
}
