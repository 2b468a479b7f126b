//! Links a C export with GCC, beside libgcc and another Rust library, and runs it in QEMU.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lexmote_core::Model;
use lexmote_export::Export;
use lexmote_export::prebuilt::{THUMBV6M, THUMBV7M};
use lexmote_link::GOLDEN_TEXTS;
use wait_timeout::ChildExt;
use xshell::{Shell, TempDir, cmd};

use super::processors::{MAIN_PROCESSORS, Processor};
use super::transcript::compute_transcript;
use crate::{cross, setup};

const EMULATOR_TIMEOUT: Duration = Duration::from_secs(120);

/// A directory in which the test firmware is built.
pub struct Harness<'a> {
    sh: &'a Shell,
    directory: TempDir,
    source_directory: PathBuf,
    texts: Vec<String>,
}

impl<'a> Harness<'a> {
    /// Builds the other Rust library for each target.
    pub fn new(sh: &'a Shell) -> Result<Self> {
        let directory = sh.create_temp_dir()?;
        let source_directory = sh.current_dir().join(super::SOURCE_DIRECTORY);
        for Processor { target, .. } in MAIN_PROCESSORS {
            setup::build_cross_command(sh, "rustc")
                .args(["--edition=2024", "--crate-type=staticlib", "-O", "--target", target])
                .arg(source_directory.join("other_library.rs"))
                .arg("-o")
                .arg(directory.path().join(format!("other-{target}.a")))
                .quiet()
                .run()?;
        }
        let reviews = lexmote_tests::example::read_rows().into_iter().step_by(10).map(|row| row.0);
        let released_texts = sh.read_file("tests/fixtures/released/texts.txt")?;
        let other_texts = GOLDEN_TEXTS.into_iter().chain(released_texts.lines()).map(String::from);
        Ok(Self { sh, directory, source_directory, texts: reviews.chain(other_texts).collect() })
    }

    /// Checks that `export`, of `model_bytes`, gives the host's results on each of `processors`,
    /// within the RAM that it declares.
    pub fn check_export(
        &self,
        name: &str,
        model_bytes: &[u8],
        export: &Export,
        processors: &[Processor],
    ) -> Result<()> {
        let _directory_guard = self.sh.push_dir(self.directory.path());
        let model = Model::load(model_bytes)?;
        super::write_export(self.sh, export, self.directory.path())?;
        self.sh.write_file("texts.h", self.format_texts(model.class_count()))?;
        let expected_lines = compute_transcript(&model, &self.texts)?;
        let declared_ram = export.sizes.ram_bytes;
        let mut summary = String::new();
        for processor in processors {
            let flags = processor.flags;
            self.link_firmware(processor)?;
            let output = self.run_firmware(processor).context(flags)?;
            let mut lines = output.lines();
            let used_ram: usize = lines.next().unwrap_or_default().trim().parse()?;
            ensure!(
                used_ram <= declared_ram,
                "{flags}: the export uses {used_ram} bytes of RAM, but declares {declared_ram}"
            );
            for expected in &expected_lines {
                let actual = lines.next();
                ensure!(
                    actual == Some(expected),
                    "{flags}: printed {actual:?}; expected {expected:?}"
                );
            }
            summary += &format!(" {used_ram}");
        }
        let code_bytes = self.measure_core_size()?;
        println!("{name}: {code_bytes} bytes of code on the M0; RAM{summary} of {declared_ram}");
        Ok(())
    }

    fn format_texts(&self, score_count: usize) -> String {
        let entries = self.texts.iter().map(|text| {
            let escaped: String = text.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
            format!("{{\"{escaped}\", {}}},\n", text.len())
        });
        format!(
            "enum {{ TEXT_COUNT = {}, SCORE_COUNT = {score_count} }};\n\
             static const struct {{ const char *start; size_t len; }} texts[] = {{\n{}}};\n",
            self.texts.len(),
            entries.collect::<String>()
        )
    }

    fn link_firmware(&self, processor: &Processor) -> Result<()> {
        let Processor { flags, target, .. } = *processor;
        let compiler = processor.get_compiler();
        let sources = &self.source_directory;
        let (flash_start, ram_start) = processor.get_memory_map();
        let other_target = if target == THUMBV7M { THUMBV6M } else { target };
        cmd!(self.sh, "{compiler} -Os -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Werror")
            .args(flags.split(' '))
            .args(["-ffreestanding", "-nostdlib", "-Iinclude", "-I.", "-o", "firmware.elf"])
            .arg("-Wl,--gc-sections,--fatal-warnings,-z,noexecstack")
            .arg(format!("-Wl,--defsym=flash_start={flash_start},--defsym=ram_start={ram_start}"))
            .arg("-T")
            .args(["link.ld", "main.c", "board.c"].map(|file| sources.join(file)))
            .args(["src/subject_model.c", "src/subject_golden.c"])
            .args([&format!("lib/{target}/liblexmote.a"), "-lgcc"])
            .args([&format!("other-{other_target}.a"), "-lgcc"])
            .quiet()
            .run()?;
        Ok(())
    }

    /// Returns the size of the code that loading a model and classifying a text link on the M0.
    fn measure_core_size(&self) -> Result<u64> {
        cmd!(self.sh, "arm-none-eabi-gcc -mcpu=cortex-m0 -nostdlib -o core.elf")
            .arg("-Wl,--gc-sections,-z,noexecstack,--entry=lexmote_feed")
            .args(["feed", "load_sized", "start", "finish"].map(|name| format!("-ulexmote_{name}")))
            .arg(format!("lib/{THUMBV6M}/liblexmote.a"))
            .quiet()
            .run()?;
        cross::measure_code_size(&self.directory.path().join("core.elf"))
    }

    /// Runs the firmware to completion, and returns its output.
    fn run_firmware(&self, processor: &Processor) -> Result<String> {
        let mut emulator = Command::new(processor.get_emulator())
            .args(processor.machine.split(' '))
            .args(["-nodefaults", "-display", "none", "-kernel", "firmware.elf"])
            .args(["-chardev", "file,id=output,path=output.txt"])
            .args(["-semihosting-config", "enable=on,chardev=output"])
            .current_dir(self.directory.path())
            // QEMU warns that the MPS2 boards' Ethernet controller has no network.
            .stderr(Stdio::piped())
            .spawn()?;
        if emulator.wait_timeout(EMULATOR_TIMEOUT)?.is_none() {
            emulator.kill()?;
        }
        let result = emulator.wait_with_output()?;
        let stderr = String::from_utf8_lossy(&result.stderr);
        ensure!(result.status.success(), "the firmware failed ({}): {stderr}", result.status);
        Ok(self.sh.read_file("output.txt")?)
    }
}
