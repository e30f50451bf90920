//! What the field keeps for each move.

use crate::gomoku::engine::set::PointSet;
use crate::gomoku::engine::threat::{Cross, Threat};
use crate::gomoku::{Colour, Point};

/// A move changes at most its own cell and 10 on each line.
pub(super) const MAX_CHANGES: usize = 41;

#[derive(Clone, Copy, Default)]
pub(in super::super) struct PointShapes {
    /// An entry of the [`ShapeTable`] for each direction, from the low byte up.
    pub shapes: u32,
    pub crosses: [Cross; 2],
}

impl PointShapes {
    /// The shapes of both colours in one direction.
    #[inline]
    pub fn entry(&self, direction: usize) -> usize {
        usize::from(self.shapes.to_le_bytes()[direction])
    }
}

#[derive(Clone, Copy, Default)]
pub(in super::super) struct Change {
    pub point: Point,
    pub before: PointShapes,
    pub after: PointShapes,
}

/// What is copied at each move, because that is cheaper than taking it back.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub hash: u64,
    /// How many points hold each threat but the quiet one, for each colour.
    pub counts: [[u16; 8]; 2],
    /// The points on which each colour makes at least a four.
    pub fours: [PointSet; 2],
    /// The points that have a stone nearby.
    pub near: PointSet,
}

/// The position after one move, and the way back.
#[derive(Clone)]
pub(super) struct Ply {
    pub point: Point,
    pub summary: Summary,
    pub changes: [Change; MAX_CHANGES],
    pub changed: usize,
}

impl Summary {
    #[inline]
    pub fn count(&mut self, change: &Change, colour: usize) {
        let old = change.before.crosses[colour].threat();
        let new = change.after.crosses[colour].threat();
        let counts = &mut self.counts[colour];
        counts[old as usize] = counts[old as usize].wrapping_sub(1);
        counts[new as usize] = counts[new as usize].wrapping_add(1);
        self.fours[colour].set(change.point, new >= Threat::Four);
    }

    #[inline]
    pub fn add_stone(&mut self, point: Point, colour: Colour, size: usize) {
        const NEAR: [u32; 7] = [0x49, 0x3e, 0x3e, 0x7f, 0x3e, 0x3e, 0x49];
        for (row, columns) in NEAR.into_iter().enumerate() {
            let y = (point.y() + row).wrapping_sub(3);
            if y < size {
                self.near.add_row(y, columns << point.x() >> 3);
            }
        }

        self.hash ^= key(point, colour);
    }
}

/// The output step of SplitMix64, which gives each stone its Zobrist key without a table.
#[inline]
pub(super) fn key(point: Point, colour: Colour) -> u64 {
    let number = 2 * point.index() as u64 + colour as u64 + 1;
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
