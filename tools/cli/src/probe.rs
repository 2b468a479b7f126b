//! Flashing and logging through a debug probe, which need the cargo feature `probe`.

#[cfg(not(feature = "probe"))]
pub use disabled::*;
#[cfg(feature = "probe")]
pub use enabled::*;

#[cfg(feature = "probe")]
mod enabled {
    use anyhow::Result;
    use lexmote_link::{Board, Image, probe};

    pub fn flash_image(image: &Image, selector: Option<&str>) -> Result<()> {
        Ok(probe::flash_image(&mut probe::attach(image.board, selector)?, image)?)
    }

    pub fn print_logs(board: &Board, selector: Option<&str>) -> Result<()> {
        Ok(probe::follow_logs(
            &mut probe::attach(board, selector)?,
            board,
            crate::console::print_line,
        )?)
    }
}

#[cfg(not(feature = "probe"))]
mod disabled {
    use anyhow::{Result, bail};
    use lexmote_link::{Board, Image};

    const NO_PROBE_MESSAGE: &str =
        "this lexmote was built without debug probes; install it with its default features";

    pub fn flash_image(_: &Image, _: Option<&str>) -> Result<()> {
        bail!(NO_PROBE_MESSAGE)
    }

    pub fn print_logs(_: &Board, _: Option<&str>) -> Result<()> {
        bail!(NO_PROBE_MESSAGE)
    }
}
