//! What a stone makes on its four lines together.

use std::sync::OnceLock;

use super::shape::Shape;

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

/// The cross for every four shapes, which are the four nibbles of the index.
pub(super) type CrossTable = [Cross; 1 << 16];

impl Cross {
    /// `restricted` is for black in renju.
    pub fn table(restricted: bool) -> &'static CrossTable {
        static TABLES: [OnceLock<Vec<Cross>>; 2] = [const { OnceLock::new() }; 2];
        let cross = |index: usize| {
            Self::new([0, 4, 8, 12].map(|shift| Shape::ALL[index >> shift & 15]), restricted)
        };
        let table =
            TABLES[usize::from(restricted)].get_or_init(|| (0..1 << 16).map(cross).collect());
        table.as_slice().try_into().expect("it has an entry for each index")
    }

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

/// Every combination of four shapes, each strongest first, in the order of their numbers.
pub(super) fn combinations() -> impl Iterator<Item = [usize; 4]> {
    let pairs = (0..Shape::ALL.len()).flat_map(|a| (0..=a).map(move |b| (a, b)));
    pairs.flat_map(|(a, b)| (0..=b).flat_map(move |c| (0..=c).map(move |d| [a, b, c, d])))
}

/// The place of a combination among [`combinations`].
fn number(strongest_first: [Shape; 4]) -> usize {
    let [a, b, c, d] = strongest_first.map(|shape| shape as usize);
    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
}
