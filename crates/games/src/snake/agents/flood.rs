//! Flood fills: what the head can reach while the body stands still.

use crate::snake::square_set::{SquareSet, beside, bit};
use crate::snake::{Snake, Square, State};

pub(super) struct Flood {
    /// The open cells of the snake under test.
    open: SquareSet,
    stack: Vec<Square>,
}

impl Flood {
    pub fn new(game: &Snake) -> Self {
        Self { open: game.floor.clone(), stack: Vec::with_capacity(game.area()) }
    }

    /// Whether there is a route to the food.
    pub fn reaches_food(&mut self, game: &Snake, state: &State) -> bool {
        self.open.copy_from(state.open());
        self.connects(game, state.head(), state.food())
    }

    /// Whether the snake, having moved along `route`, fills the board or can reach its tail.
    /// The route crosses open cells only, and none twice.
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

        if let Some(open) = state.open().as_integer() {
            let open = freed.fold(open, |open, cell| open | bit(cell));
            let open = covered.fold(open, |open, cell| open & !bit(cell));
            return connects_in_parallel(open, game.stride(), head, tail);
        }

        self.open.copy_from(state.open());
        freed.for_each(|cell| self.open.insert(cell));
        covered.for_each(|cell| self.open.remove(cell));
        self.connects(game, head, tail)
    }

    /// Uses up `self.open`.
    fn connects(&mut self, game: &Snake, from: Square, to: Square) -> bool {
        self.stack.clear();
        self.stack.push(from);
        while let Some(cell) = self.stack.pop() {
            // The cell pushed last is tried first, so the fill heads for the target's column.
            let [right, left, down, up] = game.around(cell);
            for next in if to > cell { [left, up, down, right] } else { [right, down, up, left] } {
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

/// The fill on a board that fits one integer. It grows from both ends, so it stops as soon as the
/// smaller region is used up.
fn connects_in_parallel(open: u128, stride: usize, from: Square, to: Square) -> bool {
    let spread = |set| set | beside(set, stride) & open;
    let mut near = bit(from);
    let mut far = bit(to);
    loop {
        let nearer = spread(near);
        let farther = spread(far);
        if nearer & farther != 0 {
            return true;
        }
        if nearer == near || farther == far {
            return false;
        }
        near = nearer;
        far = farther;
    }
}
