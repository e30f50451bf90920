//! Curves that lie on each other take turns, so that none hides another and none is moved.

use itertools::Itertools;

use crate::draw::{Path, Point};

/// Points that are less far apart, up or down, look the same.
const NEAR: f64 = 1.2;
/// How far across a curve runs before the next has its turn.
const TURN: f64 = 8.0;
/// The share of a turn that a dashed line fills.
const DASH: f64 = 0.65;

/// One of several marks in the same place.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// How many of them are drawn earlier.
    rank: usize,
    count: usize,
}

/// For each mark, given by its two ends, how it shares its place.
pub(super) fn find(marks: &[[Point; 2]]) -> Vec<Overlap> {
    let x_range = |mark: &[Point; 2]| mark.map(|[x, _]| x.round() as i64);
    let by_x_range = (0..marks.len()).into_group_map_by(|&index| x_range(&marks[index]));

    let overlap = |(index, mark): (usize, &[Point; 2])| {
        let is_near =
            |&&other: &&usize| (0..2).all(|end| (marks[other][end][1] - mark[end][1]).abs() < NEAR);
        let near = by_x_range[&x_range(mark)].iter().filter(is_near).collect_vec();
        let rank = near.iter().filter(|&&&other| other < index).count();
        Overlap { rank, count: near.len().max(1) }
    };
    marks.iter().enumerate().map(overlap).collect()
}

impl Overlap {
    pub const ALONE: Self = Self { rank: 0, count: 1 };

    /// How much a marker is enlarged, so that it shows around those on top of it.
    pub fn scale(self) -> f64 {
        let step = (1.3 / (self.count - 1).max(1) as f64).min(0.65);
        1.0 + step * (self.count - 1 - self.rank) as f64
    }

    /// Adds its turns of a line that runs from left to right.
    pub fn add_line(self, path: &mut Path, [from, to]: [Point; 2], is_dashed: bool) {
        if self.count == 1 && !is_dashed || to[0] - from[0] < 1e-6 {
            return path.add_line(from, to);
        }

        let at = |x: f64| [x, from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0])];
        let turns = (from[0] / TURN) as usize..=(to[0] / TURN) as usize;
        for turn in turns.filter(|turn| turn % self.count == self.rank) {
            let start = TURN * turn as f64;
            let end = start + TURN * if is_dashed { DASH } else { 1.0 };
            if end.min(to[0]) > start.max(from[0]) {
                path.add_line(at(start.max(from[0])), at(end.min(to[0])));
            }
        }
    }
}
