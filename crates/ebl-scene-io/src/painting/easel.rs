//! The image that is being painted, and what can be undone.

use std::collections::BTreeMap;
use std::time::SystemTime;

use ebl_image::Scale;
use ebl_scene::Mask;
use image::RgbImage;
use serde::Deserialize;

use super::album::Album;
use super::labels;
use crate::{Error, KnowledgeFile};

/// So many changes can be undone.
const UNDOS: usize = 200;
/// The most pixels that one stroke may pass over, counting those that it meets again.
const SWEPT: f32 = 2e9;

/// One stroke of the brush or the eraser.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    /// The index of its image.
    pub image: usize,
    /// `None` erases.
    pub label: Option<String>,
    /// In the image's pixels.
    pub radius: f32,
    /// Its way, as x and y.
    pub points: Vec<[f32; 2]>,
}

pub(super) struct Canvas {
    image: usize,
    /// Over the range of its own samples.
    pub picture: RgbImage,
    pub mask: Mask,
    knowledge: Option<KnowledgeFile>,
    /// When the files of the labels and of the mask were changed.
    stamps: [Option<SystemTime>; 2],
}

/// Pixels of one row that had one label.
struct Run {
    start: [u32; 2],
    length: u32,
    label: Option<usize>,
}

enum Change {
    /// The file's text before and after.
    Labels([String; 2]),
    /// The image, the labels that the runs count among, and the runs.
    Paint(usize, Vec<String>, Vec<Run>),
}

#[derive(Default)]
pub(super) struct Easel {
    canvas: Option<Canvas>,
    changes: Vec<Change>,
}

fn stamps(album: &Album, image: usize) -> [Option<SystemTime>; 2] {
    [album.folder.join(labels::KNOWLEDGE), album.file(&album.photos[image])]
        .map(|file| file.metadata().ok()?.modified().ok())
}

impl Canvas {
    fn labels(&self) -> &[String] {
        self.knowledge.as_ref().map_or(&[], |file| file.knowledge().labels())
    }

    pub(super) fn legend(&self) -> Vec<(String, [u8; 3])> {
        self.labels()
            .iter()
            .cloned()
            .zip(self.knowledge.iter().flat_map(|file| file.palette().colours()))
            .collect()
    }

    /// The same in the order of their values in the masks, which is that in which they were added.
    pub(super) fn legend_as_added(&self) -> Vec<(String, [u8; 3])> {
        let codes = self.knowledge.iter().flat_map(|file| file.palette().codes());
        BTreeMap::from_iter(codes.zip(self.legend())).into_values().collect()
    }

    /// For each of some names, its index among the labels.
    fn indices(&self, names: &[String]) -> Vec<Option<usize>> {
        names.iter().map(|name| self.labels().iter().position(|label| label == name)).collect()
    }

    fn set(&mut self, [x, y]: [u32; 2], label: Option<usize>, runs: &mut Vec<Run>) {
        let old = self.mask.label(x, y);
        match runs.last_mut() {
            _ if old == label => return,
            Some(run)
                if [run.start[0] + run.length, run.start[1]] == [x, y] && run.label == old =>
            {
                run.length += 1
            }
            _ => runs.push(Run { start: [x, y], length: 1, label: old }),
        }
        self.mask.set(x, y, label);
    }

    /// All pixels whose middles lie within a radius of a segment.
    fn sweep(
        &mut self,
        [from, to]: [[f32; 2]; 2],
        radius: f32,
        label: Option<usize>,
        runs: &mut Vec<Run>,
    ) {
        let [columns, rows] = reach([from, to], radius, self.mask.size());
        let step = [to[0] - from[0], to[1] - from[1]];
        for pixel in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            let [x, y] = [0, 1].map(|axis| pixel[axis] as f32 + 0.5 - from[axis]);
            let share = ((x * step[0] + y * step[1])
                / (step[0].powi(2) + step[1].powi(2)).max(1e-6))
            .clamp(0.0, 1.0);
            if (x - share * step[0]).powi(2) + (y - share * step[1]).powi(2) <= radius * radius {
                self.set(pixel, label, runs);
            }
        }
    }
}

/// An instrument's image in 8 bits may keep to the darkest few levels.
fn brightened(mut picture: RgbImage) -> RgbImage {
    let mut levels = Vec::from_iter(picture.iter().step_by(picture.len() / 100_000 + 1).copied());
    levels.sort_unstable();
    let white =
        levels.get(levels.len() * 999 / 1000).map_or(255, |&level| u16::from(level).max(16));
    picture.iter_mut().for_each(|level| *level = (u16::from(*level) * 255 / white).min(255) as u8);
    picture
}

/// The columns and the rows that a segment may touch.
fn reach(
    [from, to]: [[f32; 2]; 2],
    radius: f32,
    (width, height): (u32, u32),
) -> [std::ops::Range<u32>; 2] {
    [(0, width), (1, height)].map(|(axis, end)| {
        (from[axis].min(to[axis]) - radius) as u32
            ..end.min((from[axis].max(to[axis]) + radius + 1.0) as u32)
    })
}

impl Easel {
    /// Read again if somebody else has changed its files.
    pub(super) fn open(&mut self, album: &Album, image: usize) -> Result<&mut Canvas, Error> {
        let (photo, stamps) = (album.photo(image)?, stamps(album, image));
        let picture = match self.canvas.take() {
            Some(canvas) if (canvas.image, canvas.stamps) == (image, stamps) => {
                return Ok(self.canvas.insert(canvas));
            }
            Some(canvas) if canvas.image == image => canvas.picture,
            _ => {
                let raster = [photo.raster()?];
                brightened(
                    Scale::of(&raster)
                        .apply(&raster[0])
                        .map_err(|error| Error::invalid(&photo.path, error))?
                        .picture()
                        .into_owned(),
                )
            }
        };
        let knowledge = album.knowledge()?;
        let mask = knowledge
            .as_ref()
            .map(|knowledge| album.mask(photo, picture.dimensions(), knowledge))
            .transpose()?
            .flatten();
        let mask =
            mask.unwrap_or_else(|| Mask::from_fn(picture.width(), picture.height(), |_, _| None));
        Ok(self.canvas.insert(Canvas { image, picture, mask, knowledge, stamps }))
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.changes.is_empty()
    }

    fn note(&mut self, change: Change) {
        self.changes.push(change);
        self.changes.drain(..self.changes.len().saturating_sub(UNDOS));
    }

    fn write_labels(&mut self, album: &Album, text: &str) -> Result<(), Error> {
        // Two changes may fall within one tick of the file system's clock.
        self.canvas.iter_mut().for_each(|canvas| canvas.stamps = [None; 2]);
        labels::write(&album.folder, text)
    }

    /// Replaces the text of the labels' file.
    pub(super) fn relabel(&mut self, album: &Album, text: String) -> Result<(), Error> {
        let texts = [labels::text(&album.folder)?, text];
        self.write_labels(album, &texts[1])?;
        self.note(Change::Labels(texts));
        Ok(())
    }

    /// Changes a mask and saves it, and gives what undoes that. If it cannot be saved, it is as before.
    fn edit(
        &mut self,
        album: &Album,
        image: usize,
        edit: impl FnOnce(&mut Canvas, &mut Vec<Run>),
    ) -> Result<Option<Change>, Error> {
        let (canvas, mut runs) = (self.open(album, image)?, Vec::new());
        edit(canvas, &mut runs);
        let Some(knowledge) = canvas.knowledge.as_ref().filter(|_| !runs.is_empty()) else {
            return Ok(None);
        };
        canvas.stamps = [None; 2];
        album.save(album.photo(image)?, &canvas.mask, knowledge)?;
        canvas.stamps = stamps(album, image);
        Ok(Some(Change::Paint(image, canvas.labels().to_vec(), runs)))
    }

    pub(super) fn paint(
        &mut self,
        album: &Album,
        Stroke { image, label, radius, points }: &Stroke,
    ) -> Result<(), Error> {
        let (canvas, radius) = (self.open(album, *image)?, radius.max(0.75));
        let known = |name: &String| {
            canvas.indices(std::slice::from_ref(name))[0]
                .ok_or_else(|| Error::misuse(format!("there is no label {name:?}")))
        };
        let label = label.as_ref().map(known).transpose()?;
        let segments = Vec::from_iter(
            points
                .first()
                .map(|&first| [first; 2])
                .into_iter()
                .chain(points.array_windows().copied()),
        );
        if segments
            .iter()
            .map(|&segment| {
                reach(segment, radius, canvas.mask.size())
                    .map(|range| range.len() as f32)
                    .iter()
                    .product::<f32>()
            })
            .sum::<f32>()
            > SWEPT
        {
            return Err(Error::misuse(
                "the stroke is too long for so wide a brush; paint it in parts",
            ));
        }
        let change = self.edit(album, *image, |canvas, runs| {
            segments.into_iter().for_each(|segment| canvas.sweep(segment, radius, label, runs))
        })?;
        change.into_iter().for_each(|change| self.note(change));
        Ok(())
    }

    /// Paints all that is bare as a mask of these labels has it.
    pub(super) fn fill(
        &mut self,
        album: &Album,
        image: usize,
        mask: &Mask,
        labels: &[String],
    ) -> Result<(), Error> {
        let fill = |canvas: &mut Canvas, runs: &mut Vec<Run>| {
            let (indices, (width, height)) = (canvas.indices(labels), mask.size());
            for [x, y] in (0..height).flat_map(|y| (0..width).map(move |x| [x, y])) {
                canvas.set(
                    [x, y],
                    canvas.mask.label(x, y).or_else(|| indices[mask.label(x, y)?]),
                    runs,
                );
            }
        };
        self.edit(album, image, fill)?.into_iter().for_each(|change| self.note(change));
        Ok(())
    }

    pub(super) fn undo(&mut self, album: &Album) -> Result<Option<usize>, Error> {
        let change = self.changes.pop().ok_or_else(|| Error::misuse("there is nothing to undo"))?;
        let undone = match &change {
            Change::Labels([_, after]) if labels::text(&album.folder)? != *after => {
                return Err(Error::misuse(
                    "the file of the labels has been edited since, and stays",
                ));
            }
            Change::Labels([before, _]) => self.write_labels(album, before).map(|()| None),
            Change::Paint(image, labels, before) => {
                let restore = |canvas: &mut Canvas, runs: &mut Vec<Run>| {
                    let indices = canvas.indices(labels);
                    for &Run { start: [x, y], length, label } in before {
                        (x..x + length).for_each(|x| {
                            canvas.set([x, y], label.and_then(|label| indices[label]), runs)
                        });
                    }
                };
                self.edit(album, *image, restore).map(|_| Some(*image))
            }
        };
        undone.inspect_err(|_| self.changes.push(change))
    }
}
