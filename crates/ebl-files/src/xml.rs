//! What the readers of SVG and of CVAT share.

use std::path::Path;

use quick_xml::events::Event;

use crate::{Error, limits};

/// Their parser recurses, so the depth is measured first by one that does not.
pub fn check_depth(path: &Path, text: &str, format: &str) -> Result<(), Error> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    while depth <= limits::SVG_DEPTH {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            // An entity may hold elements.
            Ok(Event::DocType(declarations)) => {
                depth += declarations.bytes().filter(|&byte| byte == b'<').count()
            }
            Ok(Event::Eof) => return Ok(()),
            Ok(_) => {}
            Err(error) => {
                return Err(Error::invalid(path, format!("this is not {format}: {error}")));
            }
        }
    }
    Err(Error::too_large(path, "the nesting of elements", format!("{} levels", limits::SVG_DEPTH)))
}
