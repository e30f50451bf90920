//! One game in play.

use arena_core::model::{Ending, Rng};

use super::body::Body;
use super::endings::{COMPLETED, DIED, LOOPED, STARVED};
use super::hunger::Hunger;
use super::square_set::SquareSet;
use super::{Snake, Square};

/// The snake and its food.
#[derive(Clone, Debug)]
pub struct State {
    body: Body,
    food: Square,
    /// The free squares and the tail's.
    open: SquareSet,
    steps: u32,
    hunger: Hunger,
    pub(crate) ending: Option<Ending>,
}

impl State {
    /// A game before its first food. `squares` runs from head to tail, and is a valid snake.
    pub(crate) fn new(game: &Snake, squares: &[Square]) -> Self {
        let body = Body::new(game, squares);
        let mut open = game.floor.clone();
        for &square in squares {
            open.remove(square);
        }
        open.insert(body.tail);
        Self { food: squares[0], body, open, steps: 0, hunger: Hunger::new(game), ending: None }
    }

    /// The square of the head.
    #[inline]
    pub fn head(&self) -> Square {
        Square(self.body.head as u16)
    }

    /// The square of the tail, which is the head's at length 1.
    #[inline]
    pub fn tail(&self) -> Square {
        self.body.tail
    }

    /// The square of the food. On a full board it is the head's.
    #[inline]
    pub fn food(&self) -> Square {
        self.food
    }

    /// The snake's length, which is the score.
    #[inline]
    pub fn length(&self) -> usize {
        self.body.length
    }

    /// The snake's squares, from head to tail.
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Square> + ExactSizeIterator {
        self.body.squares().rev()
    }

    /// Whether the head could enter the square from next to it: it is free, or holds the food or
    /// the tail.
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.open.contains(square)
    }

    /// The number of moves made.
    #[inline]
    pub fn steps(&self) -> u32 {
        self.steps
    }

    #[inline]
    pub(crate) fn open(&self) -> &SquareSet {
        &self.open
    }

    /// The square that holds the tail after this many moves without food, fewer than the length.
    #[inline]
    pub(crate) fn tail_after(&self, moves: usize) -> Square {
        self.body.tail_after(moves)
    }

    /// What lies straight ahead, walls included. A snake of one square has no heading.
    pub(crate) fn ahead(&self) -> Option<Square> {
        let neck = self.body().nth(1)?;
        Some(Square(2 * self.head().0 - neck.0))
    }

    /// Puts the food on a free square.
    pub(crate) fn place_food(&mut self, food: Square) {
        self.food = food;
    }

    /// Makes a repeated body end the game. Call it before the first move.
    pub(crate) fn watch_for_loops(&mut self, game: &Snake) {
        self.hunger.watch_for_loops(game);
    }

    /// The moves since the last meal.
    pub(crate) fn hungry_steps(&self, game: &Snake) -> u32 {
        self.steps - self.hunger.last_meal(game)
    }

    /// The step of the last meal, if the snake has starved or is caught in a loop.
    pub(crate) fn stalled_since(&self, game: &Snake) -> Option<u32> {
        matches!(self.ending, Some(STARVED | LOOPED)).then(|| self.hunger.last_meal(game))
    }

    /// Resumes a game after `steps` moves, of which the last `hungry_steps` found no food.
    pub(crate) fn resume(&mut self, game: &Snake, steps: u32, hungry_steps: u32) {
        self.steps = steps;
        self.hunger.feed(game, steps.saturating_sub(hungry_steps));
        if self.hunger.needs_check(steps) {
            self.ending = self.ending.or(self.hunger.check(steps, &self.body));
        }
    }

    /// Draws the next food, or ends the game if the board is full.
    pub(crate) fn place_random_food(&mut self, game: &Snake, world: &mut Rng) {
        let free = game.area() - self.length();
        if free == 0 {
            self.ending = Some(COMPLETED);
            return;
        }

        self.open.remove(self.tail());
        self.food = self.open.nth(world.below(free as u32)).expect("the free squares were counted");
        self.open.insert(self.tail());
    }

    /// Makes a legal move.
    #[inline(always)]
    pub(crate) fn advance(&mut self, game: &Snake, to: Square, world: &mut Rng) {
        self.steps += 1;
        // A quick proof that it is not trapped. On a large board it tests only straight on.
        let has_move = match self.open.as_bitboard() {
            Some(open) => game.beside(to) & open != 0,
            None => self.is_open(Square(2 * to.0 - self.head().0)),
        };
        if to == self.food {
            self.eat(game, world);
        } else {
            let tail = self.body.slide(to);
            self.open.remove(to);
            self.open.insert(tail);
            if self.hunger.needs_check(self.steps) {
                self.ending = self.hunger.check(self.steps, &self.body);
            }
        }

        if !has_move {
            self.die_if_trapped(game);
        }
    }

    /// Becomes `before` after a legal move, but with no new food and no hunger.
    pub(crate) fn preview(&mut self, game: &Snake, before: &Self, to: Square) {
        self.body.copy_from(&before.body);
        self.open.copy_from(&before.open);
        self.food = before.food;
        self.steps = before.steps + 1;

        self.open.remove(to);
        if to == self.food {
            self.body.grow(to);
        } else {
            let tail = self.body.slide(to);
            self.open.insert(tail);
        }
        self.ending = (self.length() == game.area()).then_some(COMPLETED);
        self.die_if_trapped(game);
    }

    #[inline(never)]
    fn die_if_trapped(&mut self, game: &Snake) {
        if game.open_directions(self) == 0 && self.length() < game.area() {
            self.ending = Some(DIED);
        }
    }

    #[cold]
    fn eat(&mut self, game: &Snake, world: &mut Rng) {
        self.body.grow(self.food);
        self.open.remove(self.food);
        self.ending = self.hunger.feed(game, self.steps);
        self.place_random_food(game, world);
    }
}
