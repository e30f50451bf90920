//! The fitted numbers behind the evaluation and the move policy, and the file that holds them.
//!
//! They form one table. A combination of shapes has no row of its own: it is the sum of a few rows
//! that similar combinations share, so that rare ones are fitted well too.

use std::ops::Range;

use super::shape::Shape;
use super::threat::combinations;

/// The width of the evaluation's hidden layer.
pub(super) const HIDDEN: usize = 16;
/// The policy has one set of numbers for each kind of position.
pub(super) const SITUATIONS: usize = 4;

/// The columns: what a cross adds to the hidden layer if it is the mover's and if it is the
/// enemy's, then the same pair for the policy in each situation.
pub(super) const WIDTH: usize = POLICY + 2 * SITUATIONS;
pub(super) const POLICY: usize = 2 * HIDDEN;
pub(super) type Row = [f32; WIDTH];

/// The first rows are those of the single shapes.
pub(super) const SHAPES: usize = Shape::ALL.len();
const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;
const CROSS_ROWS: usize = SHAPES + 2 * PAIRS;
/// The rows for a move's distance from the last move and, in the odd columns, the one before.
pub(super) const DISTANCE_ROWS: Range<usize> = CROSS_ROWS..CROSS_ROWS + 22;
/// The row of the hidden layer's biases, followed by its weights in the output.
pub(super) const OUTPUT_ROW: usize = DISTANCE_ROWS.end;
pub(super) const ROWS: usize = OUTPUT_ROW + 1;

const HEADER: &str = "arena gomoku weights 1";
/// The file holds whole multiples of one part in this many.
const PARTS: f32 = 4096.0;

/// For each combination by number, the rows that add up to it: one for each shape, one for the
/// strongest two, and one for the strongest with each of the weaker two.
pub(super) fn rows_of_combinations() -> Vec<Vec<usize>> {
    let pair = |a: usize, b: usize| a * (a + 1) / 2 + b;
    let (strongest, weaker) = (SHAPES, SHAPES + PAIRS);
    let rows = |[a, b, c, d]: [usize; 4]| match a {
        // A dead point counts for nothing, as one with a stone does.
        0 => Vec::new(),
        _ => vec![a, b, c, d, strongest + pair(a, b), weaker + pair(a, c), weaker + pair(a, d)],
    };
    combinations().map(rows).collect()
}

/// The row for a step of `dx` and `dy`. All steps longer than 5 share the last.
pub(super) fn distance_row(dx: usize, dy: usize) -> usize {
    let (far, near) = (dx.max(dy), dx.min(dy));
    (DISTANCE_ROWS.start + far * (far + 1) / 2 + near).min(DISTANCE_ROWS.end - 1)
}

#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Weights(pub(super) Vec<Row>);

impl Weights {
    /// The weights that `expert` plays with by default.
    pub fn bundled() -> Self {
        Self::parse(include_str!("weights.txt")).expect("the bundled weights are whole")
    }

    /// The sum of some rows.
    pub(super) fn sum(&self, rows: &[usize]) -> Row {
        let mut sum = [0.0; WIDTH];
        for &row in rows {
            add_scaled(&mut sum, &self.0[row], 1.0);
        }
        sum
    }

    /// Reads what [`Weights::to_text`] writes.
    pub fn parse(text: &str) -> Result<Self, String> {
        const FIX: &str = "write the file with `arena train gomoku`";
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        if lines.next().is_none_or(|(_, line)| !line.eq_ignore_ascii_case(HEADER)) {
            return Err(format!("it does not start with `{HEADER}`; {FIX}"));
        }

        let read = |(number, line): (usize, &str)| {
            let words = line.split_whitespace().take(WIDTH + 1);
            let row: Option<Vec<_>> = words.map(|word| word.parse::<i16>().ok()).collect();
            let row = row.and_then(|row| <[i16; WIDTH]>::try_from(row).ok());
            let row = row.ok_or(format!("line {number} is not {WIDTH} 16-bit numbers; {FIX}"))?;
            Ok(row.map(|parts| f32::from(parts) / PARTS))
        };

        let rows: Vec<Row> = lines.take(ROWS + 1).map(read).collect::<Result<_, String>>()?;
        if rows.len() != ROWS {
            return Err(format!("it does not have {ROWS} rows; {FIX}"));
        }

        Ok(Self(rows))
    }

    pub fn to_text(&self) -> String {
        let line = |row: &Row| row.map(|weight| ((weight * PARTS).round() as i16).to_string());
        self.0.iter().fold(format!("{HEADER}\n"), |text, row| text + &line(row).join(" ") + "\n")
    }
}

#[inline]
pub(super) fn add_scaled(sum: &mut [f32], terms: &[f32], factor: f32) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
