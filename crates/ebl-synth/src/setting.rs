/// The sizes and spreads from which a [`World`](crate::World) is drawn.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub(crate) allowed: Vec<Vec<usize>>,
    pub(crate) regions: usize,
    pub(crate) dimension: usize,
    pub(crate) separation: f32,
    pub(crate) noise: f32,
    pub(crate) scatter: f32,
}

impl Setting {
    /// Scenes that allow the given labels, with the other parameters of [`paper`](Self::paper).
    pub fn new(mut allowed: Vec<Vec<usize>>) -> Self {
        for labels in &mut allowed {
            labels.sort_unstable();
            labels.dedup();
        }
        Self { allowed, regions: 20, dimension: 20, separation: 0.7, noise: 1.0, scatter: 0.15 }
    }

    /// The paper's 4 scenes and 13 labels: the first two scenes share five labels, the last two
    /// share four, and all share one.
    ///
    /// The paper gives no sizes or variances. These were chosen to land near its error rates:
    /// 20 regions, 20 features, a separation of 0.7, unit noise and a scatter of 0.15.
    pub fn paper() -> Self {
        Self::new(vec![
            vec![0, 1, 2, 3, 4, 8, 12],
            vec![0, 1, 2, 3, 4, 9],
            vec![0, 5, 6, 7, 10],
            vec![0, 5, 6, 7, 11],
        ])
    }

    /// Sets the number of regions in an image.
    pub fn regions(self, regions: usize) -> Self {
        Self { regions, ..self }
    }

    /// Sets the number of appearance features.
    pub fn dimension(self, dimension: usize) -> Self {
        Self { dimension, ..self }
    }

    /// Sets the standard deviation with which the labels' mean appearances are drawn round zero.
    pub fn separation(self, separation: f32) -> Self {
        Self { separation, ..self }
    }

    /// Sets the standard deviation of a region's appearance round its label's mean.
    pub fn noise(self, noise: f32) -> Self {
        Self { noise, ..self }
    }

    /// Sets the standard deviation of a region's position round its label's place, which is
    /// uniform on the unit square.
    pub fn scatter(self, scatter: f32) -> Self {
        Self { scatter, ..self }
    }
}
