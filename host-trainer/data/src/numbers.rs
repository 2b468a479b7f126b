//! Numbers as people write them: with a decimal point or comma, and thousands separators.

const MAX_NUMBER_BYTES: usize = 31;

/// The character that separates a number's fraction. The other one separates thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    fn parse(self, cell: &str) -> Option<f64> {
        let cell = cell.trim();
        if cell.len() > MAX_NUMBER_BYTES || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (mark, separator) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (integer_part, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
        if fraction.contains(separator)
            || integer_part.contains(separator) && !is_grouped(integer_part, separator)
        {
            return None;
        }
        let normalized = cell.replace(separator, "").replace(mark, ".").replace('−', "-");
        normalized.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// Whether `integer_part` is like `1,200,000`.
fn is_grouped(integer_part: &str, separator: char) -> bool {
    let mut groups = integer_part.trim_start_matches(['+', '-', '−']).split(separator);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3)
}

/// Parses a cell alone. `1,200` is 1200 and `1.200` is 1.2; [`NumberFormat`] decides by a column.
pub(crate) fn parse_number(cell: &str) -> Option<f64> {
    // A sign, digit or mark comes first. This keeps the check cheap for text.
    if cell.trim_start().starts_with(char::is_alphabetic) {
        return None;
    }
    DecimalMark::Point.parse(cell).or_else(|| DecimalMark::Comma.parse(cell))
}

/// How a column writes numbers such as `1,200` and `1.200`, which have two readings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NumberFormat(DecimalMark);

impl NumberFormat {
    /// Takes the decimal mark from the `cells` that have one reading, such as `0,5`. Without any,
    /// `1,200` is 1200 beside integers in the hundreds, and `1.200` is too.
    ///
    /// # Errors
    ///
    /// Returns a cell such as `1,200` if nothing in `cells` decides its reading.
    pub(crate) fn infer<'a>(cells: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut ambiguous_cell = None;
        let mut has_point = false;
        let mut has_comma = false;
        let mut has_hundreds = false;
        for cell in cells {
            match (DecimalMark::Point.parse(cell), DecimalMark::Comma.parse(cell)) {
                (Some(point), Some(comma)) if point != comma => ambiguous_cell = Some(cell),
                (Some(integer_part), Some(_)) => {
                    has_hundreds |= (100.0..1000.0).contains(&integer_part.abs())
                }
                (Some(_), None) => has_point = true,
                (None, Some(_)) => has_comma = true,
                (None, None) => {}
            }
        }
        let Some(cell) = ambiguous_cell else { return Ok(Self(DecimalMark::Point)) };
        match (has_point, has_comma, cell.contains(',')) {
            (true, false, _) => Ok(Self(DecimalMark::Point)),
            (false, true, _) => Ok(Self(DecimalMark::Comma)),
            (false, false, true) if has_hundreds => Ok(Self(DecimalMark::Point)),
            (false, false, false) if has_hundreds => Ok(Self(DecimalMark::Comma)),
            (.., false) => Ok(Self(DecimalMark::Point)),
            _ => Err(cell.into()),
        }
    }

    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        self.0.parse(cell).or_else(|| parse_number(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::NumberFormat;

    #[test]
    fn column_decides_between_thousands_and_decimals() {
        let cases: [(&[&str], Option<f64>); 9] = [
            (&["1,200", "603"], Some(1200.0)),
            (&["1.200", "603"], Some(1200.0)),
            (&["1,200", "3.5"], Some(1200.0)),
            (&["1,200", "1,000,000"], Some(1200.0)),
            (&["1,200", "0,125", "603"], Some(1.2)),
            (&["1.200", "2.500,75"], Some(1200.0)),
            (&["1.200", "3"], Some(1.2)),
            (&["−4,5", "3"], Some(-4.5)),
            (&["1,200", "3"], None),
        ];
        for (cells, expected) in cases {
            let format = NumberFormat::infer(cells.iter().copied()).ok();
            assert_eq!(format.map(|format| format.parse(cells[0]).unwrap()), expected, "{cells:?}");
        }
    }
}
