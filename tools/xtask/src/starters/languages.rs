//! The data and the settings of each language's models. All were chosen on the `valid` files.

/// Which of a public file's neutral rows are used.
#[derive(Clone, Copy)]
pub(super) enum NeutralRows {
    All,
    /// One in this many. Narrative sentences would otherwise make short complaints neutral.
    OneIn(usize),
    /// None, because the label means a mixed review.
    Skipped,
}

/// The source of a sentiment model's training rows.
pub(super) enum SentimentData {
    /// Public data in the language, and the comments in `comments/CODE`.
    Public {
        /// Paths in the data directory.
        files: &'static [(&'static str, NeutralRows)],
        /// The sample weight, as a number of copies, of a comment of each label.
        comment_copies: [(&'static str, usize); 3],
    },
    /// The comments in `topics/CODE.txt`, and the words in `words/CODE.txt`.
    ModelWritten,
}

pub struct LanguageConfig {
    pub code: &'static str,
    pub(super) sentiment_data: SentimentData,
    /// The factor on the odds of `neutral`, since a missed complaint costs more than a false one.
    pub(super) neutral_odds: f32,
    pub(super) negator: &'static str,
    /// The corpora in the data directory's `unlabelled` that have the language.
    pub(super) unlabelled_corpora: &'static [&'static str],
    /// The benchmark data sets that measure the sentiment model.
    pub(super) benchmarks: &'static [&'static str],
}

/// In the order of `PretrainedModel::ALL`.
pub const LANGUAGES: [LanguageConfig; 6] = [
    LanguageConfig {
        code: "en",
        sentiment_data: SentimentData::Public {
            files: &[
                ("bench/restaurants/train.csv.gz", NeutralRows::Skipped),
                ("starter/dynasent-r1-train.csv.gz", NeutralRows::OneIn(4)),
                ("starter/dynasent-r2-train.csv.gz", NeutralRows::OneIn(4)),
                ("starter/dynasent.csv.gz", NeutralRows::OneIn(4)),
                ("starter/pros-cons.csv.gz", NeutralRows::All),
                ("starter/vader-amazon.csv.gz", NeutralRows::All),
                ("starter/vader-tweets.csv.gz", NeutralRows::All),
            ],
            comment_copies: [("negative", 3), ("neutral", 4), ("positive", 3)],
        },
        neutral_odds: 0.5,
        negator: "not",
        unlabelled_corpora: &["airbnb", "commonvoice"],
        benchmarks: &["restaurants", "kindle", "sst2", "tweets"],
    },
    LanguageConfig {
        code: "id",
        sentiment_data: SentimentData::Public {
            files: &[
                ("bench/smsa/train.csv.gz", NeutralRows::All),
                ("starter/prdect-id.csv.gz", NeutralRows::All),
            ],
            comment_copies: [("negative", 2), ("neutral", 2), ("positive", 2)],
        },
        neutral_odds: 0.5,
        negator: "tidak",
        unlabelled_corpora: &["commonvoice"],
        benchmarks: &["smsa"],
    },
    configure_without_public_labels("es", "no"),
    configure_without_public_labels("fr", "pas"),
    configure_without_public_labels("de", "nicht"),
    configure_without_public_labels("pt", "não"),
];

const fn configure_without_public_labels(
    code: &'static str,
    negator: &'static str,
) -> LanguageConfig {
    LanguageConfig {
        code,
        sentiment_data: SentimentData::ModelWritten,
        neutral_odds: 0.25,
        negator,
        unlabelled_corpora: &["airbnb", "commonvoice"],
        benchmarks: &[],
    }
}
