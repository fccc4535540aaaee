//! The arguments that say how a page is laid out.

use ebl::page::{Cutter, Order};

#[derive(Clone, Copy, clap::ValueEnum)]
enum OrderName {
    /// Lines from the top, each from the left
    LeftToRight,
    /// Lines from the top, each from the right
    RightToLeft,
    /// Columns from the right, each from the top
    TopToBottom,
}

#[derive(clap::Args)]
pub(super) struct Layout {
    /// Take the cells of the main grid or of the printed boxes, and nothing outside them
    #[arg(long)]
    grid: bool,
    /// The reading order
    #[arg(long, value_enum, default_value = "left-to-right")]
    order: OrderName,
}

impl Layout {
    pub(super) fn cutter(&self) -> Cutter {
        Cutter::new().grid(self.grid).order(match self.order {
            OrderName::LeftToRight => Order::LeftToRight,
            OrderName::RightToLeft => Order::RightToLeft,
            OrderName::TopToBottom => Order::TopToBottom,
        })
    }
}
