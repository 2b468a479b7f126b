//! Finding a debug probe and checking the chip behind it, on mocks.

use lexmote_link::{Board, Error, probe};
use probe_rs::integration::FakeProbe;
use probe_rs::probe::list::{Accessibility, Lister, ProbeListItem, ProbeLister};
use probe_rs::probe::stlink::StLinkFactory;
use probe_rs::probe::{
    DebugProbeError, DebugProbeInfo, DebugProbeSelector, Probe, ProbeCreationError,
};

const CPUID: u64 = 0xE000_ED00;
const CORTEX_M0: (u64, u32) = (CPUID, 0x410C_C200);
const CORTEX_M0_PLUS: (u64, u32) = (CPUID, 0x410C_C601);
const CORTEX_M33: (u64, u32) = (CPUID, 0x411F_D210);
const CORTEX_M3: (u64, u32) = (CPUID, 0x412F_C230);
const CORTEX_M4: (u64, u32) = (CPUID, 0x410F_C241);

fn get_board(name: &str) -> &'static Board {
    name.parse().unwrap()
}

/// Checks a target that has only these `registers`, and returns the error's message.
fn verify_chip(board_name: &str, registers: &[(u64, u32)]) -> Result<(), String> {
    let read_word = |address| {
        let register = registers.iter().find(|register| register.0 == address);
        register.map(|register| register.1).ok_or(Error::Probe("bus fault".into()))
    };
    get_board(board_name).chip.unwrap().verify_id(read_word).map_err(|error| error.to_string())
}

#[test]
fn each_board_accepts_only_its_chip() {
    let nordic =
        |core, page_size, page_count| [core, (0x1000_0010, page_size), (0x1000_0014, page_count)];
    let stm32 = |core, id, flash_kib: u32| {
        [core, (0xE004_2000, id), (0x1FFF_7A20, flash_kib << 16 | 0xFFFF)]
    };
    let nrf52 = |core, part_code| [core, (0x1000_0010, 4096), (0x1000_0100, part_code)];
    let raspberry = |core, chip_id| [core, (0x4000_0000, chip_id), (0x4000_0004, 2)];
    let cases = [
        ("microbit-v2", nrf52(CORTEX_M4, 0x52833), None),
        ("microbit-v2", nrf52(CORTEX_M4, 0x52840), Some("part code at 0x10000100 is 0x52840")),
        ("microbit-v2", nordic(CORTEX_M0, 1024, 256), Some("v1 is the board microbit")),
        ("pico", raspberry(CORTEX_M0_PLUS, 0x1000_2927), None),
        ("pico", raspberry(CORTEX_M0_PLUS, 0x2000_2927), None),
        ("pico", raspberry(CORTEX_M0_PLUS, 0), Some("chip id")),
        ("pico", raspberry(CORTEX_M33, 0x2000_4927), Some("Pico 2")),
        ("microbit", nordic(CORTEX_M0, 1024, 256), None),
        ("microbit", nordic(CORTEX_M4, 4096, 128), Some("is the board microbit-v2")),
        ("microbit", nordic(CORTEX_M0, 1024, 128), Some("flash page count at 0x10000014 is 0x80")),
        ("microbit", stm32(CORTEX_M0, 0x440, 64), Some("cannot be read (bus fault)")),
        ("stm32f4", stm32(CORTEX_M4, 0x1007_6413, 1024), None),
        ("stm32f4", stm32(CORTEX_M4, 0x2000_6411, 1024), None),
        ("stm32f4", stm32(CORTEX_M3, 0x2000_6411, 1024), Some("core part number")),
        ("stm32f4", stm32(CORTEX_M4, 0x1000_6431, 512), Some("is 0x431, and 0x413 was expected")),
        ("stm32f4", stm32(CORTEX_M4, 0x1007_6413, 512), Some("flash size")),
    ];
    for (board_name, registers, expected) in cases {
        match (verify_chip(board_name, &registers), expected) {
            (Ok(()), None) => {}
            (Err(message), Some(cause)) if message.contains(cause) => {}
            (actual, _) => panic!("{registers:x?}: expected {expected:?}, got {actual:?}"),
        }
    }
}

#[derive(Debug)]
struct MockLister {
    probes: Vec<Accessibility>,
    can_open: bool,
}

impl ProbeLister for MockLister {
    fn open(&self, _: &DebugProbeSelector) -> Result<Probe, DebugProbeError> {
        if self.can_open {
            Ok(FakeProbe::with_mocked_core().into_probe())
        } else {
            Err(DebugProbeError::ProbeCouldNotBeCreated(ProbeCreationError::NotFound))
        }
    }

    fn list_with_access(&self, _: Option<&DebugProbeSelector>) -> Vec<ProbeListItem> {
        let create_item = |(&accessibility, product_id)| ProbeListItem {
            info: DebugProbeInfo::new("Mock", 1, product_id, None, &StLinkFactory, None, false),
            accessibility,
        };
        self.probes.iter().zip(0..).map(create_item).collect()
    }
}

#[test]
fn attach_errors_name_their_cause() {
    use Accessibility::{Accessible, PermissionDenied};
    let cases = [
        (vec![], false, "no debug probe was found"),
        (vec![PermissionDenied], false, "permission to open the debug probe Mock was denied"),
        (vec![Accessible], false, "is connected but cannot be opened"),
        // The fake probe's memory reads as zeros.
        (vec![Accessible], true, "not an nRF51822_xxAA: its core part number at 0xe000ed00 is 0x0"),
    ];
    for (probes, can_open, cause) in cases {
        let lister = Lister::with_lister(Box::new(MockLister { probes, can_open }));
        let message =
            probe::attach_with(&lister, get_board("microbit"), None).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("not found"), "{message}");
    }
}

#[test]
fn missing_and_ambiguous_probes_are_reported_with_the_alternatives() {
    let attach = |board_name, probe_count| {
        let probes = vec![Accessibility::Accessible; probe_count];
        let lister = Lister::with_lister(Box::new(MockLister { probes, can_open: true }));
        probe::attach_with(&lister, get_board(board_name), None).unwrap_err()
    };
    assert!(matches!(attach("pico", 0), Error::NoProbe { accepts_uf2: true }));
    assert!(matches!(attach("microbit", 0), Error::NoProbe { accepts_uf2: false }));
    let Error::SeveralProbes { selectors } = attach("microbit", 2) else { panic!("wrong error") };
    assert_eq!(selectors, ["0001:0000", "0001:0001"]);
}
