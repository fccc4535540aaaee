//! The distribution over one image's labellings for one scene, and what can be asked of it.

use crate::Graph;
use crate::propagation::Propagation;
use crate::semiring::{LogMax, LogSum, Semiring};

/// Plain numbers serve while the messages into a node span at most this many nats. A belief that
/// underflows (e⁻⁷⁰⁸) is then too small for any message to make it matter.
pub(crate) const PLAIN_RANGE: f64 = 300.0;

/// Log-potentials over the `labels` that the scene permits, called its states.
pub(crate) struct Field<'a> {
    pub graph: &'a Graph,
    pub labels: &'a [usize],
    /// A row of states for each node. −∞ rules a state out, and each row has a finite entry.
    pub unary: Vec<f64>,
    /// A symmetric table of states by states, all finite.
    pub pairwise: Vec<f64>,
}

pub(crate) struct Posterior {
    pub log_partition: f64,
    /// A row of states for each node.
    pub marginals: Vec<f64>,
    /// The expected number of edges with each pair of states, if asked for.
    pub pairs: Vec<f64>,
    pub converged: bool,
}

impl Field<'_> {
    /// ln Σᵣ exp Ψ, and whether propagation converged. O(nodes × states²) on a forest.
    pub(crate) fn log_partition(&self) -> (f64, bool) {
        if self.is_moderate() {
            self.propagation::<f64>().log_partition()
        } else {
            self.propagation::<LogSum>().log_partition()
        }
    }

    fn propagation<S: Semiring>(&self) -> Propagation<'_, S> {
        Propagation::new(self.graph, self.labels.len(), &self.unary, &self.pairwise)
    }

    pub(crate) fn posterior(&self, with_pairs: bool) -> Posterior {
        if self.is_moderate() {
            self.posterior_in::<f64>(with_pairs)
        } else {
            self.posterior_in::<LogSum>(with_pairs)
        }
    }

    fn posterior_in<S: Semiring>(&self, with_pairs: bool) -> Posterior {
        let mut propagation = self.propagation::<S>();
        let (log_partition, converged) = propagation.log_partition();
        propagation.outward();
        let pairs = if with_pairs { propagation.pairs() } else { Vec::new() };
        Posterior { log_partition, marginals: propagation.marginals(), pairs, converged }
    }

    /// The most probable labelling, and whether propagation converged.
    pub(crate) fn best_labelling(&self) -> (Vec<usize>, bool) {
        let mut propagation = self.propagation::<LogMax>();
        let converged = propagation.log_partition().1;
        (propagation.decode().into_iter().map(|state| self.labels[state]).collect(), converged)
    }

    fn is_moderate(&self) -> bool {
        let size = |top: f64, value: f64| top.max(value.abs());
        let table = self.pairwise.iter().copied().fold(0.0, size);
        let affinity = self.graph.edges.iter().map(|edge| edge.affinity).fold(0.0, size);
        (2.0 * table + affinity) * self.graph.max_degree as f64 <= PLAIN_RANGE
    }
}
