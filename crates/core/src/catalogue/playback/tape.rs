//! A game's moves with a few of its positions, from which any other is reached.

use std::sync::{Mutex, PoisonError};

use crate::model::move_codes::{MoveCodes, take_number};
use crate::model::{Game, Rng};

/// A position is stored after every so many moves, or more rarely if there would be too many.
const MIN_STRIDE: usize = 512;
const MAX_STORED: usize = 256;
/// So many moves are held as they are. Later ones are found again among the legal moves.
const MAX_UNPACKED: usize = 1 << 16;

pub(super) struct Tape<G: Game> {
    codes: MoveCodes,
    unpacked: Vec<G::Move>,
    stride: usize,
    stored: Vec<Cursor<G>>,
    /// The position that was asked for last, as the next one mostly follows it.
    latest: Mutex<Cursor<G>>,
}

/// A position on a tape.
pub(super) struct Cursor<G: Game> {
    pub state: G::State,
    /// How many moves came before.
    pub step: usize,
    world: Rng,
    /// Where the next code starts.
    offset: usize,
    legal: Vec<G::Move>,
}

impl<G: Game> Clone for Cursor<G> {
    fn clone(&self) -> Self {
        let state = self.state.clone();
        let world = self.world.clone();
        Self { state, world, legal: Vec::new(), ..*self }
    }
}

impl<G: Game> Tape<G> {
    /// Plays the moves from a deal. It fails with the number, from 1, of one that is not legal.
    pub fn new(
        game: &G,
        (state, world): (G::State, Rng),
        codes: &MoveCodes,
    ) -> Result<Self, usize> {
        let mut cursor = Cursor { state, world, step: 0, offset: 0, legal: Vec::new() };
        let mut tape = Self {
            codes: codes.clone(),
            unpacked: Vec::new(),
            stride: codes.len().div_ceil(MAX_STORED).max(MIN_STRIDE),
            stored: vec![cursor.clone()],
            latest: Mutex::new(cursor.clone()),
        };

        for step in 1..=codes.len() {
            let mv = tape.advance(game, &mut cursor).ok_or(step)?;
            tape.unpacked.extend((step <= MAX_UNPACKED).then_some(mv));
            if step % tape.stride == 0 {
                tape.stored.push(cursor.clone());
            }
        }

        Ok(Self { latest: Mutex::new(cursor), ..tape })
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn start(&self) -> Cursor<G> {
        self.stored[0].clone()
    }

    /// The move that was made in a position, unless it is the last.
    pub fn next_move(&self, game: &G, cursor: &mut Cursor<G>) -> Option<G::Move> {
        if let Some(&mv) = self.unpacked.get(cursor.step) {
            return Some(mv);
        }

        let code = take_number(&mut &self.codes.bytes()[cursor.offset..])?;
        cursor.legal.clear();
        game.legal_moves(game.view(&cursor.state, game.turn(&cursor.state)?), &mut cursor.legal);
        cursor.legal.iter().copied().find(|&mv| game.move_code(mv) == code)
    }

    /// Makes that move.
    pub fn advance(&self, game: &G, cursor: &mut Cursor<G>) -> Option<G::Move> {
        let mv = self.next_move(game, cursor)?;
        game.play(&mut cursor.state, mv, &mut cursor.world);

        let mut rest = &self.codes.bytes()[cursor.offset..];
        take_number(&mut rest);
        cursor.step = cursor.step + 1;
        cursor.offset = self.codes.bytes().len() - rest.len();
        Some(mv)
    }

    /// Looks at the position after `step` moves.
    pub fn at<T>(&self, game: &G, step: usize, look: impl FnOnce(&mut Cursor<G>) -> T) -> T {
        let mut cursor = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = &self.stored[step / self.stride];
        if !(stored.step..=step).contains(&cursor.step) {
            *cursor = stored.clone();
        }

        while cursor.step < step && self.advance(game, &mut cursor).is_some() {}
        look(&mut cursor)
    }

    /// The move after `step` others.
    pub fn move_at(&self, game: &G, step: usize) -> G::Move {
        let packed = || self.at(game, step, |cursor| self.next_move(game, cursor));
        self.unpacked.get(step).copied().or_else(packed).expect("the game has that many moves")
    }
}
