//! Compares wall-clock times with fastText and Vowpal Wabbit, as separate processes in interleaved runs.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::measure_seconds;
use super::synthetic::RowGenerator;
use crate::setup;
use crate::suite::{Row, Suite, read_rows, write_rows};

const MIN_ROUNDS: usize = 3;
/// Rounds continue until lexmote and Vowpal Wabbit have together run for this long.
const MIN_TOTAL_SECONDS: f64 = 1.0;
const INPUT_BYTES: usize = 50_000_000;
const FASTTEXT_ARGUMENTS: &str = "-input train.ft -output model -thread 1 -verbose 0";
const VW_ARGUMENTS: &str = "--quiet --ngram 2";

/// Runs a job once, and returns its duration in seconds.
type TimedJob<'a> = &'a dyn Fn() -> Result<f64>;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    setup::install_programs(sh, setup::FASTTEXT)?;
    let python = setup::install_python_packages(sh, &["vowpalwabbit"])?;
    let script = crate::get_workspace_root().join("tools/xtask/src/bench/vowpal_wabbit.py");
    let lexmote = &super::build_lexmote(sh)?;
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    let time_lexmote = |arguments: &str| {
        measure_seconds(sh, cmd!(sh, "{lexmote} --threads 1").args(arguments.split(' ')))
    };
    let time_vw = |arguments: &str| {
        let arguments = format!("{VW_ARGUMENTS} -d {arguments}");
        anyhow::Ok(cmd!(sh, "{python} {script}").args(arguments.split(' ')).read()?.parse()?)
    };

    super::print_table_header(&[
        "job",
        "lexmote, s",
        "fastText, s",
        "Vowpal Wabbit, s",
        "times the faster",
    ]);
    let tweets: Vec<Row> = RowGenerator::new(suite)?.generate(30_000, 0).collect();
    let [kindle, smsa] =
        ["kindle", "smsa"].map(|dataset| read_rows(&suite.get_split_path(dataset, "train")?));
    for (dataset, rows) in [("tweets", tweets), ("kindle", kindle?), ("smsa", smsa?)] {
        let class_count = write_inputs(sh, "train", &rows)?;
        let text_bytes: usize = rows.iter().map(|[text, _]| text.len() + 1).sum();
        let large_input = match dataset {
            "tweets" => {
                let row_count = INPUT_BYTES * rows.len() / text_bytes;
                RowGenerator::new(suite)?.generate(row_count, 1).collect()
            }
            _ => vec![rows.clone(); INPUT_BYTES / text_bytes].concat(),
        };
        write_inputs(sh, "many", &large_input)?;
        write_inputs(sh, "one", &rows[..1])?;
        let time_vw_training =
            |arguments: &str| time_vw(&format!("{arguments} --oaa {class_count} -f model.vw"));

        compare_times(
            &format!("train on {} {dataset}", rows.len()),
            &|| time_lexmote("train train.csv -o model.lxm"),
            Some(&|| time_fasttext_training(sh, " -minn 3 -maxn 5")),
            &|| time_vw_training("train.vw --passes 5 --holdout_off -k -c"),
        )?;
        // fastText's inference is timed on a model without character n-grams.
        time_fasttext_training(sh, "")?;
        let inputs = [("many", "50 MB"), ("one", "one line")];
        for (file_stem, description) in &inputs[..if dataset == "tweets" { 2 } else { 1 }] {
            compare_times(
                &format!("predict {description} of {dataset}"),
                &|| time_lexmote(&format!("predict model.lxm {file_stem}.txt")),
                Some(&|| time_fasttext_inference(sh, "predict", &format!("{file_stem}.split"))),
                &|| time_vw(&format!("{file_stem}.vw -t -i model.vw -p answers")),
            )?;
        }
        if dataset == "tweets" {
            compare_times(
                "eval on 50 MB of them",
                &|| time_lexmote("eval model.lxm many.csv"),
                Some(&|| time_fasttext_inference(sh, "test", "many.ft")),
                &|| time_vw("many.vw -t -i model.vw"),
            )?;
            let time_online_training = || {
                sh.remove_path("live.lxm.state")?;
                sh.remove_path("live.lxm")?;
                time_lexmote("learn many.csv -o live.lxm")
            };
            compare_times("learn from those", &time_online_training, None, &|| {
                time_vw_training("many.vw")
            })?;
        }
    }
    Ok(())
}

fn time_fasttext(sh: &Shell, arguments: &str) -> Result<f64> {
    measure_seconds(sh, sh.cmd("fasttext").args(arguments.split(' ')))
}

/// Returns the seconds to train and quantize. `extra_options` is empty, or starts with a space.
fn time_fasttext_training(sh: &Shell, extra_options: &str) -> Result<f64> {
    let options = "-dim 4 -wordNgrams 2 -bucket 500000 -epoch 5 -lr 0.3";
    let training = format!("supervised {FASTTEXT_ARGUMENTS} {options}{extra_options}");
    let quantization = format!("quantize {FASTTEXT_ARGUMENTS} -cutoff 1500 -retrain -dsub 4");
    Ok(time_fasttext(sh, &training)? + time_fasttext(sh, &quantization)?)
}

/// Returns the seconds of `subcommand` on `file`, with the faster of the quantized and full models.
fn time_fasttext_inference(sh: &Shell, subcommand: &str, file: &str) -> Result<f64> {
    let time_model = |model| time_fasttext(sh, &format!("{subcommand} {model} {file}"));
    Ok(time_model("model.ftz")?.min(time_model("model.bin")?))
}

/// Writes `rows` in each program's input format, and returns the number of classes.
fn write_inputs(sh: &Shell, file_stem: &str, rows: &[Row]) -> Result<usize> {
    write_rows(&sh.current_dir().join(format!("{file_stem}.csv")), rows)?;
    let mut labels = Vec::new();
    let mut contents = [const { String::new() }; 4];
    for [text, label] in rows {
        labels.extend(Some(label).filter(|label| !labels.contains(label)));
        let class_number = labels.iter().take_while(|&&other| other != label).count() + 1;
        let tokens = pretokenize(text);
        let lines = [
            text.replace(['\r', '\n'], " "),
            format!("__label__{label} {tokens}"),
            format!("{class_number} | {}", tokens.replace([':', '|'], "_")),
            tokens,
        ];
        contents.iter_mut().zip(lines).for_each(|(content, line)| *content += &(line + "\n"));
    }
    for (extension, content) in ["txt", "ft", "vw", "split"].into_iter().zip(contents) {
        sh.write_file(format!("{file_stem}.{extension}"), content)?;
    }
    Ok(labels.len())
}

/// Prints a table row with each program's median time, and lexmote's speedup over the faster peer.
fn compare_times(
    job_name: &str,
    lexmote: TimedJob<'_>,
    fasttext: Option<TimedJob<'_>>,
    vowpal_wabbit: TimedJob<'_>,
) -> Result<()> {
    let mut rounds: Vec<[f64; 3]> = Vec::new();
    while rounds.len() < MIN_ROUNDS
        || rounds.iter().map(|round| round[0] + round[2]).sum::<f64>() < MIN_TOTAL_SECONDS
    {
        rounds.push([lexmote()?, fasttext.map_or(Ok(f64::NAN), |job| job())?, vowpal_wabbit()?]);
    }
    let medians = [0, 1, 2].map(|program| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[program]).collect();
        *times.select_nth_unstable_by(rounds.len() / 2, f64::total_cmp).1
    });
    let cells = medians.map(|median| format!("{median:.3}").replace("NaN", "")).join(" | ");
    println!("| {job_name} | {cells} | {:.1} |", medians[1].min(medians[2]) / medians[0]);
    Ok(())
}

/// Lowercases `text` and separates its tokens by spaces. The peers need this, and it is not timed.
fn pretokenize(text: &str) -> String {
    let normalize = |character: char| {
        if character.is_alphanumeric() || character == '\'' {
            character.to_lowercase().collect()
        } else {
            format!(" {character} ")
        }
    };
    text.chars().map(normalize).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
