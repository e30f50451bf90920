//! Takes a spec's measures of the position in which a game has ended.

use super::{Conditions, TypedRules};
use crate::model::{Game, MeasureError, Measures, Scene, Team};

/// Gives a measure's amount in its unit, or says why it has none.
pub(crate) type MeasureFn<G> = Box<dyn FnMut(&Scene<G>) -> Result<i64, String>>;

/// One thread's copy of the measures of a cell.
pub(crate) struct Measurer<G: Game> {
    pub functions: Vec<MeasureFn<G>>,
    /// The position of the first among a record's measures.
    pub first_position: usize,
    /// Whether any of them asks for the game's first position.
    pub looks_back: bool,
}

impl<G: Game> Measurer<G> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.functions.is_empty()
    }

    /// Adds each team's measures of game number `run`, as the first of its seats has them.
    #[inline(never)]
    pub fn measure(
        &mut self,
        rules: &TypedRules<G>,
        conditions: &Conditions,
        run: u64,
        state: &G::State,
        measures: &mut Measures,
    ) {
        // An agent may have counted more than it declares, as the members of a team do.
        if !self.is_empty() {
            measures.truncate(self.first_position);
        }

        let start = self.looks_back.then(|| rules.deal(conditions, run).0);
        let before = start.as_ref().unwrap_or(state);
        let lineup = conditions.seating.lineup(run);
        for team in Team::BOTH.into_iter().take(rules.game.seats()) {
            let seat = lineup.first_seat(team);
            let scene = Scene::new(&rules.game, before, state, seat);
            for (position, function) in (self.first_position..).zip(&mut self.functions) {
                match function(&scene) {
                    Ok(0) => {}
                    Ok(amount) => measures.add(team, position, amount),
                    Err(message) => return measures.fail(MeasureError { team: None, message }),
                }
            }
        }
    }
}
