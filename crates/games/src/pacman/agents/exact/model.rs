//! Every position that can follow one, and their values.

use super::chase::{Chase, MAX_GHOSTS};
use super::courses::{Course, Courses, Meal};
use super::floor::Floor;
use super::sweep::{Exit, Stakes, better};
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::{DEATH_COST, FOOD_POINTS, GHOST_POINTS, State, WIN_POINTS};

/// The most moves between positions that any model has. It bounds time and memory.
pub const MAX_MOVES: usize = 30_000_000;
/// The most chances in a chase, which take far longer to find than to use.
const MAX_CHANCES: usize = 6_000_000;
/// A course takes as much room as the values of this many packs.
const COURSE_OVERHEAD: usize = 16;
/// The most sweeps for a course, where a few dozen are usual.
const MAX_SWEEPS: usize = 20_000;

/// Why a position is not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Some food is out of reach, so that a game need never end.
    Unwinnable,
    TooMuchFood,
    TooManyGhosts,
}

pub struct Model {
    chase: Chase,
    courses: Courses,
}

/// The value of each position of a model, when he is to move.
pub struct Table {
    stakes: Stakes,
    /// By course, pack and cell.
    values: Vec<f32>,
}

impl Model {
    /// The positions after `root`, unless there are more than `most_moves` ways from one to another.
    pub fn new(game: &Pacman, root: &State, most_moves: usize) -> Result<Self, Refusal> {
        let floor = Floor::new(&game.maze, root.pacman());
        if root.food().any(|food| floor.number(&game.maze, food).is_none()) {
            return Err(Refusal::Unwinnable);
        }
        if root.ghosts.len() > MAX_GHOSTS {
            return Err(Refusal::TooManyGhosts);
        }

        let courses = Courses::new(game, root, most_moves / floor.cells.len() / COURSE_OVERHEAD);
        let courses = courses.ok_or(Refusal::TooMuchFood)?;

        let pack = root.ghosts.iter().copied().collect();
        let has_capsules = root.capsules().next().is_some();
        let most_chances = (most_moves / courses.list.len()).min(MAX_CHANCES);
        let chase = Chase::new(game, floor, [pack], has_capsules, most_chances);
        Ok(Self { chase: chase.ok_or(Refusal::TooManyGhosts)?, courses })
    }

    /// About how much memory it takes with so many tables.
    pub fn bytes(&self, tables: usize) -> usize {
        self.chase.bytes() + tables * self.size() * size_of::<f32>()
    }

    /// How many positions a table holds.
    fn size(&self) -> usize {
        self.courses.list.len() * self.chase.size()
    }

    /// Values rise from below, so that the best move by them is never one that idles for ever.
    pub fn solve(&self, game: &Pacman, stakes: Stakes) -> Table {
        let longest_walk = (self.chase.floor.cells.len() * self.courses.items.len()) as f32;
        let worst_death = (DEATH_COST * MAX_GHOSTS as i32) as f32;
        let least = -(stakes.point * worst_death + stakes.death + stakes.step * longest_walk);
        let mut table = Table { stakes, values: vec![least; self.size()] };

        for (index, Course { region, meals, .. }) in self.courses.list.iter().enumerate().rev() {
            let exit = |&(cell, meal): &(Point, Meal)| {
                let cell = self.cell_number(game, cell);
                let packs = 0..self.chase.packs.len();
                Exit {
                    cell,
                    values: packs.map(|pack| self.eat(&table, meal, pack, cell)).collect(),
                }
            };
            let exits: Vec<_> = meals.iter().map(exit).collect();
            let region: Vec<_> = region.iter().map(|&cell| self.cell_number(game, cell)).collect();

            let values = &mut table.values[index * self.chase.size()..][..self.chase.size()];
            self.chase.settle(values, Some(&region), &exits, stakes, MAX_SWEEPS);
        }

        table
    }

    /// His best move and its value, or `None` in a position that the model does not hold.
    pub fn best(&self, game: &Pacman, table: &Table, state: &State) -> Option<(Direction, f32)> {
        let course = self.courses.number(state)?;
        let pack = self.chase.pack_number(&state.ghosts)?;
        let Course { region, meals, .. } = &self.courses.list[course];
        if !region.contains(&state.pacman()) {
            return None;
        }

        let value = |way: Direction| {
            let next = state.pacman().step(way);
            let cell = self.cell_number(game, next);
            match meals.iter().find(|&&(place, _)| place == next) {
                Some(&(_, meal)) => self.eat(table, meal, pack, cell),
                None => self.arrive(table, course, pack, cell),
            }
        };
        let moves = state.pacman_moves(&game.maze).map(|way| (way, value(way) - table.stakes.step));
        moves.reduce(better)
    }

    fn cell_number(&self, game: &Pacman, cell: Point) -> usize {
        self.chase.floor.number(&game.maze, cell).expect("he can reach it")
    }

    fn arrive(&self, table: &Table, course: usize, pack: usize, cell: usize) -> f32 {
        let values = &table.values[course * self.chase.size()..];
        self.chase.arrival(values, table.stakes, pack, cell)
    }

    /// The value of stepping onto a cell with something to eat.
    fn eat(&self, table: &Table, meal: Meal, pack: usize, cell: usize) -> f32 {
        let worth = |points: i32| table.stakes.point * points as f32;
        match meal {
            Meal::Food(next) => worth(FOOD_POINTS) + self.arrive(table, next, pack, cell),
            Meal::Capsule(next) => self.arrive(table, next, self.chase.scared_pack(pack), cell),
            Meal::Last => {
                let ghosts = self.chase.packs[pack].iter();
                let prey =
                    ghosts.filter(|it| it.is_scared() && it.touches(self.chase.floor.cells[cell]));
                let points = FOOD_POINTS + WIN_POINTS + GHOST_POINTS * prey.count() as i32;
                worth(points) + table.stakes.win
            }
        }
    }
}
