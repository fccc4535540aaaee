use std::collections::HashMap;
use std::path::Path;

use ebl_files::folders::ending;
use ebl_files::text::read_text;
use ebl_files::xml::check_depth;
use ebl_files::{Error, limits};
use serde::de::IgnoredAny;

use crate::drawing::{Drawing, Legend};
use crate::{coco, cvat, labelme};

/// Each photo's drawing, or `None` if the file is of no kind that holds outlines. The labels that the file
/// declares are added to `legend`.
pub fn read_drawings(path: &Path, legend: &mut Legend) -> Result<Option<Vec<Drawing>>, Error> {
    let kind = ending(path);
    if kind != "xml" && kind != "json" {
        return Ok(None);
    }
    let text = read_text(path, limits::DATA_BYTES)?;
    // In a damaged file a key counts wherever it stands, so that the file is reported as one of its kind.
    let keys = serde_json::from_str::<HashMap<String, IgnoredAny>>(&text);
    let has = |key: &str| {
        keys.as_ref()
            .map_or_else(|_| text.contains(&format!("{key:?}")), |keys| keys.contains_key(key))
    };
    let of_one_photo = |drawing| vec![Drawing { photo: path.display().to_string(), ..drawing }];
    let drawings = match kind.as_str() {
        "xml" if text.contains("<annotations") => {
            check_depth(path, &text, "CVAT XML")?;
            cvat::read(&text, legend)
        }
        "xml" if text.contains("<annotation") && text.contains("<object") => {
            let fault =
                Some("this is Pascal VOC's XML, which holds boxes and no outlines".to_owned());
            Ok(of_one_photo(Drawing { fault, ..Drawing::default() }))
        }
        "json" if has("annotations") && has("images") => coco::read(&text, legend),
        "json" if has("shapes") => labelme::read(&text).map(of_one_photo),
        _ => return Ok(None),
    };
    drawings.map(Some).map_err(|cause| Error::invalid(path, cause))
}
