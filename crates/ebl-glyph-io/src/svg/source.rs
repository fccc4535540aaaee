//! The text of an SVG file, made fit for the parser.

use std::path::Path;

use ebl_files::xml::check_depth;
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use crate::Error;

pub(super) fn parse(path: &Path, text: &str) -> Result<Tree, Error> {
    check_depth(path, text, "SVG")?;
    // KanjiVG declares its prefix only in its DTD, where the parser does not look.
    let text = text.trim_start().replace("xmlns:kvg", "xmlns-kvg").replace("kvg:", "kvg-");
    // The parser drops a whole property that holds one of these, as draw.io's all do.
    let text = evaluated(&text, "light-dark(", |light, _| light);
    let text = evaluated(
        &text,
        "var(",
        |_, fallback| if fallback.is_empty() { "black" } else { fallback },
    );
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    Tree::from_str(&text, &Options::default(), &Resolvers { image_href })
        .map_err(|error| Error::invalid(path, error))
}

/// Replaces each call of a CSS function by what `pick` takes of its first argument and the rest.
fn evaluated(text: &str, call: &str, pick: for<'a> fn(&'a str, &'a str) -> &'a str) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(call) {
        let (mut depth, mut comma) = (0, None);
        let is_end = |&(at, byte): &(usize, u8)| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            comma = comma.or((depth == 0 && byte == b',').then_some(at));
            depth < 0
        };
        let Some((end, _)) = after.bytes().enumerate().find(is_end) else { break };
        let (first, others) =
            comma.map_or((&after[..end], ""), |comma| (&after[..comma], &after[comma + 1..end]));
        done.extend([before, pick(first, others.trim())]);
        rest = &after[end + 1..];
    }
    done + rest
}
