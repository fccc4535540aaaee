use maud::html;

use crate::Figure;

const SIDE: u32 = 260;
const MARGIN: f32 = 16.0;

/// Regions as numbered discs, joined by their graph. Each has a position, a true label and the
/// label that it was given; a wrong one is ringed in red.
pub fn tree(
    regions: &[([f32; 2], usize, usize)],
    edges: &[(usize, usize)],
    caption: &str,
) -> Figure {
    let ranges = [0, 1].map(|axis| {
        let values = || regions.iter().map(|region| region.0[axis]);
        (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max))
    });
    let span = ranges.iter().map(|(low, high)| high - low).fold(1e-6, f32::max);
    let place = |position: [f32; 2]| {
        [0, 1].map(|axis| {
            let middle = ranges[axis].0.midpoint(ranges[axis].1);
            (SIDE as f32 / 2.0 + (position[axis] - middle) / span * (SIDE as f32 - 2.0 * MARGIN))
                .round()
        })
    };
    let ends = edges
        .iter()
        .filter_map(|&(j, k)| Some((place(regions.get(j)?.0), place(regions.get(k)?.0))));
    let svg = html! {
        svg viewBox=(format!("0 0 {SIDE} {SIDE}")) role="img" aria-label=(caption) font-size="10" text-anchor="middle" {
            rect width=(SIDE) height=(SIDE) fill="#f4f6f8" {}
            @for ([x1, y1], [x2, y2]) in ends { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke="#66707a" {} }
            @for &(position, truth, label) in regions {
                @let [x, y] = place(position);
                @let (ring, thickness) = if truth == label { ("#66707a", 0.5) } else { ("#e01b1b", 2.5) };
                circle cx=(x) cy=(y) r="8" fill=(format!("hsl({} 70% 80%)", label % 360 * 137 % 360)) stroke=(ring) stroke-width=(thickness) {}
                text x=(x) y=(y + 3.5) { (label) }
            }
        }
    };
    Figure::new(svg, SIDE, caption)
}
