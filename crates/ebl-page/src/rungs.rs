//! The upright rules of a table of few rows. They are too short to be traced, and are told by running from one level rule to the next.

use image::GrayImage;

use crate::rulings::{FAINT, Ruling, Rulings};

/// A rung is at least this many times as long as it is thick, which a written stroke seldom is; the second if it spans one row
/// only, as a tall 1 may.
const SLENDER: [f32; 2] = [25.0, 80.0];
/// The share of its way that may be blank.
const BLANK: f32 = 0.05;
/// Two pieces are of one line if they meet within so many pixels.
const NEAR: f32 = 4.0;

impl Rulings {
    pub(crate) fn add_rungs(&mut self, darkness: &GrayImage) {
        let (mut level, middle) = (Vec::from_iter(&self.level), 0.5 * darkness.width() as f32);
        level.sort_by(|a, b| a.at(middle).total_cmp(&b.at(middle)));
        let mut rungs = Vec::<Ruling>::new();
        for (index, upper) in level.iter().enumerate() {
            let is_under = |lower: &&&Ruling| {
                lower.span()[0] < upper.span()[1] && upper.span()[0] < lower.span()[1]
            };
            let lower = level[index + 1..]
                .iter()
                .find(is_under)
                .filter(|lower| !self.is_parted(upper, lower));
            for piece in lower.map_or(Vec::new(), |lower| between(darkness, upper, lower)) {
                let meets = |rung: &&mut Ruling| {
                    rung.points.last().is_some_and(|end| {
                        (0..2).all(|axis| (end[axis] - piece.points[0][axis]).abs() < NEAR)
                    })
                };
                match rungs.iter_mut().find(meets) {
                    Some(rung) => {
                        rung.points.push(piece.points[1]);
                        rung.thickness = rung.thickness.min(piece.thickness);
                    }
                    None => rungs.push(piece),
                }
            }
        }
        rungs.retain(|rung| {
            let [top, bottom] = rung.span();
            let y = top.midpoint(bottom);
            bottom - top > SLENDER[usize::from(rung.points.len() == 2)] * rung.thickness
                && !self.upright.iter().any(|traced| {
                    traced.reaches(y) && (traced.at(y) - rung.at(y)).abs() < NEAR + traced.thickness
                })
        });
        self.upright.extend(rungs);
    }

    /// Whether traced rules run down between two level ones, away from their ends.
    fn is_parted(&self, upper: &Ruling, lower: &Ruling) -> bool {
        let [start, end] =
            [upper.span()[0] + 2.0 * upper.slack, upper.span()[1] - 2.0 * upper.slack];
        let y = upper.at(start.midpoint(end)).midpoint(lower.at(start.midpoint(end)));
        self.upright.iter().any(|traced| traced.reaches(y) && (start..end).contains(&traced.at(y)))
    }
}

/// The inked lines that stand square on two rulings, with x and y swapped.
fn between(darkness: &GrayImage, upper: &Ruling, lower: &Ruling) -> Vec<Ruling> {
    let [start, end] = [upper.span()[0].max(lower.span()[0]), upper.span()[1].min(lower.span()[1])];
    let slope = (upper.at(end) - upper.at(start)) / (end - start);
    let ends = |x: f32| [[upper.at(x), x], [lower.at(x), x - slope * (lower.at(x) - upper.at(x))]];
    let is_inked = |&x: &u32| {
        let [[top, x], [bottom, _]] = ends(x as f32);
        let is_blank = |&y: &u32| {
            let x = (x - slope * (y as f32 - top)).round() as u32;
            (x.saturating_sub(1)..=x.saturating_add(1))
                .filter_map(|x| darkness.get_pixel_checked(x, y))
                .all(|pixel| pixel[0] < 3 * FAINT)
        };
        bottom - top > 3.0 * NEAR
            && (top as u32..bottom as u32)
                .filter(is_blank)
                .nth((BLANK * (bottom - top)) as usize)
                .is_none()
    };
    let inked = Vec::from_iter((start as u32..end as u32).filter(is_inked));
    let rung = |run: &[u32]| Ruling {
        points: ends((run[0] as f32).midpoint(run[run.len() - 1] as f32)).into(),
        // Each side is widened by the look at its neighbour, and by its blur.
        thickness: (run.len() as f32 - 3.0).max(1.0),
        slack: upper.thickness + 1.0,
    };
    inked.chunk_by(|a, b| a + 1 == *b).map(rung).collect()
}
