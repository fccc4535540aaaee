//! The same problem when the vectors are at hand: dual coordinate descent on one weight vector, with
//! shrinking (Hsieh et al. 2008). The equality is met by the method of multipliers, whose multiplier is the bias.

use crate::descent::Observer;
use crate::{Error, Solution, Solver, Status, Variable};

/// The weight of the squared equality, in mean squared lengths of a vector.
const STIFFNESS: f64 = 0.1;

impl Solver {
    /// Solves for H = the dot products of these sparse vectors, in a time that grows as their entries do.
    /// It takes memory for the largest index, and the margin variables need finite bounds.
    pub fn solve_linear(
        &self,
        vectors: &[&[(u32, f32)]],
        variables: &[Variable],
        observer: Observer,
    ) -> Result<Solution, Error> {
        self.check_problem(vectors.len(), variables)?;
        if let Some(index) = variables
            .iter()
            .position(|variable| variable.paired && (variable.upper - variable.lower).is_infinite())
        {
            return Err(Error::Variable(index));
        }
        let squares = Vec::from_iter(
            vectors
                .iter()
                .map(|vector| vector.iter().map(|entry| f64::from(entry.1).powi(2)).sum::<f64>()),
        );
        let stiffness =
            (STIFFNESS * squares.iter().sum::<f64>() / squares.len().max(1) as f64).max(1e-12);
        let mut weights = vec![
            0.0;
            vectors
                .iter()
                .flat_map(|vector| vector.iter().map(|entry| entry.0 as usize + 1))
                .max()
                .unwrap_or(0)
        ];
        let (mut point, mut imbalance) = (Solution::zero(variables.len()), 0.0);
        let all = Vec::from_iter(
            (0..variables.len()).filter(|&index| variables[index].upper > variables[index].lower),
        );
        let (mut active, mut settled, mut random) =
            (all.clone(), f64::INFINITY, 0x9e37_79b9_7f4a_7c15_u64);
        while point.steps < self.max_steps && point.status != Status::Converged {
            observer("solving", point.steps as usize, self.max_steps as usize)
                .continue_value()
                .ok_or(Error::Cancelled)?;
            for place in 1..active.len() {
                random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                active.swap(place, ((random >> 32) as usize * (place + 1)) >> 32);
            }
            let (is_whole, mut gap) = (active.len() == all.len(), 0.0_f64);
            point.steps += active.len() as u64 + 1;
            active.retain(|&index| {
                let (variable, value) = (variables[index], point.coefficients[index]);
                let tie = f64::from(variable.paired);
                let pull = variable.gain
                    - dot(&weights, vectors[index])
                    - tie * (point.bias + stiffness * imbalance);
                let violation = variable.violation(value, pull);
                if violation > 0.0 {
                    let moved = (value + pull / (squares[index] + tie * stiffness).max(1e-12))
                        .clamp(variable.lower, variable.upper);
                    vectors[index].iter().for_each(|&(feature, entry)| {
                        weights[feature as usize] += (moved - value) * f64::from(entry)
                    });
                    (point.coefficients[index], imbalance, gap) =
                        (moved, imbalance + tie * (moved - value), gap.max(violation));
                }
                // One that is pressed against its bound is left out until the rest have converged.
                violation > 0.0 || pull.abs() <= settled
            });
            point.bias += stiffness * imbalance;
            (point.gap, settled) = (gap.max((stiffness * imbalance).abs()), gap);
            if !point.bias.is_finite() || !point.gap.is_finite() {
                return Err(Error::NotFinite);
            }
            if point.gap <= self.tolerance {
                point.status = if is_whole { Status::Converged } else { Status::StepLimit };
                (active, settled) = (all.clone(), f64::INFINITY);
            }
        }
        point.outputs = vectors.iter().map(|vector| dot(&weights, vector)).collect();
        Ok(point)
    }
}

fn dot(weights: &[f64], vector: &[(u32, f32)]) -> f64 {
    let term = |&(feature, entry): &(u32, f32)| weights[feature as usize] * f64::from(entry);
    let (fours, rest) = vector.as_chunks::<4>();
    fours
        .iter()
        .map(|[a, b, c, d]| (term(a) + term(b)) + (term(c) + term(d)))
        .chain(rest.iter().map(term))
        .sum()
}
