//! An XML element, in which any text stays text.

use std::fmt::{self, Display};

use quick_xml::escape::escape;

pub(super) struct Element {
    name: &'static str,
    attributes: String,
    content: String,
}

/// XML cannot hold most control characters, even escaped.
fn escaped(text: impl Display) -> String {
    let is_forbidden = |letter: char| {
        letter.is_control() && letter != '\n' || ['\u{fffe}', '\u{ffff}'].contains(&letter)
    };
    escape(text.to_string().replace(is_forbidden, "\u{fffd}")).replace("&apos;", "&#39;")
}

impl Element {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, attributes: String::new(), content: String::new() }
    }

    pub(super) fn with(mut self, attribute: &str, value: impl Display) -> Self {
        self.attributes += &format!(" {attribute}=\"{}\"", escaped(value));
        self
    }

    pub(super) fn text(mut self, text: impl Display) -> Self {
        self.content += &escaped(text);
        self
    }

    /// Each on a line of its own.
    pub(super) fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().for_each(|child| self.content += &format!("\n{child}"));
        self
    }

    /// With nothing between them, which would be a space.
    pub(super) fn inline(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.content.extend(children.into_iter().map(|child| child.to_string()));
        self
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, content } = self;
        // To a reader of HTML, a division is never empty.
        if content.is_empty() && *name != "div" {
            write!(f, "<{name}{attributes}/>")
        } else {
            write!(f, "<{name}{attributes}>{content}</{name}>")
        }
    }
}
