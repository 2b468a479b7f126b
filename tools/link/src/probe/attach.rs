//! Finds a debug probe, and attaches to the chip behind it.

use probe_rs::probe::list::{Accessibility, Lister, ProbeListItem};
use probe_rs::probe::{DebugProbeError, DebugProbeSelector, Probe};
use probe_rs::{MemoryInterface, Permissions, Session};

use super::to_probe_error;
use crate::{Board, Error, Result};

const UDEV_ADVICE: &str = "install the udev rules from https://probe.rs/docs/getting-started/probe-setup/ and reconnect it";

/// Attaches to `board` through the only probe, or the one that `selector` names as
/// `VID:PID[:SERIAL]`. The session is never allowed to erase the whole chip.
///
/// # Errors
///
/// [`Error::EmulatedOnly`] if the board has no chip, [`Error::NoProbe`] or [`Error::SeveralProbes`]
/// if there is not exactly one such probe, and [`Error::Probe`] if it cannot be opened or the chip
/// behind it is not the board's.
pub fn attach(board: &Board, selector: Option<&str>) -> Result<Session> {
    attach_with(&Lister::new(), board, selector)
}

/// Attaches to `board` like [`attach`], with the probes that `lister` finds.
///
/// # Errors
///
/// Any error of [`attach`].
pub fn attach_with(lister: &Lister, board: &Board, selector: Option<&str>) -> Result<Session> {
    let chip = board.chip.ok_or(Error::EmulatedOnly { board: board.name })?;
    let selector =
        selector.map(str::parse::<DebugProbeSelector>).transpose().map_err(to_probe_error)?;
    let probe = open_probe(lister, &select_probe(lister, board, selector.as_ref())?)?;
    let mut session = probe.attach(chip.name, Permissions::new()).map_err(to_probe_error)?;
    {
        let mut core = session.core(0).map_err(to_probe_error)?;
        chip.verify_id(|address| core.read_word_32(address).map_err(to_probe_error))?;
    }
    Ok(session)
}

fn select_probe(
    lister: &Lister,
    board: &Board,
    selector: Option<&DebugProbeSelector>,
) -> Result<ProbeListItem> {
    let mut probes = lister.list_with_access(selector);
    match probes.len() {
        0 => Err(Error::NoProbe { accepts_uf2: board.uf2_family_id.is_some() }),
        1 => Ok(probes.remove(0)),
        _ => {
            let selectors = probes.iter().map(|probe| DebugProbeSelector::from(&probe.info));
            Err(Error::SeveralProbes {
                selectors: selectors.map(|selector| selector.to_string()).collect(),
            })
        }
    }
}

/// Opens a probe even if its USB node is inaccessible, since an HID probe uses another node.
fn open_probe(lister: &Lister, probe: &ProbeListItem) -> Result<Probe> {
    let name = &probe.info.identifier;
    lister.open(&probe.info).map_err(|error| match (probe.accessibility, error) {
        (Accessibility::PermissionDenied, _) => Error::Probe(format!(
            "permission to open the debug probe {name} was denied; {UDEV_ADVICE}"
        )),
        // probe-rs reports a denied or busy HID node as "not found".
        (_, DebugProbeError::ProbeCouldNotBeCreated(_)) => Error::Probe(format!(
            "the debug probe {name} is connected but cannot be opened; close other programs that use it, or on Linux give yourself permission: {UDEV_ADVICE}"
        )),
        (_, error) => to_probe_error(error),
    })
}
