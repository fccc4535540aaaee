//! The editor of glyphs, which the review page and the app share.

/// Its style, and that of what else the app shows.
pub const STYLE: &str = include_str!("editor.css");

/// Its script, which defines `Editor` and starts nothing.
pub const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("elements.js"),
    include_str!("corrections.js"),
    include_str!("pictures.js"),
    include_str!("views.js"),
    include_str!("typing.js"),
    include_str!("edits.js"),
    include_str!("controls.js"),
    include_str!("editor.js"),
);

/// What starts it on a review page.
pub(crate) const REVIEW: &str = include_str!("review.js");
