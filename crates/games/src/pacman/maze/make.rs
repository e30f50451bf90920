//! Drawing new mazes from a seed.
//!
//! An open room gets pillars, and then walls between them for as long as every square keeps two
//! ways out. More walls then make the dead ends. No wall ever cuts the floor in two.

use arena_core::model::Rng;

/// The chance that a gap between two pillars is offered a wall.
const WALL_CHANCE: f64 = 0.55;
/// How many floors are drawn in search of one with the dead ends that were asked for.
const ATTEMPTS: u32 = 12;

/// What a maze is to be like. Its sides include the border, and are at least 4.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub width: usize,
    pub height: usize,
    pub ghosts: usize,
    pub capsules: usize,
    pub dead_ends: usize,
    /// `None` fills the floor.
    pub food: Option<usize>,
}

impl Recipe {
    /// The text of a `.lay` file, or what does not fit.
    pub fn draw(&self, rng: &mut Rng) -> Result<String, String> {
        let floor = (0..ATTEMPTS).find_map(|_| Floor::draw(self, rng)).ok_or_else(|| {
            let Self { width, height, dead_ends, .. } = self;
            format!("{width}×{height} has no room for {dead_ends} dead ends; ask for fewer")
        })?;

        let mut squares = floor.squares();
        let food =
            self.food.unwrap_or(squares.len().saturating_sub(1 + self.ghosts + self.capsules));
        if 1 + self.ghosts + self.capsules + food.max(1) > squares.len() {
            let count = squares.len();
            return Err(format!(
                "a floor of {count} squares has no room for Pac-Man, the ghosts, the capsules and \
                 the food; ask for fewer, or for a larger maze"
            ));
        }

        // The ghosts start in the far half, so that the first moves are safe.
        let pacman = rng.pick(&squares);
        squares = floor.walk(pacman).skip(1).collect();
        let far = (squares.len() / 2).min(squares.len() - self.ghosts);
        rng.shuffle(&mut squares[far..]);
        let ghosts = squares.split_off(squares.len() - self.ghosts);
        rng.shuffle(&mut squares);

        let mut signs: Vec<_> =
            floor.open.iter().map(|&open| if open { ' ' } else { '%' }).collect();
        signs[pacman] = 'P';
        ghosts.iter().for_each(|&square| signs[square] = 'G');
        let things = std::iter::repeat_n('o', self.capsules).chain(std::iter::repeat_n('.', food));
        squares.iter().zip(things).for_each(|(&square, sign)| signs[square] = sign);
        Ok(signs.chunks(self.width).flat_map(|row| row.iter().chain(&['\n'])).collect())
    }
}

/// Squares are numbered row by row.
struct Floor {
    width: usize,
    open: Vec<bool>,
    dead_ends: usize,
}

impl Floor {
    fn draw(recipe: &Recipe, rng: &mut Rng) -> Option<Self> {
        let Recipe { width, height, .. } = *recipe;
        let is_inside = |square| {
            (1..width - 1).contains(&(square % width))
                && (1..height - 1).contains(&(square / width))
        };
        let open = (0..width * height).map(is_inside).collect();
        let mut floor = Self { width, open, dead_ends: 0 };

        let mut squares = floor.squares();
        rng.shuffle(&mut squares);
        let odd_sides = |square: usize| square % width % 2 + square / width % 2;
        squares.sort_by_key(|&square| odd_sides(square));
        for &square in &squares {
            let is_gap = odd_sides(square) == 1 && rng.unit() < WALL_CHANCE;
            if odd_sides(square) == 0 || is_gap || floor.is_in_a_room(square) {
                floor.try_wall(square, 0);
            }
        }

        rng.shuffle(&mut squares);
        for &square in &squares {
            if floor.open[square] && floor.dead_ends < recipe.dead_ends {
                floor.try_wall(square, recipe.dead_ends);
            }
        }
        (floor.dead_ends == recipe.dead_ends).then_some(floor)
    }

    /// Builds a wall, unless it would cut the floor or make over `most` dead ends.
    fn try_wall(&mut self, square: usize, most: usize) {
        let beside: Vec<_> = self.exits(square).collect();
        let dead_ends_near = |floor: &Self| {
            let near = beside.iter().chain([&square]);
            near.filter(|&&near| floor.open[near] && floor.exits(near).count() <= 1).count()
        };

        let before = dead_ends_near(self);
        self.open[square] = false;
        let dead_ends = self.dead_ends + dead_ends_near(self) - before;
        if dead_ends <= most && beside.len() >= 2 && self.joins(&beside) {
            self.dead_ends = dead_ends;
        } else {
            self.open[square] = true;
        }
    }

    fn joins(&self, squares: &[usize]) -> bool {
        self.walk(squares[0])
            .filter(|reached| squares.contains(reached))
            .nth(squares.len() - 1)
            .is_some()
    }

    /// Whether a square is part of an open block of two by two.
    fn is_in_a_room(&self, square: usize) -> bool {
        let is_open = |corner: usize| {
            [0, 1, self.width, self.width + 1].iter().all(|step| self.open[corner + step])
        };
        [0, 1, self.width, self.width + 1].iter().any(|back| is_open(square - back))
    }

    fn squares(&self) -> Vec<usize> {
        (0..self.open.len()).filter(|&square| self.open[square]).collect()
    }

    fn exits(&self, square: usize) -> impl Iterator<Item = usize> {
        let beside = [square - self.width, square - 1, square + 1, square + self.width];
        beside.into_iter().filter(|&near| self.open[near])
    }

    /// The squares that can be reached, breadth first.
    fn walk(&self, start: usize) -> impl Iterator<Item = usize> {
        let mut seen = vec![false; self.open.len()];
        seen[start] = true;

        let mut queue = std::collections::VecDeque::from([start]);
        std::iter::from_fn(move || {
            let square = queue.pop_front()?;
            queue.extend(
                self.exits(square).filter(|&near| !std::mem::replace(&mut seen[near], true)),
            );
            Some(square)
        })
    }
}
