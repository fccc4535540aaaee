//! Pictures of labelled photos and of labelled regions.

mod overlay;
mod tree;

pub use overlay::Overlay;
pub use tree::tree;

fn css([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
