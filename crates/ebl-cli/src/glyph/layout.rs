//! The arguments that say how a page is laid out.

use std::path::PathBuf;

use ebl::io::glyph::Images;
use ebl::page::{Cutter, Order};

use crate::console::Console;
use crate::failure;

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
    #[command(flatten)]
    writing: Writing,
}

#[derive(clap::Args)]
pub(crate) struct Writing {
    /// The reading order of pages
    #[arg(long, value_enum, default_value = "left-to-right")]
    order: OrderName,
    /// Take only this part of each page, in its pixels
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = region)]
    region: Option<[u32; 4]>,
}

fn region(text: &str) -> Result<[u32; 4], &'static str> {
    let numbers =
        text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<u32>>>();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("give four whole numbers, such as 100,250,800,60")
}

impl Layout {
    pub(super) fn cutter(&self) -> Cutter {
        self.writing.cutter().grid(self.grid)
    }
}

impl Writing {
    pub(crate) fn cutter(&self) -> Cutter {
        let cutter = self.region.map_or(Cutter::new(), |[x, y, width, height]| {
            Cutter::new().region(x, y, width, height)
        });
        cutter.order(self.order.into())
    }
}

impl From<OrderName> for Order {
    fn from(name: OrderName) -> Self {
        match name {
            OrderName::LeftToRight => Self::LeftToRight,
            OrderName::RightToLeft => Self::RightToLeft,
            OrderName::TopToBottom => Self::TopToBottom,
        }
    }
}

/// Lists pages for a command that needs them all.
pub(super) fn all_pages(paths: &[PathBuf], console: &Console) -> failure::Result<Images> {
    let pages = Images::all_pages(paths)?;
    console.warn(pages.warnings());
    Ok(pages)
}
