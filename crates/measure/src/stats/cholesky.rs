//! Solving with a covariance matrix, in an order of sums that is the same on every machine.

/// Rounding can leave a matrix that is nearly singular without a positive pivot.
const MIN_PIVOT: f64 = 1e-10;

/// The lower triangle L, by rows, of a matrix L Lᵀ.
pub(super) struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Factors the symmetric matrix whose `entry` is asked by row and column.
    pub fn new(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut factor = Self { rows: Vec::with_capacity(size) };
        for index in 0..size {
            let mut row = factor.forward((0..index).map(|column| entry(index, column)));
            row.push((entry(index, index) - dot(&row, &row)).max(MIN_PIVOT).sqrt());
            factor.rows.push(row);
        }

        factor
    }

    /// Solves L x = `right`.
    pub fn forward(&self, right: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.rows.len() + 1);
        for (row, value) in self.rows.iter().zip(right) {
            let known = solved.len();
            solved.push((value - dot(&row[..known], &solved)) / row[known]);
        }

        solved
    }

    /// Solves Lᵀ x = `right`.
    pub fn backward(&self, mut right: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.rows.iter().enumerate().rev() {
            let solved = right[index] / row[index];
            right.iter_mut().zip(row).for_each(|(value, factor)| *value -= solved * factor);
            right[index] = solved;
        }

        right
    }

    pub fn log_determinant(&self) -> f64 {
        self.rows.iter().enumerate().map(|(index, row)| 2.0 * libm::log(row[index])).sum()
    }
}

/// The sum of products of two lists of one length, in lanes that the compiler can vectorise.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        sums = [0, 1, 2, 3].map(|lane| sums[lane] + a[lane] * b[lane]);
    }

    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_system_is_solved() {
        let matrix = [[4.0, 12.0, -16.0], [12.0, 37.0, -43.0], [-16.0, -43.0, 98.0]];
        let factor = Cholesky::new(3, |row, column| matrix[row][column]);
        let right = matrix.map(|row| dot(&row, &[1.0, 2.0, 3.0]));

        assert_eq!(factor.backward(factor.forward(right.into_iter())), [1.0, 2.0, 3.0]);
        assert!((factor.log_determinant() - 36_f64.ln()).abs() < 1e-12);
    }
}
