//! The rules, the solution and the learner against exact counts and reference figures.

use arena_core::model::{InputError, Notation, Position};

use super::solution::Solution;
use super::training::{Odds, Opponent, Policy, Training};
use super::*;

/// How many of the boards X has won, O has won, and are drawn.
fn results(boards: impl IntoIterator<Item = Board>) -> [usize; 3] {
    let mut counts = [0; 3];
    for board in boards.into_iter().filter(|board| board.is_over()) {
        counts[board.winner().unwrap_or(2)] += 1;
    }
    counts
}

fn ends_of_games(board: Board) -> Vec<Board> {
    if board.is_over() {
        return vec![board];
    }
    board.free().flat_map(|square| ends_of_games(board.after(square))).collect()
}

#[track_caller]
fn assert_odds(odds: Odds, win: f64, loss: f64) {
    let errors = [odds.win - win, odds.loss - loss, odds.draw - (1.0 - win - loss)];
    assert!(errors.iter().all(|error| error.abs() < 1e-10), "{odds:?}");
}

#[test]
fn there_are_5478_positions_and_255168_games() {
    assert_eq!(Board::all().len(), 5478);
    assert_eq!(results(Board::all()), [626, 316, 16]);
    let games = ends_of_games(Board::default());
    assert_eq!(games.len(), 255_168);
    assert_eq!(results(games), [131_184, 77_904, 46_080]);
}

#[test]
fn random_and_perfect_play_have_the_known_odds() {
    assert_odds(Odds::of(Board::free, 0, Opponent::Random), 737.0 / 1260.0, 121.0 / 420.0);
    let perfect = |board| Opponent::Perfect.moves(board);
    assert_odds(Odds::of(perfect, 0, Opponent::Random), 75257.0 / 77760.0, 0.0);
    assert_odds(Odds::of(perfect, 1, Opponent::Random), 2645.0 / 3402.0, 0.0);
    assert_odds(Odds::of(perfect, 0, Opponent::Perfect), 0.0, 0.0);
}

#[test]
fn the_expert_wins_the_most_that_never_losing_allows() {
    let expert = |board| Cells::only(Solution::of(board).best_against_random);
    for (seat, win) in [(0, 191.0 / 192.0), (1, 866.0 / 945.0)] {
        let odds = Odds::of(expert, seat, Opponent::Random);
        assert_odds(odds, win, 0.0);
        assert_eq!(odds.loss, 0.0);
    }
}

#[test]
fn the_expert_takes_a_win_at_once() {
    for board in Board::all().into_iter().filter(|board| !board.is_over()) {
        let wins = |square| board.after(square).winner().is_some();
        assert_eq!(
            board.free().any(wins),
            wins(Solution::of(board).best_against_random),
            "{board}"
        );
    }
}

/// Mean and standard deviation, in %, of the wins and losses against random and the losses
/// against perfect play.
type Figures = [(f64, f64); 3];

/// Episodes, and the figures as X and as O over 100 training seeds of a separate program.
const CURVE: [(i64, [Figures; 2]); 5] = [
    (0, [[(78.1, 0.0), (17.7, 0.0), (100.0, 0.0)], [(44.0, 0.0), (52.2, 0.0), (100.0, 0.0)]]),
    (100, [[(73.4, 8.6), (18.9, 6.5), (85.6, 29.0)], [(43.8, 4.3), (49.5, 3.9), (98.8, 1.9)]]),
    (1000, [[(81.1, 6.9), (12.6, 5.5), (68.7, 37.6)], [(49.2, 5.2), (39.8, 4.8), (93.1, 4.8)]]),
    (10_000, [[(95.9, 2.6), (1.7, 1.9), (24.4, 36.1)], [(66.2, 5.8), (18.0, 4.8), (65.4, 11.6)]]),
    (50_000, [[(98.8, 0.6), (0.1, 0.4), (2.5, 11.5)], [(86.8, 2.0), (1.4, 0.8), (15.4, 8.6)]]),
];

#[test]
fn the_learning_curve_matches_the_reference() {
    const SEEDS: i64 = 50;
    for (episodes, reference) in CURVE {
        let settings =
            arena_core::model::Params::defaults(&Training::params()).with("episodes", episodes);
        let train = |seed| Training::new(&settings.clone().with("training_seed", seed));
        let policies: Vec<_> =
            (0..SEEDS).map(|seed| train(seed).run(|_| Ok(())).unwrap()).collect();

        for (seat, reference) in reference.into_iter().enumerate() {
            let mean = |figure: &dyn Fn(&Policy) -> f64| {
                100.0 * policies.iter().map(figure).sum::<f64>() / SEEDS as f64
            };
            let found = [
                mean(&|policy| policy.odds(seat, Opponent::Random).win),
                mean(&|policy| policy.odds(seat, Opponent::Random).loss),
                mean(&|policy| policy.odds(seat, Opponent::Perfect).loss),
            ];

            for (found, (mean, deviation)) in found.into_iter().zip(reference) {
                let error = deviation * (1.0 / 100.0 + 1.0 / SEEDS as f64).sqrt();
                let rounding = 0.05;
                assert!(
                    (found - mean).abs() <= 4.0 * error + rounding,
                    "seat {seat} after {episodes} episodes: {found}, not {mean}"
                );
            }
        }
    }
}

fn analyze(moves: Json) -> Result<Json, InputError> {
    let position = Position::from_iter([("moves".to_owned(), moves)]);
    TicTacToe.analyze(&position).map(|analysis| analysis.answer.into())
}

#[test]
fn a_bad_move_is_named_by_its_number() {
    for (moves, cause) in [
        (json!([[0, 0], [0, 0]]), "move 2: [0, 0] is taken by X"),
        (json!([[3, 0]]), "move 1: [3, 0] is off the board"),
        (json!([[0, -1]]), "move 1: [0, -1] is off the board"),
        (json!([[0, 0.5]]), "move 1: write it as [x, y]"),
        (
            json!([[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 2]]),
            "move 6: the game is already over",
        ),
        (json!("a1"), "`moves` must be a list"),
    ] {
        let error = analyze(moves).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn damaged_positions_are_refused_or_consistent() {
    let mut rng = Rng::from_seed(1);
    let odd = [json!(null), json!(-1), json!(u64::MAX), json!(0.5), json!("1"), json!([1])];
    for _ in 0..5000 {
        let length = rng.below(11);
        let mut number = || match rng.below(40) as usize {
            rare if rare < odd.len() => odd[rare].clone(),
            other => json!(other % 3),
        };
        let moves = (0..length).map(|_| json!([number(), number()])).collect();
        if let Ok(answer) = analyze(moves) {
            let free = if answer["result"] == "unfinished" { 9 - length } else { 0 };
            assert_eq!(answer["legal"].as_array().unwrap().len(), free as usize);
        }
    }
}
