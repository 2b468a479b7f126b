//! Options for transformers, which need the cargo feature `neural`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use lexmote_train::teacher::Teacher;

#[cfg(feature = "neural")]
use crate::console;

/// The compute device and precision of a transformer.
#[derive(Args)]
#[command(next_help_heading = "Transformers")]
pub struct TransformerArgs {
    /// Compute device [default: a GPU if one is available]
    #[arg(long, value_parser = ["cpu", "cuda", "vulkan"])]
    device: Option<String>,
    /// Compute in f32 throughout, even where bfloat16 or int8 is faster
    #[arg(long)]
    exact: bool,
}

impl TransformerArgs {
    /// Fails if either option was given, for a run that has no transformer.
    pub fn ensure_unused(&self) -> Result<()> {
        anyhow::ensure!(
            self.device.is_none() && !self.exact,
            "--device and --exact apply only when --teacher names a transformer"
        );
        Ok(())
    }
}

#[cfg(feature = "neural")]
impl TransformerArgs {
    /// Selects the compute device, and prints its name.
    pub fn select_device(&self) -> Result<lexmote_neural::Device> {
        use lexmote_neural::Device;

        let kind =
            self.device.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?;
        let device = kind.map(Device::from_kind).transpose()?.unwrap_or_else(Device::best);
        let device = if self.exact { device.with_f32_precision() } else { device };
        if let Some(reason) = device.fallback_reason() {
            console::print_notice("warning", reason);
        }
        console::print_notice("device", &device.to_string());
        Ok(device)
    }

    /// Loads the transformer that `name` identifies: a directory, or a model on the Hugging Face hub.
    pub fn load(&self, name: &Path) -> Result<Arc<dyn Teacher>> {
        let device = self.select_device()?;
        let open_transformer = |progress: lexmote_train::Progress<'_>| {
            lexmote_neural::Transformer::open(name, &device, progress)
        };
        Ok(Arc::new(console::with_progress(open_transformer)?))
    }
}

#[cfg(not(feature = "neural"))]
impl TransformerArgs {
    /// Always fails, because this build has no transformers.
    pub fn load(&self, name: &Path) -> Result<Arc<dyn Teacher>> {
        let built_in_names = lexmote_train::PretrainedModel::ALL.map(|model| model.code).join(", ");
        anyhow::bail!(
            "{} is neither an .lxm file nor a built-in model ({built_in_names}), and {NO_TRANSFORMERS_MESSAGE}",
            name.display()
        )
    }
}

#[cfg(not(feature = "neural"))]
pub const NO_TRANSFORMERS_MESSAGE: &str = "this build has no transformers; get one with `cargo install \
    --path tools/cli --features neural`, or for a GPU `--features cuda` or `--features vulkan`";
