//! Whether a snake can still get out alive, by exhaustive search.
//!
//! A snake that can reach its tail can follow it for ever, wherever food appears. One that cannot
//! is shut in, and has to last until its body opens a way.

use super::rules::endings::COMPLETED;
use super::{Snake, Square, State};

/// The squares that one search may look at. Each position costs as many as the board has.
const MAX_WORK: usize = 5_000_000;

/// A wall, where no snake eats.
const NO_FOOD: Square = Square(0);

/// Whether some moves keep the snake alive for good, if no new food gets in its way. It is `None`
/// if that takes too long to tell.
pub(super) fn can_survive(game: &Snake, state: &State) -> Option<bool> {
    search(game, state, &mut (MAX_WORK / game.area()))
}

fn search(game: &Snake, state: &State, positions_left: &mut usize) -> Option<bool> {
    if let Some(ending) = state.ending {
        return Some(ending == COMPLETED);
    }
    *positions_left = positions_left.checked_sub(1)?;

    let room = Room::around_head(game, state);
    if room.opens_in == 0 {
        return Some(true);
    } else if room.opens_in > room.squares {
        return Some(false);
    }

    // Keeping to the walls wastes the least room.
    let exits = |&square: &Square| game.neighbours(square).filter(|&it| state.is_open(it)).count();
    let mut moves: Vec<_> = game.open_neighbours(state).collect();
    moves.sort_by_key(exits);

    let mut after = state.clone();
    for square in moves {
        after.preview(game, state, square);
        if square == state.food() {
            after.place_food(NO_FOOD);
        }
        if search(game, &after, positions_left)? {
            return Some(true);
        }
    }
    Some(false)
}

/// What the head can reach while the body stands still.
struct Room {
    squares: usize,
    /// After how many moves the tail is on a square beside the room.
    opens_in: usize,
}

impl Room {
    fn around_head(game: &Snake, state: &State) -> Self {
        let mut is_seen = vec![false; game.slots()];
        let mut stack = vec![state.head()];
        let mut squares = 0;
        while let Some(square) = stack.pop() {
            for next in game.neighbours(square) {
                if !std::mem::replace(&mut is_seen[next.index()], true) && state.is_open(next) {
                    squares += 1;
                    stack.push(next);
                }
            }
        }

        let opens_in = state.body().rev().position(|square| is_seen[square.index()]);
        Self { squares, opens_in: opens_in.unwrap_or(0) }
    }
}
