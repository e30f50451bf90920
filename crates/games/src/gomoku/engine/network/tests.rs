//! The quantised network against plain sums.

use std::iter::from_fn;

use arena_core::model::Rng;

use super::accumulator::EvaluationKernel;
use super::*;
use crate::gomoku::Rule;
use crate::gomoku::engine::board::SearchBoard;
use crate::gomoku::engine::board::threat::all_combinations;
use crate::gomoku::engine::move_picker::MovePicker;
use crate::gomoku::engine::tests::random_board;

#[test]
fn kept_sums_and_vector_instructions_change_no_bit() {
    let network = Network::new(&Weights::bundled());
    let mut rng = Rng::from_seed(1);
    for (size, rule) in [(5, Rule::Standard), (15, Rule::Freestyle), (22, Rule::Renju)] {
        let mut board = SearchBoard::new(size, rule);
        let mut kept = Accumulator::new();
        for _ in 0..30 {
            let stones = rng.below((size * size / 2) as u32) as usize;
            board.sync_with(&random_board(size, rule, stones, &mut rng));
            for _ in 0..stones.min(3).min(board.played()) {
                let board_now = &board;
                let network = &network;
                let mut fresh = Accumulator::new();
                EvaluationKernel { accumulator: &mut fresh, board: board_now, network }
                    .run::<QuantisedRow>();
                assert_eq!(kept.evaluate(board_now, network), fresh.evaluation);

                let mut wide = MovePicker::default();
                let mut plain = MovePicker::default();
                let policy = |accumulator, moves| PolicyKernel {
                    board: board_now,
                    network,
                    accumulator,
                    killer: None,
                    moves,
                };
                policy(&kept, &mut wide).run_fastest();
                policy(&fresh, &mut plain).run::<QuantisedRow>();
                assert!(from_fn(|| wide.next()).eq(from_fn(|| plain.next())));
                board.undo();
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
    let rows_of: Vec<_> = all_combinations().map(weights::rows_of).collect();
    let sum = |board: &SearchBoard, mover: Colour, unit: usize| {
        let embedding = |point, colour, column| {
            let rows = &rows_of[board.combination(point, colour).index()];
            rows.iter().map(|&row| weight(row, column) / 8.0).sum::<f32>()
        };
        let both =
            |point| embedding(point, mover, unit) + embedding(point, mover.other(), 16 + unit);
        board.free().iter().map(both).sum::<f32>()
    };

    let empty = SearchBoard::new(9, Rule::Freestyle);
    let mut board = SearchBoard::new(9, Rule::Freestyle);
    let mut largest = 0.0_f32;
    for stones in 0..30 {
        board.sync_with(&random_board(9, Rule::Freestyle, stones, &mut rng));
        let mover = board.to_move();
        let input = |unit| weight(310, unit) + sum(&board, mover, unit) - sum(&empty, mover, unit);
        let output = (0..16).map(|unit| input(unit).max(0.0) * weight(310, 16 + unit));
        let expected = output.sum::<f32>() * ODDS_UNIT as f32;

        let found = Accumulator::new().evaluate(&board, &network) as f32;
        assert!((found - expected).abs() < 10.0, "{found} {expected}");
        largest = largest.max(expected.abs());
    }
    assert!(largest > 100.0, "{largest}");
}
