//! What a stone makes along one line, and the tables that look it up.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use crate::gomoku::{Colour, Rule};

/// What a stone makes on a line, weakest first. A closed shape can grow into a four with one way
/// to five, and an open one into a four with two. A wider shape has more moves that make it grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Dead,
    /// An overline, or two fours on the one line, for black in renju.
    Foul,
    ClosedOne,
    One,
    ClosedTwo,
    WideClosedTwo,
    Two,
    WideTwo,
    WidestTwo,
    ClosedThree,
    WideClosedThree,
    Three,
    WideThree,
    Four,
    OpenFour,
    Five,
}

use Shape::*;

pub(crate) const SHAPES: usize = 16;

impl Shape {
    pub const ALL: [Self; SHAPES] = [
        Dead,
        Foul,
        ClosedOne,
        One,
        ClosedTwo,
        WideClosedTwo,
        Two,
        WideTwo,
        WidestTwo,
        ClosedThree,
        WideClosedThree,
        Three,
        WideThree,
        Four,
        OpenFour,
        Five,
    ];

    /// A colour's shape in an entry of [`ShapeTable`].
    #[inline]
    pub fn unpack(entry: u8, colour: Colour) -> Self {
        Self::ALL[usize::from(entry >> (4 * colour as u8) & 15)]
    }
}

/// The shapes of both colours at the centre of every window of points.
///
/// A window has two bits for each point: the low one is set if black can use the point, and the
/// high one if white can. A centre that is not free has dead shapes.
#[derive(Clone, Copy)]
pub(crate) struct ShapeTable {
    /// How many points a window has on each side of its centre.
    pub reach: u32,
    entries: &'static [u8],
}

impl ShapeTable {
    pub fn of(rule: Rule) -> Self {
        static TABLES: [OnceLock<Vec<u8>>; 3] = [const { OnceLock::new() }; 3];
        // It takes a fifth point to tell five from an overline.
        let reach = if rule == Rule::Freestyle { 4 } else { 5 };
        Self { reach, entries: TABLES[rule as usize].get_or_init(|| tabulate(rule, reach)) }
    }

    /// The entry for the window in the low bits of `line`.
    #[inline]
    pub fn entry(self, line: u64) -> u8 {
        self.entries[line as usize & (self.entries.len() - 1)]
    }
}

// How one colour sees a point. Its view of a window is a number in base 3, without the centre.
const BLOCKED: usize = 0;
const FREE: usize = 1;
const OWN: usize = 2;

fn tabulate(rule: Rule, reach: u32) -> Vec<u8> {
    let mut entries = vec![0; 4 << (4 * reach)];
    for colour in Colour::BOTH {
        let shapes = classify_all(rule, colour, reach as usize);
        let digit = |bits: usize| match bits & 3 {
            3 => FREE,
            bits if bits == 1 << colour as usize => OWN,
            _ => BLOCKED,
        };

        let view = |half: usize| (0..reach).rev().fold(0, |n, at| 3 * n + digit(half >> (2 * at)));
        let views: Vec<usize> = (0..1 << (2 * reach)).map(view).collect();
        for (high, high_view) in views.iter().enumerate() {
            let row = &mut entries[(high << 2 | 3) << (2 * reach)..];
            let shapes = &shapes[high_view * 3_usize.pow(reach)..];
            for (entry, &low_view) in row.iter_mut().zip(&views) {
                *entry |= (shapes[low_view] as u8) << (4 * colour as u8);
            }
        }
    }

    entries
}

/// The shape of every view, by dynamic programming: a view's shape follows from those of the views
/// with one more stone, which have higher numbers.
fn classify_all(rule: Rule, colour: Colour, reach: usize) -> Vec<Shape> {
    let units: Vec<usize> = (0..2 * reach as u32).map(|at| 3_usize.pow(at)).collect();
    let mut shapes = vec![Dead; 3_usize.pow(2 * reach as u32)];
    for view in (0..shapes.len()).rev() {
        let digit = |at: usize| view / units[at] % 3;
        let is_own = |at: &usize| digit(*at) == OWN;
        let own_before = (0..reach).rev().take_while(is_own).count();
        let own_after = (reach..2 * reach).take_while(is_own).count();
        let row = own_before + 1 + own_after;
        let free = (0..2 * reach).filter(|&at| digit(at) == FREE);
        let next: ArrayVec<_, 10> = free.map(|at| shapes[view + units[at]]).collect();

        shapes[view] = match row {
            ..=4 => match grown_from(&next) {
                OpenFour if row < 4 && rule.restricts(colour) => Foul,
                shape => shape,
            },
            6.. if rule.restricts(colour) => Foul,
            6.. if rule.needs_exactly_five(colour) => Dead,
            _ => Five,
        };
    }

    shapes
}

/// The shape from which the moves on a line lead to the shapes in `next`.
fn grown_from(next: &[Shape]) -> Shape {
    let Some(best) = next.iter().max() else { return Dead };
    let ways = |least: Shape| next.iter().filter(|&&shape| shape >= least).count();
    match best {
        Five if ways(Five) > 1 => OpenFour,
        Five => Four,
        OpenFour if ways(OpenFour) > 1 => WideThree,
        OpenFour => Three,
        Four if ways(Four) > 2 => WideClosedThree,
        Four => ClosedThree,
        Three | WideThree if ways(Three) > 3 => WidestTwo,
        Three | WideThree if ways(Three) > 2 => WideTwo,
        Three | WideThree => Two,
        ClosedThree | WideClosedThree if ways(ClosedThree) > 3 => WideClosedTwo,
        ClosedThree | WideClosedThree => ClosedTwo,
        Two | WideTwo | WidestTwo => One,
        ClosedTwo | WideClosedTwo => ClosedOne,
        Dead | Foul | ClosedOne | One => Dead,
    }
}
