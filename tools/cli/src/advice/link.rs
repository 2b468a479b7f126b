//! Remedies for errors about devices.

use lexmote_link::{Error, Resource};

pub fn get_advice(error: &Error) -> Option<String> {
    Some(match error {
        Error::MissingKey { .. } => {
            "name the owner's key directory with --keys, or see `lexmote device rekey`".into()
        }
        Error::ModelTooLarge { board, resource, .. } => match resource {
            Resource::FileSize => format!("train with --board {board}"),
            Resource::Classes => "train fewer tasks".into(),
            Resource::Scratch => "train with a lower --keep".into(),
        },
        Error::NotFlashed { board, .. } => {
            format!("run `lexmote flash MODEL --board {board} --emulate`")
        }
        Error::EmulatedOnly { .. } => "pass --emulate".into(),
        Error::NoProbe { accepts_uf2: true } => {
            "this board has none built in, but `lexmote flash -o FILE.uf2` needs none".into()
        }
        Error::NoProbe { .. } => "connect the board, or see --emulate and --output".into(),
        Error::SeveralProbes { selectors } => {
            format!("choose one with --probe: {}", selectors.join(", "))
        }
        _ => return None,
    })
}
