//! What the two papers claim, and what would count as reproducing it.

use serde::Serialize;

/// A claim of one of the papers. Its verdict comes from the paper's methods alone.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Claim {
    pub statement: &'static str,
    /// What the paper shows for it.
    pub figure: &'static str,
    pub criterion: &'static str,
}

pub(crate) const PERMUTATION: Claim = Claim {
    statement: "To a polynomial SVM, images with permuted pixels are the same problem; knowledge of strokes tells the two apart",
    figure: "glyph paper, Figure 1",
    criterion: "The SVM's error moves by at most 0.1 points. The mean gain of the feature kernel and EA-SVM is above 0, and falls below a quarter of itself",
};
pub(crate) const FEATURE_KERNEL: Claim = Claim {
    statement: "The feature kernel is more accurate than the polynomial kernel, and needs fewer examples",
    figure: "glyph paper, Figure 4",
    criterion: "Its error is lower at every n",
};
pub(crate) const EXPLANATIONS: Claim = Claim {
    statement: "Explanations improve the SVM",
    figure: "glyph paper, in words",
    criterion: "EA-SVM's error is lower at every n",
};
pub(crate) const CONVEXITY: Claim = Claim {
    statement: "EA-SVM's program is convex",
    figure: "glyph paper, in words",
    criterion: "Solves that take the samples in different orders end with decisions within 0.02 of each other, where the margin is 1",
};
pub(crate) const DIFFICULTY: Claim = Claim {
    statement: "Explanations help more in difficult problems",
    figure: "glyph paper, in words",
    criterion: "The gain on the hard pairs is above 0, and above that on the easy ones",
};
pub(crate) const BETTER_KNOWLEDGE: Claim = Claim {
    statement: "Better knowledge helps more",
    figure: "glyph paper, in words",
    criterion: "The error starts below the SVM's, and rises as a quarter and then half of each explanation is made wrong",
};
pub(crate) const WRONG_KNOWLEDGE: Claim = Claim {
    statement: "Even wholly wrong knowledge does little harm",
    figure: "glyph paper, in words",
    criterion: "The error stays within 1.5 points of the SVM's, and cross-validation lowers Q",
};
pub(crate) const TAGS: Claim = Claim {
    statement: "Images that give only their scene cut the scene error",
    figure: "scene paper: ML 25, MUL 3, MULSC 4 %",
    criterion: "MUL's and MULSC's errors are at most 6 % and a third of ML's; on photos, below ML's",
};
pub(crate) const SAME_SCENE_ERROR: Claim = Claim {
    statement: "The constraints hardly change the scene error",
    figure: "scene paper: MUL 3, MULSC 4 %",
    criterion: "The two errors differ by at most 2 points, or a tenth of MUL's",
};
pub(crate) const REGION_ORDER: Claim = Claim {
    statement: "The region error falls from ML to MUL to MULSC",
    figure: "scene paper: 17, 15 and 9 %",
    criterion: "The means are in that order, given the true scene",
};

pub(crate) const CLAIMS: [&Claim; 10] = [
    &PERMUTATION,
    &FEATURE_KERNEL,
    &EXPLANATIONS,
    &CONVEXITY,
    &DIFFICULTY,
    &BETTER_KNOWLEDGE,
    &WRONG_KNOWLEDGE,
    &TAGS,
    &SAME_SCENE_ERROR,
    &REGION_ORDER,
];

/// The claims that do not reproduce, and on which data. They are reported as such, and any other
/// that does not hold fails the run.
const NOT_REPRODUCED: &[(&Claim, &str)] = &[
    (&EXPLANATIONS, "digits"),
    (&BETTER_KNOWLEDGE, "digits"),
    (&SAME_SCENE_ERROR, "photos, one mask"),
    (&REGION_ORDER, "photos, one mask"),
];

impl Claim {
    pub(crate) fn is_expected_on(&self, data: &str) -> bool {
        !NOT_REPRODUCED.contains(&(self, data))
    }
}
