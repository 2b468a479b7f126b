//! Time and peak memory of every command, recipe and input format, as single-threaded processes.

use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use xshell::Shell;

use super::synthetic::RowGenerator;
use crate::setup;
use crate::suite::{Row, Suite, write_rows};

const ROW_COUNTS: [usize; 3] = [100, 3000, 30_000];
const MODELS: [&str; 15] = [
    "logistic",
    "svm",
    "naive-bayes",
    "sgd",
    "tree",
    "bagging",
    "forest",
    "boosting",
    "knn",
    "rbf-svm",
    "feed-forward",
    "rbf-network",
    "rnn",
    "gru",
    "lstm",
];
const RECIPES: [&str; 6] = ["auto", "lexical", "lfspti", "rlpi", "sgd-stream", "hybrid-vote"];
const INPUT_PATHS: [&str; 8] = [
    "rows.csv",
    "rows.csv.gz",
    "rows.xlsx",
    "rows.json",
    "rows.jsonl",
    "rows.arff",
    "rows.ft",
    "folder",
];
const COMMANDS: [&str; 14] = [
    "predict default.lxm rows.txt",
    "predict default.lxm rows.csv",
    "eval default.lxm rows.csv --report report.html",
    "compare default.lxm svm.lxm rows.csv",
    "cv rows.csv",
    "train rows.csv -o a.lxm --teacher en",
    "learn rows.csv -o sgd-live.lxm",
    "learn rows.csv -o bayes-live.lxm --model naive-bayes",
    "learn rows.csv -o tree-live.lxm --model hoeffding",
    "features rows.csv --lexicon LEXICONS/vader_lexicon.txt.gz",
    "explain default.lxm Lovely",
    "inspect default.lxm",
    "flash default.lxm --board microbit -o a.hex",
    "sign default.lxm -o a.lxu",
];

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    setup::install_programs(sh, setup::GNU_TIME)?;
    let lexmote = super::build_lexmote(sh)?;
    let generator = RowGenerator::new(suite)?;
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    let _env_guard = sh.push_env("LEXMOTE_HOME", "home");
    for row_count in ROW_COUNTS {
        let _directory_guard = sh.push_dir(sh.create_dir(row_count.to_string())?);
        write_all_formats(sh, &generator.generate(row_count, 0).collect::<Vec<_>>())?;
    }
    let lexicon_directory = suite.get_data_directory()?.join("lexicons");
    // Returns the table cells: the seconds for each row count, then the peak memory for the largest.
    let measure_command = |arguments: &str| {
        let arguments =
            arguments.replace("LEXICONS", &lexicon_directory.to_string_lossy()) + " --threads 1";
        let measure_size = |row_count: usize| {
            let _directory_guard = sh.push_dir(row_count.to_string());
            super::measure_time_and_memory(sh, &lexmote, &arguments)
        };
        let (small_seconds, _) = measure_size(ROW_COUNTS[0])?;
        let (medium_seconds, _) = measure_size(ROW_COUNTS[1])?;
        let (large_seconds, peak_mib) = measure_size(ROW_COUNTS[2])?;
        anyhow::Ok(format!(
            "{small_seconds:.3} | {medium_seconds:.3} | {large_seconds:.3} | {peak_mib}"
        ))
    };

    super::print_table_header(&[
        "`train` with",
        "100 rows, s",
        "3,000",
        "30,000",
        "peak, MiB",
        "`predict` 30,000, s",
    ]);
    let models = ["default"].iter().chain(&MODELS).map(|name| (name, format!("--model {name}")));
    let recipes = RECIPES.iter().map(|name| (name, format!("--recipe {name}")));
    for (name, options) in models.chain(recipes) {
        let lexicon = match *name {
            "lexical" | "lfspti" => " --lexicon LEXICONS/empath.tsv",
            "hybrid-vote" => " --lexicon LEXICONS/SentiWordNet_3.0.0.txt.gz",
            _ => "",
        };
        let training_cells =
            measure_command(&format!("train rows.csv -o {name}.lxm {options}{lexicon}"))?;
        let prediction_cells = measure_command(&format!("predict {name}.lxm rows.txt"))?;
        println!(
            "| `{options}` | {training_cells} | {} |",
            prediction_cells.split(" | ").nth(2).unwrap_or_default()
        );
    }
    super::print_table_header(&["command", "100 rows, s", "3,000", "30,000", "peak, MiB"]);
    let format_commands = INPUT_PATHS.map(|file| format!("eval default.lxm {file}"));
    for arguments in COMMANDS.into_iter().chain(format_commands.iter().map(String::as_str)) {
        println!("| `{}` | {} |", arguments.replace("LEXICONS/", ""), measure_command(arguments)?);
    }
    Ok(())
}

/// Writes `rows` to the current directory, in every input format.
fn write_all_formats(sh: &Shell, rows: &[Row]) -> Result<()> {
    let join_lines = |format_row: &dyn Fn(&Row) -> String| {
        rows.iter().map(|row| format_row(row) + "\n").collect::<String>()
    };
    let to_json = |[text, label]: &Row| json!({ "text": text, "label": label });
    write_rows(&sh.current_dir().join("rows.csv"), rows)?;
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&sh.read_binary_file("rows.csv")?)?;
    sh.write_file("rows.csv.gz", encoder.finish()?)?;
    sh.write_file("rows.txt", join_lines(&|row| row[0].clone()))?;
    sh.write_file("rows.ft", join_lines(&|[text, label]| format!("__label__{label} {text}")))?;
    sh.write_file("rows.jsonl", join_lines(&|row| to_json(row).to_string()))?;
    sh.write_file(
        "rows.json",
        serde_json::to_string(&rows.iter().map(to_json).collect::<Vec<_>>())?,
    )?;
    let arff_data = join_lines(&|[text, label]| {
        format!("'{}',{label}", text.replace('\\', r"\\").replace('\'', r"\'"))
    });
    sh.write_file(
        "rows.arff",
        format!(
            "@relation rows\n@attribute text string\n@attribute label string\n@data\n{arff_data}"
        ),
    )?;

    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["text", "label"])?.write_row_matrix(1, 0, rows)?;
    workbook.save(sh.current_dir().join("rows.xlsx"))?;
    Ok(rows.iter().enumerate().try_for_each(|(index, [text, label])| {
        sh.write_file(format!("folder/{label}/{index}.txt"), text)
    })?)
}
