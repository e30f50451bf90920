//! Flood fills: what the head can reach while the body stands still.

use crate::snake::rules::square_set::{SquareSet, beside, bit};
use crate::snake::{Snake, Square, State};

pub(super) struct FloodFill {
    /// The open squares of the snake under test.
    open: SquareSet,
    stack: Vec<Square>,
}

impl FloodFill {
    pub fn new(game: &Snake) -> Self {
        Self { open: game.floor.clone(), stack: Vec::with_capacity(game.area()) }
    }

    /// Whether there is a route to the food.
    pub fn reaches_food(&mut self, game: &Snake, state: &State) -> bool {
        self.open.copy_from(state.open());
        self.connects(game, state.head(), state.food())
    }

    /// Whether the snake, having moved along `route`, fills the board or can reach its tail.
    /// The route crosses open squares only, and none twice.
    #[inline(always)]
    pub fn is_safe_after(&mut self, game: &Snake, state: &State, route: &[Square]) -> bool {
        let length = state.length();
        let head = route[route.len() - 1];
        let eats = head == state.food();
        if length == 1 || eats && length + 1 == game.area() {
            return true;
        }

        // The body and the route form one trail, along which the tail moves this far.
        let slide = route.len() - usize::from(eats);
        let freed = (1..length.min(slide + 1)).map(|moves| state.tail_after(moves));
        let covered = route[(slide + 1).saturating_sub(length)..].iter().copied();
        let tail = if slide < length { state.tail_after(slide) } else { route[slide - length] };

        if let Some(open) = state.open().as_bitboard() {
            let open = freed.fold(open, |open, square| open | bit(square));
            let open = covered.fold(open, |open, square| open & !bit(square));
            return connects_on_bitboard(open, game.stride(), head, tail);
        }

        self.open.copy_from(state.open());
        for square in freed {
            self.open.insert(square);
        }
        for square in covered {
            self.open.remove(square);
        }
        self.connects(game, head, tail)
    }

    /// A depth-first search that removes the squares it visits from `self.open`.
    fn connects(&mut self, game: &Snake, from: Square, to: Square) -> bool {
        self.stack.clear();
        self.stack.push(from);
        while let Some(square) = self.stack.pop() {
            // The square pushed last is tried first, so the fill heads for the target's column.
            let [right, left, down, up] = game.around(square);
            let order = if to > square { [left, up, down, right] } else { [right, down, up, left] };
            for next in order {
                if next == to {
                    return true;
                }
                if self.open.contains(next) {
                    self.open.remove(next);
                    self.stack.push(next);
                }
            }
        }

        false
    }
}

/// A bidirectional fill on a bitboard. It grows from both ends, so it stops as soon as the
/// smaller region is used up.
fn connects_on_bitboard(open: u128, stride: usize, from: Square, to: Square) -> bool {
    let grow = |set| set | beside(set, stride) & open;
    let mut start_region = bit(from);
    let mut goal_region = bit(to);
    loop {
        let next_start_region = grow(start_region);
        let next_goal_region = grow(goal_region);
        if next_start_region & next_goal_region != 0 {
            return true;
        }
        if next_start_region == start_region || next_goal_region == goal_region {
            return false;
        }
        start_region = next_start_region;
        goal_region = next_goal_region;
    }
}
