//! One game in play, with its types hidden.

use std::any::Any;
use std::sync::Arc;

use super::Rules;
use crate::model::{
    Frame, Game, Gesture, InputError, Json, Outcome, Position, Rng, Scene, Seat, ShownMove,
    list_legal_moves, term_values,
};
use crate::play::{Lineup, TypedRules};

/// The states that a move can lead to, with their probabilities.
pub type Chances = Vec<(f64, Box<dyn AnyState>)>;

/// A position with its rules. A method that is given a move or an action returns `None` if that
/// is not legal. Those from [`AnyState::chances`] on need [an encoding](Rules::spaces).
pub trait AnyState: Any + Send + Sync {
    /// The game under its set-up.
    fn rules(&self) -> &dyn Rules;

    /// A copy.
    fn duplicate(&self) -> Box<dyn AnyState>;

    /// Becomes a copy of another state under the same rules, in its own memory if it can.
    fn copy_from(&mut self, other: &dyn AnyState);

    /// The seat to move, or `None` once the game is over.
    fn turn(&self) -> Option<Seat>;

    /// The legal moves.
    fn legal(&self) -> Vec<Json>;

    /// The codes of the legal moves.
    fn legal_codes(&self) -> Vec<u64>;

    /// How many legal moves there are.
    fn legal_count(&self) -> usize;

    /// Makes a move, and returns its code.
    fn play(&mut self, mv: &Json, world: &mut Rng) -> Option<u64>;

    /// Makes the move that has this code.
    fn play_code(&mut self, code: u64, world: &mut Rng) -> Option<()>;

    /// Makes the move that a person in `seat` means, or says what is wrong with the gesture.
    fn play_gesture(
        &mut self,
        seat: Seat,
        gesture: Gesture,
        world: &mut Rng,
    ) -> Result<(), InputError>;

    /// Makes uniformly random moves until the game is over.
    fn play_out(&mut self, rng: &mut Rng);

    /// Draws afresh all that `seat` cannot see.
    fn redraw(&mut self, seat: Seat, rng: &mut Rng);

    /// The result for a seat.
    fn outcome(&self, seat: Seat) -> Outcome;

    /// The same, if a `forfeiter` may have given the game up through a fault.
    fn result(&self, seat: Seat, forfeiter: Option<Seat>) -> Outcome;

    /// The same for the cell's agent.
    fn agents_result(&self, lineup: Lineup, forfeiter: Option<Seat>) -> Outcome;

    /// See [`Conditions::score_sum`](crate::play::Conditions::score_sum).
    fn check_mirrored(&self, score_sum: i64);

    /// What a seat may see.
    fn view(&self, seat: Seat) -> Json;

    /// The same as text, which is faster to make.
    fn view_text(&self, seat: Seat) -> String;

    /// The value of each of the game's terms, for a seat.
    fn terms(&self, seat: Seat) -> Position;

    /// The terms after each legal move, for the seat that makes it, in the order of
    /// [`AnyState::legal_codes`]. It is empty if the game has none.
    fn terms_after_moves(&self) -> Vec<Position>;

    /// The words and the place of the move that has this code.
    fn show_move(&self, code: u64) -> Option<ShownMove>;

    /// See [`Definition::can_survive`](crate::model::Definition::can_survive).
    fn can_survive(&self) -> Option<bool>;

    /// A picture as `viewer` may see it; `None` is a spectator, who sees everything.
    fn frame(&self, viewer: Option<Seat>) -> Frame;

    /// The states that a move can lead to. The inner `None` stands for too many.
    fn chances(&self, mv: &Json) -> Option<Option<Chances>>;

    /// The keys that complete seat 0's view to the whole state.
    fn beyond_view(&self) -> Position;

    /// Seat 0's view together with those keys.
    fn whole_position(&self) -> Position;

    /// Appends bytes that tell the position from every other.
    fn identify(&self, bytes: &mut Vec<u8>);

    /// Writes what a seat sees into zeros.
    fn observe(&self, seat: Seat, observation: &mut [u8]);

    /// Marks the legal actions among zeros.
    fn mask(&self, mask: &mut [u8]);

    /// The action of a move.
    fn action(&self, mv: &Json) -> Option<usize>;

    /// The move of an action.
    fn action_move(&self, action: usize) -> Option<Json>;
}

impl dyn AnyState {
    /// The rules and the position with their own types, if they are those of `G`.
    #[inline]
    pub fn typed<G: Game>(&self) -> Option<(&G, &G::State)> {
        let TypedState::<G> { rules, state } = (self as &dyn Any).downcast_ref()?;
        Some((&rules.game, state))
    }
}

pub(super) struct TypedState<G: Game> {
    pub rules: Arc<TypedRules<G>>,
    pub state: G::State,
}

impl<G: Game> TypedState<G> {
    #[inline]
    pub fn boxed(rules: Arc<TypedRules<G>>, state: G::State) -> Box<dyn AnyState> {
        Box::new(Self { rules, state })
    }

    #[inline]
    fn movers_view(&self) -> Option<G::View<'_>> {
        let game = &self.rules.game;
        Some(game.view(&self.state, game.turn(&self.state)?))
    }

    fn legal_moves(&self) -> Vec<G::Move> {
        self.movers_view().map_or(Vec::new(), |view| list_legal_moves(&self.rules.game, view))
    }

    fn move_with_code(&self, code: u64) -> Option<G::Move> {
        self.legal_moves().into_iter().find(|&mv| self.rules.game.move_code(mv) == code)
    }

    #[inline]
    fn read_legal_move(&self, json: &Json) -> Option<G::Move> {
        let game = &self.rules.game;
        let view = self.movers_view()?;
        game.read_move(view, json).filter(|&mv| game.is_legal(view, mv))
    }
}

impl<G: Game> Clone for TypedState<G> {
    #[inline]
    fn clone(&self) -> Self {
        Self { rules: self.rules.clone(), state: self.state.clone() }
    }
}

impl<G: Game> AnyState for TypedState<G> {
    fn rules(&self) -> &dyn Rules {
        &*self.rules
    }

    fn duplicate(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn AnyState) {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("it is of the same game");
        self.state.clone_from(&other.state);
    }

    fn turn(&self) -> Option<Seat> {
        self.rules.game.turn(&self.state)
    }

    fn legal(&self) -> Vec<Json> {
        self.legal_moves().into_iter().map(|mv| self.rules.game.move_json(mv)).collect()
    }

    fn legal_codes(&self) -> Vec<u64> {
        self.legal_moves().into_iter().map(|mv| self.rules.game.move_code(mv)).collect()
    }

    fn legal_count(&self) -> usize {
        self.legal_moves().len()
    }

    fn play(&mut self, mv: &Json, world: &mut Rng) -> Option<u64> {
        let mv = self.read_legal_move(mv)?;
        self.rules.game.play(&mut self.state, mv, world);
        Some(self.rules.game.move_code(mv))
    }

    fn play_code(&mut self, code: u64, world: &mut Rng) -> Option<()> {
        let mv = self.move_with_code(code)?;
        self.rules.game.play(&mut self.state, mv, world);
        Some(())
    }

    fn play_gesture(
        &mut self,
        seat: Seat,
        gesture: Gesture,
        world: &mut Rng,
    ) -> Result<(), InputError> {
        let game = &self.rules.game;
        let read_gesture = self.rules.definition.drawing.read_gesture;
        let mv = read_gesture(game, game.view(&self.state, seat), gesture)?;
        game.play(&mut self.state, mv, world);
        Ok(())
    }

    fn play_out(&mut self, rng: &mut Rng) {
        while let Some(view) = self.movers_view() {
            let mv = self.rules.game.random_move(view, rng);
            self.rules.game.play(&mut self.state, mv, rng);
        }
    }

    fn redraw(&mut self, seat: Seat, rng: &mut Rng) {
        if let Some(redraw) = self.rules.definition.redraw {
            redraw(&self.rules.game, &mut self.state, seat, rng);
        }
    }

    fn outcome(&self, seat: Seat) -> Outcome {
        self.rules.seat_outcome(&self.state, seat)
    }

    fn result(&self, seat: Seat, forfeiter: Option<Seat>) -> Outcome {
        self.rules.result(&self.state, seat, forfeiter)
    }

    fn agents_result(&self, lineup: Lineup, forfeiter: Option<Seat>) -> Outcome {
        self.rules.agents_result(&self.state, lineup, forfeiter)
    }

    fn check_mirrored(&self, score_sum: i64) {
        self.rules.check_mirrored(&self.state, score_sum);
    }

    fn view(&self, seat: Seat) -> Json {
        let game = &self.rules.game;
        game.view_json(game.view(&self.state, seat))
    }

    fn view_text(&self, seat: Seat) -> String {
        match self.rules.definition.view_text {
            Some(view_text) => view_text(&self.rules.game, &self.state, seat),
            None => serde_json::to_string(&self.view(seat)).expect("a view is plain JSON"),
        }
    }

    fn terms(&self, seat: Seat) -> Position {
        term_values(
            self.rules.terms(),
            Scene::new(&self.rules.game, &self.state, &self.state, seat),
        )
    }

    fn terms_after_moves(&self) -> Vec<Position> {
        let (Some(preview), Some(seat)) = (self.rules.definition.preview, self.turn()) else {
            return Vec::new();
        };

        let game = &self.rules.game;
        let mut after = self.state.clone();
        let terms_after = |mv| {
            preview(game, &self.state, mv, &mut after);
            term_values(self.rules.terms(), Scene::new(game, &self.state, &after, seat))
        };
        self.legal_moves().into_iter().map(terms_after).collect()
    }

    fn show_move(&self, code: u64) -> Option<ShownMove> {
        let game = &self.rules.game;
        let drawing = self.rules.definition.drawing;
        let mv = self.move_with_code(code)?;
        Some(ShownMove {
            json: game.move_json(mv),
            words: (drawing.describe_move)(game, &self.state, self.turn()?, mv),
            place: (drawing.mark_move)(game, &self.state, mv),
        })
    }

    fn can_survive(&self) -> Option<bool> {
        (self.rules.definition.can_survive)(&self.rules.game, &self.state)
    }

    fn frame(&self, viewer: Option<Seat>) -> Frame {
        (self.rules.definition.drawing.frame)(&self.rules.game, &self.state, viewer)
    }

    fn chances(&self, mv: &Json) -> Option<Option<Chances>> {
        let mv = self.read_legal_move(mv)?;
        let chances = (self.rules.encoding().chances)(&self.rules.game, &self.state, mv);
        let boxed = |(chance, state)| (chance, Self::boxed(self.rules.clone(), state));
        Some(chances.map(|chances| chances.into_iter().map(boxed).collect()))
    }

    fn beyond_view(&self) -> Position {
        (self.rules.encoding().beyond_view)(&self.rules.game, &self.state)
    }

    fn whole_position(&self) -> Position {
        self.rules.whole_position(&self.state)
    }

    fn identify(&self, bytes: &mut Vec<u8>) {
        (self.rules.encoding().identify)(&self.rules.game, &self.state, bytes);
    }

    fn observe(&self, seat: Seat, observation: &mut [u8]) {
        (self.rules.encoding().observe)(&self.rules.game, &self.state, seat, observation);
    }

    fn mask(&self, mask: &mut [u8]) {
        if let Some(seat) = self.turn() {
            (self.rules.encoding().mask)(&self.rules.game, &self.state, seat, mask);
        }
    }

    fn action(&self, mv: &Json) -> Option<usize> {
        let mv = self.read_legal_move(mv)?;
        Some((self.rules.encoding().action)(&self.rules.game, &self.state, self.turn()?, mv))
    }

    fn action_move(&self, action: usize) -> Option<Json> {
        let game = &self.rules.game;
        let encoding = self.rules.encoding();
        if action >= (encoding.action_count)(game) {
            return None;
        }

        let mv = (encoding.action_move)(game, &self.state, self.turn()?, action);
        game.is_legal(self.movers_view()?, mv).then(|| game.move_json(mv))
    }
}
