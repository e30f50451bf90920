//! Random mazes from a seed.
//!
//! An open room gets pillars, and then walls between them for as long as every square keeps two
//! exits. More walls then make the dead ends. No wall ever disconnects the floor.

use std::collections::VecDeque;

use arena_core::model::Rng;
use arena_core::text::InputError;

/// The probability of trying a wall in a gap between two pillars.
const WALL_PROBABILITY: f64 = 0.55;
/// How many floors are generated in search of one with the right number of dead ends.
const ATTEMPTS: u32 = 12;

/// Generates mazes of one kind.
#[derive(Clone, Copy, Debug)]
pub struct MazeGenerator {
    /// The columns, with the border: at least 4.
    pub width: usize,
    /// The rows, with the border: at least 4.
    pub height: usize,
    /// How many ghosts there are.
    pub ghosts: usize,
    /// How many capsules there are.
    pub capsules: usize,
    /// How many squares have only one exit.
    pub dead_ends: usize,
    /// How much food there is. `None` puts it on every free square.
    pub food: Option<usize>,
}

impl MazeGenerator {
    /// The text of a new `.lay` file. An error says what does not fit.
    pub fn generate(&self, rng: &mut Rng) -> Result<String, InputError> {
        let Self { width, height, ghosts, capsules, dead_ends, .. } = *self;
        let Some(floor) = (0..ATTEMPTS).find_map(|_| Floor::generate(self, rng)) else {
            let cause = format!("{width}×{height} has no room for {dead_ends} dead ends");
            return Err(format!("{cause}; ask for fewer").into());
        };

        let count = floor.squares().len();
        let occupied = 1 + ghosts + capsules;
        let food = self.food.unwrap_or(count.saturating_sub(occupied));
        if occupied + food.max(1) > count {
            return Err(InputError::new(format!(
                "a floor of {count} squares has no room for Pac-Man, the ghosts, the capsules and \
                 the food; ask for fewer, or for a larger maze"
            )));
        }

        let mut text = String::new();
        for row in self.populate(&floor, food, rng).chunks(width) {
            text.extend(row);
            text.push('\n');
        }
        Ok(text)
    }

    /// Places everything on a floor that has room for it, and returns each square's symbol.
    fn populate(&self, floor: &Floor, food: usize, rng: &mut Rng) -> Vec<char> {
        let mut symbols: Vec<_> =
            floor.open.iter().map(|&open| if open { ' ' } else { '%' }).collect();
        let pacman = rng.pick(&floor.squares());
        symbols[pacman] = 'P';

        // The ghosts start in the far half, so that the first moves are safe.
        let mut free: Vec<_> = floor.breadth_first(pacman).skip(1).collect();
        let far = (free.len() / 2).min(free.len() - self.ghosts);
        rng.shuffle(&mut free[far..]);
        for square in free.split_off(free.len() - self.ghosts) {
            symbols[square] = 'G';
        }

        rng.shuffle(&mut free);
        for (index, &square) in free.iter().take(self.capsules + food).enumerate() {
            symbols[square] = if index < self.capsules { 'o' } else { '.' };
        }
        symbols
    }
}

/// The walls of a maze in the making. Squares are numbered row by row.
struct Floor {
    width: usize,
    open: Vec<bool>,
    dead_ends: usize,
}

impl Floor {
    /// `None` if it ends with too few dead ends.
    fn generate(generator: &MazeGenerator, rng: &mut Rng) -> Option<Self> {
        let MazeGenerator { width, height, dead_ends, .. } = *generator;
        let is_inside = |square| {
            (1..width - 1).contains(&(square % width))
                && (1..height - 1).contains(&(square / width))
        };
        let open = (0..width * height).map(is_inside).collect();
        let mut floor = Self { width, open, dead_ends: 0 };

        // Pillars have no odd coordinate, and the gaps between them have one.
        let odd_coordinates = |square: usize| square % width % 2 + square / width % 2;
        let mut squares = floor.squares();
        rng.shuffle(&mut squares);
        squares.sort_by_key(|&square| odd_coordinates(square));
        for &square in &squares {
            let is_pillar = odd_coordinates(square) == 0;
            let closes_gap = odd_coordinates(square) == 1 && rng.unit() < WALL_PROBABILITY;
            if is_pillar || closes_gap || floor.is_in_a_room(square) {
                floor.try_wall(square, 0);
            }
        }

        rng.shuffle(&mut squares);
        for &square in &squares {
            if floor.open[square] && floor.dead_ends < dead_ends {
                floor.try_wall(square, dead_ends);
            }
        }
        (floor.dead_ends == dead_ends).then_some(floor)
    }

    /// Builds a wall, unless it would disconnect the floor or make too many dead ends.
    fn try_wall(&mut self, square: usize, max_dead_ends: usize) {
        let neighbours: Vec<_> = self.neighbours(square).collect();
        let dead_ends_near = |floor: &Self| {
            let near = neighbours.iter().chain([&square]);
            near.filter(|&&near| floor.is_dead_end(near)).count()
        };

        let before = dead_ends_near(self);
        self.open[square] = false;
        let dead_ends = self.dead_ends + dead_ends_near(self) - before;
        if dead_ends <= max_dead_ends && neighbours.len() >= 2 && self.are_connected(&neighbours) {
            self.dead_ends = dead_ends;
        } else {
            self.open[square] = true;
        }
    }

    fn is_dead_end(&self, square: usize) -> bool {
        self.open[square] && self.neighbours(square).count() <= 1
    }

    fn are_connected(&self, squares: &[usize]) -> bool {
        let reached = self.breadth_first(squares[0]).filter(|square| squares.contains(square));
        reached.take(squares.len()).count() == squares.len()
    }

    /// Whether a square is part of an open block of two by two.
    fn is_in_a_room(&self, square: usize) -> bool {
        let offsets = [0, 1, self.width, self.width + 1];
        let is_open_block = |corner: usize| offsets.iter().all(|offset| self.open[corner + offset]);
        offsets.iter().any(|offset| is_open_block(square - offset))
    }

    fn squares(&self) -> Vec<usize> {
        (0..self.open.len()).filter(|&square| self.open[square]).collect()
    }

    fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> {
        let around = [square - self.width, square - 1, square + 1, square + self.width];
        around.into_iter().filter(|&next| self.open[next])
    }

    /// The squares that can be reached, nearest first.
    fn breadth_first(&self, start: usize) -> impl Iterator<Item = usize> {
        let mut seen = vec![false; self.open.len()];
        seen[start] = true;

        let mut queue = VecDeque::from([start]);
        std::iter::from_fn(move || {
            let square = queue.pop_front()?;
            for next in self.neighbours(square) {
                if !seen[next] {
                    seen[next] = true;
                    queue.push_back(next);
                }
            }
            Some(square)
        })
    }
}
