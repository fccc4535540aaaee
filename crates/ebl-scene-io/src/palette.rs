use std::collections::HashSet;

/// The value that stands for each label in a mask: all colours or all indices.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Palette(pub(crate) Values);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Values {
    Colours(Vec<[u8; 3]>),
    Indices(Vec<u16>),
    /// Indices, and the colours in which they are drawn.
    Both(Vec<u16>, Vec<[u8; 3]>),
}

/// The colours that people expect of some labels.
const NATURAL: [(&str, u32); 12] = [
    ("sky", 0x87ceeb),
    ("water", 0x1040d0),
    ("sea", 0x1040d0),
    ("grass", 0x70e040),
    ("tree", 0x107830),
    ("vegetation", 0x107830),
    ("road", 0x707080),
    ("building", 0xb04828),
    ("sand", 0xf0d890),
    ("snow", 0xe8e8f8),
    ("car", 0x8020e0),
    ("person", 0xff2050),
];

impl Palette {
    /// The indices 0, 1, 2, … for these labels, with colours of its own choice.
    pub(crate) fn numbering(labels: &[String]) -> Self {
        Self::coloured((0..).zip(labels).map(|(index, name)| (name.as_str(), index, None)))
    }

    /// From each label's name, index and any colour. The others get colours far from all before them.
    pub(crate) fn coloured<'a>(
        labels: impl Iterator<Item = (&'a str, u16, Option<[u8; 3]>)>,
    ) -> Self {
        let labels = Vec::from_iter(labels);
        let mut taken = Vec::from_iter(labels.iter().filter_map(|label| label.2));
        let natural = |&(name, _, given): &(&str, u16, Option<[u8; 3]>)| {
            let usual = NATURAL
                .iter()
                .find(|known| known.0.eq_ignore_ascii_case(name))
                .map(|known| colour(known.1));
            given.or_else(|| {
                usual.filter(|usual| !taken.contains(usual)).inspect(|&usual| taken.push(usual))
            })
        };
        let (settled, mut free) = (
            Vec::from_iter(labels.iter().map(natural)),
            Vec::from_iter(
                distinct_colours(labels.len() + 400).into_iter().map(|colour| (u32::MAX, colour)),
            ),
        );
        let keep_away = |free: &mut Vec<(u32, [u8; 3])>, from: [u8; 3]| {
            let distance = |to: [u8; 3]| {
                (0..3)
                    .map(|at| [3, 4, 2][at] * u32::from(from[at].abs_diff(to[at])).pow(2))
                    .sum::<u32>()
            };
            free.iter_mut()
                .for_each(|(nearest, colour)| *nearest = distance(*colour).min(*nearest));
        };
        taken.into_iter().for_each(|colour| keep_away(&mut free, colour));
        let mut farthest = || {
            let colour = free.iter().max().map_or([0; 3], |best| best.1);
            keep_away(&mut free, colour);
            colour
        };
        Self(Values::Both(
            labels.iter().map(|label| label.1).collect(),
            settled.into_iter().map(|colour| colour.unwrap_or_else(&mut farthest)).collect(),
        ))
    }

    /// A colour for each label: its own, or a made-up one if the masks hold indices.
    pub fn colours(&self) -> Vec<[u8; 3]> {
        match &self.0 {
            Values::Colours(colours) | Values::Both(_, colours) => colours.clone(),
            Values::Indices(indices) => distinct_colours(indices.len()),
        }
    }

    /// Each label's value as one number: its index, or its colour as 0xRRGGBB.
    pub(crate) fn codes(&self) -> Vec<u32> {
        match &self.0 {
            Values::Colours(colours) => colours.iter().copied().map(code).collect(),
            Values::Indices(indices) | Values::Both(indices, _) => {
                indices.iter().copied().map(u32::from).collect()
            }
        }
    }
}

pub(crate) fn code([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub(crate) fn colour(code: u32) -> [u8; 3] {
    let [_, red, green, blue] = code.to_be_bytes();
    [red, green, blue]
}

pub(crate) fn hex(code: u32) -> String {
    format!("#{code:06x}")
}

/// Colours far apart, none of them the black or white of an unpainted canvas.
pub(crate) fn distinct_colours(count: usize) -> Vec<[u8; 3]> {
    // Roberts's low-discrepancy sequence: the steps are powers of 1/φ, where φ⁴ = φ + 1.
    const STEPS: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
    let point = |n: u32| STEPS.map(|step| ((0.5 + step * f64::from(n)).fract() * 256.0) as u8);
    let is_vivid = |&[r, g, b]: &[u8; 3]| r.max(g).max(b) - r.min(g).min(b) >= 90;
    let mut seen = HashSet::new();
    (1..).map(point).filter(is_vivid).filter(|&colour| seen.insert(colour)).take(count).collect()
}
