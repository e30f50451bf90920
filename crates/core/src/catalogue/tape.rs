//! A game's moves with a few of its positions, from which any other is reached.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::ReplayError;
use super::state::TypedState;
use crate::model::move_codes::{MoveCodes, take_number};
use crate::model::{Game, Rng};

/// A position is stored after every so many moves, or more rarely if there would be too many.
const MIN_STRIDE: usize = 512;
const MAX_CHECKPOINTS: usize = 256;
/// So many moves are held as they are. Later ones are found again among the legal moves.
const MAX_DECODED: usize = 1 << 16;

pub(super) struct Tape<G: Game> {
    codes: MoveCodes,
    decoded: Vec<G::Move>,
    stride: usize,
    checkpoints: Vec<Cursor<G>>,
    /// The position that was asked for last, as the next one mostly follows it.
    latest: Mutex<Cursor<G>>,
}

/// A position on a tape.
pub(super) struct Cursor<G: Game> {
    pub position: TypedState<G>,
    /// How many moves came before.
    pub step: usize,
    world: Rng,
    /// Where the next code starts.
    offset: usize,
    /// Room for the legal moves.
    legal: Vec<G::Move>,
}

impl<G: Game> Clone for Cursor<G> {
    fn clone(&self) -> Self {
        Self {
            position: self.position.clone(),
            world: self.world.clone(),
            legal: Vec::new(),
            ..*self
        }
    }
}

impl<G: Game> Tape<G> {
    /// Plays the moves from a deal.
    pub fn new(
        position: TypedState<G>,
        world: Rng,
        codes: &MoveCodes,
    ) -> Result<Self, ReplayError> {
        let mut cursor = Cursor { position, world, step: 0, offset: 0, legal: Vec::new() };
        let mut tape = Self {
            codes: codes.clone(),
            decoded: Vec::new(),
            stride: codes.len().div_ceil(MAX_CHECKPOINTS).max(MIN_STRIDE),
            checkpoints: vec![cursor.clone()],
            latest: Mutex::new(cursor.clone()),
        };

        for step in 1..=codes.len() {
            let mv = tape.advance(&mut cursor).ok_or(ReplayError::IllegalMove(step))?;
            if step <= MAX_DECODED {
                tape.decoded.push(mv);
            }
            if step % tape.stride == 0 {
                tape.checkpoints.push(cursor.clone());
            }
        }
        Ok(Self { latest: Mutex::new(cursor), ..tape })
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn start(&self) -> Cursor<G> {
        self.checkpoints[0].clone()
    }

    /// The move that was made in a position, unless it is the last.
    pub fn next_move(&self, cursor: &mut Cursor<G>) -> Option<G::Move> {
        if let Some(&mv) = self.decoded.get(cursor.step) {
            return Some(mv);
        }

        let code = take_number(&mut &self.codes.bytes()[cursor.offset..])?;
        let TypedState { rules, state } = &cursor.position;
        let game = &rules.game;
        cursor.legal.clear();
        game.legal_moves(game.view(state, game.turn(state)?), &mut cursor.legal);
        cursor.legal.iter().copied().find(|&mv| game.move_code(mv) == code)
    }

    /// Makes that move.
    pub fn advance(&self, cursor: &mut Cursor<G>) -> Option<G::Move> {
        let mv = self.next_move(cursor)?;
        let TypedState { rules, state } = &mut cursor.position;
        rules.game.play(state, mv, &mut cursor.world);

        let mut rest = &self.codes.bytes()[cursor.offset..];
        take_number(&mut rest);
        cursor.offset = self.codes.bytes().len() - rest.len();
        cursor.step += 1;
        Some(mv)
    }

    /// The position after `step` moves.
    pub fn position(&self, step: usize) -> TypedState<G> {
        self.seek(step).position.clone()
    }

    /// The move after `step` others.
    pub fn move_at(&self, step: usize) -> G::Move {
        let decoded = self.decoded.get(step).copied();
        let found = decoded.or_else(|| self.next_move(&mut self.seek(step)));
        found.expect("the game has that many moves")
    }

    fn seek(&self, step: usize) -> MutexGuard<'_, Cursor<G>> {
        let mut cursor = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let checkpoint = &self.checkpoints[step / self.stride];
        if !(checkpoint.step..=step).contains(&cursor.step) {
            *cursor = checkpoint.clone();
        }
        while cursor.step < step && self.advance(&mut cursor).is_some() {}
        cursor
    }
}
