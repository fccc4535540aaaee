//! Pictures, plots and self-contained HTML pages for `ebl`.
//!
//! Everything is returned as a value; nothing here touches the disk. Text always stays text: a
//! class named `<b>` is shown as written.
//!
//! ```
//! use ebl_metrics::Confusion;
//! use ebl_report::Page;
//!
//! let mut confusion = Confusion::new(["cat", "<b>"]);
//! confusion.add(0, Some(0), 9);
//! confusion.add(1, Some(0), 1);
//! assert_eq!(confusion.error(), 0.1);
//!
//! let mut page = Page::new("Evaluation");
//! page.confusion_matrix(&confusion);
//! assert!(page.to_html().contains("&lt;b&gt;"));
//! ```

mod confusion;
pub mod editor;
mod figure;
pub mod glyph;
mod page;
mod plot;
pub mod scene;

pub use figure::Figure;
pub use page::Page;
pub use plot::Plot;

/// A picture or plot that could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("a figure could not be drawn: {0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}
