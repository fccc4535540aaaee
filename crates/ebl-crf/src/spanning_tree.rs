//! The Euclidean minimum spanning tree, in O(n²) time and O(n) memory.
//!
//! The tree lies within the graph that joins each point to its nearest point in each of eight
//! cones (Yao 1982), so Kruskal's algorithm sees 9n edges instead of n²/2.

use petgraph::algo::min_spanning_tree;
use petgraph::data::Element;
use petgraph::graph::{NodeIndex, UnGraph};

/// The tree's edges. Ties go to the earlier points, so the tree is a function of their order.
pub(crate) fn spanning_tree(points: &[[f32; 2]]) -> Vec<(usize, usize)> {
    let mut graph = UnGraph::<(), (f64, usize, usize)>::default();
    for _ in points {
        graph.add_node(());
    }
    for (j, p) in points.iter().enumerate() {
        let mut nearest = [(f64::INFINITY, j); 9];
        for (k, q) in points.iter().enumerate().filter(|&(k, _)| k != j) {
            let [dx, dy] = [0, 1].map(|axis| f64::from(q[axis]) - f64::from(p[axis]));
            let distance = dx * dx + dy * dy;
            let cone = match distance > 0.0 {
                true => {
                    usize::from(dx < 0.0) * 4
                        + usize::from(dy < 0.0) * 2
                        + usize::from(dx.abs() < dy.abs())
                }
                false => 8,
            };
            if distance < nearest[cone].0 {
                nearest[cone] = (distance, k);
            }
        }
        for (distance, k) in nearest.into_iter().filter(|&(_, k)| k != j) {
            graph.add_edge(NodeIndex::new(j), NodeIndex::new(k), (distance, j.min(k), j.max(k)));
        }
    }
    min_spanning_tree(&graph)
        .filter_map(|element| match element {
            Element::Edge { source, target, .. } => Some((source, target)),
            Element::Node { .. } => None,
        })
        .collect()
}
