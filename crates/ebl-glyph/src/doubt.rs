//! Whether straight lines are print or strokes, when only what is known of the classes can tell.

use ebl_ink::Doubt;

use crate::Glyph;

/// Lines so straight are a class's own only if its prototype explains them with less excess misfit than this.
const EXPLAINED: f32 = 0.2;
/// The reading that the image alone suggests stands, unless the other leads by these log-odds. It takes
/// twice as much to give up strokes.
const MARGIN: f32 = 2.0;
/// The log-odds that a unit of misfit stands for.
const ODDS: f32 = 10.0;

/// How well the best class accounts for a reading.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Support {
    /// Beyond that of the prototype's own drawing; `None` if the class has no prototype.
    pub misfit: Option<f32>,
    /// The log-odds that it is of any class, if the model can tell.
    pub logit: Option<f32>,
}

impl Support {
    fn score(self) -> Option<f32> {
        self.logit.or(self.misfit.map(|misfit| -ODDS * misfit))
    }
}

impl Glyph {
    /// The reading that the classes explain, or `None` if that is an empty box.
    pub(crate) fn settled(&self, support: impl Fn(&Self) -> Support) -> Option<&Self> {
        let is_explained = |misfit: f32| misfit < EXPLAINED;
        let (whole, bare, margin) = match self.doubt.as_deref() {
            None => return Some(self),
            Some(Doubt::Empty) => {
                return support(self).misfit.is_none_or(is_explained).then_some(self);
            }
            Some(Doubt::Whole(whole)) => (whole, self, MARGIN),
            Some(Doubt::Bare(bare)) => (self, bare, -2.0 * MARGIN),
        };
        let (with, without) = (support(whole), support(bare));
        Some(match with.score().zip(without.score()) {
            _ if with.misfit.is_some_and(is_explained) => whole,
            Some((with, without)) if with > without + margin => whole,
            Some(_) => bare,
            None => self,
        })
    }

    /// The glyph, with no other reading.
    pub(crate) fn certain(&self) -> Self {
        Self { doubt: None, ..self.clone() }
    }
}
