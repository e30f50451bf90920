//! The sets of food and capsules that can be left. In a corridor they go in order, so there are
//! far fewer than all subsets.

use std::collections::HashMap;

use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::State;

/// All courses, each before those that it leads to.
pub(super) struct Courses {
    /// The food and then the capsules. A set of them has a bit for each.
    pub items: Vec<Point>,
    food_count: usize,
    pub list: Vec<Course>,
    numbers: HashMap<u64, usize>,
}

pub(super) struct Course {
    left: u64,
    /// The cells that he can reach without eating.
    pub region: Vec<Point>,
    /// What he can eat next.
    pub meals: Vec<(Point, Meal)>,
}

/// Each but the last holds the number of the next course.
#[derive(Clone, Copy)]
pub(super) enum Meal {
    Food(usize),
    Capsule(usize),
    Last,
}

impl Courses {
    /// Those that can follow `root`, unless there are more than `most`.
    pub fn new(game: &Pacman, root: &State, most: usize) -> Option<Self> {
        let items: Vec<_> = root.food().chain(root.capsules()).collect();
        let all = u64::MAX.checked_shr(u64::BITS.checked_sub(items.len() as u32)?)?;
        let mut courses =
            Self { items, food_count: root.food_left(), list: Vec::new(), numbers: HashMap::new() };
        courses.add(all);

        let mut bits = vec![0; game.maze.area()];
        for (place, &item) in courses.items.iter().enumerate() {
            bits[game.maze.index(item)] = 1 << place;
        }

        let mut done = 0;
        while done < courses.list.len() {
            courses.explore(game, root.pacman(), &bits, done);
            done += 1;
            if courses.list.len() > most {
                return None;
            }
        }

        Some(courses)
    }

    /// The number of a position's course, if it is one of these.
    pub fn number(&self, state: &State) -> Option<usize> {
        let is_left = |&item: &Point| state.food.contains(item) || state.capsules.contains(item);
        let left = self.items.iter().rev().fold(0, |set, item| set << 1 | u64::from(is_left(item)));
        let is_all = left.count_ones() as usize == state.food_left() + state.capsules().count();
        self.numbers.get(&left).copied().filter(|_| is_all)
    }

    fn add(&mut self, left: u64) -> usize {
        *self.numbers.entry(left).or_insert_with(|| {
            self.list.push(Course { left, region: Vec::new(), meals: Vec::new() });
            self.list.len() - 1
        })
    }

    /// Finds a course's region and meals. `bits` has each cell's item, by the maze's index.
    fn explore(&mut self, game: &Pacman, start: Point, bits: &[u64], number: usize) {
        let maze = &game.maze;
        let left = self.list[number].left;
        let mut region = vec![start];
        let mut meals = Vec::new();
        let mut is_seen = vec![false; maze.area()];

        let mut done = 0;
        while let Some(&cell) = region.get(done) {
            for next in maze.exits(cell).with(Direction::Stop).map(|way| cell.step(way)) {
                if std::mem::replace(&mut is_seen[maze.index(next)], true) {
                    continue;
                }
                match left & bits[maze.index(next)] {
                    0 => region.extend(Some(next).filter(|&next| next != start)),
                    bit => meals.push((next, self.meal(left, bit))),
                }
            }
            done += 1;
        }

        self.list[number] = Course { left, region, meals };
    }

    fn meal(&mut self, left: u64, bit: u64) -> Meal {
        let has_food = |set: u64| (set.trailing_zeros() as usize) < self.food_count;
        match (has_food(bit), has_food(left ^ bit)) {
            (_, false) => Meal::Last,
            (true, true) => Meal::Food(self.add(left ^ bit)),
            (false, true) => Meal::Capsule(self.add(left ^ bit)),
        }
    }
}
