//! Options that limit the size of a model.

use anyhow::Result;
use clap::Args;
use lexmote_link::Board;

use crate::console;

#[derive(Args)]
pub struct BudgetArgs {
    /// Maximum size of the model file
    #[arg(long, default_value = "32KiB", value_name = "SIZE", value_parser = parse_byte_size)]
    budget: usize,
    /// Limit the model to what this board's firmware can run: microbit, microbit-v2, pico, stm32f4 or rv32-virt
    #[arg(long)]
    pub board: Option<&'static Board>,
}

/// Parses a size in bytes. `32K` means KiB, as is usual for flash; `32kB` is 32,000.
fn parse_byte_size(text: &str) -> Result<usize, &'static str> {
    let binary_size = parse_size::Config::new().with_binary().parse_size(text).ok();
    let decimal_size =
        parse_size::parse_size(text).ok().filter(|_| text.to_lowercase().ends_with('b'));
    decimal_size
        .or(binary_size)
        .and_then(|size| size.try_into().ok())
        .ok_or("expected a size such as 32KiB or 30000")
}

impl BudgetArgs {
    /// Returns the smaller of `--budget` and the board's limit, and prints a note if it is the board's.
    pub fn resolve_byte_budget(&self) -> Result<usize> {
        let board_limit = self.board.map(Board::get_model_budget).transpose()?;
        let budget = board_limit.map_or(self.budget, |limit| limit.min(self.budget));
        if budget < self.budget {
            let message = format!("the board takes {budget} bytes, so that is the budget");
            console::print_notice("note", &message);
        }
        Ok(budget)
    }
}
