use std::path::PathBuf;

use anyhow::Result;

use crate::args::{KeyArgs, UpdateArgs, read_model};
use crate::{console, output};

/// Create a signed update file, which any device with your keys accepts over any transport
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexmote sign reviews.lxm -o reviews.lxu")]
pub struct Sign {
    /// An .lxm file, or a built-in model such as en or es-topics
    model: PathBuf,
    /// Output update file
    #[arg(short, long, value_name = "FILE.lxu")]
    output: PathBuf,
    #[command(flatten)]
    update: UpdateArgs,
    #[command(flatten)]
    keys: KeyArgs,
}

impl Sign {
    pub fn run(self) -> Result<()> {
        let mut inputs = Vec::from(self.keys.list_files()?);
        inputs.push(self.model.clone());
        inputs.extend(self.update.get_golden_path().map(PathBuf::from));
        let file = output::protect_inputs(inputs)?.create(&self.output, &output::UPDATE)?;
        let update = self.update.build_update(&read_model(&self.model)?)?;
        file.save(&update.sign(&self.keys.read_working_key()?, None))?;
        let release = update.manifest.release;
        let min_slot_bytes = update.body.len();
        Ok(console::print_line(&format!(
            "wrote {}: release {release}, for slots of {min_slot_bytes} bytes or more",
            self.output.display()
        ))?)
    }
}
