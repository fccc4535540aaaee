//! Finding rulings: long, thin lines that may be bent, dotted or written over.
//!
//! The page is cut into narrow strips. A row that is inked right across a strip is a piece of a line,
//! and pieces are linked from strip to strip. Upright lines are found in the transposed page.

use image::GrayImage;

use crate::cells::Cell;
use crate::geometry::{Point, quantile};

/// The faintest ruling.
pub(crate) const FAINT: u8 = 12;
/// Strips along the page's longer side.
const STRIPS: u32 = 72;
/// The shortest ruling, in strips; and its least length for each pixel of its thickness.
const SHORTEST: usize = 11;
const SLENDER: f32 = 35.0;
/// A ruling of fewer pixels across may be broken or written over.
const THIN: f32 = 4.0;
/// The widest break in a ruling, in strips.
const BREAK: usize = 6;

/// A nearly level line.
#[derive(Debug, Clone)]
pub(crate) struct Ruling {
    /// From left to right; two at least.
    pub points: Vec<Point>,
    pub thickness: f32,
    /// How far it may run on past its end points.
    pub slack: f32,
}

pub(crate) struct Rulings {
    pub level: Vec<Ruling>,
    /// With x and y swapped.
    pub upright: Vec<Ruling>,
}

impl Ruling {
    pub(crate) fn span(&self) -> [f32; 2] {
        [self.points[0][0] - self.slack, self.points[self.points.len() - 1][0] + self.slack]
    }

    pub(crate) fn reaches(&self, x: f32) -> bool {
        (self.span()[0]..=self.span()[1]).contains(&x)
    }

    /// Whether it is one line, and not the heads or feet of close writing: darker than both its sides along much of
    /// its way, and unbroken if it is thick.
    fn is_drawn(&self, darkness: &GrayImage) -> bool {
        let reach = (0.5 * self.thickness + 3.5) as i32;
        let profile = |x: u32| {
            let y = self.at(x as f32).round() as i32;
            let shade = |offset: i32| {
                darkness
                    .get_pixel_checked(x, (y + offset) as u32)
                    .map_or(0.0, |pixel| f32::from(pixel[0]))
            };
            [shade(-1).max(shade(0)).max(shade(1)), shade(-reach).max(shade(reach))]
        };
        let profiles = Vec::from_iter(
            (self.points[0][0] as u32..self.points[self.points.len() - 1][0] as u32).map(profile),
        );
        let ridges = profiles.iter().filter(|[middle, side]| 0.7 * middle > side + 4.0).count()
            as f32
            / profiles.len() as f32;
        let [low, usual] =
            [0.15, 0.6].map(|share| quantile(profiles.iter().map(|profile| profile[0]), share));
        // The serifs of a line of print are broken too, and stems stand all along them.
        let stems = profiles.iter().filter(|[_, side]| *side > 0.5 * usual).count();
        let is_of_serifs = low < 0.15 * usual && 5 * stems > profiles.len();
        low > 0.5 * usual || (ridges > 0.55 && self.thickness < THIN && !is_of_serifs)
    }

    /// Its y at any x, by going straight on past its ends.
    pub(crate) fn at(&self, x: f32) -> f32 {
        let (next, last) =
            (self.points.partition_point(|point| point[0] < x), self.points.len() - 1);
        let [from, to] = match next {
            0 => [0, last.min(4)],
            _ if next > last => [last.saturating_sub(4), last],
            _ => [next - 1, next],
        };
        let ([x0, y0], [x1, y1]) = (self.points[from], self.points[to]);
        y0 + (y1 - y0) * (x - x0) / (x1 - x0).max(1.0)
    }
}

impl Rulings {
    pub(crate) fn trace(darkness: &GrayImage) -> Self {
        let strip = (darkness.width().max(darkness.height()) / STRIPS).max(10) as usize;
        let (level, upright) =
            rayon::join(|| trace(darkness, strip), || trace(&transposed(darkness), strip));
        Self { level, upright }
    }

    /// Adds the straight lines that run right through a small crop, which is too short to be traced.
    pub(crate) fn add_straight(&mut self, darkness: &GrayImage) {
        let (width, height) = darkness.dimensions();
        if width.max(height) / STRIPS >= 10 || width < height {
            return;
        }

        let profile = |rise: i32| {
            let shade = |x: u32, y: i32| {
                darkness
                    .get_pixel_checked(
                        x,
                        (y + (rise as f32 * (x as f32 / width as f32 - 0.5)).round() as i32) as u32,
                    )
                    .map_or(0, |pixel| pixel[0])
            };
            let row =
                |y: i32| f32::from(quantile((0..width).step_by(2).map(|x| shade(x, y)), 0.25));
            (rise, Vec::from_iter((-4..height as i32 + 4).map(row)))
        };
        let most = (width as i32 / 25).min(8);
        let sharpness = |(rise, rows): &(i32, Vec<f32>)| {
            rows.iter().map(|row| row.powi(3)).sum::<f32>() * (1.0 - 0.01 * rise.abs() as f32)
        };
        let Some((rise, rows)) =
            (-most..=most).map(profile).max_by(|a, b| sharpness(a).total_cmp(&sharpness(b)))
        else {
            return;
        };
        for (y, near) in rows.array_windows::<9>().enumerate() {
            let is_peak = near[..4].iter().all(|&row| row < near[4])
                && near[5..].iter().all(|&row| row <= near[4]);
            if is_peak && near[4] > 2.0 * (near[0].max(near[8]) + f32::from(FAINT)) {
                let points = [0.0, 1.0]
                    .map(|end| [end * width as f32, y as f32 + rise as f32 * (end - 0.5)]);
                self.level.push(Ruling {
                    points: points.into(),
                    thickness: near.iter().sum::<f32>() / near[4],
                    slack: 0.0,
                });
            }
        }
    }

    /// Adds the sides of a box, which are too short to be traced.
    pub(crate) fn add_sides(&mut self, &Cell { corners: [a, b, c, d], frame, .. }: &Cell) {
        let side = |points: [Point; 2]| Ruling {
            points: points.into(),
            thickness: frame,
            slack: frame + 1.0,
        };
        self.level.extend([[a, b], [d, c]].map(side));
        self.upright.extend([[a, d], [b, c]].map(|ends| side(ends.map(|[x, y]| [y, x]))));
    }
}

pub(crate) fn transposed(image: &GrayImage) -> GrayImage {
    GrayImage::from_fn(image.height(), image.width(), |x, y| image[(y, x)])
}

/// Where a line crosses one strip.
#[derive(Clone, Copy)]
struct Piece {
    strip: usize,
    y: f32,
    thickness: f32,
}

/// The pieces in each strip, from the top.
fn pieces(darkness: &GrayImage, strip: usize) -> Vec<Vec<Piece>> {
    let (width, rows) =
        (darkness.width() as usize, Vec::from_iter(darkness.chunks(darkness.width() as usize)));
    let within = |index: usize| {
        let columns = index * strip..(index + 1) * strip;
        // A line may climb within the strip, and a dotted one skips a few pixels.
        let is_crossed = |y: usize| {
            let near = &rows[y.saturating_sub(1)..rows.len().min(y + 2)];
            let (mut gap, mut blank) = (0, 0);
            columns.clone().all(|x| {
                gap = if near.iter().any(|row| row[x] >= FAINT) { 0 } else { gap + 1 };
                blank += usize::from(gap > 0);
                gap <= 3 && 5 * blank <= 2 * strip
            })
        };
        let crossed = Vec::from_iter((0..rows.len()).filter(|&y| is_crossed(y)));
        let piece = |run: &[usize]| {
            // Ink that crosses the line darkens few of the strip's columns.
            let shade = |&y: &usize| {
                f32::from(quantile(rows[y][columns.clone()].iter().copied(), 0.4)) + 0.01
            };
            let shades = Vec::from_iter(run.iter().map(shade));
            let (total, peak) =
                (shades.iter().sum::<f32>(), shades.iter().copied().fold(0.0, f32::max));
            let y =
                run.iter().zip(&shades).map(|(&y, shade)| y as f32 * shade).sum::<f32>() / total;
            Piece { strip: index, y, thickness: total / peak }
        };
        crossed.chunk_by(|a, b| a + 1 == *b).map(piece).collect()
    };
    (0..width / strip).map(within).collect()
}

/// The line that most of some pieces lie on (Theil and Sen), at a strip.
fn fitted(pieces: &[Piece], strip: usize) -> f32 {
    let pairs = pieces
        .iter()
        .enumerate()
        .flat_map(|(index, a)| pieces[index + 1..].iter().map(move |b| (a, b)));
    let slope = quantile(pairs.map(|(a, b)| (b.y - a.y) / (b.strip - a.strip) as f32), 0.5);
    quantile(pieces.iter().map(|piece| piece.y + slope * (strip as f32 - piece.strip as f32)), 0.5)
}

fn chains(pieces: Vec<Vec<Piece>>, strip: usize) -> Vec<Vec<Piece>> {
    let (mut open, mut ended) = (Vec::<Vec<Piece>>::new(), Vec::new());
    for (index, mut free) in pieces.into_iter().enumerate() {
        // The longest choose first, and only they may bridge a break.
        open.sort_by_key(|chain| std::cmp::Reverse(chain.len()));
        for chain in &mut open {
            let expected = fitted(&chain[chain.len().saturating_sub(7)..], index);
            let skipped = (index - chain[chain.len() - 1].strip - 1) as f32;
            let leeway = strip as f32 * if chain.len() < 3 { 0.16 } else { 0.1 + 0.02 * skipped };
            // At a crease the line turns, and its last piece is the better guide.
            let last = if skipped == 0.0 { chain[chain.len() - 1].y } else { expected };
            let miss = |piece: &Piece| {
                (piece.y - expected).abs().min((piece.y - last).abs()) - 0.4 * piece.thickness
            };
            let nearest =
                (0..free.len()).min_by(|&a, &b| miss(&free[a]).total_cmp(&miss(&free[b])));
            let Some(mut piece) =
                nearest.filter(|&at| miss(&free[at]) <= leeway).map(|at| free.remove(at))
            else {
                continue;
            };
            // A stroke that lies along the line must not lead it astray.
            let usual = quantile(chain.iter().map(|piece| piece.thickness), 0.5);
            if chain.len() >= 4 && piece.thickness > 1.5 * usual + 1.0 {
                piece.y = expected;
            }
            chain.push(piece);
        }
        let is_over = |chain: &mut Vec<Piece>| {
            index - chain[chain.len() - 1].strip > (chain.len() / 2).min(BREAK)
        };
        ended.extend(open.extract_if(.., is_over));
        open.extend(free.into_iter().map(|piece| vec![piece]));
    }
    ended.extend(open);
    ended
}

/// Joins the chains that a stain or a crease has parted, if they lead to each other.
fn mended(mut chains: Vec<Vec<Piece>>, strip: usize) -> Vec<Vec<Piece>> {
    chains.retain(|chain| chain.len() >= 4);
    chains.sort_by_key(|chain| chain[0].strip);
    let mut mended: Vec<Vec<Piece>> = Vec::new();
    for next in chains {
        let miss = |chain: &Vec<Piece>| {
            let (end, start) = (chain[chain.len() - 1].strip, next[0].strip);
            let is_near =
                start <= end + BREAK && end <= start + 2 && chain.len().max(next.len()) >= 7;
            let [left, right] = [&chain[chain.len() - 4..], &next[..4]];
            if is_near {
                (fitted(left, end.midpoint(start)) - fitted(right, end.midpoint(start))).abs()
            } else {
                f32::INFINITY
            }
        };
        let nearest = mended.iter_mut().min_by(|a, b| miss(a).total_cmp(&miss(b)));
        match nearest.filter(|chain| miss(chain) < 0.25 * strip as f32) {
            Some(chain) => {
                let end = chain[chain.len() - 1].strip;
                chain.extend(next.into_iter().filter(|piece| piece.strip > end));
            }
            None => mended.push(next),
        }
    }
    mended
}

fn trace(darkness: &GrayImage, strip: usize) -> Vec<Ruling> {
    let ruling = |chain: Vec<Piece>| {
        // A piece or two beyond a break are a stroke that happens to lie in line.
        let runs = Vec::from_iter(chain.chunk_by(|a, b| a.strip + 1 == b.strip));
        let is_long = |run: &&[Piece]| run.len() > 2;
        let longest = runs.iter().map(|run| run.len()).max()?;
        let mut chain =
            runs[runs.iter().position(is_long)?..=runs.iter().rposition(is_long)?].concat();
        let thickness = quantile(chain.iter().map(|piece| piece.thickness), 0.5);
        let reach = chain[chain.len() - 1].strip - chain[0].strip + 1;
        let is_ruling = chain.len() >= SHORTEST
            && 3 * longest >= 2 * SHORTEST
            && 10 * chain.len() >= 7 * reach
            && (reach * strip) as f32 >= SLENDER * thickness;
        // Where a component covers the line, a piece says nothing of its place.
        chain.retain(|piece| piece.thickness < 2.0 * thickness + 3.0);
        let point = |(index, piece): (usize, &Piece)| {
            let first = index.saturating_sub(3).min(chain.len() - 7);
            [
                (piece.strip as f32 + 0.5) * strip as f32 - 0.5,
                fitted(&chain[first..first + 7], piece.strip),
            ]
        };
        (is_ruling && chain.len() >= 7).then(|| Ruling {
            points: chain.iter().enumerate().map(point).collect(),
            thickness,
            slack: 1.6 * strip as f32,
        })
    };
    let rulings =
        mended(chains(pieces(darkness, strip), strip), strip).into_iter().filter_map(ruling);
    rulings.filter(|ruling| ruling.is_drawn(darkness)).collect()
}
