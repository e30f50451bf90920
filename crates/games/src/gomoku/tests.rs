//! Tests of the rules and the notations.

use arena_core::model::{Attachment, Drawable, Gesture, InputError, Notation, Picture};

use super::notation::moves::read_moves;
use super::rules::Status;
use super::*;

/// A 15x15 board with these stones, filled up with far-off ones so that `to_move` is to move.
pub(super) fn diagram(rule: Rule, black: &str, white: &str, to_move: Colour) -> Board {
    let [mut black, mut white] = [black, white].map(|text| read_moves(text, 15, 0).unwrap());
    let mut spare = (0..8).map(|x| Point::new(2 * x, 14));
    while black.len() != white.len() + to_move as usize {
        let short = black.len() < white.len() + to_move as usize;
        if short { &mut black } else { &mut white }.extend(spare.next());
    }

    let stone = |ply: usize| [&black, &white][ply % 2][ply / 2];
    let moves: Vec<_> = (0..black.len() + white.len()).map(stone).collect();
    Board::from_moves(15, rule, &moves).unwrap()
}

fn game(setup: impl FnOnce(Params) -> Params) -> Result<Gomoku, Problem> {
    Gomoku::new(&setup(Gomoku::definition().setup_with(&[])?))
}

/// The rows through a point, counted stone by stone.
fn counted_rows(board: &Board, point: Point) -> [usize; 4] {
    let colour = board.stones().at(point);
    let count = |dx: i64, dy: i64| {
        let x = point.x() as i64;
        let y = point.y() as i64;
        let points = (1..).map_while(|k| Point::on_board(x + k * dx, y + k * dy, board.size()));
        points.take_while(|&next| board.stones().at(next) == colour).count()
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].map(|(dx, dy)| 1 + count(dx, dy) + count(-dx, -dy))
}

#[test]
fn random_games_end_when_counting_stones_says_so() {
    let mut rng = Rng::from_seed(1);
    for size in MIN_SIZE..=MAX_SIZE {
        for rule in Rule::ALL.into_iter().cycle().take(60) {
            let mut board = Board::new(size, rule);
            while !board.is_over() {
                let point = rng.pick(board.free_points());
                let colour = board.to_move();
                board.play(point);
                let longest = if rule.needs_exactly_five(colour) { 5 } else { size };
                let won = counted_rows(&board, point).iter().any(|row| (5..=longest).contains(row));
                assert_eq!(board.status() == Status::Five, won, "{:?}", board.moves());
            }
            assert_eq!(board.moves().len() + board.free_points().len(), size * size);
            assert!(board.status() != Status::Draw || board.free_points().is_empty());
        }
    }
}

#[test]
fn an_overline_wins_does_nothing_or_loses_by_the_rule() {
    let six = "2,7 3,7 4,7 6,7 7,7";
    let winners = |black, white, colour| {
        Rule::ALL.map(|rule| {
            let mut board = diagram(rule, black, white, colour);
            board.play(Point::new(5, 7));
            board.winner()
        })
    };

    let black = Some(Colour::Black);
    let white = Some(Colour::White);
    assert_eq!(winners(six, "", Colour::Black), [black, None, white]);
    assert_eq!(winners("", six, Colour::White), [white, None, white]);
}

#[test]
fn renju_forbids_doubles_but_not_their_lookalikes() {
    let cases = [
        ("two threes", "5,7 6,7 7,5 7,6", "", true),
        ("a three that is boxed in", "5,7 6,7 7,5 7,6", "3,7 9,7", false),
        ("two fours", "4,7 5,7 6,7 7,4 7,5 7,6", "3,7 7,3", true),
        ("two fours on one line", "4,7 6,7 8,7 10,7", "", true),
        ("an open four", "4,7 5,7 6,7", "", false),
        ("a four and a three", "4,7 5,7 6,7 7,5 7,6", "3,7", false),
        ("five and two threes", "3,7 4,7 5,7 6,7 7,5 7,6 5,5 6,6", "", false),
        ("a three that needs a forbidden point", "4,7 5,7 7,8 7,9 6,3 6,4 6,5", "6,2", false),
    ];
    for (name, black, white, forbidden) in cases {
        let board = diagram(Rule::Renju, black, white, Colour::Black);
        assert_eq!(board.is_forbidden(Point::new(7, 7)), forbidden, "{name}");
    }
}

#[test]
fn random_openings_are_central_and_unfinished() {
    let mut world = Rng::from_seed(2);
    for (size, stones, central) in [(5, 12, 0..5), (6, 18, 0..6), (15, 24, 4..11), (20, 3, 7..14)] {
        let setup = |setup: Params| setup.with("size", size).with("opening_stones", stones);
        let game = game(|defaults| setup(defaults).with("rule", "renju")).unwrap();
        for deal in 0..200 {
            let board = game.start(deal, &mut world);
            assert!(!board.is_over() && board.moves().len() == stones as usize);
            let is_central = |p: &Point| central.contains(&p.x()) && central.contains(&p.y());
            assert!(board.moves().iter().all(is_central));
        }
    }

    assert!(game(|setup| setup.with("size", 5).with("opening_stones", 13)).is_err());
}

#[test]
fn listed_openings_are_dealt_in_turn() {
    let game = game(|mut setup| {
        setup.attach("openings", Attachment::new("o.txt", "# two\nh8\n\n0,0, 1,-1\n"));
        setup
    });
    let game = game.unwrap();
    let mut world = Rng::from_seed(0);
    assert_eq!([0, 1, 2].map(|deal| game.start(deal, &mut world).moves().len()), [1, 2, 1]);
}

fn read_openings(text: &str, size: usize, rule: Rule) -> Result<Vec<Vec<Point>>, InputError> {
    let openings = openings::Reader::new(size, rule, &Params::default()).read(text)?;
    Ok(openings.into_iter().map(|opening| opening.moves).collect())
}

#[test]
fn both_notations_read_as_people_type_them() {
    let clean = [Point::new(7, 7), Point::new(8, 6), Point::new(5, 7)];
    let lines = [
        "0,0, 1,-1, -2,0",
        "h8i7f8",
        " H8 I7, F8 # a comment",
        "\"0,0\";\"+1,\u{2212}1\";\"\u{2013}2,0\";;",
        "0，0，\t1，-1，\u{a0}-2，0",
        "ｈ８ｉ７ｆ８",
    ];

    for line in lines {
        assert_eq!(read_openings(line, 15, Rule::Renju).unwrap(), [clean], "{line}");
    }
}

#[test]
fn a_bad_opening_is_named_by_line_and_cause() {
    let cases = [
        ("h8\nh8h8", "line 2: move 2 (7,7) repeats move 1"),
        ("h8p1", "move 2 (p1) is off the board, which runs from a1 to o15"),
        ("7,7, 8,8", "numbers count from the centre and run from -7 to 7"),
        ("0,0, 1", "move 2 is not a pair of numbers"),
        ("h8 1,1", "move 2 is not a letter and a number"),
        ("0.5,1", "'.' is no part of a move"),
        ("1,99999999999999999999999", "too large"),
        ("a1a2b1b2c1c2d1d2e1", "move 9 ends the game"),
        ("a1a2b1b2c1c2d1d2e1e2", "comes after move 9 made five"),
        ("# nothing\n", "holds no opening"),
    ];
    for (text, cause) in cases {
        let error = read_openings(text, 15, Rule::Freestyle).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn damaged_openings_and_positions_are_read_or_refused() {
    let mut rng = Rng::from_seed(3);
    let noise: Vec<char> = "0123456789-+,.[]\"ehzZ #\n\0é，".chars().collect();
    let mut damage = |clean: &str| {
        let mut text: Vec<char> = clean.chars().collect();
        for _ in 0..=rng.below(4) {
            let at = rng.below(text.len() as u32) as usize;
            let added = vec![rng.pick(&noise); rng.pick(&[0, 1, 1, 25])];
            text.splice(at..at + rng.below(2) as usize, added);
        }
        String::from_iter(text)
    };
    let game = Gomoku::plain(15, Rule::Renju);

    let mut read = [0; 2];
    for _ in 0..5000 {
        if let Ok(openings) = read_openings(&damage("0,0, 1,-1, -2,0\nh8i7f8"), 15, Rule::Renju) {
            let playable = |moves: &Vec<_>| Board::from_moves(15, Rule::Renju, moves).is_ok();
            assert!(openings.iter().all(playable));
            read[0] += 1;
        }
        if let Ok(position) = serde_json::from_str(&damage(r#"{"moves":[[7,7],[8,6],[14,0]]}"#)) {
            read[1] += usize::from(game.analyze(&position).is_ok());
        }
    }

    assert!(read.iter().all(|count| (50..4000).contains(count)), "{read:?}");
}

#[test]
fn a_person_sees_forbidden_points_and_cannot_play_them() {
    let game = Gomoku::plain(15, Rule::Renju);
    let board = diagram(Rule::Renju, "5,7 6,7 7,5 7,6", "", Colour::Black);
    let Picture::Grid { tiles, .. } = game.frame(&board, None).picture else { panic!("no grid") };
    assert_eq!(String::from_iter(tiles[7 * 15..][4..9].iter().map(|tile| tile.glyph)), ".xx!.");

    let read = |gesture| game.read_gesture(&board, gesture);
    assert!(read(Gesture::Point { x: 7, y: 7 }).unwrap_err().to_string().contains("forbidden"));
    assert!(read(Gesture::Text("5,7")).unwrap_err().to_string().contains("taken"));
    assert!(read(Gesture::Point { x: 15, y: 0 }).is_err());
    assert_eq!(read(Gesture::Text(" C2 ")), Ok(Point::new(2, 1)));
}

#[test]
fn sgf_holds_the_players_the_result_and_the_moves() {
    let moves = read_moves("a1a2b1b2c1c2d1d2e1", 9, 0).unwrap();
    let board = Board::from_moves(9, Rule::Standard, &moves).unwrap();
    assert_eq!(
        notation::sgf::write(&board, ["a[1]", "b"]),
        "(;FF[4]GM[4]CA[UTF-8]SZ[9]RU[standard]PB[a[1\\]]PW[b]RE[B+]\n\
         ;B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea])\n"
    );
}
