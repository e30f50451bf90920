//! The fitted numbers behind the evaluation and the move policy, and the file that holds them.
//!
//! They form one table. A combination of shapes has no row of its own: it is the sum of a few rows
//! that similar combinations share, so that rare ones are fitted well too.

mod row;

use arrayvec::ArrayVec;
pub(super) use row::{Row, WIDTH};

use super::shape::{SHAPES, Shape};
use super::threat::{PAIRS, combinations, pair};

/// The policy's table has a pair of columns for each kind of position.
pub(super) const SITUATIONS: usize = 4;

/// The rows that combinations share: one for each shape, and two for each pair of shapes.
pub(super) const CROSS_ROWS: usize = SHAPES + 2 * PAIRS;
const DISTANCE_ROWS: usize = 22;

/// The first row of each part of the table.
pub(super) mod part {
    use super::{CROSS_ROWS, DISTANCE_ROWS, SHAPES, WIDTH};

    /// A point's terms, by the mover's cross. The enemy's cross gives them with swapped halves.
    pub const TERMS: usize = 0;
    /// How much of the terms a line takes, by the point's shape on it, with halves as above.
    pub const GATES: usize = TERMS + CROSS_ROWS;
    pub const LINE_BIAS: usize = GATES + SHAPES;
    /// The hidden layer's weights for the sum of all terms, and for that of the lines' squares.
    pub const FROM_TERMS: usize = LINE_BIAS + 1;
    pub const FROM_SQUARES: usize = FROM_TERMS + WIDTH;
    pub const HIDDEN_BIAS: usize = FROM_SQUARES + WIDTH;
    pub const OUTPUT: usize = HIDDEN_BIAS + 1;
    /// The policy's table, by the mover's cross in the even columns and the enemy's in the odd ones.
    pub const RATINGS: usize = OUTPUT + 1;
    /// The same by the distance from the last move, and from the one before.
    pub const DISTANCES: usize = RATINGS + CROSS_ROWS;
    /// A move's merits by its crosses, with halves as for the terms.
    pub const MOVE_TERMS: usize = DISTANCES + DISTANCE_ROWS;
    /// How much of a line the merits take, by the mover's shape on it, then by the enemy's.
    pub const MOVE_GATES: usize = MOVE_TERMS + CROSS_ROWS;
    /// From the hidden layer to the aims, which say how much each merit counts.
    pub const TO_AIMS: usize = MOVE_GATES + 2 * SHAPES;
    pub const AIM_BIAS: usize = TO_AIMS + WIDTH;
    pub const END: usize = AIM_BIAS + 1;
}

const HEADER: &str = "arena gomoku weights 2";
const FIRST_HEADER: &str = "arena gomoku weights 1";
const FIX: &str = "write the file with `arena train gomoku`";
/// The file holds whole multiples of one part in this many.
const PARTS: f32 = 4096.0;

/// Which of the [`CROSS_ROWS`] add up to a combination: one for each shape, one for the strongest
/// two, and one for the strongest with each of the weaker two.
pub(super) fn rows_of([a, b, c, d]: [usize; 4]) -> ArrayVec<usize, 7> {
    let strongest = SHAPES;
    let weaker = SHAPES + PAIRS;
    match a {
        // A dead point counts for nothing, as one with a stone does.
        0 => ArrayVec::new(),
        _ => [a, b, c, d, strongest + pair(a, b), weaker + pair(a, c), weaker + pair(a, d)].into(),
    }
}

/// The strongest shape that one of the [`CROSS_ROWS`] is about.
pub(super) fn shape_of(row: usize) -> Shape {
    let Some(number) = row.checked_sub(SHAPES) else { return Shape::ALL[row] };
    Shape::ALL[(1..SHAPES).take_while(|&shape| pair(shape, 0) <= number % PAIRS).count()]
}

/// The row for a step of `dx` and `dy`. All steps longer than 5 share the last.
pub(super) fn distance_row(dx: usize, dy: usize) -> usize {
    part::DISTANCES + pair(dx.max(dy), dx.min(dy)).min(DISTANCE_ROWS - 1)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(super) Vec<Row>);

impl Weights {
    /// The weights that `expert` plays with by default.
    pub fn bundled() -> Self {
        Self::parse(include_str!("weights.txt")).expect("the bundled weights are whole")
    }

    pub(super) fn zero() -> Self {
        Self(vec![Row::default(); part::END])
    }

    /// The sum of some rows of a part.
    #[inline(always)]
    pub(super) fn sum(&self, part: usize, rows: &[usize]) -> Row {
        let mut sum = Row::default();
        for &row in rows {
            sum += self.0[part + row];
        }
        sum
    }

    /// What a part gives each combination, in the order of their numbers.
    pub(super) fn of_combinations(&self, part: usize) -> impl Iterator<Item = Row> {
        combinations().map(move |shapes| self.sum(part, &rows_of(shapes)))
    }

    /// The gate for the mover's shape in the low half of `entry`, and the enemy's in the high.
    #[inline(always)]
    pub(super) fn gate(&self, entry: u8) -> Row {
        let gates = &self.0[part::GATES..];
        gates[usize::from(entry & 15)] + gates[usize::from(entry >> 4)].swapped()
    }

    /// The same for a move's merits.
    #[inline(always)]
    pub(super) fn move_gate(&self, entry: u8) -> Row {
        let gates = &self.0[part::MOVE_GATES..];
        gates[usize::from(entry & 15)] + gates[SHAPES + usize::from(entry >> 4)]
    }

    /// The sum of a line without points, which is alike for both colours.
    #[inline(always)]
    pub(super) fn line_bias(&self) -> Row {
        self.0[part::LINE_BIAS] + self.0[part::LINE_BIAS].swapped()
    }

    /// Reads what [`Weights::to_text`] writes, or a file of version 1.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        match lines.next().map(|(_, line)| line.to_ascii_lowercase()).as_deref() {
            Some(HEADER) => Ok(Self(read(lines, part::END)?.into_iter().map(Row).collect())),
            Some(FIRST_HEADER) => {
                Ok(Self::from_first(&read(lines, CROSS_ROWS + DISTANCE_ROWS + 1)?))
            }
            _ => Err(format!("it does not start with `{HEADER}`; {FIX}")),
        }
    }

    /// Version 1 is this network without lines and without the second look. A row holds terms and
    /// ratings. The sum of the terms is itself the hidden layer, of half the width, whose biases
    /// and output weights are the last row.
    fn from_first(rows: &[[f32; WIDTH + 2 * SITUATIONS]]) -> Self {
        // Its terms are too large for ours, so the hidden layer makes up for a smaller scale.
        const SCALE: f32 = 4.0;
        let mut weights = Self::zero();
        let half = WIDTH / 2;
        let (last, rows) = rows.split_last().expect("they have been counted");

        for (nth, row) in rows.iter().enumerate() {
            weights.0[part::RATINGS + nth].0[..2 * SITUATIONS].copy_from_slice(&row[WIDTH..]);
            if nth < CROSS_ROWS {
                weights.0[part::TERMS + nth].0 = std::array::from_fn(|column| row[column] / SCALE);
            }
        }

        for unit in 0..half {
            weights.0[part::FROM_TERMS + unit].0[unit] = SCALE;
            weights.0[part::HIDDEN_BIAS].0[unit] = last[unit];
            weights.0[part::OUTPUT].0[unit] = last[half + unit];
        }
        weights
    }

    pub fn to_text(&self) -> String {
        let line = |row: &Row| row.0.map(|weight| ((weight * PARTS).round() as i16).to_string());
        self.0.iter().fold(format!("{HEADER}\n"), |text, row| text + &line(row).join(" ") + "\n")
    }
}

/// Reads `count` rows of `N` weights from numbered lines.
fn read<'a, const N: usize>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    count: usize,
) -> Result<Vec<[f32; N]>, String> {
    let read_row = |(number, line): (usize, &str)| {
        let words = line.split_whitespace().take(N + 1);
        let row: Option<Vec<_>> = words.map(|word| word.parse::<i16>().ok()).collect();
        let row = row.and_then(|row| <[i16; N]>::try_from(row).ok());
        let row = row.ok_or_else(|| format!("line {number} is not {N} 16-bit numbers; {FIX}"))?;
        Ok(row.map(|parts| f32::from(parts) / PARTS))
    };

    let rows: Vec<_> = lines.take(count + 1).map(read_row).collect::<Result<_, String>>()?;
    if rows.len() != count {
        return Err(format!("it does not have {count} rows; {FIX}"));
    }
    Ok(rows)
}
