//! Points and polylines.

use crate::Point;

pub(crate) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// `from` + `factor` · `step`.
pub(crate) fn advance(from: Point, step: Point, factor: f32) -> Point {
    [from[0] + factor * step[0], from[1] + factor * step[1]]
}

pub(crate) fn inner(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

pub(crate) fn distance(a: Point, b: Point) -> f32 {
    inner(minus(a, b), minus(a, b)).sqrt()
}

/// The unit vector from `a` to `b`; along x if they are the same.
pub(crate) fn heading(a: Point, b: Point) -> Point {
    let length = distance(a, b);
    if length > 1e-12 { minus(b, a).map(|part| part / length) } else { [1.0, 0.0] }
}

/// (cos 2θ, sin 2θ) of a unit vector, which is the same for both senses of a line.
pub(crate) fn orientation([x, y]: Point) -> Point {
    [x * x - y * y, 2.0 * x * y]
}

pub(crate) fn distance_to_segment(point: Point, start: Point, end: Point) -> f32 {
    let step = minus(end, start);
    let along = inner(minus(point, start), step) / inner(step, step).max(1e-20);
    distance(point, advance(start, step, along.clamp(0.0, 1.0)))
}

pub(crate) fn length(line: &[Point]) -> f32 {
    line.windows(2).map(|pair| distance(pair[0], pair[1])).sum()
}

/// Evenly spaced points, about `spacing` apart, from one end of a line to the other.
pub(crate) fn resample(line: &[Point], spacing: f32) -> Vec<Point> {
    let total = length(line);
    let steps = (total / spacing).round().max(1.0) as usize;
    let (mut points, mut passed) = (vec![line[0]], 0.0);
    for pair in line.windows(2) {
        let piece = distance(pair[0], pair[1]);
        while let next = total * points.len() as f32 / steps as f32
            && next < passed + piece
            && points.len() < steps
        {
            points.push(advance(pair[0], minus(pair[1], pair[0]), (next - passed) / piece));
        }
        passed += piece;
    }
    points.extend(line.last());
    points
}

/// The centroid of weighted points, and their standard deviations along x and y.
pub(crate) fn moments(points: impl Iterator<Item = (Point, f32)> + Clone) -> (Point, Point) {
    let total: f64 = points.clone().map(|(_, mass)| f64::from(mass)).sum::<f64>().max(1e-30);
    let mean = |f: &dyn Fn(Point) -> f32| {
        (points.clone().map(|(point, mass)| f64::from(f(point)) * f64::from(mass)).sum::<f64>()
            / total) as f32
    };
    let centre = [0, 1].map(|axis| mean(&|point| point[axis]));
    (centre, [0, 1].map(|axis| mean(&|point| (point[axis] - centre[axis]).powi(2)).sqrt()))
}

/// The indices at which to cut a line into pieces that are straight within `tolerance`
/// (Douglas and Peucker 1973), both ends included.
pub(crate) fn corners(line: &[Point], tolerance: f32) -> Vec<usize> {
    let (mut cuts, mut pending) = (vec![0], vec![line.len() - 1]);
    while let (Some(&first), Some(&last)) = (cuts.last(), pending.last()) {
        let off = |index: usize| distance_to_segment(line[index], line[first], line[last]);
        match (first + 1..last).max_by(|&a, &b| off(a).total_cmp(&off(b))) {
            Some(farthest) if off(farthest) > tolerance => pending.push(farthest),
            _ => cuts.extend(pending.pop()),
        }
    }
    cuts
}
