//! The page of `ebl scene eval --report`.

use std::path::Path;

use anyhow::Result;
use ebl_io::scene::{SceneModel, TaggedPhoto};
use ebl_report::Page;
use ebl_report::scene::Overlay;
use ebl_scene::{Description, Mask};

use super::eval::Tally;

const WORST: usize = 12;
const SIDE: u32 = 340;

/// One photo and what was said of it.
pub(super) struct Case {
    pub photo: TaggedPhoto,
    pub scene: usize,
    pub is_misnamed: bool,
    /// The share of its labelled pixels that are wrong, if it has a mask.
    pub wrong: Option<f64>,
    pub description: Description,
    pub labels: Vec<usize>,
}

impl Case {
    fn badness(&self) -> f64 {
        self.wrong.unwrap_or(if self.is_misnamed { 0.5 } else { 0.0 })
    }
}

/// The worst cases so far, the worst first.
#[derive(Default)]
pub(super) struct Gallery(Vec<Case>);

impl Gallery {
    pub(super) fn offer(&mut self, case: Case) {
        if case.badness() > 0.0 || case.is_misnamed {
            self.0.insert(self.0.partition_point(|other| other.badness() >= case.badness()), case);
            self.0.truncate(WORST);
        }
    }
}

pub(super) fn write(
    path: &Path,
    summary: &str,
    tally: &Tally,
    gallery: Gallery,
    saved: &SceneModel,
) -> Result<()> {
    let mut page = Page::new("Scene evaluation");
    page.paragraph(summary).heading("Scenes").confusion(&tally.scenes);
    if tally.labels.count() > 0 {
        page.heading(&format!("Labels, in {}", tally.unit)).confusion(&tally.labels);
    }
    if !gallery.0.is_empty() {
        page.heading("The worst photos");
    }
    let legend = super::legend(saved);
    for case in gallery.0 {
        let photo = ebl_io::scene::read_photo(&case.photo.path)?;
        let figure = |mask: &Mask, caption: &str| {
            Overlay::new(&photo, mask, &legend, SIDE).map(|overlay| overlay.figure(caption))
        };
        let file = case.photo.path.file_name().unwrap_or_default().display();
        let bare = Mask::from_fn(photo.width(), photo.height(), |_, _| None);
        let mut figures = vec![figure(&bare, &format!("{file}: {}", case.photo.scene))?];
        if let Some(truth) =
            ebl_io::scene::read_mask(&case.photo, photo.dimensions(), &saved.palette)?
        {
            figures.push(figure(&truth, "its mask")?);
        }
        let wrong = case.wrong.map_or(String::new(), |wrong| {
            format!(", {:.0} % of labelled pixels wrong", 100.0 * wrong)
        });
        let caption = format!("predicted: {}{wrong}", saved.model.knowledge().scenes()[case.scene]);
        figures.push(figure(&case.description.mask(&photo, &case.labels)?, &caption)?);
        page.figures(&figures);
    }
    Ok(ebl_io::write_atomically(path, page.to_html().as_bytes())?)
}
