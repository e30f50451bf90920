//! The trait that a game's rules implement.

use std::sync::atomic::AtomicBool;

use super::{
    AgentType, Controls, Ending, Frame, Gesture, Legend, Lookup, Outcome, Param, Params, Problem,
    Rng, Side, Term, Value,
};

/// Any JSON value.
pub type Json = serde_json::Value;

/// One line of input to `arena analyze`.
pub type Position = serde_json::Map<String, Json>;

/// A place at the table, from 0.
pub type Seat = usize;

/// What a game declares about itself.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// The name in specs, in lower case.
    pub name: &'static str,
    /// One line for `arena list`.
    pub summary: &'static str,
    /// Raised when a correction changes results, so that saved games are played anew.
    pub revision: u32,
    /// Who plays, and what is counted.
    pub contest: Contest,
}

/// Who plays a game, and what is counted.
#[derive(Clone, Copy, Debug)]
pub enum Contest {
    /// One agent against the world.
    Solo {
        /// The ways to end, at most 8: success first, then the ordinary way to lose.
        endings: &'static [&'static str],
    },
    /// Two sides, scoring 1 for a win and ½ for a draw.
    Points {
        /// What the two roles are called in columns, such as `first` and `second`.
        roles: [&'static str; 2],
    },
    /// Two sides, of which the loser pays a stake.
    Stakes {
        /// What the two roles are called in columns.
        roles: [&'static str; 2],
    },
}

impl Contest {
    /// The names of the ways to end, indexed by [`Ending`].
    pub fn endings(&self) -> &'static [&'static str] {
        match self {
            Self::Solo { endings } => endings,
            _ => &["win", "loss", "draw"],
        }
    }

    pub fn roles(&self) -> Option<[&'static str; 2]> {
        match self {
            Self::Solo { .. } => None,
            Self::Points { roles } | Self::Stakes { roles } => Some(*roles),
        }
    }

    /// Whether two sides play each other.
    pub fn is_match(&self) -> bool {
        self.roles().is_some()
    }

    #[inline]
    pub fn is_for_points(&self) -> bool {
        matches!(self, Self::Points { .. })
    }

    /// `win`, `loss` or `draw`. A solo game that is not completed is a loss.
    pub fn verdict(&self, outcome: Outcome) -> &'static str {
        match outcome.ending {
            Ending::WIN => "win",
            Ending::DRAW if self.is_match() => "draw",
            _ => "loss",
        }
    }

    /// An outcome's score, as the tables have it.
    pub fn score(&self, outcome: Outcome) -> f64 {
        f64::from(outcome.score) * self.score_unit()
    }

    /// What one unit of [`Outcome::score`] is worth.
    pub fn score_unit(&self) -> f64 {
        if self.is_for_points() { 0.5 } else { 1.0 }
    }
}

/// What `arena analyze` finds in a position.
pub struct Analysis<S> {
    /// The keys to print.
    pub answer: Position,
    /// The position as a game, finished or not, or why an agent cannot be asked for a move in it.
    pub state: Result<S, String>,
}

/// The rules of a game under one set-up, shared by all threads.
///
/// Rules are pure: no I/O, no clock and no global state. Chance comes only from the `world`
/// stream, which agents never see.
pub trait Game: Sized + Send + Sync + 'static {
    /// One game in play.
    type State: Clone + Send;
    /// What one seat may see: `&'a Self::State` if nothing is hidden.
    type View<'a>: Copy;
    /// One choice of an agent.
    type Move: Copy + PartialEq + std::fmt::Debug + Send;

    /// The game's name and kind.
    const FACTS: Facts;

    /// How a person enters a move in `arena play`.
    const CONTROLS: Controls = Controls::Typed;

    /// What the tiles of its frames stand for.
    const LEGEND: Legend = Legend::NONE;

    /// The keys of a position, besides the set-up's, that `arena analyze` warns of if one is
    /// missing while a key like it is there.
    const POSITION_KEYS: &[&str] = &[];

    /// The keys of a spec's `[setup]`. Matches get `seat` besides.
    fn setup_params() -> Vec<Param> {
        Vec::new()
    }

    /// The game's own agents. Every game gets `random` and `command` besides.
    fn agents() -> Vec<AgentType<Self>> {
        Vec::new()
    }

    /// The quantities that formulas can name.
    fn terms() -> Vec<Term<Self>> {
        Vec::new()
    }

    /// Completes a set-up before it is saved: finds files and fills in computed defaults.
    fn resolve(_setup: &mut Params, _lookup: &mut Lookup) -> Result<(), Problem> {
        Ok(())
    }

    /// Builds the rules from a resolved set-up, which may have come from a saved run.
    fn new(setup: &Params) -> Result<Self, Problem>;

    /// How many seats agents hold.
    fn seats(&self) -> usize {
        if Self::FACTS.contest.is_match() { 2 } else { 1 }
    }

    /// Deals a new game. `deal` counts the deals from 0, for games that work through a list. Such
    /// a game still draws from `world`, or its figures would be taken as exact.
    fn start(&self, deal: u64, world: &mut Rng) -> Self::State;

    /// How many deals there are before they repeat: the length of a list, or 1 if chance plays no
    /// part. It lets arena notice agents that play the same games over and over.
    fn distinct_deals(&self) -> Option<u64> {
        None
    }

    /// For each of those deals, the first one that starts alike. A list that holds no start twice
    /// may give nothing.
    fn first_alike_deals(&self) -> Vec<u64> {
        Vec::new()
    }

    /// Called after [`Game::start`] if no agent has memory or randomness, in which case a
    /// repeated position proves an endless loop.
    fn watch_for_loops(&self, _state: &mut Self::State) {}

    /// The seat to move, which has at least one legal move, or `None` once the game is over.
    /// Every game must end after a bounded number of moves.
    fn turn(&self, state: &Self::State) -> Option<Seat>;

    /// What `seat` may see.
    fn view<'a>(&'a self, state: &'a Self::State, seat: Seat) -> Self::View<'a>;

    /// Draws afresh all of the state that `seat` cannot see, such as the others' cards, so that the
    /// result depends only on its view and on `rng`. By default nothing is hidden.
    fn redraw(&self, _state: &mut Self::State, _seat: Seat, _rng: &mut Rng) {}

    /// Appends every legal move, in a fixed order.
    fn legal_moves(&self, view: Self::View<'_>, moves: &mut Vec<Self::Move>);

    /// Whether `mv` is among the legal moves. It is asked at every move, so override it for speed.
    fn is_legal(&self, view: Self::View<'_>, mv: Self::Move) -> bool {
        legal_list(self, view).contains(&mv)
    }

    /// A uniform legal move. Override it for speed.
    fn random_move(&self, view: Self::View<'_>, rng: &mut Rng) -> Self::Move {
        rng.pick(&legal_list(self, view))
    }

    /// Makes a legal move, then lets chance act until a seat is to move or the game is over.
    fn play(&self, state: &mut Self::State, mv: Self::Move, world: &mut Rng);

    /// Makes `after` the position that a formula rates for a legal move. By default that is after
    /// [`Game::play`] with made-up chance; override it to stop before chance acts.
    fn preview(&self, state: &Self::State, mv: Self::Move, after: &mut Self::State) {
        after.clone_from(state);
        self.play(after, mv, &mut Rng::from_seed(0));
    }

    /// The result for the first side. For an unfinished game, the score and steps so far.
    fn outcome(&self, state: &Self::State) -> Outcome;

    /// The result for one seat. Override it if the seats after the first do not always win or
    /// lose together, against the first.
    fn seat_outcome(&self, state: &Self::State, seat: Seat) -> Outcome {
        self.outcome(state).seen_by(Side::of(seat), &Self::FACTS.contest)
    }

    /// The result of playing [`Game::random_move`] to the end, if the game has a faster way to it.
    /// It may draw more from `rng` than those moves would.
    fn random_outcome(&self, _state: &Self::State, _rng: &mut Rng) -> Option<Outcome> {
        None
    }

    /// The result for the first side when `loser` gives up an unfinished game through a fault.
    fn forfeit(&self, state: &Self::State, loser: Side) -> Outcome {
        let so_far = self.outcome(state);
        match Self::FACTS.contest {
            Contest::Solo { .. } => Outcome::solo(Ending::LOSS, so_far.score, so_far.steps),
            Contest::Points { .. } => Outcome::duel(Some(loser.other()), so_far.steps),
            Contest::Stakes { .. } => {
                Outcome::for_stake(loser.other(), so_far.score.abs(), so_far.role, so_far.steps)
            }
        }
    }

    /// A number that tells a move from the others legal at the time. Saved games hold these, so
    /// it must never change. Small numbers take less room.
    fn move_code(&self, mv: Self::Move) -> u64;

    /// A move as outside agents and `arena analyze` see it.
    fn move_json(&self, mv: Self::Move) -> Json;

    /// A view as outside agents see it.
    fn view_json(&self, view: Self::View<'_>) -> Json;

    /// [`Game::view_json`] as text. A game may override it to write data sets faster.
    fn view_text(&self, view: Self::View<'_>) -> String {
        serde_json::to_string(&self.view_json(view)).expect("a JSON value can be written")
    }

    /// A picture of the game as `viewer` may see it; `None` is a spectator, who sees everything.
    fn frame(&self, state: &Self::State, viewer: Option<Seat>) -> Frame;

    /// The tile of the frame's grid at which a move took place, for heat maps. `state` is the game
    /// after the move.
    fn place_of_move(&self, _state: &Self::State, _mv: Self::Move) -> Option<usize> {
        None
    }

    /// The legal move that a person means, or what is wrong with the gesture.
    fn read_gesture(&self, view: Self::View<'_>, gesture: Gesture) -> Result<Self::Move, String> {
        let typed = match gesture {
            Gesture::Text(text) => text.trim().to_owned(),
            Gesture::Point { x, y } => format!("[{x},{y}]"),
            Gesture::Arrow(arrow) => format!("{arrow:?}"),
        };
        let named = |mv: &Self::Move| {
            self.move_json(*mv).to_string().trim_matches('"').eq_ignore_ascii_case(&typed)
        };
        let found = legal_list(self, view).into_iter().find(named);
        found.ok_or_else(|| format!("{typed} is not a legal move"))
    }

    /// The game so far in Smart Game Format, if it has one. `names` are the first side's and the
    /// second's.
    fn sgf(&self, _state: &Self::State, _names: [&str; 2]) -> Option<String> {
        None
    }

    /// Set-up values that a position implies, beyond its keys that name set-up parameters.
    fn implied_setup(_position: &Position) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// The positions in a file of another program's game records, or `None` if the text is no such
    /// file. It must be able to tell from the first line alone.
    fn read_records(_text: &str) -> Option<Result<Vec<Position>, String>> {
        None
    }

    /// Reads a position for `arena analyze`. An error names the key at fault and the fix.
    fn analyze(&self, _position: &Position) -> Result<Analysis<Self::State>, String> {
        Err(format!("{} has no notation for positions", Self::FACTS.name))
    }

    /// Adds to the answer for a position what takes a long search, which polls `cancel`.
    fn solve(&self, _state: &Self::State, _answer: &mut Position, _cancel: &AtomicBool) {}
}

fn legal_list<G: Game>(game: &G, view: G::View<'_>) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(view, &mut moves);
    moves
}
