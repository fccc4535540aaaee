use std::path::Path;

use ebl_files::folders::ending;
use ebl_files::names::stem;
use ebl_files::text::read_text;
use ebl_files::xml::check_depth;
use ebl_files::{Error, limits};

use crate::drawing::{Drawing, Legend};
use crate::{coco, cvat, labelme};

/// Each photo's stem and its drawing, or `None` if the file is of no kind that holds outlines. The labels
/// that the file declares are added to `legend`.
pub fn read_drawings(
    path: &Path,
    legend: &mut Legend,
) -> Result<Option<Vec<(String, Drawing)>>, Error> {
    let kind = ending(path);
    if kind != "xml" && kind != "json" {
        return Ok(None);
    }
    // A key is looked for before the file is parsed, so that a damaged file is reported as one of its kind.
    let text = read_text(path, limits::DATA_BYTES)?;
    let drawings = match kind.as_str() {
        "xml" if text.contains("<annotations") => {
            check_depth(path, &text, "CVAT XML")?;
            cvat::read(&text, legend)
        }
        "json" if text.contains("\"shapes\"") => {
            labelme::read(&text).map(|drawing| Some(vec![(stem(path), drawing)]))
        }
        "json" if text.contains("\"annotations\"") && text.contains("\"images\"") => {
            coco::read(&text, legend).map(Some)
        }
        _ => Ok(None),
    };
    drawings.map_err(|cause| Error::invalid(path, cause))
}
