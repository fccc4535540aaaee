//! Sum-product on one forest for several scenes at once, which is how training spends its time.
//!
//! The scenes share the tree and the regions' scores, so each takes a lane of the same arithmetic.
//! [`Propagation`](crate::propagation::Propagation) does the same for one scene on any graph.

use std::array::from_fn;

use crate::Graph;
use crate::lanes::{BLOCK, LANES, Lanes, in_turn, multiply, outer_products, vectorised};
use crate::weights::Layout;

/// Where an example's expected counts are added.
pub(crate) struct Counts<'a> {
    /// A row of labels for each region.
    pub labels: &'a mut [f64],
    pub gradient: &'a mut [f64],
}

/// A product of scales becomes a logarithm before it can leave the range of `f64`.
const SAFE: std::ops::Range<f64> = 1e-100..1e100;

/// The potentials of up to [`LANES`] scenes, each over its own labels, called its states.
pub(crate) struct Batch<'a> {
    layout: Layout,
    pub scenes: Vec<(usize, &'a [usize])>,
    /// Each state's label in each lane. A state that only pads a lane has a bias of zero.
    labels: Vec<[usize; LANES]>,
    /// Whether every lane has every label, so that a state is a label.
    is_whole: bool,
    biases: Vec<Lanes>,
    table: Vec<Lanes>,
}

/// The inward sweep over one image. Its buffers serve one image after another.
#[derive(Default)]
pub(crate) struct Sweep {
    /// For each node, its potential times its children's messages, scaled to a sum of one.
    beliefs: Vec<Lanes>,
    /// For each node, the message to its parent.
    messages: Vec<Lanes>,
    marginals: Vec<Lanes>,
    pub log_partitions: [f64; LANES],
}

impl<'a> Batch<'a> {
    pub(crate) fn new(layout: Layout, weights: &[f64], scenes: &[(usize, &'a [usize])]) -> Self {
        let most = scenes.iter().map(|scene| scene.1.len()).max().unwrap_or(1);
        let states = most.next_multiple_of(BLOCK);
        // A lane without a scene repeats the last one.
        let lanes: [_; LANES] = from_fn(|lane| scenes[lane.min(scenes.len() - 1)]);
        let label = |state: usize| lanes.map(|lane| lane.1.get(state).copied().unwrap_or(0));
        let labels: Vec<_> = (0..states).map(label).collect();
        let bias = |state: usize| {
            Lanes(lanes.map(|(scene, labels)| {
                labels.get(state).map_or(0.0, |&label| weights[layout.bias(scene, label)].exp())
            }))
        };
        let pair = |cell: usize| {
            let (a, b) = (labels[cell / states], labels[cell % states]);
            Lanes(from_fn(|lane| weights[layout.pair(lanes[lane].0, a[lane], b[lane])].exp()))
        };
        Self {
            layout,
            scenes: scenes.to_vec(),
            is_whole: scenes.iter().all(|scene| scene.1.len() == layout.labels),
            biases: (0..states).map(bias).collect(),
            table: (0..states * states).map(pair).collect(),
            labels,
        }
    }

    /// Finds each scene's log partition function. `potentials` has a row of labels for each node.
    pub(crate) fn inward(&self, graph: &Graph, potentials: &[f64], sweep: &mut Sweep) {
        let k = self.biases.len();
        let Sweep { beliefs, messages, log_partitions, .. } = sweep;
        beliefs.resize(graph.nodes() * k, Lanes::ZERO);
        messages.resize(graph.nodes() * k, Lanes::ZERO);
        *log_partitions = [0.0; LANES];
        vectorised(
            #[inline(always)]
            || {
                let rows = potentials.chunks_exact(self.layout.labels);
                for (belief, row) in beliefs.chunks_exact_mut(k).zip(rows) {
                    for ((belief, &bias), labels) in
                        belief.iter_mut().zip(&self.biases).zip(&self.labels)
                    {
                        *belief = if self.is_whole {
                            bias * Lanes([row[labels[0]]; LANES])
                        } else {
                            bias * Lanes(from_fn(|lane| row[labels[lane]]))
                        };
                        in_turn();
                    }
                }
                let mut scale = Lanes::ONE;
                let children = graph.edges.iter().rev().map(|edge| (edge.to, Some(edge.from)));
                for (node, parent) in children.chain(graph.roots.iter().map(|&root| (root, None))) {
                    let (belief, message) =
                        (&mut beliefs[node * k..][..k], &mut messages[node * k..][..k]);
                    let sum = Lanes::sum(belief);
                    let share = Lanes::ONE / sum;
                    for belief in belief.iter_mut() {
                        *belief = *belief * share;
                        in_turn();
                    }
                    scale = scale * sum;
                    if parent.is_none() || !scale.0.iter().all(|scale| SAFE.contains(scale)) {
                        *log_partitions = from_fn(|lane| log_partitions[lane] + scale.0[lane].ln());
                        scale = Lanes::ONE;
                    }
                    let Some(parent) = parent else {
                        message.fill(Lanes::ZERO);
                        continue;
                    };
                    multiply(&self.table, belief, message);
                    for (belief, &message) in beliefs[parent * k..][..k].iter_mut().zip(&*message) {
                        *belief = *belief * message;
                        in_turn();
                    }
                }
            },
        );
    }

    /// Sweeps outward, and adds each scene's expected counts times its factor.
    pub(crate) fn count(
        &self,
        graph: &Graph,
        sweep: &mut Sweep,
        factors: &[f64],
        counts: &mut Counts,
    ) {
        let k = self.biases.len();
        let factors = Lanes(from_fn(|lane| factors.get(lane).copied().unwrap_or(0.0)));
        let Sweep { beliefs, messages, marginals, .. } = sweep;
        marginals.resize(beliefs.len(), Lanes::ZERO);
        let mut totals = vec![Lanes::ZERO; k];
        let pairs = vectorised(
            #[inline(always)]
            || {
                for state in graph.roots.iter().flat_map(|root| root * k..(root + 1) * k) {
                    marginals[state] = factors * beliefs[state];
                }
                for edge in &graph.edges {
                    // The message gives way to the parent's marginal without it.
                    let cavity = &mut messages[edge.to * k..][..k];
                    for (cavity, &parent) in cavity.iter_mut().zip(&marginals[edge.from * k..]) {
                        *cavity = parent / *cavity;
                        in_turn();
                    }
                    let marginal = &mut marginals[edge.to * k..][..k];
                    multiply(&self.table, cavity, marginal);
                    for (marginal, &belief) in marginal.iter_mut().zip(&beliefs[edge.to * k..]) {
                        *marginal = *marginal * belief;
                        in_turn();
                    }
                }
                let rows = counts.labels.chunks_exact_mut(self.layout.labels);
                for (marginal, row) in marginals.chunks_exact(k).zip(rows) {
                    for ((&shares, total), labels) in
                        marginal.iter().zip(&mut totals).zip(&self.labels)
                    {
                        *total = *total + shares;
                        in_turn();
                        if self.is_whole {
                            row[labels[0]] += shares.0.iter().sum::<f64>();
                        } else {
                            for (&label, share) in labels.iter().zip(shares.0) {
                                row[label] += share;
                            }
                        }
                    }
                }
                outer_products(messages, beliefs, k)
            },
        );
        for (lane, &(scene, labels)) in self.scenes.iter().enumerate() {
            for (a, &label) in labels.iter().enumerate() {
                counts.gradient[self.layout.bias(scene, label)] += totals[a].0[lane];
                for (cell, &other) in (a * k..).zip(labels) {
                    counts.gradient[self.layout.pair(scene, label, other)] +=
                        pairs[cell].0[lane] * self.table[cell].0[lane];
                }
            }
        }
    }
}
