//! The network's weights in floating point, as the rows of one table.
//!
//! A combination of shapes has no row of its own. It is the sum of a few rows that similar
//! combinations share, so that rare ones are fitted well too.

mod file;
mod row;

use arrayvec::ArrayVec;
pub(crate) use row::{Row, WIDTH};
use serde::{Deserialize, Serialize};

use super::board::shape::{SHAPES, Shape};
use super::board::threat::{PAIRS, all_combinations, pair_index};

/// The policy's table has a pair of columns for each kind of position.
pub(crate) const SITUATIONS: usize = 4;

/// The rows that combinations share: one for each shape, and two for each pair of shapes.
const COMBINATION_ROWS: usize = SHAPES + 2 * PAIRS;
const DISTANCE_ROWS: usize = 22;

/// The first row of each part of the table.
pub(crate) mod part {
    use super::{COMBINATION_ROWS, DISTANCE_ROWS, SHAPES, WIDTH};

    /// A point's embedding, by the mover's combination. The enemy's gives it with swapped halves.
    pub const EMBEDDINGS: usize = 0;
    /// How much of an embedding a line takes, by the point's shape on it, with halves as above.
    pub const GATES: usize = EMBEDDINGS + COMBINATION_ROWS;
    pub const LINE_BIAS: usize = GATES + SHAPES;
    /// The hidden layer's weights for the sum of all embeddings, and for that of the lines'
    /// squares.
    pub const FROM_EMBEDDINGS: usize = LINE_BIAS + 1;
    pub const FROM_SQUARES: usize = FROM_EMBEDDINGS + WIDTH;
    pub const HIDDEN_BIAS: usize = FROM_SQUARES + WIDTH;
    pub const OUTPUT: usize = HIDDEN_BIAS + 1;
    /// The policy's table, by the mover's combination in even columns and the enemy's in odd ones.
    pub const POLICY_TABLE: usize = OUTPUT + 1;
    /// The same by the distance from the last move, and from the one before.
    pub const DISTANCES: usize = POLICY_TABLE + COMBINATION_ROWS;
    /// A move's features by its combinations, with halves as for the embeddings.
    pub const MOVE_EMBEDDINGS: usize = DISTANCES + DISTANCE_ROWS;
    /// How much of a line the features take, by the mover's shape on it, then by the enemy's.
    pub const MOVE_GATES: usize = MOVE_EMBEDDINGS + COMBINATION_ROWS;
    /// From the hidden layer to the query, which says how much each feature counts.
    pub const TO_QUERY: usize = MOVE_GATES + 2 * SHAPES;
    pub const QUERY_BIAS: usize = TO_QUERY + WIDTH;
    pub const END: usize = QUERY_BIAS + 1;
}

/// Which of the [`COMBINATION_ROWS`] add up to a combination: one for each shape, one for the
/// strongest two, and one for the strongest with each of the weaker two.
pub(crate) fn rows_of([a, b, c, d]: [usize; 4]) -> ArrayVec<usize, 7> {
    // A dead point counts for nothing, as one with a stone does.
    if a == Shape::Dead as usize {
        return ArrayVec::new();
    }
    let strongest = SHAPES + pair_index(a, b);
    let weaker = |shape| SHAPES + PAIRS + pair_index(a, shape);
    [a, b, c, d, strongest, weaker(c), weaker(d)].into()
}

/// The strongest shape that one of the [`COMBINATION_ROWS`] is about.
pub(crate) fn shape_of(row: usize) -> Shape {
    let Some(number) = row.checked_sub(SHAPES) else { return Shape::ALL[row] };
    Shape::ALL[(1..SHAPES).take_while(|&shape| pair_index(shape, 0) <= number % PAIRS).count()]
}

/// The row for a step of `dx` and `dy`. All steps longer than 5 share the last.
pub(crate) fn distance_row(dx: usize, dy: usize) -> usize {
    part::DISTANCES + pair_index(dx.max(dy), dx.min(dy)).min(DISTANCE_ROWS - 1)
}

/// The weights of `expert`'s network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights(pub(crate) Vec<Row>);

impl Weights {
    pub(crate) fn zero() -> Self {
        Self(vec![Row::default(); part::END])
    }

    /// The sum of some rows of a part.
    #[inline(always)]
    pub(crate) fn sum(&self, part: usize, rows: &[usize]) -> Row {
        let mut sum = Row::default();
        for &row in rows {
            sum += self.0[part + row];
        }
        sum
    }

    /// What a part gives each combination, in the order of their numbers.
    pub(crate) fn of_combinations(&self, part: usize) -> impl Iterator<Item = Row> {
        all_combinations().map(move |shapes| self.sum(part, &rows_of(shapes)))
    }

    /// The gate for the mover's shape in the low half of `entry`, and the enemy's in the high.
    #[inline(always)]
    pub(crate) fn gate(&self, entry: u8) -> Row {
        let gates = &self.0[part::GATES..];
        gates[usize::from(entry & 15)] + gates[usize::from(entry >> 4)].swapped()
    }

    /// The same for a move's features.
    #[inline(always)]
    pub(crate) fn move_gate(&self, entry: u8) -> Row {
        let gates = &self.0[part::MOVE_GATES..];
        gates[usize::from(entry & 15)] + gates[SHAPES + usize::from(entry >> 4)]
    }

    /// The sum of a line without points, which is alike for both colours.
    #[inline(always)]
    pub(crate) fn line_bias(&self) -> Row {
        self.0[part::LINE_BIAS] + self.0[part::LINE_BIAS].swapped()
    }
}
