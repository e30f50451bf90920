//! The stones as a manager gives them: by owner, and not always in the order played.

use std::collections::HashSet;

use arena_core::model::Json;

use super::filler::least_important_point;
use super::protocol::{Refusal, numbers};

/// More than any board holds.
const MAX_STONES: usize = 10_000;

/// A column and a row.
pub(super) type Point = [i64; 2];

#[derive(Clone, Default)]
pub(super) struct Stones {
    own: Vec<Point>,
    enemy: Vec<Point>,
}

impl Stones {
    /// Reads the lines that follow `BOARD`, up to `DONE` even if one is bad.
    pub fn read(lines: &mut impl Iterator<Item = String>) -> Result<Self, Refusal> {
        let mut stones = Self::default();
        let mut refusal = None;
        for line in lines {
            if line == "DONE" {
                return refusal.map_or(Ok(stones), Err);
            }
            if refusal.is_none() {
                refusal = stones.add(&line).err();
            }
        }
        Err(Refusal::UnfinishedBoard)
    }

    /// Takes in a line of the form `x,y,owner`.
    fn add(&mut self, line: &str) -> Result<(), Refusal> {
        let [x, y, owner] = numbers(line)?;
        if self.own.len() + self.enemy.len() == MAX_STONES {
            return Err(Refusal::TooManyStones);
        }
        match owner {
            1 => self.own.push([x, y]),
            2 => self.enemy.push([x, y]),
            _ => return Err(Refusal::UnknownOwner(line.to_owned())),
        }
        Ok(())
    }

    pub fn with_own(mut self, point: Point) -> Self {
        self.own.push(point);
        self
    }

    pub fn with_enemy(&self, point: Point) -> Self {
        Self { own: self.own.clone(), enemy: [&self.enemy[..], &[point]].concat() }
    }

    pub fn take_back(&mut self, point @ [x, y]: Point) -> Result<(), Refusal> {
        for stones in [&mut self.own, &mut self.enemy] {
            if let Some(index) = stones.iter().position(|stone| *stone == point) {
                stones.remove(index);
                return Ok(());
            }
        }
        Err(Refusal::NoStone(x, y))
    }

    /// The stones of a game in which it is our turn: if need be with more for one side, which the
    /// manager never hears of.
    pub fn balanced(&self, size: i64) -> Result<Self, Refusal> {
        let mut seen = HashSet::new();
        for &point @ [x, y] in self.own.iter().chain(&self.enemy) {
            if !point.iter().all(|place| (0..size).contains(place)) {
                return Err(Refusal::OffBoard(x, y));
            }
            if !seen.insert(point) {
                return Err(Refusal::TwoStones(x, y));
            }
        }

        let mut balanced = self.clone();
        while !matches!(balanced.enemy.len().checked_sub(balanced.own.len()), Some(0 | 1)) {
            let point = least_important_point(size, [&balanced.own, &balanced.enemy]);
            let fewer = if balanced.own.len() > balanced.enemy.len() {
                &mut balanced.enemy
            } else {
                &mut balanced.own
            };
            fewer.insert(0, point.ok_or(Refusal::Unbalanced)?);
        }
        Ok(balanced)
    }

    /// Black's stones and white's, once they are [`Stones::balanced`].
    fn colours(&self) -> [&[Point]; 2] {
        if self.own.len() == self.enemy.len() {
            [&self.own, &self.enemy]
        } else {
            [&self.enemy, &self.own]
        }
    }

    /// The stones as moves, in the order that each side's were given.
    pub fn moves(&self) -> Json {
        let turns = 0..self.own.len() + self.enemy.len();
        turns.map(|turn| Json::from(self.colours()[turn % 2][turn / 2])).collect()
    }

    /// The stones as rows of `x`, `o` and `.`.
    pub fn diagram(&self, size: i64) -> Json {
        let [black, white] = self.colours();
        let sign = |point: Point| {
            if black.contains(&point) {
                'x'
            } else if white.contains(&point) {
                'o'
            } else {
                '.'
            }
        };
        (0..size).map(|y| (0..size).map(|x| sign([x, y])).collect::<String>()).collect()
    }
}
