//! The network's whole numbers against plain sums.

use std::iter::from_fn;

use arena_core::model::Rng;

use super::sums::Evaluation;
use super::*;
use crate::gomoku::Rule;
use crate::gomoku::engine::field::Field;
use crate::gomoku::engine::moves::Moves;
use crate::gomoku::engine::tests::random_board;
use crate::gomoku::engine::threat::combinations;

#[test]
fn kept_sums_and_vector_instructions_change_no_bit() {
    let network = Network::new(&Weights::bundled());
    let mut rng = Rng::from_seed(1);
    for (size, rule) in [(5, Rule::Standard), (15, Rule::Freestyle), (22, Rule::Renju)] {
        let mut field = Field::new(size, rule);
        let mut kept = Sums::new();
        for _ in 0..30 {
            let stones = rng.below((size * size / 2) as u32) as usize;
            field.follow(&random_board(size, rule, stones, &mut rng));
            for _ in 0..stones.min(3).min(field.played()) {
                let field_now = &field;
                let network = &network;
                let mut fresh = Sums::new();
                Evaluation { sums: &mut fresh, field: field_now, network }.run::<Lanes>();
                assert_eq!(kept.evaluate(field_now, network), fresh.evaluation);

                let [mut wide, mut plain] = [Moves::default(), Moves::default()];
                let rating =
                    |sums, moves| Rating { field: field_now, network, sums, killer: None, moves };
                rating(&kept, &mut wide).run_fastest();
                rating(&fresh, &mut plain).run::<Lanes>();
                assert!(from_fn(|| wide.next()).eq(from_fn(|| plain.next())));
                field.undo();
            }
        }
    }
}

#[test]
fn weights_of_version_1_give_the_evaluation_that_they_stood_for() {
    let mut rng = Rng::from_seed(2);
    let mut rows = vec![[0; 40]; 311];
    rows.as_flattened_mut().fill_with(|| rng.below(2001) as i32 - 1000);
    let line = |row: &[i32; 40]| row.map(|number| number.to_string()).join(" ") + "\n";
    let text =
        rows.iter().fold("arena gomoku weights 1\n".to_owned(), |text, row| text + &line(row));
    let network = Network::new(&Weights::parse(&text).unwrap());

    let weight = |row: usize, column: usize| rows[row][column] as f32 / 4096.0;
    let rows_of: Vec<_> = combinations().map(weights::rows_of).collect();
    let sum = |field: &Field, mover: Colour, unit: usize| {
        let term = |point, colour, column| {
            let rows = &rows_of[field.cross(point, colour).combination()];
            rows.iter().map(|&row| weight(row, column) / 8.0).sum::<f32>()
        };
        let both = |point| term(point, mover, unit) + term(point, mover.other(), 16 + unit);
        field.free().iter().map(both).sum::<f32>()
    };

    let empty = Field::new(9, Rule::Freestyle);
    let mut field = Field::new(9, Rule::Freestyle);
    let mut largest = 0.0_f32;
    for stones in 0..30 {
        field.follow(&random_board(9, Rule::Freestyle, stones, &mut rng));
        let mover = field.to_move();
        let input = |unit| weight(310, unit) + sum(&field, mover, unit) - sum(&empty, mover, unit);
        let output = (0..16).map(|unit| input(unit).max(0.0) * weight(310, 16 + unit));
        let expected = output.sum::<f32>() * ODDS_UNIT as f32;

        let found = Sums::new().evaluate(&field, &network) as f32;
        assert!((found - expected).abs() < 10.0, "{found} {expected}");
        largest = largest.max(expected.abs());
    }
    assert!(largest > 100.0, "{largest}");
}
