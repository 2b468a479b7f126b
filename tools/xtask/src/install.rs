//! Smoke tests for a new user's first steps: installing the program, and embedding a model in firmware.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::cross::{self, CORTEX_M0};
use crate::profile;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 11] = [
    "lexmote-core",
    "lexmote-io",
    "lexmote-data",
    "lexmote-train",
    "lexmote-report",
    "lexmote-kernels",
    "lexmote-neural",
    "lexmote-device",
    "lexmote-link",
    "lexmote-export",
    "lexmote-kiosk",
];

/// Installs `lexmote` from the last commit, then from the packaged crates alone, and tests each.
pub fn run(sh: &Shell) -> Result<()> {
    let root = crate::get_workspace_root();
    let directory = sh.create_temp_dir()?;
    let archives = package_crates(sh)?;
    let _directory_guard = sh.push_dir(directory.path());
    archives.iter().try_for_each(|archive| cmd!(sh, "tar xmzf {archive}").quiet().run())?;
    let format_patch = |name| format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'");
    let git_arguments =
        vec![format!("--git=file://{}", root.display()), "--locked".into(), "lexmote".into()];
    let mut package_arguments = Vec::from(LIBRARIES.map(format_patch));
    package_arguments.push(format!("--path=lexmote-{VERSION}"));
    for arguments in [git_arguments, package_arguments] {
        cmd!(sh, "cargo install -q --force --root . --target-dir {root}/target {arguments...}")
            .run()?;
        run_smoke_test(sh, &directory.path().join("bin/lexmote"))?;
    }
    Ok(())
}

/// Packages every published crate, and returns the paths of the `.crate` archives.
pub fn package_crates(sh: &Shell) -> Result<Vec<PathBuf>> {
    let names: Vec<&str> = LIBRARIES.into_iter().chain(["lexmote"]).collect();
    let packages = names.iter().map(|name| format!("-p={name}"));
    cmd!(sh, "cargo package -q --locked --allow-dirty --no-verify {packages...}").run()?;
    let directory = crate::get_workspace_root().join("target/package");
    Ok(names.into_iter().map(|name| directory.join(format!("{name}-{VERSION}.crate"))).collect())
}

/// Trains, flashes and predicts with `program`, in an empty directory.
fn run_smoke_test(sh: &Shell, program: &Path) -> Result<()> {
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    let _env_guard = sh.push_env("LEXMOTE_HOME", "home");
    sh.write_file("reviews.csv", lexmote_tests::example::CSV)?;
    let run_lexmote = |arguments: &str| {
        sh.cmd(program).args(arguments.split(' ')).stdin("Lovely coffee\n").ignore_stderr().read()
    };
    run_lexmote("train reviews.csv -o reviews.lxm")?;
    run_lexmote("export reviews.lxm --to c -o reviews")?;
    run_lexmote("flash reviews.lxm --board microbit --emulate")?;
    for arguments in ["predict en", "predict reviews.lxm", "device predict --emulate microbit"] {
        let output = run_lexmote(arguments)?;
        ensure!(
            output.starts_with("positive\t"),
            "`lexmote {arguments}` printed {output:?}; expected the label `positive`"
        );
    }
    println!("the installed program trains, predicts and flashes outside the checkout");
    Ok(())
}

/// Builds the firmware that `docs/embedding.md` lists, outside the checkout, and runs it in QEMU.
pub fn check_documented_firmware(sh: &Shell) -> Result<()> {
    let root = crate::get_workspace_root();
    let markdown = sh.read_file("docs/embedding.md")?;
    let directory = sh.create_temp_dir()?;
    let _directory_guard = sh.push_dir(directory.path());
    for file_name in ["Cargo.toml", "memory.x", "build.rs", "src/main.rs"] {
        let source = find_code_block(&markdown, file_name)
            .with_context(|| format!("docs/embedding.md does not list {file_name}"))?;
        sh.write_file(file_name, source.replace("../lexmote", &root.to_string_lossy()))?;
    }
    sh.write_file("reviews.lxm", lexmote_tests::example::MODEL)?;
    cross::build_cargo_command(sh, "build", "feedback", CORTEX_M0).arg("--release").run()?;
    let program = cross::get_target_directory().join(CORTEX_M0).join("release/feedback");
    let output = profile::build_qemu_command(sh, &program, &[0], 0x3_0000)?.read()?;
    ensure!(
        output.starts_with("positive "),
        "the documented firmware printed {output:?}; expected the label `positive`"
    );
    println!("the documented firmware builds, and prints {output:?}");
    Ok(())
}

/// Returns the fenced code block of `markdown` that follows `file_name` and a colon.
fn find_code_block<'a>(markdown: &'a str, file_name: &str) -> Option<&'a str> {
    let (_, after_fence) = markdown.split_once(&format!("`{file_name}`:\n\n```"))?;
    let (_language, code) = after_fence.split_once('\n')?;
    code.split("```").next()
}
