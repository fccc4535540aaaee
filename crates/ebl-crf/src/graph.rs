use std::collections::HashSet;

use crate::Error;

pub(crate) const MAX_REGIONS: usize = 50_000;

/// Which regions are neighbours. Inference is exact on a forest and approximate otherwise.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    nodes: usize,
    /// In breadth-first order: every edge into a node precedes every edge out of it.
    pub(crate) edges: Vec<Edge>,
    /// The first node of each connected component.
    pub(crate) roots: Vec<usize>,
    pub(crate) max_degree: usize,
    pub(crate) sweeps: usize,
    pub(crate) tolerance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub affinity: f64,
}

impl Graph {
    /// Joins the given pairs of regions, in time linear in their number.
    pub fn new(
        regions: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        Self::with_affinities(regions, edges.into_iter().map(|(j, k)| (j, k, 0.0)))
    }

    /// Like [`new`](Self::new), and adds an edge's affinity to Ψ when its two labels are equal.
    pub fn with_affinities(
        regions: usize,
        edges: impl IntoIterator<Item = (usize, usize, f32)>,
    ) -> Result<Self, Error> {
        Error::check_limit("regions", regions, MAX_REGIONS)?;
        let mut neighbours = vec![Vec::new(); regions];
        let mut seen = HashSet::new();
        for (j, k, affinity) in edges {
            Error::check_index("region", j.max(k), regions)?;
            if j == k || !seen.insert((j.min(k), j.max(k))) {
                return Err(Error::BadEdge(j, k));
            }
            let value = f64::from(affinity);
            if !value.is_finite() {
                return Err(Error::Parameter { name: "an affinity", range: "finite", value });
            }
            neighbours[j].push((k, value));
            neighbours[k].push((j, value));
        }
        Ok(Self::breadth_first(&neighbours))
    }

    fn breadth_first(neighbours: &[Vec<(usize, f64)>]) -> Self {
        let nodes = neighbours.len();
        let (mut edges, mut roots, mut order) = (Vec::new(), Vec::new(), Vec::new());
        let mut rank = vec![usize::MAX; nodes];
        let mut next = 0;
        for root in 0..nodes {
            if rank[root] == usize::MAX {
                roots.push(root);
                rank[root] = order.len();
                order.push(root);
            }
            while let Some(&from) = order.get(next) {
                next += 1;
                for &(to, affinity) in &neighbours[from] {
                    if rank[to] == usize::MAX {
                        rank[to] = order.len();
                        order.push(to);
                    }
                    if rank[to] > rank[from] {
                        edges.push(Edge { from, to, affinity });
                    }
                }
            }
        }
        let max_degree = neighbours.iter().map(Vec::len).max().unwrap_or(0);
        Self { nodes, edges, roots, max_degree, sweeps: 100, tolerance: 1e-6 }
    }

    /// When propagation stops if the graph has cycles: after so many sweeps, or once no message
    /// changes by `tolerance`. They are 100 and 10⁻⁶ at first.
    pub fn stopping(self, sweeps: usize, tolerance: f64) -> Self {
        Self { sweeps, tolerance, ..self }
    }

    /// The pairs of neighbours.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + '_ {
        self.edges.iter().map(|edge| (edge.from, edge.to))
    }

    /// Whether the graph has no cycle.
    pub fn is_forest(&self) -> bool {
        self.edges.len() + self.roots.len() == self.nodes
    }

    pub(crate) fn nodes(&self) -> usize {
        self.nodes
    }
}
