//! The trait that a game's rules implement.

use super::{Json, Outcome, Rng, position};

/// A place at the table, from 0.
pub type Seat = usize;

/// The rules of a game under one set-up, shared by all threads.
///
/// Rules are pure: no I/O, no clock and no global state. Chance comes only from the `world`
/// stream, which agents never see. The game's name, its set-up and all that is optional are in its
/// [`Definition`](super::Definition).
pub trait Game: Sized + Send + Sync + 'static {
    /// One game in play.
    type State: Clone + Send + Sync;
    /// What one seat may see: `&'a Self::State` if nothing is hidden.
    type View<'a>: Copy;
    /// One choice of an agent.
    type Move: Copy + PartialEq + std::fmt::Debug + Send;

    /// How many seats agents hold.
    fn seats(&self) -> usize;

    /// Deals a new game. `deal` counts the deals from 0, for games that work through a list. Such
    /// a game still draws from `world`, or its figures would be taken as exact.
    fn start(&self, deal: u64, world: &mut Rng) -> Self::State;

    /// The seat to move, which has at least one legal move, or `None` once the game is over.
    /// Every game must end after a bounded number of moves.
    fn turn(&self, state: &Self::State) -> Option<Seat>;

    /// What `seat` may see.
    fn view<'a>(&'a self, state: &'a Self::State, seat: Seat) -> Self::View<'a>;

    /// Appends every legal move, in a fixed order.
    fn legal_moves(&self, view: Self::View<'_>, moves: &mut Vec<Self::Move>);

    /// Whether `mv` is among the legal moves. It is asked at every move, so override it for speed.
    fn is_legal(&self, view: Self::View<'_>, mv: Self::Move) -> bool {
        list_legal_moves(self, view).contains(&mv)
    }

    /// A uniform legal move. Override it for speed.
    fn random_move(&self, view: Self::View<'_>, rng: &mut Rng) -> Self::Move {
        rng.pick(&list_legal_moves(self, view))
    }

    /// Makes a legal move, then lets chance act until a seat is to move or the game is over.
    fn play(&self, state: &mut Self::State, mv: Self::Move, world: &mut Rng);

    /// The result for the first side. For an unfinished game, the score and steps so far.
    fn outcome(&self, state: &Self::State) -> Outcome;

    /// A number that tells a move from the others legal at the time. Saved games hold these, so
    /// it must never change. Small numbers take less room.
    fn move_code(&self, mv: Self::Move) -> u64;

    /// A move as outside agents and `arena analyze` see it.
    fn move_json(&self, mv: Self::Move) -> Json;

    /// The move, legal or not, that an outside agent means. Override it for speed, or to accept
    /// other spellings than that of [`Game::move_json`].
    fn read_move(&self, view: Self::View<'_>, json: &Json) -> Option<Self::Move> {
        let is_meant = |&mv: &Self::Move| position::is_same(&self.move_json(mv), json);
        list_legal_moves(self, view).into_iter().find(is_meant)
    }

    /// A view as outside agents see it: a JSON object.
    fn view_json(&self, view: Self::View<'_>) -> Json;
}

/// The legal moves, in a new list.
pub(crate) fn list_legal_moves<G: Game>(game: &G, view: G::View<'_>) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(view, &mut moves);
    moves
}
