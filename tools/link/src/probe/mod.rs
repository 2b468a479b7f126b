//! Access to physical boards through a debug probe.

mod attach;
mod logs;

pub use attach::{attach, attach_with};
pub use logs::{LogDecoder, follow_logs};
use probe_rs::Session;
use probe_rs::flashing::{DownloadOptions, FlashLoader};

use crate::{Error, Image, Result};

/// Returns the loader and options with which [`flash_image`] writes `image`. They erase only the
/// pages that it touches, and verify them all.
///
/// # Errors
///
/// [`Error::Probe`] if a segment is outside the target's flash.
pub fn prepare_download(
    session: &Session,
    image: &Image,
) -> Result<(FlashLoader, DownloadOptions<'static>)> {
    let mut loader = session.target().flash_loader();
    image
        .segments()
        .try_for_each(|(address, bytes)| loader.add_data(address, bytes))
        .map_err(to_probe_error)?;
    // The rest of the configuration page must end up erased, so no bytes are kept.
    let mut options = DownloadOptions::default();
    (options.verify, options.do_chip_erase, options.keep_unwritten_bytes) = (true, false, false);
    Ok((loader, options))
}

/// Writes `image` through `session`, and resets the board.
///
/// # Errors
///
/// [`Error::Probe`] if writing, verifying or resetting fails.
pub fn flash_image(session: &mut Session, image: &Image) -> Result<()> {
    let (loader, options) = prepare_download(session, image)?;
    loader.commit(session, options).map_err(to_probe_error)?;
    session.core(0).and_then(|mut core| core.reset()).map_err(to_probe_error)
}

/// Converts `error` to an [`Error::Probe`] with its entire source chain, where probe-rs puts the
/// details.
fn to_probe_error(error: impl std::error::Error) -> Error {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    Error::Probe(
        causes.fold(format!("the probe failed: {error}"), |message, cause| {
            format!("{message}: {cause}")
        }),
    )
}
