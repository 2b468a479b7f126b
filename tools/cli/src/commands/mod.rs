//! One file for each command.

mod compare;
mod completions;
mod cv;
mod device;
mod eval;
mod explain;
mod export;
mod features;
mod flash;
mod inspect;
mod key;
mod kiosk;
mod learn;
mod lexicon;
mod man;
mod predict;
mod sign;
mod suggest;
mod teacher;
mod train;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    Train(train::Train),
    Predict(predict::Predict),
    Eval(eval::Eval),
    Cv(cv::Cv),
    Compare(compare::Compare),
    Explain(explain::Explain),
    Inspect(inspect::Inspect),
    Suggest(suggest::Suggest),
    #[command(subcommand)]
    Teacher(teacher::Teacher),
    Learn(learn::Learn),
    Features(features::Features),
    #[command(subcommand)]
    Lexicon(lexicon::Lexicon),
    Kiosk(kiosk::Kiosk),
    Export(export::Export),
    Flash(flash::Flash),
    #[command(subcommand)]
    Device(device::Device),
    Sign(sign::Sign),
    Key(key::Key),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    /// Whether the command needs the signal handlers, which cost a thread. The kiosk installs
    /// separate handlers.
    fn may_create_temporary_files(&self) -> bool {
        match self {
            Self::Predict(command) => command.has_output_file(),
            Self::Compare(_)
            | Self::Completions(_)
            | Self::Explain(_)
            | Self::Inspect(_)
            | Self::Kiosk(_) => false,
            _ => true,
        }
    }

    pub fn run(self) -> Result<()> {
        if self.may_create_temporary_files() {
            crate::interrupt::install_handlers()?;
        }
        match self {
            Self::Train(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Cv(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Suggest(command) => command.run(),
            Self::Teacher(command) => command.run(),
            Self::Learn(command) => command.run(),
            Self::Features(command) => command.run(),
            Self::Lexicon(command) => command.run(),
            Self::Kiosk(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Flash(command) => command.run(),
            Self::Device(command) => command.run(),
            Self::Sign(command) => command.run(),
            Self::Key(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}
