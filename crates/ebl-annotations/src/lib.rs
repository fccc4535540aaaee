//! The outlines that annotation tools save: LabelMe, COCO and CVAT, and the label maps of Pascal VOC.

mod coco;
mod cvat;
mod drawing;
mod labelme;
mod outlines;
mod reading;
pub mod voc;

pub use coco::CocoWriter;
pub use drawing::{Drawing, Legend, parse_colour};
pub use labelme::to_labelme;
pub use outlines::{Outline, outlines};
pub use reading::read_drawings;
