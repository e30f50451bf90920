//! What the search board keeps for each move, so that it can be taken back.

use super::point_set::PointSet;
use super::threat::{Combination, Threat};
use crate::gomoku::{Colour, Point};

/// A move changes at most its own point and 10 on each line.
pub(crate) const MAX_CHANGES: usize = 41;

/// What a stone of either colour would make on one point.
#[derive(Clone, Copy, Default)]
pub(crate) struct PointShapes {
    /// An entry of the shape table for each direction, from the low byte up.
    pub shapes: u32,
    pub combinations: [Combination; 2],
}

impl PointShapes {
    /// The shapes of both colours in one direction.
    #[inline]
    pub fn entry(&self, direction: usize) -> usize {
        usize::from(self.shapes.to_le_bytes()[direction])
    }
}

/// How a move changed one point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub point: Point,
    pub before: PointShapes,
    pub with_move: PointShapes,
}

/// Totals over the whole board. They are copied at each move, which is cheaper than undoing them.
#[derive(Clone, Copy, Default)]
pub(crate) struct ThreatSummary {
    pub hash: u64,
    /// How many points hold each threat but the quiet one, for each colour.
    pub counts: [[u16; 8]; 2],
    /// The points on which each colour makes at least a four.
    pub fours: [PointSet; 2],
    /// The points that have a stone nearby.
    pub near: PointSet,
}

/// A move, the totals after it, and the changes that undo it.
#[derive(Clone)]
pub(crate) struct Ply {
    pub point: Point,
    pub summary: ThreatSummary,
    pub changes: [Change; MAX_CHANGES],
    pub changed: usize,
}

impl ThreatSummary {
    /// Counts a change in one colour's threats.
    #[inline]
    pub fn apply(&mut self, change: &Change, colour: usize) {
        let old = change.before.combinations[colour].threat();
        let new = change.with_move.combinations[colour].threat();
        let counts = &mut self.counts[colour];
        counts[old as usize] = counts[old as usize].wrapping_sub(1);
        counts[new as usize] = counts[new as usize].wrapping_add(1);
        self.fours[colour].set(change.point, new >= Threat::Four);
    }

    #[inline]
    pub fn add_stone(&mut self, point: Point, colour: Colour, size: usize) {
        // The nearby points of each row, as bits, from three rows above to three below.
        const NEAR: [u32; 7] = [0x49, 0x3e, 0x3e, 0x7f, 0x3e, 0x3e, 0x49];
        for (row, columns) in NEAR.into_iter().enumerate() {
            let y = (point.y() + row).wrapping_sub(3);
            if y < size {
                self.near.add_row(y, columns << point.x() >> 3);
            }
        }

        self.hash ^= zobrist_key(point, colour);
    }
}

/// The output step of SplitMix64, which gives each stone its Zobrist key without a table.
#[inline]
pub(crate) fn zobrist_key(point: Point, colour: Colour) -> u64 {
    let number = 2 * point.index() as u64 + colour as u64 + 1;
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
