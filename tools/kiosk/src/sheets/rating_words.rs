//! Ratings that are written as words.

/// The answers of the usual five-point scales, from one star to five.
const RATING_WORDS: [&str; 5] = [
    "very poor,very bad,terrible,awful,very dissatisfied,extremely dissatisfied,very unsatisfied,\
     sangat buruk,sangat tidak puas",
    "poor,bad,dissatisfied,somewhat dissatisfied,unsatisfied,buruk,tidak puas,kurang puas",
    "average,fair,ok,okay,neutral,neither satisfied nor dissatisfied,cukup,cukup puas,netral",
    "good,satisfied,somewhat satisfied,baik,puas",
    "very good,excellent,very satisfied,extremely satisfied,sangat baik,sangat puas",
];

/// Returns the stars that an answer such as "Very satisfied" stands for.
pub(super) fn parse_rating_word(cell: &str) -> Option<u8> {
    let has_cell = |words: &&str| words.split(',').any(|word| word.eq_ignore_ascii_case(cell));
    Some(RATING_WORDS.iter().position(has_cell)? as u8 + 1)
}
