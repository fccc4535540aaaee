//! The outlines that annotation tools save: LabelMe, COCO and CVAT, and the label maps of Pascal VOC.

mod area;
mod coco;
mod coco_writer;
mod cvat;
mod drawing;
mod labelme;
mod outlines;
mod reading;
pub mod voc;

pub use coco_writer::{CocoPhoto, to_coco};
pub use drawing::{Drawing, Legend, parse_colour};
pub use labelme::to_labelme;

pub use reading::read_drawings;
