//! The end of a random freestyle game, found without playing it move by move.
//!
//! Random picks shuffle the free points whatever the stones do. So many moves are drawn at once,
//! each point notes the turn on which it got its stone, and one pass finds the earliest five.

use arena_core::model::Rng;
use arena_core::model::cpu::vectorised;

use super::{Board, Colour, MAX_SIZE, Point};

/// The turn of a point that has no stone of a colour. Each colour counts its own turns.
const NEVER: u8 = u8::MAX;
/// How many moves are drawn together.
const BATCH: usize = 8;
/// How many points are looked at together.
const LANES: usize = 128;
/// Room for the rows of the largest board, with a gap after each. As a power of two, it turns
/// range checks into masks.
const PLACES: usize = (MAX_SIZE * (MAX_SIZE + 1)).next_power_of_two();
/// Where the picks beyond a full board go. It is no point of any board.
const UNUSED: u16 = PLACES as u16 - 1;

/// One colour's turn at each place, and room for the fives that start at the last ones.
type Turns = [u8; PLACES + 4 * (MAX_SIZE + 2)];

/// The winner and the number of stones, once an unfinished game that black began is played out with
/// picks from [`Board::free_points`].
pub(crate) fn ending(board: &Board, rng: &mut Rng) -> (Option<Colour>, usize) {
    vectorised(
        #[inline(always)]
        || play_out(board, rng),
    )
}

#[inline(always)]
fn play_out(board: &Board, rng: &mut Rng) -> (Option<Colour>, usize) {
    let size = board.size();
    let mut drawn = board.moves().len();
    let area = size * size;
    let stride = size as u16 + 1;
    let place_of = |point: Point| point.y() as u16 * stride + point.x() as u16;

    let mut turns = [[NEVER; _]; 2];
    let mut places = [UNUSED; PLACES];
    for (number, &point) in board.moves().iter().enumerate() {
        turns[number % 2][usize::from(place_of(point))] = (number / 2) as u8;
    }
    for (place, &point) in places[drawn..].iter_mut().zip(board.free_points()) {
        *place = place_of(point);
    }

    while drawn < area {
        // Most games end before four sevenths of the board are full.
        let until = (drawn + area / 8).clamp(area * 4 / 7, area);
        while drawn < until {
            let mut number = drawn;
            let picks = rng.below_falling::<BATCH>((area - drawn) as u32).map(|skipped| {
                let slot = (number + skipped as usize) % PLACES;
                let pick = places[slot];
                places[slot] = places[number % PLACES];
                number += 1;
                pick
            });
            for (number, pick) in (drawn..).zip(picks) {
                turns[number % 2][usize::from(pick) % PLACES] = (number / 2) as u8;
            }
            drawn += BATCH;
        }

        let black = first_five(&turns[0], size);
        let white = first_five(&turns[1], size);
        let winner = Colour::Black.after(usize::from(white < black));
        let stones = 2 * usize::from(black.min(white)) + winner as usize + 1;
        if stones <= area {
            return (Some(winner), stones);
        }
    }

    (None, area)
}

/// The turn on which a colour first has five in a row.
#[inline(always)]
fn first_five(turns: &Turns, size: usize) -> u8 {
    let starts = (size * (size + 1)).next_multiple_of(LANES);
    let mut earliest = NEVER;
    for step in [1, size, size + 1, size + 2] {
        let stone = |number: usize| &turns[number * step..][..starts];
        let a = stone(0);
        let b = stone(1);
        let c = stone(2);
        let d = stone(3);
        let e = stone(4);
        for i in 0..starts {
            earliest = earliest.min(a[i].max(b[i]).max(c[i]).max(d[i]).max(e[i]));
        }
    }

    earliest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{MIN_SIZE, Rule};

    #[test]
    fn it_ends_as_the_same_picks_do_one_by_one() {
        for (seed, size) in (0..3000).zip((MIN_SIZE..=MAX_SIZE).cycle()) {
            let mut board = Board::new(size, Rule::Freestyle);
            let mut rng = Rng::from_seed(seed);
            let mut predicted = Vec::new();
            while !board.is_over() {
                if board.moves().len().is_multiple_of(23) {
                    predicted.push(ending(&board, &mut rng.clone()));
                }
                board.play(rng.pick(board.free_points()));
            }

            let played = (board.winner(), board.moves().len());
            assert!(predicted.iter().all(|&ending| ending == played), "size {size}, seed {seed}");
        }
    }
}
