use std::collections::HashSet;

use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use petgraph::visit::{
    Bfs, EdgeRef, IntoEdgeReferences, NodeCompactIndexable, VisitMap, Visitable,
};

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
        let (mut arcs, mut seen) = (Vec::new(), HashSet::new());
        for (j, k, affinity) in edges {
            Error::check_index("region", j.max(k), regions)?;
            if j == k || !seen.insert((j.min(k), j.max(k))) {
                return Err(Error::BadEdge(j, k));
            }
            let value = f64::from(affinity);
            if !value.is_finite() {
                return Err(Error::Parameter { name: "an affinity", range: "finite", value });
            }
            arcs.extend([(j as u32, k as u32, value), (k as u32, j as u32, value)]);
        }
        let mut graph = DiGraph::with_capacity(regions, arcs.len());
        for _ in 0..regions {
            graph.add_node(());
        }
        // petgraph gives a node's latest arc first, and messages are to pass in the caller's order.
        graph.extend_with_edges(arcs.into_iter().rev());
        Ok(Self::breadth_first(&graph))
    }

    /// Takes a petgraph graph with a node for each region, in the order of their indices. The
    /// direction of an edge does not matter, and no two may join the same regions.
    ///
    /// ```
    /// use ebl_crf::Graph;
    /// use ebl_crf::petgraph::graph::UnGraph;
    ///
    /// let borders = UnGraph::<(), f32>::from_edges([(0, 1, 0.5), (1, 2, 2.0)]);
    /// let graph = Graph::from_petgraph(&borders, |&length| length)?;
    /// assert!(graph.is_forest());
    /// assert_eq!(graph.to_petgraph().edge_weights().sum::<f32>(), 2.5);
    /// # Ok::<(), ebl_crf::Error>(())
    /// ```
    pub fn from_petgraph<G: IntoEdgeReferences + NodeCompactIndexable>(
        graph: G,
        mut affinity: impl FnMut(&G::EdgeWeight) -> f32,
    ) -> Result<Self, Error> {
        let edges = graph.edge_references().map(|edge| {
            (graph.to_index(edge.source()), graph.to_index(edge.target()), affinity(edge.weight()))
        });
        Self::with_affinities(graph.node_count(), edges)
    }

    /// The same graph for petgraph's algorithms, with the affinities as the edges' weights.
    pub fn to_petgraph(&self) -> UnGraph<(), f32> {
        let mut graph = UnGraph::with_capacity(self.nodes, self.edges.len());
        let nodes: Vec<_> = (0..self.nodes).map(|_| graph.add_node(())).collect();
        for edge in &self.edges {
            graph.add_edge(nodes[edge.from], nodes[edge.to], edge.affinity as f32);
        }
        graph
    }

    /// Takes an arc each way for every edge, and keeps the one that leaves the earlier node.
    fn breadth_first(graph: &DiGraph<(), f64>) -> Self {
        let (mut edges, mut roots, mut left) = (Vec::new(), Vec::new(), graph.visit_map());
        let mut search =
            Bfs::<NodeIndex, _> { stack: Default::default(), discovered: left.clone() };
        for root in graph.node_indices() {
            if search.discovered.visit(root) {
                roots.push(root.index());
                search.stack.push_back(root);
            }
            while let Some(from) = search.next(graph) {
                left.visit(from);
                edges.extend(graph.edges(from).filter(|arc| !left.is_visited(&arc.target())).map(
                    |arc| Edge {
                        from: from.index(),
                        to: arc.target().index(),
                        affinity: *arc.weight(),
                    },
                ));
            }
        }
        let degrees = graph.node_indices().map(|node| graph.neighbors(node).count());
        let (nodes, max_degree) = (graph.node_count(), degrees.max().unwrap_or(0));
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
