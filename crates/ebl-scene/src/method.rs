use std::fmt::{self, Display};

/// How a model is trained.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Self-training under the knowledge and each scene's label shares. It needs no mask.
    #[default]
    Auto,
    /// The paper's model from the examples with region labels alone.
    Ml,
    /// The paper's model from all examples, without the knowledge.
    Mul,
    /// The paper's model from all examples and the knowledge (its equation 7).
    Mulsc,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Ml => "ml",
            Self::Mul => "mul",
            Self::Mulsc => "mulsc",
        })
    }
}
