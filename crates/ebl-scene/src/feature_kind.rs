use std::fmt::{self, Display};

/// Where a [`Description`](crate::Description)'s features come from. A model takes only the kind that it learnt from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeatureKind {
    /// [`Description::of_photo`](crate::Description::of_photo).
    Photo,
    /// [`Description::of_patches`](crate::Description::of_patches).
    Patches,
    /// [`Description::of_regions`](crate::Description::of_regions).
    Regions,
}

impl Display for FeatureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Photo => "photos described by colour and texture",
            Self::Patches => "photos described by a backbone",
            Self::Regions => "ready-made regions",
        })
    }
}

impl FeatureKind {
    pub(crate) fn added_features(self) -> usize {
        if self == Self::Regions { 4 } else { 0 }
    }
}
