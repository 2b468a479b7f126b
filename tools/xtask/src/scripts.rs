//! Lints and type-checks the shell, Python and JavaScript files.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;

const ESLINT_CONFIG: &str = "import js from '@eslint/js';
import globals from 'globals';
export default [
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  { files: ['**/*.cjs'], languageOptions: { globals: globals.node } },
];
";
/// The type check of the Node.js scripts, relative to the directory of the npm packages.
const NODE_TSCONFIG: &str = r#"{
  "compilerOptions": {
    "target": "esnext",
    "module": "nodenext",
    "types": ["node"],
    "paths": { "rp2040js": ["./node_modules/rp2040js/dist/cjs/index.d.ts"] }
  },
  "include": ["../../../tools/**/*.cjs"]
}
"#;
const TSC_ARGUMENTS: [&str; 5] =
    ["--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck"];

pub fn lint_scripts(sh: &Shell) -> Result<()> {
    setup::install_programs(sh, setup::SHELLCHECK)?;
    cmd!(sh, "shellcheck .ci/run").run()?;
    lint_python(sh, &list_tracked_files(sh, "*.py")?)?;
    lint_javascript(sh, &list_tracked_files(sh, "*.js")?, &list_tracked_files(sh, "*.cjs")?)
}

fn list_tracked_files(sh: &Shell, pattern: &str) -> Result<Vec<String>> {
    Ok(cmd!(sh, "git ls-files {pattern}").read()?.lines().map(String::from).collect())
}

fn lint_python(sh: &Shell, files: &[String]) -> Result<()> {
    let python = setup::install_python_packages(sh, &["ruff", "mypy"])?;
    let tools = [
        "ruff check --no-cache --line-length 100",
        "ruff format --check --no-cache --line-length 100",
        "mypy --strict --ignore-missing-imports --no-site-packages --cache-dir target/tools/mypy",
    ];
    tools
        .iter()
        .try_for_each(|tool| Ok(cmd!(sh, "{python} -m").args(tool.split(' ')).args(files).run()?))
}

fn lint_javascript(sh: &Shell, page_files: &[String], node_files: &[String]) -> Result<()> {
    let directory = setup::install_npm_packages(
        sh,
        &[
            "eslint@10",
            "@eslint/js@10",
            "globals@17",
            "typescript@7",
            "@types/node@26",
            setup::RP2040JS,
        ],
    )?;
    let bin_directory = directory.join("node_modules/.bin");
    let config = directory.join("eslint.config.mjs");
    sh.write_file(&config, ESLINT_CONFIG)?;
    cmd!(sh, "{bin_directory}/eslint --max-warnings 0 --config {config}")
        .args(page_files)
        .args(node_files)
        .run()?;
    let build_tsc_command = || cmd!(sh, "{bin_directory}/tsc {TSC_ARGUMENTS...}");
    // One file at a time, because each page has separate globals.
    for file in page_files {
        build_tsc_command().args(["--target", "es2022", file]).run()?;
    }
    let node_config = directory.join("tsconfig.json");
    sh.write_file(&node_config, NODE_TSCONFIG)?;
    Ok(build_tsc_command().arg("--project").arg(node_config).run()?)
}
