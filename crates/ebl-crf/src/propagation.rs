//! Belief propagation (Pearl 1988) without recursion, in any [`Semiring`].
//!
//! A belief is a node's potential times all of its incoming messages, each scaled to a maximum of
//! one. On a forest, a sweep inward gives the partition function and a sweep outward the
//! marginals. On other graphs the sweeps repeat, and the partition function is Bethe's estimate.

use crate::graph::{Edge, Graph};
use crate::semiring::{Semiring, add_shares, largest};

pub(crate) struct Propagation<'a, S> {
    graph: &'a Graph,
    states: usize,
    beliefs: Vec<S>,
    /// For each edge, the message into its first node and then the message into its second.
    messages: Vec<S>,
    /// The potentials of the edge in hand. Edges differ only in the diagonal.
    table: Vec<S>,
    diagonal: Vec<S>,
    bonuses: Vec<S>,
    /// The logarithm of what was divided out of the nodes' potentials.
    offset: f64,
    outgoing: Vec<S>,
}

impl<'a, S: Semiring> Propagation<'a, S> {
    /// Takes log-potentials: a row of `states` for each node, and a table of states by states.
    pub(crate) fn new(graph: &'a Graph, states: usize, unary: &[f64], pairwise: &[f64]) -> Self {
        let (mut beliefs, mut offset) = (Vec::with_capacity(unary.len()), 0.0);
        for row in unary.chunks_exact(states) {
            let top = largest(row).1;
            beliefs.extend(row.iter().map(|value| S::exp(value - top)));
            offset += top;
        }
        let table: Vec<S> = pairwise.iter().copied().map(S::exp).collect();
        Self {
            graph,
            states,
            beliefs,
            messages: vec![S::ONE; 2 * graph.edges.len() * states],
            diagonal: table.iter().step_by(states + 1).copied().collect(),
            table,
            bonuses: graph.edges.iter().map(|edge| S::exp(edge.affinity)).collect(),
            offset,
            outgoing: vec![S::ZERO; states],
        }
    }

    /// Propagates as far as the partition function needs. Also says whether that converged.
    pub(crate) fn log_partition(&mut self) -> (f64, bool) {
        let edges = 0..self.graph.edges.len();
        if self.graph.is_forest() {
            let scales: f64 = edges.rev().map(|edge| self.send(edge, 0).ln()).sum();
            let roots: f64 = self.graph.roots.iter().map(|&root| self.mass(root)).sum();
            return (self.offset + scales + roots, true);
        }
        let converged = (0..self.graph.sweeps).any(|_| {
            let before = self.messages.clone();
            for edge in edges.clone().rev() {
                self.send(edge, 0);
            }
            self.outward();
            before
                .iter()
                .zip(&self.messages)
                .all(|(old, new)| (old.get() - new.get()).abs() < self.graph.tolerance)
        });
        let masses: Vec<f64> = (0..self.graph.nodes()).map(|node| self.mass(node)).collect();
        let mut log_partition = self.offset + masses.iter().sum::<f64>();
        let mut joint = self.table.clone();
        for (edge, Edge { from, to, .. }) in self.graph.edges.iter().enumerate() {
            self.joint(edge, &mut joint);
            log_partition += S::sum(&joint).ln() - masses[*from] - masses[*to];
        }
        (log_partition, converged)
    }

    pub(crate) fn outward(&mut self) {
        for edge in 0..self.graph.edges.len() {
            self.send(edge, 1);
        }
    }

    pub(crate) fn marginals(&self) -> Vec<f64> {
        let mut marginals = vec![0.0; self.beliefs.len()];
        for (row, belief) in
            marginals.chunks_exact_mut(self.states).zip(self.beliefs.chunks_exact(self.states))
        {
            add_shares(row, belief);
        }
        marginals
    }

    pub(crate) fn pairs(&mut self) -> Vec<f64> {
        let (mut pairs, mut joint) = (vec![0.0; self.table.len()], self.table.clone());
        for edge in 0..self.graph.edges.len() {
            self.joint(edge, &mut joint);
            add_shares(&mut pairs, &joint);
        }
        pairs
    }

    /// Fixes the nodes in order, each given those before it, so that ties stay consistent.
    pub(crate) fn decode(mut self) -> Vec<usize> {
        let k = self.states;
        for (edge, &Edge { from, to, .. }) in self.graph.edges.iter().enumerate() {
            self.select(edge);
            let state = largest(&self.beliefs[from * k..][..k]).0;
            for b in 0..k {
                let cavity =
                    self.beliefs[to * k + b].mul(self.messages[(2 * edge + 1) * k + b].inverse());
                self.beliefs[to * k + b] = cavity.mul(self.table[state * k + b]);
            }
        }
        self.beliefs.chunks_exact(k).map(|belief| largest(belief).0).collect()
    }

    /// Renews the message into one `end` (0 or 1) of an edge, and returns what was divided out.
    fn send(&mut self, edge: usize, end: usize) -> S {
        self.select(edge);
        let (k, ends) = (self.states, [self.graph.edges[edge].from, self.graph.edges[edge].to]);
        let belief = &self.beliefs[ends[1 - end] * k..][..k];
        let returning = &self.messages[(2 * edge + 1 - end) * k..][..k];
        self.outgoing.fill(S::ZERO);
        for ((row, belief), message) in self.table.chunks_exact(k).zip(belief).zip(returning) {
            let cavity = belief.mul(message.inverse());
            for (sum, potential) in self.outgoing.iter_mut().zip(row) {
                *sum = sum.add(cavity.mul(*potential));
            }
        }
        let scale = largest(&self.outgoing).1;
        let shrink = scale.inverse();
        let belief = &mut self.beliefs[ends[end] * k..][..k];
        let message = &mut self.messages[(2 * edge + end) * k..][..k];
        for ((belief, message), new) in belief.iter_mut().zip(message).zip(&self.outgoing) {
            let new = new.mul(shrink);
            *belief = belief.mul(message.inverse()).mul(new);
            *message = new;
        }
        scale
    }

    /// The unnormalised belief in each pair of states at an edge's two ends.
    fn joint(&mut self, edge: usize, joint: &mut [S]) {
        self.select(edge);
        let (k, Edge { from, to, .. }) = (self.states, self.graph.edges[edge]);
        let (into_from, into_to) = self.messages[2 * edge * k..][..2 * k].split_at(k);
        for (b, cavity) in self.outgoing.iter_mut().enumerate() {
            *cavity = self.beliefs[to * k + b].mul(into_to[b].inverse());
        }
        for (a, (row, potentials)) in
            joint.chunks_exact_mut(k).zip(self.table.chunks_exact(k)).enumerate()
        {
            let cavity = self.beliefs[from * k + a].mul(into_from[a].inverse());
            for ((cell, potential), other) in row.iter_mut().zip(potentials).zip(&self.outgoing) {
                *cell = cavity.mul(*potential).mul(*other);
            }
        }
    }

    fn select(&mut self, edge: usize) {
        let bonus = self.bonuses[edge];
        for (cell, plain) in self.table.iter_mut().step_by(self.states + 1).zip(&self.diagonal) {
            *cell = plain.mul(bonus);
        }
    }

    fn mass(&self, node: usize) -> f64 {
        S::sum(&self.beliefs[node * self.states..][..self.states]).ln()
    }
}
