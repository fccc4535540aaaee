//! The dual's matrix for two classes, computed on demand and kept within a budget.
//!
//! A column is two segments, one for each class. The segment for a point's own class is the same in
//! every pair, so pairs share it. The rest lives as long as the pair: through all folds and the grid.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ebl_qp::Columns;
use pulp::Arch;
use rayon::prelude::*;

use crate::Kernel;
use crate::groups::Group;

type Segment = Box<[f32]>;
/// Points whose segments come from one matrix product.
const BATCH: usize = 96;

pub(crate) struct Cache<'a> {
    kernel: &'a Kernel,
    pub groups: &'a [Group<'a>],
    pub diagonals: Vec<Vec<f64>>,
    shared: Vec<Vec<OnceLock<Segment>>>,
    shared_room: AtomicUsize,
    pair_room: usize,
    /// With fewer pairs than threads, the threads work within a pair.
    splits_pairs: bool,
}

impl<'a> Cache<'a> {
    pub(crate) fn new(kernel: &'a Kernel, groups: &'a [Group<'a>], bytes: usize) -> Self {
        let (pairs, threads) =
            (groups.len() * (groups.len() - 1) / 2, rayon::current_num_threads());
        let bytes = affordable(bytes);
        let shared_room = if pairs > 1 { bytes / 2 } else { 0 };
        Self {
            kernel,
            groups,
            diagonals: groups.par_iter().map(|group| group.diagonal(kernel)).collect(),
            shared: groups.iter().map(|group| vec![OnceLock::new(); group.points.len()]).collect(),
            shared_room: shared_room.into(),
            pair_room: (bytes - shared_room) / pairs.min(threads),
            splits_pairs: pairs < threads,
        }
    }

    pub(crate) fn pair(&self, classes: [usize; 2], is_read: bool) -> PairMatrix<'_> {
        let groups = classes.map(|class| &self.groups[class]);
        let slots = groups.map(|group| vec![Slot::default(); group.points.len()]);
        let mut matrix = PairMatrix { cache: self, classes, groups, slots, bytes: 0, round: 0 };
        let size = matrix.size();
        // Nearly every β moves, so nearly every column is needed.
        if is_read
            && 3 * (groups[0].explained + groups[1].explained) > size
            && 4 * size * size <= self.pair_room
        {
            matrix.compute_across();
        }
        matrix
    }
}

/// The budget, or less if the system would refuse that and as much again for the rest of the work.
fn affordable(mut bytes: usize) -> usize {
    // Memory that is reserved and never touched costs nothing.
    let is_granted = |bytes: usize| {
        let mut probe = Vec::<u8>::new();
        let is_granted = probe.try_reserve_exact(bytes.saturating_mul(2)).is_ok();
        std::hint::black_box(probe);
        is_granted
    };
    while bytes > 1 << 24 && !is_granted(bytes) {
        bytes /= 2;
    }
    bytes
}

#[derive(Clone, Default)]
struct Slot {
    segments: [Option<Segment>; 2],
    last_used: u64,
}

/// The variables are those of the first class, then those of the second.
pub(crate) struct PairMatrix<'a> {
    cache: &'a Cache<'a>,
    classes: [usize; 2],
    pub groups: [&'a Group<'a>; 2],
    slots: [Vec<Slot>; 2],
    bytes: usize,
    round: u64,
}

impl PairMatrix<'_> {
    /// The side (0 or 1) of a variable, and its index within that side.
    fn side_of(&self, variable: usize) -> (usize, usize) {
        variable.checked_sub(self.groups[0].variables()).map_or((0, variable), |index| (1, index))
    }

    fn segment(&self, side: usize, point: usize, target: usize) -> Option<&[f32]> {
        let shared =
            || self.cache.shared[self.classes[side]][point].get().filter(|_| side == target);
        self.slots[side][point].segments[target]
            .as_ref()
            .or_else(shared)
            .map(|segment| &segment[..])
    }

    fn column(&self, variable: usize, target: usize) -> &[f32] {
        let (side, index) = self.side_of(variable);
        let (point, is_beta) = self.groups[side].point_of(index);
        let length = self.groups[target].variables();
        let segment = self.segment(side, point, target).expect("the solver prepares what it reads");
        &segment[usize::from(is_beta) * length..][..length]
    }

    fn compute(&mut self, mut missing: Vec<(usize, usize)>, target: usize) {
        missing.retain(|&(side, point)| self.segment(side, point, target).is_none());
        let points: Vec<_> =
            missing.iter().map(|&(side, point)| self.groups[side].points[point]).collect();
        let batch = |points| self.groups[target].segments(self.cache.kernel, points);
        let segments: Vec<_> = if self.cache.splits_pairs {
            let share = points.len().div_ceil(rayon::current_num_threads()).clamp(1, BATCH);
            points.par_chunks(share).flat_map_iter(batch).collect()
        } else {
            points.chunks(BATCH).flat_map(batch).collect()
        };
        for ((side, point), segment) in missing.into_iter().zip(segments) {
            let bytes = size_of_val(&*segment);
            let take_room = || {
                self.cache
                    .shared_room
                    .fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes))
            };
            if side == target && take_room().is_ok() {
                self.cache.shared[self.classes[side]][point].get_or_init(|| segment);
            } else {
                self.bytes += bytes;
                self.slots[side][point].segments[target] = Some(segment);
            }
        }
    }

    /// Computes the first class's segments for the second, and mirrors them for the reverse.
    fn compute_across(&mut self) {
        let [first, second] = self.groups;
        self.compute((0..first.points.len()).map(|point| (0, point)).collect(), 1);
        let columns: Vec<_> =
            (0..first.variables()).map(|variable| self.column(variable, 1)).collect();
        let mirrored = second.mirrored(&columns);
        for (slot, segment) in self.slots[1].iter_mut().zip(mirrored) {
            self.bytes += size_of_val(&*segment);
            slot.segments[0] = Some(segment);
        }
    }

    /// Drops the segments that were used longest ago, but none of this round's.
    fn make_room(&mut self) {
        let is_old = |slot: &&mut Slot| {
            slot.last_used < self.round && slot.segments.iter().any(Option::is_some)
        };
        let mut old: Vec<_> = self.slots.iter_mut().flatten().filter(is_old).collect();
        old.sort_by_key(|slot| slot.last_used);
        for slot in old {
            if self.bytes <= self.cache.pair_room / 8 * 7 {
                break;
            }
            self.bytes -= std::mem::take(&mut slot.segments)
                .iter()
                .flatten()
                .map(|s| size_of_val(&**s))
                .sum::<usize>();
        }
    }
}

impl Columns for PairMatrix<'_> {
    fn size(&self) -> usize {
        self.groups[0].variables() + self.groups[1].variables()
    }

    fn diagonal(&self, variable: usize) -> f64 {
        let (side, index) = self.side_of(variable);
        self.cache.diagonals[self.classes[side]][index]
    }

    fn prepare(&mut self, variables: &[usize]) {
        self.round += 1;
        let mut points = Vec::new();
        for &variable in variables {
            let (side, index) = self.side_of(variable);
            let (point, _) = self.groups[side].point_of(index);
            if std::mem::replace(&mut self.slots[side][point].last_used, self.round) != self.round {
                points.push((side, point));
            }
        }
        if self.bytes > self.cache.pair_room {
            self.make_room();
        }
        self.compute(points.clone(), 0);
        self.compute(points, 1);
    }

    fn gather(&self, variable: usize, rows: &[usize], out: &mut [f32]) {
        let (first, second) = (self.column(variable, 0), self.column(variable, 1));
        for (out, &row) in out.iter_mut().zip(rows) {
            *out = if row < first.len() { first[row] } else { second[row - first.len()] };
        }
    }

    fn add_columns(&self, terms: &[(usize, f64)], out: &mut [f64]) {
        let add = |target: usize, out: &mut [f64]| {
            let columns: Vec<_> = terms
                .iter()
                .map(|&(variable, factor)| (self.column(variable, target), factor))
                .collect();
            Arch::new().dispatch(
                #[inline(always)]
                || add_scaled(&columns, out),
            );
        };
        let (first, second) = out.split_at_mut(self.groups[0].variables());
        if self.cache.splits_pairs && terms.len() * first.len() > 100_000 {
            rayon::join(|| add(0, first), || add(1, second));
        } else {
            add(0, first);
            add(1, second);
        }
    }
}

/// Four columns a pass, so that `out` is read and written a quarter as often.
#[inline(always)]
fn add_scaled(columns: &[(&[f32], f64)], out: &mut [f64]) {
    let (fours, rest) = columns.as_chunks();
    for [(a, p), (b, q), (c, r), (d, s)] in fours {
        for ((((out, a), b), c), d) in out.iter_mut().zip(*a).zip(*b).zip(*c).zip(*d) {
            *out +=
                (p * f64::from(*a) + q * f64::from(*b)) + (r * f64::from(*c) + s * f64::from(*d));
        }
    }
    for (column, factor) in rest {
        out.iter_mut().zip(*column).for_each(|(out, entry)| *out += factor * f64::from(*entry));
    }
}
