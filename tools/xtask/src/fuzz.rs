//! Runs `tools/fuzz`, seeded with valid inputs. Failing inputs are saved as `target/fuzz/TARGET-*`.

use anyhow::Result;
use lexmote_core::model::format::Header;
use xshell::{Shell, cmd};

use crate::{families, generate, setup};

pub const TARGETS: [&str; 5] = ["model", "text", "device", "table", "lexicon"];

const TEXT_SEED: &str = "Sooo g00d :-) 🙂 #best_café @you http://a.b don’t <3 好吃 が 맛 ａ";
const TABLE_SEEDS: [&str; 5] = [
    "@relation r\n@attribute text string\n@attribute 'the class' {a,'b c'}\n% note\n@data\n'x \\'y\\n',a\n{0 z,1 'b c'}\n?,a\n",
    "Title\n\ntext;label\n\"a \"\"b\"\"\nc\";1\nd;2,0\n",
    "[{\"text\": \"a b\", \"label\": 1}, {\"text\": \"c\", \"label\": null}]",
    "{\"text\": \"a b\", \"label\": \"x\"}\n{\"label\": \"y\", \"text\": \"c\"}\n",
    "__label__a b c\n__label__d e\n",
];
const LEXICON_SEEDS: [&str; 5] = [
    "good\t1.9\t0.9\t[2, 1, 3]\n:(\t-1.9\t1.1\t[-2, -1]\n",
    "word,fam,conc\ntable,599,604\nidea,0,259\n",
    "food\tsoup\tice_cream\ttea\nplace\tshop\tcafe\tbar\n",
    "slang,formal\ngak,tidak\n",
    "2 1\ngood \0\0\0?\nbad \0\0\0@\n",
];

/// Fuzzes each of `selected_targets`, or every target if there is none, for `seconds`.
pub fn run(sh: &Shell, selected_targets: &[String], seconds: u32) -> Result<()> {
    setup::install_cargo_program(sh, "cargo-fuzz")?;
    let is_selected = |target: &&str| {
        selected_targets.is_empty() || selected_targets.iter().any(|selected| selected == target)
    };
    for target in TARGETS.into_iter().filter(is_selected) {
        let corpus = sh.create_dir(format!("target/fuzz/{target}"))?;
        for (index, seed) in build_seeds(sh, target)?.into_iter().enumerate() {
            sh.write_file(corpus.join(format!("seed{index}")), seed)?;
        }
        // The parsers have no `unsafe`, so they need no sanitizer, and therefore no nightly Rust.
        let options = "--fuzz-dir tools/fuzz --features targets --sanitizer none --dev";
        let limits =
            format!("-max_total_time={seconds} -timeout=10 -artifact_prefix=target/fuzz/{target}-");
        let command = cmd!(sh, "cargo fuzz run").args(options.split(' '));
        command.arg(target).arg(corpus).arg("--").args(limits.split(' ')).run()?;
    }
    Ok(())
}

/// Returns one copy of each of `inputs` for each value of a leading mode byte below `mode_count`.
/// Each fuzz target documents what its mode byte selects.
fn prefix_with_modes(mode_count: u8, inputs: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    (0..mode_count)
        .flat_map(|mode| inputs.iter().map(move |input| [&[mode], &input[..]].concat()))
        .collect()
}

/// Returns the seed corpus of `target`.
fn build_seeds(sh: &Shell, target: &str) -> Result<Vec<Vec<u8>>> {
    Ok(match target {
        "model" => {
            let (default_model, data) = generate::train_example_model()?;
            let models =
                families::train_models(sh, &data, 4096)?.into_iter().map(|(_, model)| model);
            models.chain([default_model]).map(|model| model[Header::LEN..].into()).collect()
        }
        "text" => prefix_with_modes(4, vec![TEXT_SEED.into()]),
        "device" => prefix_with_modes(7, vec![b"\0\x04good\x01\xFF\xFFLovely\x7F\r".into()]),
        "table" => prefix_with_modes(4, TABLE_SEEDS.map(Vec::from).into()),
        _ => {
            let paths = sh.read_dir("examples/lexicons")?.into_iter();
            let files =
                paths.map(|path| sh.read_binary_file(path)).collect::<Result<Vec<_>, _>>()?;
            prefix_with_modes(2, files.into_iter().chain(LEXICON_SEEDS.map(Vec::from)).collect())
        }
    })
}
