//! Runs `predict` as a stage of a Spark job, and compares the output with that of a single process.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::synthetic::RowGenerator;
use crate::setup;
use crate::suite::Suite;

const LINE_COUNT: usize = 1_000_000;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    let lexmote = super::build_lexmote(sh)?;
    let python = setup::install_python_packages(sh, &["pyspark"])?;
    let script = crate::get_workspace_root().join("examples/spark.py");
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    let lines: String =
        RowGenerator::new(suite)?.generate(LINE_COUNT, 0).map(|[text, _]| text + "\n").collect();
    sh.write_file("texts.txt", lines)?;
    let job = cmd!(sh, "{python} {script} texts.txt answers")
        .arg(format!("{} predict en", lexmote.display()));
    let job = job.env("PYSPARK_PYTHON", &python).env("SPARK_LOCAL_IP", "127.0.0.1");
    let seconds = super::measure_seconds(sh, job)?;

    let mut partitions = sh.read_dir("answers")?;
    partitions.retain(|path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"part-"))
    });
    let actual = partitions.iter().map(|path| sh.read_file(path)).collect::<Result<String, _>>()?;
    let expected = cmd!(sh, "{lexmote} predict en texts.txt").read()?;
    ensure!(
        actual.trim_end() == expected,
        "Spark's predictions differ from those of a single process"
    );
    println!(
        "\nSpark gave the same {LINE_COUNT} answers, in {} parts and {seconds:.0} s.",
        partitions.len()
    );
    Ok(())
}
