/// The slants at which a stroke may cross a ruling, in pixels along it for each pixel across.
const SLANTS: [f32; 7] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.7, -1.7];

/// The darkness of the darkest stroke that passes straight through a pixel of a ruling, and out on both sides.
///
/// `sides` are the offsets, across the ruling, from that pixel to the two borders. `darkness` takes an
/// offset along the ruling and one across it.
pub fn crossing_stroke(sides: [i32; 2], darkness: impl Fn(i32, i32) -> u8) -> u8 {
    let through = |slant: f32| {
        let [near, far] = sides.map(|side| darkness((slant * side as f32).round() as i32, side));
        near.min(far)
    };
    SLANTS.map(through).into_iter().fold(0, u8::max)
}
