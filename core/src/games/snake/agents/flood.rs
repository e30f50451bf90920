//! Flood fills: what the head can reach while the body stands still.

use crate::games::snake::square_set::{SquareSet, beside};
use crate::games::snake::{Snake, Square, State};

pub(super) struct Flood {
    /// The open cells of the snake under test.
    open: SquareSet,
    stack: Vec<Square>,
    /// The cells at each distance from the head.
    layers: Vec<u128>,
}

impl Flood {
    pub fn new(game: &Snake) -> Self {
        let (stack, layers) = (Vec::with_capacity(game.area()), Vec::with_capacity(128));
        Self { open: game.floor.clone(), stack, layers }
    }

    /// Some open cells that include all the shortest routes to the food, if there is a route. On a
    /// small board they are no more than that.
    pub fn corridor(&mut self, game: &Snake, state: &State) -> Option<&SquareSet> {
        self.open.copy_from(state.open());
        if !self.connects(game, state.head(), state.food()) {
            return None;
        }

        self.open.copy_from(state.open());
        if let Some(mut unseen) = self.open.as_integer() {
            let (mut layer, food) = (1 << state.head().0, 1 << state.food().0);
            self.layers.clear();
            while layer & food == 0 {
                layer = beside(layer, game.stride()) & unseen;
                unseen ^= layer;
                self.layers.push(layer);
            }
            let back = |reached, layer: &u128| reached | beside(reached, game.stride()) & layer;
            self.open.set_integer(self.layers.iter().rev().skip(1).fold(food, back));
        }

        Some(&self.open)
    }

    /// Whether the snake, having moved along `route`, fills the board or can reach its tail.
    /// The route crosses open cells only, and none twice.
    pub fn is_safe_after(&mut self, game: &Snake, state: &State, route: &[Square]) -> bool {
        let (length, head) = (state.length(), route[route.len() - 1]);
        let eats = head == state.food();
        if length == 1 || eats && length + 1 == game.area() {
            return true;
        }

        // The body and the route form one trail, along which the tail moves this far.
        let slide = route.len() - usize::from(eats);
        self.open.copy_from(state.open());
        (1..length.min(slide + 1)).for_each(|moves| self.open.insert(state.tail_after(moves)));

        let covered = &route[(slide + 1).saturating_sub(length)..];
        covered.iter().for_each(|&cell| self.open.remove(cell));
        let tail = if slide < length { state.tail_after(slide) } else { route[slide - length] };
        self.connects(game, head, tail)
    }

    fn connects(&mut self, game: &Snake, from: Square, to: Square) -> bool {
        match self.open.as_integer() {
            Some(open) => connects_in_parallel(open, game.stride(), from, to),
            None => self.connects_cell_by_cell(game, from, to),
        }
    }

    /// Uses up `self.open`.
    fn connects_cell_by_cell(&mut self, game: &Snake, from: Square, to: Square) -> bool {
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
    let (mut near, mut far) = (1 << from.0, 1 << to.0);
    loop {
        let (nearer, farther) = (spread(near), spread(far));
        if nearer & farther != 0 {
            return true;
        }
        if nearer == near || farther == far {
            return false;
        }
        (near, far) = (nearer, farther);
    }
}
