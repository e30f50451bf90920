//! What a stone makes on its four lines together.

use std::sync::OnceLock;

use super::shape::{SHAPES, Shape};

/// How pressing a move is, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Threat {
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
pub(crate) const COMBINATIONS: usize = 4096;

/// The four shapes that cross at a point. It packs the index of their combination (12 bits),
/// whether renju may forbid it (1 bit), and the threat that it makes (3 bits).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Combination(u16);

/// The pairs of shapes, whose order does not matter.
pub(crate) const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;

/// The combination of every four shapes. They are looked up as two pairs, which keeps the table
/// small enough for the cache.
pub(crate) struct CombinationTable {
    /// The number of the pair in the two halves of a byte.
    pairs: [u8; 256],
    combinations: [[Combination; 256]; PAIRS],
}

impl CombinationTable {
    /// `restricted` is for black in renju.
    pub fn of(restricted: bool) -> &'static Self {
        static TABLES: [OnceLock<Box<CombinationTable>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(restricted)].get_or_init(|| {
            let number = |a: usize, b: usize| pair_index(a.max(b), a.min(b)) as u8;
            let pairs = std::array::from_fn(|byte| number(byte / SHAPES, byte % SHAPES));
            let mut table =
                Box::new(Self { pairs, combinations: [[Combination::default(); 256]; PAIRS] });

            for (row, (a, b)) in table.combinations.iter_mut().zip(pairs_of_shapes()) {
                for (combination, (c, d)) in row.iter_mut().zip(pairs_of_shapes()) {
                    *combination =
                        Combination::new([a, b, c, d].map(|shape| Shape::ALL[shape]), restricted);
                }
            }
            table
        })
    }

    /// The combination of the shapes in the low halves of four bytes.
    #[inline]
    pub fn combination(&self, shapes: u32) -> Combination {
        let halves = shapes & 0x0f0f_0f0f;
        let bytes = ((halves | halves >> 12) as u16).to_le_bytes();
        let [first, second] = bytes.map(|byte| usize::from(self.pairs[usize::from(byte)]));
        self.combinations[first][second]
    }
}

impl Combination {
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

        let pack = |number: usize, threat: Threat, may_be_forbidden: bool| {
            Self(number as u16 | u16::from(may_be_forbidden) << 12 | (threat as u16) << 13)
        };
        if !restricted || threat == Five {
            return pack(number(shapes), threat, false);
        }

        // A three may prove false, so black gets no threat that would count as a sure win.
        let threes = shapes.iter().filter(|shape| matches!(shape, Shape::Three | Shape::WideThree));
        if shapes.contains(&Shape::Foul) || shapes[1] >= Shape::Four {
            return pack(0, Quiet, true);
        }
        match threat {
            DoubleThree => pack(0, Three, true),
            _ if threes.count() > 1 => pack(0, FourPlus, true),
            FourThree => pack(number(shapes), FourPlus, false),
            _ => pack(number(shapes), threat, false),
        }
    }

    /// Its place among [`all_combinations`]. It is 0 for a dead point and for one that may be
    /// forbidden.
    #[inline]
    pub fn index(self) -> usize {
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
pub(crate) fn pair_index(high: usize, low: usize) -> usize {
    high * (high + 1) / 2 + low
}

/// Every pair of shapes, in the order of their numbers.
fn pairs_of_shapes() -> impl Iterator<Item = (usize, usize)> {
    (0..SHAPES).flat_map(|high| (0..=high).map(move |low| (high, low)))
}

/// Every combination of four shapes, each strongest first, in the order of their numbers.
pub(crate) fn all_combinations() -> impl Iterator<Item = [usize; 4]> {
    pairs_of_shapes()
        .flat_map(|(a, b)| (0..=b).flat_map(move |c| (0..=c).map(move |d| [a, b, c, d])))
}

/// The place of a combination among [`all_combinations`], by the combinatorial number system.
fn number(strongest_first: [Shape; 4]) -> usize {
    let [a, b, c, d] = strongest_first.map(|shape| shape as usize);
    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
}
