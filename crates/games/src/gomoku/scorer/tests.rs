//! The scorer against a plain reading of the table, in text.

use arena_core::model::Rng;

use super::*;

const TABLE: [(i32, &str); 8] = [
    (50_000, "XXXXX"),
    (4320, ".XXXX."),
    (800, ".XXX. XXXX. .XXXX"),
    (720, ".XX.X. .X.XX. XX.XX .XXX.X X.XXX."),
    (700, "XXX.X"),
    (120, "..XX.."),
    (100, ".X.X."),
    (20, "..X.."),
];

fn scorer(game: &Gomoku, params: &Params, literal: bool) -> Scorer {
    Scorer::new(game, PatternScores::of(params, literal).unwrap().into())
}

fn score_in_text(board: &Board, point: Point, colour: Colour, literal: bool) -> i32 {
    let score = |(dx, dy): (i64, i64)| {
        let cell = |k: i64| {
            let x = point.x() as i64 + k * dx;
            let y = point.y() as i64 + k * dy;
            match Point::on_board(x, y, board.size()).map(|near| board.stones().at(near)) {
                Some(stone) if k == 0 || stone == Some(colour) => 'X',
                Some(None) => '.',
                _ => '#',
            }
        };
        let window: String = (-6..=6).map(cell).collect();
        let rows = TABLE.into_iter().chain((!literal).then_some((700, "X.XXX")));
        let patterns = rows.flat_map(|(score, row)| row.split(' ').map(move |text| (score, text)));
        let found = patterns.filter(|(_, text)| {
            if literal { &window } else { &window[7 - text.len()..6 + text.len()] }.contains(text)
        });
        let scores = found.map(|(score, _)| score);
        if literal { scores.sum() } else { scores.max().unwrap_or(0) }
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().map(score).sum()
}

#[test]
fn kept_scores_equal_those_read_from_text() {
    let mut rng = Rng::from_seed(4);
    for (size, literal) in [(5, false), (9, true), (9, false), (22, true), (22, false)] {
        let game = Gomoku::plain(size, Rule::Freestyle);
        let mut scorer = scorer(&game, &Params::defaults(&params()), literal);
        for _ in 0..30 {
            let mut board = Board::new(size, Rule::Freestyle);
            let stones = rng.below((size * size) as u32) as usize;
            while !board.is_over() && board.moves().len() < stones {
                board.play(rng.pick(board.free_points()));
            }
            scorer.sync_with(&board);
            for &point in board.free_points().iter().take(60) {
                for colour in Colour::BOTH {
                    let expected = score_in_text(&board, point, colour, literal);
                    assert_eq!(scorer.score(point, colour), expected, "{:?}", board.moves());
                }
            }
        }
    }
}

#[test]
fn urgent_points_are_own_fives_or_else_blocks_whatever_the_scores() {
    let mut rng = Rng::from_seed(5);
    let mut urgent = 0;
    for rule in Rule::ALL {
        let scores = Params::defaults(&params()).with("scores.five", 0);
        let mut scorer = scorer(&Gomoku::plain(9, rule), &scores, false);
        for _ in 0..60 {
            let mut board = Board::new(9, rule);
            while !board.is_over() {
                scorer.sync_with(&board);
                let mut points = scorer.candidates();
                scorer.keep_urgent(&mut points);

                let allowed = Point::all(9).filter(|&p| board.is_free(p) && !board.is_forbidden(p));
                let allowed: Vec<_> = allowed.collect();
                let fives = [board.to_move(), board.to_move().other()].map(|colour| {
                    Points::from_iter(
                        allowed.iter().copied().filter(|&p| board.makes_five(p, colour)),
                    )
                });

                if let Some(fives) = fives.iter().find(|fives| !fives.is_empty()) {
                    assert_eq!(&points, fives, "{:?}", board.moves());
                    urgent += 1;
                }

                assert!(allowed.is_empty() || points.iter().all(|point| allowed.contains(point)));
                board.play(rng.pick(board.free_points()));
            }
        }
    }

    assert!(urgent > 500, "{urgent}");
}

#[test]
fn a_users_table_scores_blocked_ends_mirrors_and_long_patterns() {
    let table = [("OXX.", 7.5), ("XO", 2.0), ("OX", 1.0), ("X.....X", 30.0)];
    let mut params = Params::defaults(&params());
    for (text, score) in table {
        params.set(&format!("patterns.{text}"), score);
    }

    let mut scorer = scorer(&Gomoku::plain(15, Rule::Freestyle), &params, false);
    let moves = [(0, 7), (14, 14), (14, 2), (7, 11)].map(|(x, y)| Point::new(x, y));
    scorer.sync_with(&Board::from_moves(15, Rule::Freestyle, &moves).unwrap());
    for (x, y, expected) in
        [(1, 7, 7.5), (13, 2, 7.5), (6, 11, 2.0), (8, 11, 1.0), (6, 7, 30.0), (5, 7, 0.0)]
    {
        let score = f64::from(scorer.score(Point::new(x, y), Colour::Black));
        assert_eq!(score / scorer.table.scale(), expected, "{x},{y}");
    }
}
