//! The photos on which a model did worst.

use ebl_report::Page;
use ebl_report::scene::Overlay;
use ebl_scene::{Mask, Outcome};

use crate::masks::read_mask;
use crate::{Error, SceneModel, TaggedPhoto};

const WORST: usize = 12;
const SIDE: u32 = 340;

/// One photo and what was said of it.
#[derive(Debug, Clone)]
pub(crate) struct Case {
    pub photo: TaggedPhoto,

    pub outcome: Outcome,
}

impl Case {
    fn is_misnamed(&self) -> bool {
        self.outcome.scene != self.outcome.truth || self.outcome.is_outlier
    }

    fn loss(&self) -> f64 {
        self.outcome.label_error().unwrap_or(if self.is_misnamed() { 0.5 } else { 0.0 })
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Gallery {
    /// So far, and the worst first.
    worst: Vec<Case>,
    /// The cases that have any mistake.
    faulty: usize,
}

impl Gallery {
    pub(crate) fn offer(&mut self, case: Case) {
        if case.loss() > 0.0 || case.is_misnamed() {
            self.worst
                .insert(self.worst.partition_point(|other| other.loss() >= case.loss()), case);
            self.worst.truncate(WORST);
            self.faulty += 1;
        }
    }

    pub(crate) fn draw(
        &self,
        saved: &SceneModel,
        has_scenes: bool,
        page: &mut Page,
    ) -> Result<(), Error> {
        if !self.worst.is_empty() {
            page.heading("The worst photos").paragraph(&format!(
                "These are {} of the {} photos that have a mistake.",
                self.worst.len(),
                self.faulty
            ));
        }
        let legend = saved.legend();
        for Case { photo: tagged, outcome } in &self.worst {
            let raster = tagged.raster()?;
            let seen =
                saved.model.photo(&raster).map_err(|error| Error::task(&tagged.path, error))?;
            let photo = seen.picture();
            let figure = |mask: &Mask, caption: &str| {
                Overlay::new(photo, mask, &legend, SIDE)
                    .map(|overlay| overlay.figure(caption))
                    .map_err(Error::of)
            };
            let name = tagged.name();
            let file = name.file_name().unwrap_or_default().display();
            let bare = Mask::from_fn(photo.width(), photo.height(), |_, _| None);
            let named = |scene: &str| if has_scenes { format!(": {scene}") } else { String::new() };
            let answer = if outcome.is_outlier {
                "no scene"
            } else {
                &saved.model.knowledge().scenes()[outcome.scene]
            };
            let mut figures = vec![figure(&bare, &format!("{file}{}", named(&tagged.scene)))?];
            if let Some(truth) = read_mask(
                tagged,
                photo.dimensions(),
                &saved.palette,
                saved.model.knowledge().labels(),
            )? {
                figures.push(figure(&truth, "its mask")?);
            }
            let wrong = outcome
                .label_error()
                .map(|wrong| format!(", {:.1} % of labelled pixels wrong", 100.0 * wrong));
            let caption = format!("predicted{}{}", named(answer), wrong.unwrap_or_default());
            figures.push(figure(outcome.mask.as_ref().unwrap_or(&bare), &caption)?);
            page.figures(&figures);
        }
        Ok(())
    }
}
