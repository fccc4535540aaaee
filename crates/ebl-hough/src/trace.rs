//! A prototype from a clean image.

use image::GrayImage;

use crate::geometry::{corners, distance, heading, inner, length};
use crate::thinning::Skeleton;
use crate::{Error, Point, Prototype};

/// A stroke's heading is taken over this many pixels.
const MEMORY: usize = 6;
/// The longest arm of a serif, as a share of the height. Those of a T are longer.
const SERIF: f32 = 0.34;
/// Ink is a dot if its middle line is shorter than this share of the side of a square of its area.
const DOT: f32 = 0.5;

impl Prototype {
    /// Thins the ink of a clean image and follows its lines, straight on where they meet.
    /// A filled shape becomes the lines along its middle, or a dot.
    pub fn trace(image: &GrayImage) -> Result<Self, Error> {
        let mut skeleton = Skeleton::of(image);
        prune(&mut skeleton);
        let traced = Self::along(skeleton)?;
        let (points, ink) =
            (traced.strokes().concat(), image.iter().filter(|&&level| level > 127).count() as f32);
        let is_dot = points.iter().all(|&point| distance(point, points[0]) < DOT * ink.sqrt());
        if is_dot { Self::new([vec![points[0]]]) } else { Ok(traced) }
    }

    /// As [`trace`](Self::trace), without what print adds and a hand leaves out: the short bars in
    /// which stems end, and then their flags, as on a 1. `None` if it stands on no such bar.
    pub fn trace_without_serifs(image: &GrayImage) -> Option<Self> {
        let mut skeleton = Skeleton::of(image);
        prune(&mut skeleton);
        let places =
            Vec::from_iter(skeleton.pixels().into_iter().map(|pixel| skeleton.place(pixel)));
        let longest = SERIF * (places.last()?[1] - places[0][1]);
        let serifs = serifs(&skeleton, &places, longest);
        serifs.iter().for_each(|&pixel| skeleton.is_on[pixel] = false);
        let middle = 0.5 * (places[0][1] + places[places.len() - 1][1]);
        let has_foot = serifs.iter().any(|&pixel| skeleton.place(pixel)[1] > middle);
        let traced = Self::along(skeleton).ok().filter(|_| has_foot)?;
        Self::new(traced.strokes().iter().map(|stroke| without_flags(stroke, longest))).ok()
    }

    fn along(mut skeleton: Skeleton) -> Result<Self, Error> {
        let (whole, pixels, mut strokes) = (skeleton.is_on.clone(), skeleton.pixels(), Vec::new());
        // Lines start at free ends. What is left then are closed loops.
        for needs_end in [true, true, false] {
            for &start in &pixels {
                if !skeleton.is_on[start] || (needs_end && skeleton.branches(start) > 1) {
                    continue;
                }
                let mut path = follow(&mut skeleton, start);
                let joint = |end: usize, near: &[usize]| {
                    skeleton.ring(end).into_iter().find(|next| whole[*next] && !near.contains(next))
                };
                let before = joint(start, &path[..path.len().min(3)]);
                let after = joint(path[path.len() - 1], &path[path.len().saturating_sub(3)..]);
                if path.len() > 2 || before.or(after).is_none() {
                    path = before.into_iter().chain(path).chain(after).collect();
                    let line: Vec<Point> =
                        path.iter().map(|&pixel| skeleton.place(pixel)).collect();
                    strokes
                        .push(corners(&line, 1.0).into_iter().map(|index| line[index]).collect());
                }
            }
        }
        Self::new(strokes)
    }
}

/// The paths of at most this many pixels from a free end to where lines meet.
fn twigs(skeleton: &Skeleton, longest: f32) -> Vec<Vec<usize>> {
    let mut twigs = Vec::new();
    for end in skeleton.pixels().into_iter().filter(|&pixel| skeleton.branches(pixel) == 1) {
        let mut path = vec![end];
        while path.len() as f32 <= longest {
            let onward: Vec<_> = skeleton
                .neighbours(path[path.len() - 1])
                .filter(|next| !path.contains(next))
                .collect();
            if onward.iter().any(|&next| skeleton.branches(next) > 2) {
                twigs.push(path);
                break;
            }
            let Some(&next) = onward.first() else { break };
            path.push(next);
        }
    }
    twigs
}

/// Removes the twigs that thinning leaves at corners.
fn prune(skeleton: &mut Skeleton) {
    twigs(skeleton, 0.9 * skeleton.width)
        .concat()
        .into_iter()
        .for_each(|pixel| skeleton.is_on[pixel] = false);
}

/// The pixels of level twigs that stand in pairs on either side of the end of a stem.
fn serifs(skeleton: &Skeleton, places: &[Point], longest: f32) -> Vec<usize> {
    let (twigs, pen) = (twigs(skeleton, longest), skeleton.width);
    let root = |twig: &[usize]| skeleton.place(twig[twig.len() - 1]);
    let across = |twig: &[usize]| heading(root(twig), skeleton.place(twig[0]))[0];
    let is_half = |twig: &&Vec<usize>| {
        let [x, y] = root(twig);
        let goes_on = |down: f32| {
            places.iter().any(|&place| distance(place, [x, y + 1.5 * down * pen]) < 0.7 * pen)
        };
        let is_opposite = |other: &Vec<usize>| {
            distance(root(other), [x, y]) < pen && across(other) * across(twig) < -0.9
        };
        twigs.iter().any(is_opposite) && goes_on(1.0) != goes_on(-1.0)
    };
    twigs.iter().filter(is_half).flatten().copied().collect()
}

/// The one long, straight part of a stroke, if all the rest is short. Any other stroke stays whole.
fn without_flags(stroke: &[Point], longest: f32) -> Vec<Point> {
    let cuts = corners(stroke, 0.1 * longest);
    let is_stem = |&&[from, to]: &&[usize; 2]| {
        distance(stroke[from], stroke[to]) > 2.0 * longest
            && length(&stroke[..=from]).max(length(&stroke[to..])) < 1.2 * longest
    };
    cuts.array_windows().find(is_stem).map_or(stroke, |&[from, to]| &stroke[from..=to]).to_vec()
}

/// Takes pixels off the skeleton from `start` on, always turning as little as it can.
fn follow(skeleton: &mut Skeleton, start: usize) -> Vec<usize> {
    let mut path = vec![start];
    loop {
        let last = path[path.len() - 1];
        skeleton.is_on[last] = false;
        let (behind, here) =
            (skeleton.place(path[path.len().saturating_sub(MEMORY)]), skeleton.place(last));
        let straightness =
            |next: usize| inner(heading(behind, here), heading(here, skeleton.place(next)));
        match skeleton.neighbours(last).max_by(|&a, &b| straightness(a).total_cmp(&straightness(b)))
        {
            Some(next) => path.push(next),
            None => return path,
        }
    }
}
