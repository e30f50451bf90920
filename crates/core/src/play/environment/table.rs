//! The game that an environment has in play.

use crate::model::{Game, Position, Rng, RngMark, Seat};
use crate::play::{Conditions, TypedRules};

/// A game in play, with the chance to come.
pub(super) struct Table<G: Game> {
    pub state: G::State,
    pub world: Rng,
}

impl<G: Game> Table<G> {
    #[inline]
    pub fn deal(&mut self, rules: &TypedRules<G>, conditions: &Conditions, run: u64) {
        self.state = rules.deal_into(conditions, run, &mut self.world);
    }

    /// The move of an action, if that is legal.
    #[inline]
    pub fn legal_move(&self, rules: &TypedRules<G>, seat: Seat, action: usize) -> Option<G::Move> {
        let game = &rules.game;
        let mv = (rules.encoding().action_move)(game, &self.state, seat, action);
        game.is_legal(game.view(&self.state, seat), mv).then_some(mv)
    }

    #[inline]
    pub fn play(&mut self, game: &G, mv: G::Move) {
        game.play(&mut self.state, mv, &mut self.world);
    }

    pub fn save(&self, rules: &TypedRules<G>) -> (Position, RngMark) {
        (rules.whole_position(&self.state), self.world.mark())
    }
}
