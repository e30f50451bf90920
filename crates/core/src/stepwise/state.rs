//! One game in play, with its chance, in the words of the protocol.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{is_same_game, saved};
use crate::catalogue::{AnyState, Rules};
use crate::model::maths::scramble;
use crate::model::{Error, Frame, Json, Outcome, Position, Rng, RngMark, Scoring, Seat};
use crate::text::words::excerpt;

/// The version of what [`State::save`] writes.
const FORMAT: u32 = 1;

/// A game in play. Moves and views are those that outside agents get.
///
/// A *real* state is a dealt game, and its copies go on exactly as it would. An *imagined* state is
/// what one seat can make of its view: its hidden cards are a guess, and each copy draws its own
/// chance.
pub struct State {
    pub(super) position: Box<dyn AnyState>,
    world: Rng,
    source: Origin,
    /// Where the seeds of copies, play-outs and players come from.
    seeds: u64,
    /// A hash of the start and the moves since, so that a player can tell that a game goes on.
    pub(super) history: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Origin {
    Real,
    /// Imagined by this seat, with no move since. Each copy guesses the hidden cards anew.
    View(Seat),
    Imagined,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    position: Position,
    world: RngMark,
    source: Origin,
    seeds: u64,
}

impl State {
    /// A dealt game, with the stream of its chance to come.
    pub fn real(position: Box<dyn AnyState>, world: Rng) -> Self {
        let seeds = world.mark().key.into_iter().fold(0, |seeds, word| mix(seeds ^ word));
        Self { position, world, source: Origin::Real, seeds, history: seeds }
    }

    /// The state that `seat` imagines from its view. `before` is its last state after its move.
    pub fn from_view(
        rules: Arc<dyn Rules>,
        view: &Position,
        seed: u64,
        before: Option<&Self>,
    ) -> Result<Self, Error> {
        // Alone in a game, a seat can count what its view leaves out, such as a snake's hunger.
        let before =
            before.filter(|before| before.position.rules().seats() == 1 && before.seat().is_some());
        let counted =
            before.map(|before| before.position.beyond_view()).filter(|keys| !keys.is_empty());
        let position = match counted {
            Some(counted) => rules.read_view(&view.clone().into_iter().chain(counted).collect()),
            None => rules.read_view(view),
        };

        let position = position?;
        let named = view.get("seat").and_then(Json::as_u64).map(|seat| seat as Seat);
        let seat =
            named.filter(|&seat| seat < position.rules().seats()).or(position.turn()).unwrap_or(0);
        let history = before.map_or(seed, |before| before.history);
        Ok(Self { history, ..Self::imagined(position, seat, seed) })
    }

    fn imagined(mut position: Box<dyn AnyState>, seat: Seat, seed: u64) -> Self {
        let mut world = Rng::from_seed(seed);
        position.redraw(seat, &mut world);
        Self { position, world, source: Origin::View(seat), seeds: seed, history: seed }
    }

    /// A position that waits for [`State::draw_guesses`], and till then still holds what is hidden.
    pub(super) fn unguessed(position: Box<dyn AnyState>, seat: Seat, history: u64) -> Self {
        Self { position, world: Rng::from_seed(0), source: Origin::View(seat), seeds: 0, history }
    }

    /// Becomes what [`State::unguessed`] would give.
    #[inline]
    pub(super) fn reset_to(&mut self, position: &dyn AnyState, seat: Seat, history: u64) {
        self.position.copy_from(position);
        self.source = Origin::View(seat);
        self.history = history;
    }

    /// Turns the state of [`OpenGame::unguessed_state`](super::OpenGame::unguessed_state) into the
    /// one that [`State::from_view`] gives for `seed`, once that has been copied for `before`.
    pub fn draw_guesses(&mut self, seed: u64) {
        self.world = Rng::from_seed(seed);
        if let Origin::View(seat) = self.source {
            self.position.redraw(seat, &mut self.world);
        }
        self.seeds = seed;
        self.next_seed();
    }

    pub(super) fn next_seed(&mut self) -> u64 {
        self.seeds = self.seeds.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.seeds)
    }

    /// A state with another position that goes on from this one.
    #[inline]
    fn successor(&mut self, position: Box<dyn AnyState>) -> Self {
        let seeds = self.next_seed();
        let (world, source) = match self.source {
            Origin::Real => (self.world.clone(), Origin::Real),
            _ => (Rng::from_seed(seeds), Origin::Imagined),
        };
        Self { position, world, source, seeds, history: self.history }
    }

    /// A state that can be played on without changing this one.
    #[inline]
    pub fn copy(&mut self) -> Self {
        let mut copy = self.successor(self.position.duplicate());
        if let Origin::View(seat) = self.source {
            copy.position.redraw(seat, &mut copy.world);
        }
        copy
    }

    /// The state that an agent in `seat` would get.
    pub fn imagine(&mut self, seat: Seat) -> Result<Self, Error> {
        let seat = self.checked(seat)?;
        let seed = self.next_seed();
        Ok(Self { history: self.history, ..Self::imagined(self.position.duplicate(), seat, seed) })
    }

    /// The position itself.
    #[inline]
    pub fn position(&self) -> &dyn AnyState {
        &*self.position
    }

    /// Who plays, and what is counted.
    pub fn scoring(&self) -> &Scoring {
        &self.position.rules().facts().scoring
    }

    /// The seat to move, or `None` once the game is over.
    #[inline]
    pub fn seat(&self) -> Option<Seat> {
        self.position.turn()
    }

    /// The legal moves.
    pub fn legal(&self) -> Vec<Json> {
        self.position.legal()
    }

    /// Makes a move, after which chance acts.
    #[inline]
    pub fn play(&mut self, mv: &Json) -> Result<(), Error> {
        let code = self.position.play(mv, &mut self.world).ok_or_else(|| self.illegal(mv))?;
        self.history = extend_history(self.history, code);
        if self.source != Origin::Real {
            self.source = Origin::Imagined;
        }
        Ok(())
    }

    /// Every state that a move can lead to, with its probability.
    pub fn chances(&mut self, mv: &Json) -> Result<Vec<(f64, Self)>, Error> {
        let too_many = "this move has too many outcomes to list; sample them by playing on copies";
        let listed = self.position.chances(mv).ok_or_else(|| self.illegal(mv))?;

        let mut places: HashMap<_, usize> = HashMap::new();
        let mut chances: Vec<(f64, Self)> = Vec::new();
        for (chance, position) in listed.ok_or_else(|| Error::Usage(too_many.to_owned()))? {
            let mut next = self.successor(position);
            next.history = next.seeds;
            match places.entry(next.identity()) {
                Entry::Occupied(place) => chances[*place.get()].0 += chance,
                Entry::Vacant(place) => {
                    place.insert(chances.len());
                    chances.push((chance, next));
                }
            }
        }
        Ok(chances)
    }

    /// A copy that has been played to its end with uniformly random moves, and chance of its own.
    pub fn play_out(&mut self) -> Self {
        let mut copy = self.copy();
        copy.position.play_out(&mut Rng::from_seed(!copy.seeds));
        copy
    }

    /// A seat's result. For an unfinished game, only its steps and a solo game's score count.
    pub fn outcome(&self, seat: Seat) -> Result<Outcome, Error> {
        Ok(self.position.outcome(self.checked(seat)?))
    }

    /// What a seat may see.
    pub fn view(&self, seat: Seat) -> Result<Json, Error> {
        Ok(self.position.view(self.checked(seat)?))
    }

    /// The value of each of the game's terms, for a seat.
    pub fn terms(&self, seat: Seat) -> Result<Position, Error> {
        Ok(self.position.terms(self.checked(seat)?))
    }

    /// A picture for a spectator, or for the seat that has just imagined the state.
    pub fn frame(&self) -> Frame {
        let viewer = if let Origin::View(seat) = self.source { Some(seat) } else { None };
        self.position.frame(viewer)
    }

    /// Writes what a seat may see into zeros, as many as an observation has.
    pub fn observe(&self, seat: Seat, observation: &mut [u8]) -> Result<(), Error> {
        self.position.observe(self.checked(seat)?, observation);
        Ok(())
    }

    /// Marks the legal actions among zeros, one for each action.
    pub fn mask(&self, mask: &mut [u8]) {
        self.position.mask(mask);
    }

    /// The action of a legal move.
    pub fn action(&self, mv: &Json) -> Result<usize, Error> {
        self.position.action(mv).ok_or_else(|| self.illegal(mv))
    }

    /// The move of an action, if that is legal.
    pub fn action_move(&self, action: usize) -> Option<Json> {
        self.position.action_move(action)
    }

    /// Bytes that are equal for equal positions under one set-up, whatever chance is to come.
    pub fn identity(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(128);
        self.position.identify(&mut bytes);
        bytes
    }

    /// Whether both are the same position of the same game, under the same set-up.
    pub fn is_same(&self, other: &Self) -> bool {
        is_same_game(self.position.rules(), other.position.rules())
            && self.identity() == other.identity()
    }

    /// The whole state as JSON text, with the chance to come.
    pub fn save(&self) -> String {
        let position = self.position.whole_position();
        let world = self.world.mark();
        let source = self.source;
        let seeds = self.seeds;
        let saved = Saved { format: FORMAT, position, world, source, seeds };
        serde_json::to_string(&saved).expect("a state is plain JSON")
    }

    /// Reads what [`State::save`] wrote under these rules.
    pub fn load(rules: Arc<dyn Rules>, text: &str) -> Result<Self, Error> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!("cannot read the saved state: {cause}"))
        };
        let saved: Saved = saved::read(text, FORMAT).map_err(|error| unreadable(&error))?;
        let position = rules.read_view(&saved.position).map_err(|error| unreadable(&error))?;
        if matches!(saved.source, Origin::View(seat) if seat >= position.rules().seats()) {
            return Err(unreadable(&"it is the view of a seat that the game does not have"));
        }

        let Saved { source, seeds, .. } = saved;
        Ok(Self { position, world: Rng::at_mark(saved.world), source, seeds, history: mix(seeds) })
    }

    /// The seat, if the game has it.
    pub fn checked(&self, seat: Seat) -> Result<Seat, Error> {
        match self.position.rules().seats() {
            seats if seat < seats => Ok(seat),
            1 => Err(Error::Usage(format!("there is no seat {seat}; the only seat is 0"))),
            seats => Err(Error::Usage(format!(
                "there is no seat {seat}; the seats are 0 to {}",
                seats - 1
            ))),
        }
    }

    #[cold]
    fn illegal(&self, mv: &Json) -> Error {
        let mv = excerpt(&mv.to_string());
        let legal = excerpt(&Json::from(self.legal()).to_string());
        Error::Usage(match self.seat() {
            Some(_) => format!("{mv} is not among the legal moves {legal}"),
            None => format!("{mv} is not legal, as the game is over"),
        })
    }
}

#[inline]
pub(super) fn extend_history(history: u64, code: u64) -> u64 {
    mix(history).wrapping_add(code)
}

#[inline]
fn mix(word: u64) -> u64 {
    scramble(scramble(word ^ 0x6a09_e667_f3bc_c908))
}
