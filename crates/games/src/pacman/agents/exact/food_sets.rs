//! The sets of food and capsules that can be left. Those in a corridor are eaten in order, so far
//! fewer than all subsets are reachable.

use std::collections::HashMap;

use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Direction, Point};
use crate::pacman::rules::State;

/// All reachable food sets, in topological order: each comes before those that it leads to.
pub(super) struct FoodSets {
    /// The food and then the capsules. A mask has a bit for each.
    pub items: Vec<Point>,
    food_count: usize,
    pub sets: Vec<FoodSet>,
    indices: HashMap<u64, usize>,
}

/// The food and capsules that are left at some point of a game.
pub(super) struct FoodSet {
    mask: u64,
    /// The squares that Pac-Man can reach without eating.
    pub region: Vec<Point>,
    /// What he can eat next, and where.
    pub meals: Vec<(Point, Meal)>,
}

/// A move from one food set to another, whose index is `next`.
#[derive(Clone, Copy)]
pub(super) enum Meal {
    Food { next: usize },
    Capsule { next: usize },
    LastFood,
}

impl FoodSets {
    /// The sets reachable from `root`. `None` if there are over `max_sets`, or over 64 items.
    pub fn new(game: &Pacman, root: &State, max_sets: usize) -> Option<Self> {
        let items: Vec<_> = root.food().chain(root.capsules()).collect();
        let unused_bits = u64::BITS.checked_sub(items.len() as u32)?;
        let full_mask = u64::MAX.checked_shr(unused_bits)?;

        let mut bits = vec![0; game.maze.area()];
        for (index, &item) in items.iter().enumerate() {
            bits[game.maze.index(item)] = 1 << index;
        }

        let food_count = root.food_left();
        let mut all = Self { items, food_count, sets: Vec::new(), indices: HashMap::new() };
        all.add(full_mask);
        let mut expanded = 0;
        while expanded < all.sets.len() {
            all.expand(game, root.pacman(), &bits, expanded);
            expanded += 1;
            if all.sets.len() > max_sets {
                return None;
            }
        }

        Some(all)
    }

    /// The index of a state's food set, if it is one of these.
    pub fn index(&self, state: &State) -> Option<usize> {
        let mut mask = 0_u64;
        for &item in self.items.iter().rev() {
            mask = mask << 1 | u64::from(state.has_edible(item));
        }

        let has_other_items =
            mask.count_ones() as usize != state.food_left() + state.capsules().count();
        if has_other_items { None } else { self.indices.get(&mask).copied() }
    }

    fn add(&mut self, mask: u64) -> usize {
        *self.indices.entry(mask).or_insert_with(|| {
            self.sets.push(FoodSet { mask, region: Vec::new(), meals: Vec::new() });
            self.sets.len() - 1
        })
    }

    /// Finds a set's region and meals breadth first. `bits` has each square's bit of a mask, or 0.
    fn expand(&mut self, game: &Pacman, start: Point, bits: &[u64], index: usize) {
        let maze = &game.maze;
        let mask = self.sets[index].mask;
        let mut region = vec![start];
        let mut meals = Vec::new();
        let mut is_seen = vec![false; maze.area()];

        let mut expanded = 0;
        while let Some(&square) = region.get(expanded) {
            for direction in maze.exits(square).with(Direction::Stop) {
                let next = square.step(direction);
                if std::mem::replace(&mut is_seen[maze.index(next)], true) {
                    continue;
                }
                let bit = mask & bits[maze.index(next)];
                if bit != 0 {
                    meals.push((next, self.eat(mask, bit)));
                } else if next != start {
                    region.push(next);
                }
            }
            expanded += 1;
        }

        self.sets[index] = FoodSet { mask, region, meals };
    }

    fn eat(&mut self, mask: u64, bit: u64) -> Meal {
        let has_food = |mask: u64| (mask.trailing_zeros() as usize) < self.food_count;
        let rest = mask ^ bit;
        if !has_food(rest) {
            Meal::LastFood
        } else if has_food(bit) {
            Meal::Food { next: self.add(rest) }
        } else {
            Meal::Capsule { next: self.add(rest) }
        }
    }
}
