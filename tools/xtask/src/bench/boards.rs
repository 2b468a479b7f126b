//! The flash, RAM and instruction counts of the shipped firmware on each board, as it reports them.

use anyhow::{Result, ensure};
use lexmote_device::protocol::Keys;
use lexmote_link::{BOARDS, Client, Connection, Image, Key, Update};
use xshell::Shell;

use crate::setup;
use crate::suite::Suite;

pub fn run(sh: &Shell, suite: &Suite) -> Result<()> {
    setup::install_renode(sh)?;
    setup::install_npm_packages(sh, &[setup::RP2040JS])?;
    let validation = suite.read_split("restaurants", "valid")?;
    let test = suite.read_split("restaurants", "test")?;
    let model = suite.train_model("restaurants", 32 << 10, Some(&validation))?;
    let key = Key::generate();
    let text_bytes: usize = test.texts().map(str::len).sum();
    super::print_table_header(&[
        "board",
        "code",
        "static RAM",
        "peak stack",
        "slot, KiB",
        "log, KiB",
        "instructions a byte",
        "an update, million instructions",
    ]);
    for board in &BOARDS {
        let image = Image::new(
            board,
            &model,
            Keys { working: key.public_key(), recovery: key.public_key() },
        )?;
        let Connection { mut client, emulator, .. } = Connection::fresh(&image)?;
        let instructions_per_micro =
            emulator.as_ref().map_or(0, |emulator| emulator.instructions_per_microsecond());
        let scoring_micros = measure_busy_micros(&mut client, |client| {
            let mismatches = client.verify_scores(&model, test.texts())?;
            ensure!(mismatches.is_empty(), "the scores of {} differ from the host's", board.name);
            Ok(())
        })?;
        let update = Update::new(&model, &[])?.sign(&key, None);
        let update_micros =
            measure_busy_micros(&mut client, |client| Ok(client.install(&update, |_, _| {})?))?;
        client.type_review("Lovely coffee")?;
        client.read_log(&key, |_| {})?;
        let layout = &image.layout;
        let peak_stack_bytes = client.get_info()?.peak_stack;
        let sizes = [
            layout.code.len(),
            layout.static_ram_bytes as usize,
            peak_stack_bytes as usize,
            layout.slot.len() >> 10,
            layout.log.len() >> 10,
        ];
        let sizes = sizes.map(|size| size.to_string()).join(" | ");
        println!(
            "| {} | {sizes} | {:.0} | {:.0} |",
            board.name,
            (instructions_per_micro * scoring_micros) as f64 / text_bytes as f64,
            (instructions_per_micro * update_micros) as f64 / 1e6
        );
    }
    super::baseline::run(sh, &model, &suite.read_split("restaurants", "train")?, &test)
}

/// Returns the microseconds that the device spent on `operation`.
fn measure_busy_micros(
    client: &mut Client,
    operation: impl FnOnce(&mut Client) -> Result<()>,
) -> Result<u64> {
    let start_micros = client.get_info()?.busy_micros;
    operation(client)?;
    Ok(client.get_info()?.busy_micros - start_micros)
}
