use serde::{Deserialize, Serialize};

/// The settings of the elastic matching by which a prototype explains ink.
///
/// A later release may have a better default. So a model that was trained on explanations saves
/// this with serde, and gives it back to [`Prototype::with_elasticity`](crate::Prototype::with_elasticity)
/// and [`Ink::with_elasticity`](crate::Ink::with_elasticity). Lengths are in units of the symbol's radius.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Elasticity {
    /// Between the points of a stroke.
    pub(crate) spacing: f32,
    /// Longer drawings get their points further apart, since a fit takes time for each pair of points.
    pub(crate) max_points: f32,
    /// Cells of ink to the ink's radius.
    pub(crate) ink_cells: f32,
    /// A cell with less than this share of the fullest one's ink is left out.
    pub(crate) min_cell_ink: f32,
    /// How far a point looks for ink in each round.
    pub(crate) reaches: [f32; 4],
    /// Over what distance points move together in each round.
    pub(crate) stiffnesses: [f32; 4],
    /// How far a point looks for ink once it has come to rest.
    pub(crate) last_reach: f32,
    /// How much more a point follows its own stroke than another.
    pub(crate) own_stroke_weight: f32,
    /// Each move overshoots the mean pull by this factor, which saves rounds.
    pub(crate) over_relaxation: f32,
    /// The price of running another way, against that of lying apart.
    pub(crate) orientation_cost: f32,
    pub(crate) sinkhorn_steps: u8,
    /// These let a point go without ink, and ink without a point.
    pub(crate) point_slack: f32,
    pub(crate) ink_slack: f32,
    /// How far a stroke's move carries the places round it.
    pub(crate) warp_radius: f32,
}

impl Default for Elasticity {
    fn default() -> Self {
        Self {
            spacing: 0.2,
            max_points: 250.0,
            ink_cells: 5.5,
            min_cell_ink: 0.12,
            reaches: [0.26, 0.195, 0.145, 0.11],
            stiffnesses: [0.95, 0.65, 0.44, 0.3],
            last_reach: 0.12,
            own_stroke_weight: 3.0,
            over_relaxation: 1.65,
            orientation_cost: 2.0,
            sinkhorn_steps: 2,
            point_slack: 0.2,
            ink_slack: 0.1,
            warp_radius: 0.4,
        }
    }
}

impl Elasticity {
    /// Whether every setting is within its range, as one that was read from a file may not be.
    pub fn is_sound(&self) -> bool {
        let others = [
            self.spacing,
            self.ink_cells,
            self.min_cell_ink,
            self.last_reach,
            self.own_stroke_weight,
            self.over_relaxation,
            self.orientation_cost,
            self.point_slack,
            self.ink_slack,
            self.warp_radius,
        ];
        let mut all = others.iter().chain(&self.reaches).chain(&self.stiffnesses);
        all.all(|value| (0.01..=20.0).contains(value))
            && (10.0..=2000.0).contains(&self.max_points)
            && (1..=20).contains(&self.sinkhorn_steps)
    }
}
