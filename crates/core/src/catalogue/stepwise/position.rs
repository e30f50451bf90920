//! A game's own state with its type hidden.

use std::any::Any;
use std::sync::Arc;

use crate::catalogue::typed::RulesOf;
use crate::model::{Encoding, Facts, Frame, Json, Outcome, Params, Position, Rng, Seat};

/// The states that a move can lead to, with their probabilities.
pub(super) type Chances = Vec<(f64, Box<dyn AnyPosition>)>;

/// A position with its rules. A method that is given a move or an action returns `None` if that
/// is not legal.
pub trait AnyPosition: Any + Send + Sync {
    fn facts(&self) -> Facts;
    fn setup(&self) -> &Params;
    fn seats(&self) -> usize;
    fn duplicate(&self) -> Box<dyn AnyPosition>;
    fn turn(&self) -> Option<Seat>;
    fn legal(&self) -> Vec<Json>;
    /// Returns the move's code.
    fn play(&mut self, mv: &Json, world: &mut Rng) -> Option<u64>;
    /// The inner `None` stands for too many.
    fn chances(&self, mv: &Json) -> Option<Option<Chances>>;
    fn play_out(&mut self, rng: &mut Rng);
    fn redraw(&mut self, seat: Seat, rng: &mut Rng);
    fn outcome(&self, seat: Seat) -> Outcome;
    fn view(&self, seat: Seat) -> Json;
    fn beyond_view(&self) -> Position;
    fn frame(&self, viewer: Option<Seat>) -> Frame;
    fn identify(&self, bytes: &mut Vec<u8>);
    fn observe(&self, seat: Seat, observation: &mut [u8]);
    fn mask(&self, mask: &mut [u8]);
    fn action(&self, mv: &Json) -> Option<usize>;
    fn action_move(&self, action: usize) -> Option<Json>;
}

/// Whether two set-ups of a game give the same rules. `seat` only says who sits where.
pub(super) fn is_same_setup(one: &Params, other: &Params) -> bool {
    let [ones, others] =
        [one, other].map(|setup| setup.values.iter().filter(|(key, _)| *key != "seat"));
    std::ptr::eq(one, other) || (ones.eq(others) && one.attachments == other.attachments)
}

pub(super) struct PositionOf<G: Encoding> {
    pub rules: Arc<RulesOf<G>>,
    pub state: G::State,
}

impl<G: Encoding> PositionOf<G> {
    #[inline]
    fn movers_view(&self) -> Option<G::View<'_>> {
        let game = &self.rules.game;
        Some(game.view(&self.state, game.turn(&self.state)?))
    }

    #[inline]
    fn legal_move(&self, json: &Json) -> Option<G::Move> {
        let game = &self.rules.game;
        let view = self.movers_view()?;
        game.read_move(view, json).filter(|&mv| game.is_legal(view, mv))
    }

    fn with_state(&self, state: G::State) -> Box<dyn AnyPosition> {
        Box::new(Self { rules: self.rules.clone(), state })
    }
}

impl<G: Encoding> AnyPosition for PositionOf<G> {
    fn facts(&self) -> Facts {
        G::FACTS
    }

    fn setup(&self) -> &Params {
        &self.rules.setup
    }

    fn seats(&self) -> usize {
        self.rules.game.seats()
    }

    fn duplicate(&self) -> Box<dyn AnyPosition> {
        Box::new(Self { rules: self.rules.clone(), state: self.state.clone() })
    }

    fn turn(&self) -> Option<Seat> {
        self.rules.game.turn(&self.state)
    }

    fn legal(&self) -> Vec<Json> {
        let game = &self.rules.game;
        let mut moves = Vec::new();
        if let Some(view) = self.movers_view() {
            game.legal_moves(view, &mut moves);
        }
        moves.into_iter().map(|mv| game.move_json(mv)).collect()
    }

    fn play(&mut self, mv: &Json, world: &mut Rng) -> Option<u64> {
        let mv = self.legal_move(mv)?;
        self.rules.game.play(&mut self.state, mv, world);
        Some(self.rules.game.move_code(mv))
    }

    fn chances(&self, mv: &Json) -> Option<Option<Chances>> {
        let chances = self.rules.game.chances(&self.state, self.legal_move(mv)?);
        let hide = |(chance, state)| (chance, self.with_state(state));
        Some(chances.map(|chances| chances.into_iter().map(hide).collect()))
    }

    fn play_out(&mut self, rng: &mut Rng) {
        while let Some(view) = self.movers_view() {
            let mv = self.rules.game.random_move(view, rng);
            self.rules.game.play(&mut self.state, mv, rng);
        }
    }

    fn redraw(&mut self, seat: Seat, rng: &mut Rng) {
        self.rules.game.redraw(&mut self.state, seat, rng);
    }

    fn outcome(&self, seat: Seat) -> Outcome {
        self.rules.game.seat_outcome(&self.state, seat)
    }

    fn view(&self, seat: Seat) -> Json {
        self.rules.game.view_json(self.rules.game.view(&self.state, seat))
    }

    fn beyond_view(&self) -> Position {
        self.rules.game.beyond_view(&self.state)
    }

    fn frame(&self, viewer: Option<Seat>) -> Frame {
        self.rules.game.frame(&self.state, viewer)
    }

    fn identify(&self, bytes: &mut Vec<u8>) {
        self.rules.game.identify(&self.state, bytes);
    }

    fn observe(&self, seat: Seat, observation: &mut [u8]) {
        self.rules.game.observe(self.rules.game.view(&self.state, seat), seat, observation);
    }

    fn mask(&self, mask: &mut [u8]) {
        if let Some(view) = self.movers_view() {
            self.rules.game.mask(view, mask);
        }
    }

    fn action(&self, mv: &Json) -> Option<usize> {
        Some(self.rules.game.action(self.movers_view()?, self.legal_move(mv)?))
    }

    fn action_move(&self, action: usize) -> Option<Json> {
        let game = &self.rules.game;
        let view = self.movers_view()?;
        let mv = (action < game.action_count()).then(|| game.action_move(view, action))?;
        game.is_legal(view, mv).then(|| game.move_json(mv))
    }
}
