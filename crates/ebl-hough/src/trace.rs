//! A prototype from a clean image.

use image::GrayImage;

use crate::geometry::{corners, heading, inner};
use crate::thinning::Skeleton;
use crate::{Error, Point, Prototype};

/// A stroke's heading is taken over this many pixels.
const MEMORY: usize = 6;

impl Prototype {
    /// Thins the ink of a clean image and follows its lines, straight on where they meet.
    /// A filled shape becomes the lines along its middle.
    pub fn trace(image: &GrayImage) -> Result<Self, Error> {
        let mut skeleton = Skeleton::of(image);
        prune(&mut skeleton);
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

/// Removes the twigs that thinning leaves at corners and serifs.
fn prune(skeleton: &mut Skeleton) {
    let mut twigs = Vec::new();
    for end in skeleton.pixels().into_iter().filter(|&pixel| skeleton.branches(pixel) == 1) {
        let mut path = vec![end];
        while path.len() as f32 <= 0.9 * skeleton.width {
            let onward: Vec<_> = skeleton
                .neighbours(path[path.len() - 1])
                .filter(|next| !path.contains(next))
                .collect();
            if onward.iter().any(|&next| skeleton.branches(next) > 2) {
                twigs.extend(path);
                break;
            }
            let Some(&next) = onward.first() else { break };
            path.push(next);
        }
    }
    twigs.into_iter().for_each(|pixel| skeleton.is_on[pixel] = false);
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
