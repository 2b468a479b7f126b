use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lexmote_core::Model;
use lexmote_device::Mode;
use lexmote_device::kiosk::get_default_mode;
use lexmote_link::{Board, Connection, Image};
use lexmote_train::files::AtomicFile;

use crate::args::{KeyArgs, read_model, resolve_flash_path};
use crate::{console, output};

/// Write the firmware, a model and the owner's public keys to a board, preserving its reviews
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lexmote flash reviews.lxm --board microbit-v2\n  lexmote flash commands.lxm --board pico -o commands.uf2\n  lexmote flash reviews.lxm --board microbit --emulate\n  lexmote flash reviews.lxm --board stm32f4 -o kiosk.hex"
)]
pub struct Flash {
    /// An .lxm file, or a built-in model such as en or es-topics
    model: PathBuf,
    /// The target board: microbit, microbit-v2, pico, stm32f4 or rv32-virt
    #[arg(long)]
    board: &'static Board,
    /// What the board does with a line of text on its serial port
    #[arg(long, value_enum, default_value_t = ModeArg::Auto)]
    mode: ModeArg,
    /// Write a .hex, .bin or (for pico) .uf2 image instead of flashing a board
    #[arg(short, long, value_name = "FILE", group = "destination")]
    output: Option<PathBuf>,
    /// Flash an emulated board, for `lexmote device ... --emulate`
    #[arg(long, group = "destination")]
    emulate: bool,
    /// File that stores the emulated board's flash
    #[arg(long, value_name = "FILE", requires = "emulate")]
    flash_file: Option<PathBuf>,
    /// The debug probe to use, if several are connected
    #[arg(long, value_name = "VID:PID[:SERIAL]", group = "destination")]
    probe: Option<String>,
    #[command(flatten)]
    keys: KeyArgs,
}

impl Flash {
    pub fn run(self) -> Result<()> {
        let board_name = self.board.name;
        let model = read_model(&self.model)?;
        self.board.validate_model(&model)?;
        let mut outputs =
            output::protect_inputs(self.keys.list_files()?.iter().chain([&self.model]))?;
        let image_file = match &self.output {
            Some(path) => {
                let format = ImageFormat::from_path(path, self.board)?;
                outputs.reserve(path, &output::IMAGE)?;
                Some((path, format))
            }
            None => None,
        };
        let keys = self.keys.create_missing_keys()?.public()?;
        let fixed_mode = self.mode.get_fixed_mode();
        let image = Image::with_mode(self.board, &model, keys, fixed_mode)?;
        let message = if let Some((path, format)) = image_file {
            format.write_image(&image, path)?
        } else if self.emulate {
            Connection::flash_emulated(
                &image,
                &resolve_flash_path(self.board, self.flash_file.as_ref())?,
            )?;
            format!(
                "flashed the emulated {board_name}; try `lexmote device type --emulate {board_name} \"Lovely coffee\"`"
            )
        } else {
            crate::probe::flash_image(&image, self.probe.as_deref())?;
            format!("flashed the {board_name}, and read it back")
        };
        if fixed_mode.is_none() && get_default_mode(&Model::load(&model)?) == Mode::Classifier {
            console::print_notice(
                "note",
                "this is not a sentiment model, so the board answers each line and logs nothing; for a review kiosk, pass --mode kiosk",
            );
        }
        Ok(console::print_line(&message)?)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeArg {
    /// A kiosk while the active model is a sentiment model, and otherwise a classifier
    Auto,
    /// Prompt for reviews, log each with its prediction, and thank the customer
    Kiosk,
    /// Answer each line with its label and probability, and log nothing
    Classifier,
}

impl ModeArg {
    fn get_fixed_mode(self) -> Option<Mode> {
        match self {
            Self::Auto => None,
            Self::Kiosk => Some(Mode::Kiosk),
            Self::Classifier => Some(Mode::Classifier),
        }
    }
}

#[derive(Clone, Copy)]
enum ImageFormat {
    Hex,
    Bin,
    Uf2,
}

impl ImageFormat {
    /// Returns the format that the extension of `path` names, if `board` accepts it.
    fn from_path(path: &Path, board: &Board) -> Result<Self> {
        let has_uf2 = board.uf2_family_id.is_some();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("hex") => Ok(Self::Hex),
            Some("bin") => Ok(Self::Bin),
            Some("uf2") if has_uf2 => Ok(Self::Uf2),
            _ => bail!(
                "{}: an image for {} is written as {}.hex or .bin",
                path.display(),
                board.name,
                if has_uf2 { ".uf2, " } else { "" }
            ),
        }
    }

    /// Writes `image` to `path`, and returns the message for the user.
    fn write_image(self, image: &Image, path: &Path) -> Result<String> {
        let address = format!(", for address {:#010x}", image.layout.base_address);
        let (bytes, usage) = match self {
            Self::Hex => (image.to_hex().into_bytes(), &*address),
            Self::Bin => (image.to_bin(), &*address),
            Self::Uf2 => (
                image.to_uf2()?,
                "; hold BOOTSEL while you connect the board, and copy the file to the drive RPI-RP2",
            ),
        };
        AtomicFile::create(path, &[])?.save(&bytes)?;
        Ok(format!("wrote {}{usage}", path.display()))
    }
}
