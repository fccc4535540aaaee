use std::cmp::Ordering;

use nalgebra::DMatrix;

use crate::spanning_tree::spanning_tree;
use crate::{Error, Graph, Knowledge};

/// The regions of one image: a feature vector φ(xⱼ) for each, and the graph that joins them.
#[derive(Debug, Clone, PartialEq)]
pub struct Regions {
    /// One column for each region.
    pub(crate) features: DMatrix<f32>,
    graph: Graph,
}

impl Regions {
    /// The most regions that one image may have.
    pub const LIMIT: usize = crate::graph::MAX_REGIONS;

    /// Joins the regions by the minimum spanning tree of their positions, in O(n²) time.
    ///
    /// The tree does not depend on the order of the regions, even where distances tie.
    pub fn new(features: &[impl AsRef<[f32]>], positions: &[[f32; 2]]) -> Result<Self, Error> {
        let matrix = feature_matrix(features)?;
        Error::check_length("positions", features.len(), positions.len())?;
        if let Some(region) = positions.iter().position(|p| !p.iter().all(|v| v.is_finite())) {
            return Err(Error::NotFinite(region));
        }
        let key = |j: usize| (positions[j], features[j].as_ref());
        let mut order: Vec<usize> = (0..positions.len()).collect();
        order.sort_by(|&j, &k| key(j).partial_cmp(&key(k)).unwrap_or(Ordering::Equal));
        let tree = spanning_tree(&order.iter().map(|&j| positions[j]).collect::<Vec<_>>());
        let graph = Graph::new(order.len(), tree.into_iter().map(|(j, k)| (order[j], order[k])))?;
        Ok(Self { features: matrix, graph })
    }

    /// Joins the regions by a graph of the caller's own.
    pub fn with_graph(features: &[impl AsRef<[f32]>], graph: Graph) -> Result<Self, Error> {
        Error::check_length("regions", graph.nodes(), features.len())?;
        Ok(Self { features: feature_matrix(features)?, graph })
    }

    /// The number of regions, at least one.
    pub fn count(&self) -> usize {
        self.features.ncols()
    }

    /// The number of features of each region, at least one.
    pub fn dimension(&self) -> usize {
        self.features.nrows()
    }

    /// The graph that joins the regions.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }
}

fn feature_matrix(features: &[impl AsRef<[f32]>]) -> Result<DMatrix<f32>, Error> {
    let dimension = features.first().ok_or(Error::Empty("region"))?.as_ref().len();
    if dimension == 0 {
        return Err(Error::Empty("feature"));
    }
    Error::check_limit("regions", features.len(), Regions::LIMIT)?;
    for (region, row) in features.iter().map(AsRef::as_ref).enumerate() {
        Error::check_length("features", dimension, row.len())?;
        if !row.iter().all(|value| value.is_finite()) {
            return Err(Error::NotFinite(region));
        }
    }
    let rows: Vec<&[f32]> = features.iter().map(AsRef::as_ref).collect();
    Ok(DMatrix::from_vec(dimension, rows.len(), rows.concat()))
}

/// A training image: its regions, its scene, and those of its region labels that are known.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    pub(crate) regions: Regions,
    pub(crate) scene: usize,
    pub(crate) labels: Vec<Option<usize>>,
    allowed: Option<Vec<usize>>,
}

impl Example {
    /// An example that gives only its scene.
    pub fn new(regions: Regions, scene: usize) -> Self {
        Self { labels: vec![None; regions.count()], regions, scene, allowed: None }
    }

    /// Adds a label, or `None`, for each region.
    pub fn with_labels(self, labels: Vec<Option<usize>>) -> Result<Self, Error> {
        Error::check_length("region labels", self.regions.count(), labels.len())?;
        Ok(Self { labels, ..self })
    }

    /// Narrows the labels that its scene allows to these, and to those that its regions are known to
    /// have. Like the scene's, they bind the numerator unless the constraints are ignored.
    pub fn with_allowed(self, labels: impl IntoIterator<Item = usize>) -> Self {
        Self { allowed: Some(labels.into_iter().collect()), ..self }
    }

    /// The labels that the constrained numerator sums over, if it has a list of its own.
    pub(crate) fn own_labels(&self, knowledge: &Knowledge) -> Option<Vec<usize>> {
        let allowed = self.allowed.as_ref()?;
        let is_own = |label: &usize| allowed.contains(label) || self.labels.contains(&Some(*label));
        Some(knowledge.allowed(self.scene).iter().copied().filter(is_own).collect())
    }

    /// Checks a training set against the knowledge, and returns its number of features.
    pub(crate) fn check_all(
        examples: &[Self],
        knowledge: &Knowledge,
        constrained: bool,
    ) -> Result<usize, Error> {
        let dimension = examples.first().ok_or(Error::Empty("example"))?.regions.dimension();
        for example in examples {
            Error::check_length("features", dimension, example.regions.dimension())?;
            Error::check_index("scene", example.scene, knowledge.scenes().len())?;
            example.allowed.iter().flatten().try_for_each(|&label| {
                Error::check_index("label", label, knowledge.labels().len())
            })?;
            if constrained && example.own_labels(knowledge).is_some_and(|own| own.is_empty()) {
                return Err(Error::Empty("label that both an example and its scene allow"));
            }
            for &label in example.labels.iter().flatten() {
                Error::check_index("label", label, knowledge.labels().len())?;
                if constrained {
                    knowledge.check_allows(example.scene, label)?;
                }
            }
        }
        Ok(dimension)
    }
}
