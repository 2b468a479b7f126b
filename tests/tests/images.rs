//! Flash images and key files, without a physical probe.

use lexmote_link::{BOARDS, Image, probe};
use lexmote_tests::cli::CliFixture;
use lexmote_tests::device::get_public_keys;
use lexmote_tests::example::{self, MODEL};
use probe_rs::integration::FakeProbe;

#[test]
fn hex_and_bin_images_have_the_same_bytes() {
    for board in &BOARDS {
        let image = Image::new(board, MODEL, get_public_keys()).unwrap();
        let mut flash = vec![0xFF; image.to_bin().len()];
        let mut upper_address = 0;
        for record in ihex::Reader::new(&image.to_hex()) {
            match record.unwrap() {
                ihex::Record::ExtendedLinearAddress(address) => {
                    upper_address = u64::from(address) << 16
                }
                ihex::Record::Data { offset, value } => {
                    let start =
                        (upper_address + u64::from(offset) - image.layout.base_address) as usize;
                    flash[start..][..value.len()].copy_from_slice(&value);
                }
                _ => {}
            }
        }
        assert!(flash == image.to_bin() && flash.ends_with(MODEL), "{}", board.name);
    }
}

/// Writes a UF2 `file` to `flash` as the RP2040's bootloader does. That erases a sector at every
/// sixteenth block of the file, and not at every new sector.
fn apply_uf2(file: &[u8], flash: &mut [u8]) {
    let (blocks, []) = file.as_chunks::<512>() else { panic!("the last block is incomplete") };
    for (block_index, block) in (0..).zip(blocks) {
        let get_word = |index: usize| u32::from_le_bytes(block.as_chunks().0[index]);
        assert_eq!([0, 1, 127].map(get_word), [0x0A32_4655, 0x9E5D_5157, 0x0AB1_6F30]);
        assert_eq!(
            [2, 4, 5, 6, 7].map(get_word),
            [0x2000, 256, block_index, blocks.len() as u32, 0xE48B_FF56]
        );
        let offset = get_word(3) as usize - 0x1000_0000;
        assert!(offset.is_multiple_of(256));
        if block_index % 16 == 0 {
            flash[offset / 4096 * 4096..][..4096].fill(0xFF);
        }
        flash[offset..].iter_mut().zip(&block[32..288]).for_each(|(cell, byte)| *cell &= byte);
    }
}

#[test]
fn uf2_image_replaces_old_firmware_and_keeps_the_log() {
    let fixture = CliFixture::default();
    assert!(fixture.run_stdout("flash en --board pico -o kiosk.uf2").contains("BOOTSEL"));
    fixture.run_stdout("flash en --board pico --emulate --flash-file board");
    fixture.run_stdout("device type Lovely~staff --emulate pico --flash-file board");

    fixture.run_stdout("flash model.lxm --board pico -o kiosk.uf2 --mode classifier");
    let mut flash = fixture.read("board");
    apply_uf2(&fixture.read("kiosk.uf2"), &mut flash);
    fixture.write("board", flash);
    let info = fixture.run_json("device info --emulate pico --flash-file board");
    assert_eq!(info["model"], fixture.run_json("inspect model.lxm")["checksum"]);
    assert_eq!((&info["mode"], &info["waiting"]), (&"classifier".into(), &1.into()));
}

#[test]
fn uf2_is_rejected_for_a_board_without_that_bootloader() {
    let fixture = CliFixture::default();
    fixture.assert_fails_with("flash model.lxm --board microbit-v2 -o a.uf2", "as .hex or .bin");
    assert!(!fixture.get_path("a.uf2").exists());
}

/// Uses probe-rs's sector map of each chip.
#[test]
fn image_is_sector_aligned_and_ends_within_the_first_slot() {
    for (board, chip) in BOARDS.iter().filter_map(|board| Some((board, board.chip?))) {
        let image = Image::new(board, &example::train_model(32 << 10), get_public_keys()).unwrap();
        let target = probe_rs::config::Registry::from_builtin_families()
            .get_target_by_name(chip.name)
            .unwrap();
        let flash_properties =
            target.flash_algorithms.iter().map(|algorithm| &algorithm.flash_properties);
        let flash = flash_properties
            .into_iter()
            .find(|flash| flash.address_range.start == image.layout.base_address)
            .unwrap();
        let is_sector_start = |offset: usize| {
            let group = flash.sectors.iter().rfind(|group| group.address <= offset as u64).unwrap();
            (offset as u64 - group.address).is_multiple_of(group.size)
        };
        let layout = &image.layout;
        assert!(
            [layout.config.start, layout.slot.start, layout.slot.end, layout.log.start]
                .map(is_sector_start)
                == [true; 4]
        );
        assert!(image.segments().all(|(address, bytes)| address + bytes.len() as u64
            <= layout.base_address + layout.slot.end as u64));
    }
}

#[test]
fn probe_rs_accepts_a_microbit_download() {
    let image = Image::new(&BOARDS[0], MODEL, get_public_keys()).unwrap();
    let mut session = FakeProbe::with_mocked_core()
        .into_probe()
        .attach(image.board.chip.unwrap().name, Default::default())
        .unwrap();
    let (loader, mut options) = probe::prepare_download(&session, &image).unwrap();
    assert!(
        options.verify
            && !options.do_chip_erase
            && loader.data().map(|segment| segment.1).any(|bytes| bytes == MODEL)
    );
    options.dry_run = true;
    loader.commit(&mut session, options).unwrap();
}

#[test]
fn keys_are_generated_once_with_owner_only_permissions() {
    let fixture = CliFixture::default();
    assert!(
        fixture
            .run("flash model.lxm --board microbit -o a.hex")
            .1
            .contains("move it off this computer")
    );
    let key_output = fixture.run_stdout("key");
    std::fs::remove_file(fixture.get_path("home/keys/recovery.key")).unwrap();
    assert_eq!(fixture.run("flash model.lxm --board microbit -o a.bin").1, "");
    assert_eq!(fixture.run_stdout("key"), key_output);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &fixture.get_path("home/keys/working.key").metadata().unwrap()
        ) & 0o77,
        0
    );
}

#[test]
fn oversized_model_is_rejected_and_board_option_makes_it_fit() {
    let fixture = CliFixture::default();
    let rows = example::read_rows().into_iter().cycle().take(3000).enumerate().map(
        |(index, (text, label))| [format!("{text} {} {}", index * 7919, index * 104_729), label],
    );
    fixture.write("many.csv", example::format_csv(b',', rows));
    fixture.run_stdout("train many.csv -o big.lxm --budget 60KiB");
    fixture.assert_fails_with(
        "flash big.lxm --board microbit -o a.hex",
        "train with --board microbit",
    );
    fixture.run_stdout("train many.csv -o big.lxm --budget 60KiB --board microbit");
    fixture.run_stdout("flash big.lxm --board microbit -o a.hex");
}
