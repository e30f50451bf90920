//! What a stone makes on its four lines together.

use std::sync::OnceLock;

use super::shape::{SHAPES, Shape};

/// How pressing a move is, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    Quiet,
    Three,
    DoubleThree,
    Four,
    /// A four whose stone also helps on another line, so that the attack may go on.
    FourPlus,
    FourThree,
    /// An open four or two fours.
    Winning,
    Five,
}

use Threat::*;

/// The number of ways to combine four shapes, rounded up to a power of two.
pub(super) const COMBINATIONS: usize = 4096;

/// The four shapes that cross at a point: the number of their combination, the threat that they
/// make, and whether renju may forbid them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cross(u16);

/// The pairs of shapes, whose order does not matter.
pub(super) const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;

/// The cross for every four shapes. They are looked up as two pairs, which keeps it in the cache.
pub(super) struct CrossTable {
    /// The number of the pair in the two halves of a byte.
    pairs: [u8; 256],
    crosses: [[Cross; 256]; PAIRS],
}

impl CrossTable {
    /// `restricted` is for black in renju.
    pub fn of(restricted: bool) -> &'static Self {
        static TABLES: [OnceLock<Box<CrossTable>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(restricted)].get_or_init(|| {
            let number = |a: usize, b: usize| pair(a.max(b), a.min(b)) as u8;
            let pairs = std::array::from_fn(|byte| number(byte / SHAPES, byte % SHAPES));
            let mut table = Box::new(Self { pairs, crosses: [[Cross::default(); 256]; PAIRS] });

            for (row, (a, b)) in table.crosses.iter_mut().zip(pairs_of_shapes()) {
                for (cross, (c, d)) in row.iter_mut().zip(pairs_of_shapes()) {
                    *cross = Cross::new([a, b, c, d].map(|shape| Shape::ALL[shape]), restricted);
                }
            }
            table
        })
    }

    /// The cross of the shapes in the low halves of four bytes.
    #[inline]
    pub fn cross(&self, shapes: u32) -> Cross {
        let halves = shapes & 0x0f0f_0f0f;
        let bytes = ((halves | halves >> 12) as u16).to_le_bytes();
        let [first, second] = bytes.map(|byte| usize::from(self.pairs[usize::from(byte)]));
        self.crosses[first][second]
    }
}

impl Cross {
    fn new(mut shapes: [Shape; 4], restricted: bool) -> Self {
        shapes.sort_unstable_by(|a, b| b.cmp(a));
        let threat = match shapes {
            [Shape::Five, ..] => Five,
            [Shape::OpenFour, ..] | [Shape::Four, Shape::Four, ..] => Winning,
            [Shape::Four, second, ..] if second >= Shape::Three => FourThree,
            [Shape::Four, second, ..] if second >= Shape::Two => FourPlus,
            [Shape::Four, ..] => Four,
            [_, second, ..] if second >= Shape::Three => DoubleThree,
            [first, ..] if first >= Shape::Three => Three,
            _ => Quiet,
        };

        let pack = |number: usize, threat: Threat, suspect: bool| {
            Self(number as u16 | u16::from(suspect) << 12 | (threat as u16) << 13)
        };
        if !restricted || threat == Five {
            return pack(number(shapes), threat, false);
        }

        // A three may prove false, so black gets no threat that would count as a sure win.
        let threes = shapes.iter().filter(|shape| matches!(shape, Shape::Three | Shape::WideThree));
        match threat {
            _ if shapes.contains(&Shape::Foul) || shapes[1] >= Shape::Four => pack(0, Quiet, true),
            DoubleThree => pack(0, Three, true),
            _ if threes.count() > 1 => pack(0, FourPlus, true),
            FourThree => pack(number(shapes), FourPlus, false),
            _ => pack(number(shapes), threat, false),
        }
    }

    /// The number of the combination. It is 0 for a dead point and for one that may be forbidden.
    #[inline]
    pub fn combination(self) -> usize {
        usize::from(self.0) % COMBINATIONS
    }

    #[inline]
    pub fn may_be_forbidden(self) -> bool {
        self.0 >> 12 & 1 == 1
    }

    #[inline]
    pub fn threat(self) -> Threat {
        match self.0 >> 13 {
            0 => Quiet,
            1 => Three,
            2 => DoubleThree,
            3 => Four,
            4 => FourPlus,
            5 => FourThree,
            6 => Winning,
            _ => Five,
        }
    }
}

/// Numbers the pairs in which `low` is at most `high`.
pub(super) fn pair(high: usize, low: usize) -> usize {
    high * (high + 1) / 2 + low
}

/// Every pair of shapes, in the order of their numbers.
fn pairs_of_shapes() -> impl Iterator<Item = (usize, usize)> {
    (0..SHAPES).flat_map(|high| (0..=high).map(move |low| (high, low)))
}

/// Every combination of four shapes, each strongest first, in the order of their numbers.
pub(super) fn combinations() -> impl Iterator<Item = [usize; 4]> {
    pairs_of_shapes()
        .flat_map(|(a, b)| (0..=b).flat_map(move |c| (0..=c).map(move |d| [a, b, c, d])))
}

/// The place of a combination among [`combinations`].
fn number(strongest_first: [Shape; 4]) -> usize {
    let [a, b, c, d] = strongest_first.map(|shape| shape as usize);
    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
}
