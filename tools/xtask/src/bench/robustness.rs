//! Accuracy of the default model on kinds of data that the suite lacks, derived from its data sets.

use anyhow::Result;
use fastrand::Rng;
use lexmote_train::data::{Dataset, ReadOptions};
use lexmote_train::{Options, train};
use xshell::{Shell, cmd};

use crate::setup;
use crate::suite::{DATASETS, Row, Suite, evaluate_model, read_rows, write_rows};

/// The nominal number of rows in a split. Each scenario scales it.
const BASE_ROW_COUNT: usize = 4000;
const FIRST_THAI_LETTER: u32 = 0xE01;
const FIRST_ARABIC_LETTER: u32 = 0x621;
const FIRST_HEBREW_LETTER: u32 = 0x5D0;

/// Derives one split of a scenario from the same split of the suite's data sets.
struct SplitBuilder<'a> {
    suite: &'a Suite,
    /// `train`, `valid` or `test`.
    split: &'a str,
    rng: Rng,
}

type BuildSplit = fn(&mut SplitBuilder<'_>) -> Result<Vec<Row>>;

const SCENARIOS: [(&str, BuildSplit); 15] = [
    ("25 classes", |builder| builder.build_union()),
    ("60 classes", |builder| builder.build_label_product(["restaurants", "emotion", "emot"])),
    ("200 rows of restaurants", |builder| builder.build_small_sample("restaurants")),
    ("200 rows of sst2", |builder| builder.build_small_sample("sst2")),
    ("200 rows of smsa", |builder| builder.build_small_sample("smsa")),
    ("200 rows of emotion", |builder| builder.build_small_sample("emotion")),
    ("1 in 100 of kindle", |builder| builder.build_imbalanced("kindle")),
    ("1 in 100 of tweets", |builder| builder.build_imbalanced("tweets")),
    ("2,000 words of restaurants", |builder| builder.build_long_documents("restaurants")),
    ("2,000 words of tweets", |builder| builder.build_long_documents("tweets")),
    ("sst2 with no spaces", |builder| {
        builder.map_characters("sst2", |character, _| character.to_string().replace(' ', ""))
    }),
    ("smsa in Thai letters, with no spaces", |builder| {
        builder.map_characters("smsa", |character, _| {
            transliterate(character, FIRST_THAI_LETTER).replace(' ', "")
        })
    }),
    ("restaurants with accents", |builder| builder.map_characters("restaurants", add_accent)),
    ("emotion in Arabic letters", |builder| {
        builder
            .map_characters("emotion", |character, _| transliterate(character, FIRST_ARABIC_LETTER))
    }),
    ("sst2 in Hebrew letters", |builder| {
        builder.map_characters("sst2", |character, _| {
            transliterate(character, FIRST_HEBREW_LETTER).replace(' ', "\u{200F} ")
        })
    }),
];

/// Maps an ASCII letter to the letter at the same offset from the code point `first_letter`.
fn transliterate(character: char, first_letter: u32) -> String {
    let offset =
        character.is_ascii_alphabetic().then(|| character.to_ascii_lowercase() as u32 - 'a' as u32);
    offset.and_then(|offset| char::from_u32(first_letter + offset)).unwrap_or(character).into()
}

/// Adds an accent to `e`, `o` and `n`: precomposed 80% of the time, decomposed 10%, and omitted 10%.
fn add_accent(character: char, rng: &mut Rng) -> String {
    let forms = [('e', "é", "e\u{301}"), ('o', "ö", "o\u{308}"), ('n', "ñ", "n\u{303}")];
    match (forms.into_iter().find(|&(base, ..)| base == character), rng.u8(..10)) {
        (Some((_, precomposed, _)), 2..) => precomposed.into(),
        (Some((_, _, decomposed)), 1) => decomposed.into(),
        _ => character.into(),
    }
}

impl SplitBuilder<'_> {
    /// Returns up to `max_row_count` rows of `dataset`, shuffled.
    fn sample_rows(&mut self, dataset: &str, max_row_count: usize) -> Result<Vec<Row>> {
        let mut rows = read_rows(&self.suite.get_split_path(dataset, self.split)?)?;
        self.rng.shuffle(&mut rows);
        rows.truncate(max_row_count);
        Ok(rows)
    }

    /// Samples `dataset`, with only 200 rows for training.
    fn build_small_sample(&mut self, dataset: &str) -> Result<Vec<Row>> {
        self.sample_rows(dataset, if self.split == "train" { 200 } else { BASE_ROW_COUNT })
    }

    /// Samples every data set, and prefixes each label with its data set's name.
    fn build_union(&mut self) -> Result<Vec<Row>> {
        let mut union = Vec::new();
        for dataset in DATASETS {
            let rows = self.sample_rows(dataset, BASE_ROW_COUNT / 3)?.into_iter();
            union.extend(rows.map(|[text, label]| [text, format!("{dataset} {label}")]));
        }
        Ok(union)
    }

    /// Concatenates one row of each of `datasets`, so that the classes are their Cartesian product.
    fn build_label_product(&mut self, datasets: [&str; 3]) -> Result<Vec<Row>> {
        let samples = datasets.map(|dataset| self.sample_rows(dataset, BASE_ROW_COUNT));
        let samples = samples.into_iter().collect::<Result<Vec<_>>>()?;
        let build_row = |index: usize| {
            let rows: Vec<&Row> = samples
                .iter()
                .map(|rows| &rows[(index + index / rows.len() * (rows.len() / 7)) % rows.len()])
                .collect();
            [0, 1].map(|column| {
                rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>().join(" ")
            })
        };
        Ok((0..BASE_ROW_COUNT * 3 / 4).map(build_row).collect())
    }

    /// Builds a binary task whose minority class is `negative`: 1% of the training rows, and 3% of
    /// the others, because an evaluation needs enough rows of each class.
    fn build_imbalanced(&mut self, dataset: &str) -> Result<Vec<Row>> {
        let rows = self.sample_rows(dataset, 5 * BASE_ROW_COUNT)?.into_iter();
        let (mut minority, majority): (Vec<Row>, Vec<Row>) =
            rows.partition(|[_, label]| label == "negative");
        minority.truncate(majority.len() / if self.split == "train" { 99 } else { 33 });
        Ok(majority.into_iter().map(|[text, _]| [text, "other".into()]).chain(minority).collect())
    }

    /// Concatenates texts into documents of 2,000 words. One text in five is sampled from the
    /// document's class, and the others from a uniformly random class.
    fn build_long_documents(&mut self, dataset: &str) -> Result<Vec<Row>> {
        const LABELS: [&str; 3] = ["negative", "neutral", "positive"];
        let rows = self.sample_rows(dataset, usize::MAX)?;
        let rows_by_class =
            LABELS.map(|label| rows.iter().filter(|row| row[1] == label).collect::<Vec<_>>());
        let build_document = |class: usize| {
            let mut texts = Vec::new();
            let mut word_count = 0;
            while word_count < 2000 {
                let source_class = if self.rng.u8(..5) > 0 { self.rng.usize(..3) } else { class };
                let class_rows = &rows_by_class[source_class];
                let text = class_rows[self.rng.usize(..class_rows.len())][0].as_str();
                word_count += text.split(' ').count();
                texts.push(text);
            }
            [texts.join(" "), LABELS[class].into()]
        };
        Ok((0..600).map(|index| index % 3).map(build_document).collect())
    }

    /// Samples `dataset`, and applies `replace` to each character of its texts.
    fn map_characters(
        &mut self,
        dataset: &str,
        replace: fn(char, &mut Rng) -> String,
    ) -> Result<Vec<Row>> {
        let rows = self.sample_rows(dataset, 2 * BASE_ROW_COUNT)?.into_iter();
        let map_row = |[text, label]: Row| {
            [text.chars().map(|character| replace(character, &mut self.rng)).collect(), label]
        };
        Ok(rows.map(map_row).collect())
    }
}

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let python = setup::install_python_packages(sh, &["scikit-learn"])?;
    super::print_table_header(&["data", "lexmote, 32 KiB", "scikit-learn", "its features"]);
    for (index, (name, build_split)) in SCENARIOS.into_iter().enumerate() {
        // The files persist, including the unused `valid` split, for tuning the training method.
        let directory = sh.create_dir(format!("target/strains/{index}"))?;
        let [training_path, _, test_path] = ["train", "valid", "test"].map(|split| {
            let path = directory.join(format!("{split}.csv"));
            write_rows(
                &path,
                build_split(&mut SplitBuilder { suite, split, rng: Rng::with_seed(0) })?,
            )?;
            anyhow::Ok(path)
        });
        let training_path = training_path?;
        let test_path = test_path?;
        let read_dataset = |path| Dataset::read(path, &ReadOptions::default());
        let model = train(&read_dataset(&training_path)?, None, &Options::default())?.bytes;
        let macro_f1 = evaluate_model(&model, &read_dataset(&test_path)?)?.macro_f1 * 100.0;
        let sklearn_cells =
            cmd!(sh, "{python} tools/xtask/src/bench/robustness.py {training_path} {test_path}")
                .read()?;
        println!("| {name} | {macro_f1:.1} | {sklearn_cells} |");
    }
    Ok(())
}
