//! The common names of sentiment classes.

/// The sentiment that a label names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Polarity {
    /// Praise.
    Positive,
    /// Neither praise nor a complaint, or both.
    Neutral,
    /// A complaint.
    Negative,
}

/// Each polarity's names, separated by spaces.
const NAMES: [(Polarity, &str); 3] = [
    (Polarity::Positive, "positive pos positif positiv positivo good happy praise"),
    (Polarity::Neutral, "neutral neu netral neutre neutro mixed"),
    (Polarity::Negative, "negative neg negatif négatif negativ negativo bad unhappy complaint"),
];

impl Polarity {
    /// Returns the polarity that `label` names, ignoring ASCII case and the prefix `very`, or `None`
    /// if it is not a common name of a sentiment class.
    ///
    /// ```
    /// use lexmote_core::Polarity;
    ///
    /// assert_eq!(Polarity::from_label("Very negative"), Some(Polarity::Negative));
    /// assert_eq!(Polarity::from_label("timer"), None);
    /// ```
    pub fn from_label(label: &str) -> Option<Self> {
        let label = match label.as_bytes().split_at_checked(4) {
            Some((prefix, [b' ' | b'_' | b'-', rest @ ..]))
                if prefix.eq_ignore_ascii_case(b"very") =>
            {
                rest
            }
            _ => label.as_bytes(),
        };
        NAMES.iter().find_map(|&(polarity, names)| {
            let mut names = names.as_bytes().split(|&byte| byte == b' ');
            names.any(|name| name.eq_ignore_ascii_case(label)).then_some(polarity)
        })
    }
}
