use crate::field::Field;
use crate::model::MAX_WEIGHT;
use crate::{Error, Graph};

/// The most labels in a field, whose table has their number squared.
const MAX_LABELS: usize = 4000;

/// What belief propagation makes of some scores on a [`Graph`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Marginals {
    /// For each region, the probability of each label.
    pub probabilities: Vec<Vec<f64>>,
    /// Whether propagation converged, as it always does on a forest.
    pub converged: bool,
}

impl Graph {
    /// The marginals of the field in which a labelling gains each region's score for its label, and
    /// the affinity of each edge whose two labels are equal. `scores` has a row for each region.
    ///
    /// ```
    /// let chain = ebl_crf::Graph::with_affinities(3, [(0, 1, 2.0), (1, 2, 2.0)])?;
    /// let found = chain.marginals(&[[3.0, 0.0], [0.0, 1.0], [3.0, 0.0]])?;
    /// assert!(found.probabilities[1][0] > 0.5, "its neighbours outvote the middle region");
    /// # Ok::<(), ebl_crf::Error>(())
    /// ```
    pub fn marginals(&self, scores: &[impl AsRef<[f64]>]) -> Result<Marginals, Error> {
        Error::check_length("regions", self.nodes(), scores.len())?;
        let count = scores.first().ok_or(Error::Empty("region"))?.as_ref().len();
        if count == 0 {
            return Err(Error::Empty("label"));
        }
        Error::check_limit("labels", count, MAX_LABELS)?;
        let mut unary = Vec::new();
        for (region, row) in scores.iter().map(AsRef::as_ref).enumerate() {
            Error::check_length("scores", count, row.len())?;
            if !row.iter().all(|score| score.abs() < MAX_WEIGHT) {
                return Err(Error::NotFinite(region));
            }
            unary.extend(row);
        }
        let (labels, pairwise) = (Vec::from_iter(0..count), vec![0.0; count * count]);
        let posterior = Field { graph: self, labels: &labels, unary, pairwise }.posterior(false);
        let probabilities = posterior.marginals.chunks_exact(count).map(Vec::from).collect();
        Ok(Marginals { probabilities, converged: posterior.converged })
    }
}
