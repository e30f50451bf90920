//! `arena review`, against exact answers and planted blunders.

use std::collections::BTreeMap;

use arena::Catalogue;
use arena::stepwise::Rules;
use serde_json::{Value, json};

use crate::common::{Scratch, json_lines};

pub(super) fn played(spec: &str) -> Scratch {
    let scratch = Scratch::with_spec(spec);
    scratch.arena("run s.toml --out r").ok();
    scratch
}

pub(super) fn review(scratch: &Scratch, flags: &str) -> Vec<Value> {
    json_lines(scratch.arena(&format!("review r --format jsonl {flags}")).ok())
}

/// Each game's rows of `--per-move`.
pub(super) fn games(scratch: &Scratch) -> BTreeMap<u64, Vec<Value>> {
    let mut games: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in json_lines(scratch.arena("report r --per-move --format jsonl").ok()) {
        games.entry(row["run"].as_u64().unwrap()).or_default().push(row);
    }
    games
}

/// 1, 0 or -1 for the player who holds `own` and is to move, by plain minimax.
fn value(own: u16, other: u16) -> i8 {
    const LINES: [u16; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
    if LINES.iter().any(|line| other & line == *line) {
        return -1;
    }
    let free = (0..9).map(|square| 1 << square).filter(|square| (own | other) & square == 0);
    let mut best = None;
    for square in free {
        best = best.max(Some(-value(other, own | square)));
        if best == Some(1) {
            break;
        }
    }
    best.unwrap_or(0)
}

fn square(mv: &Value) -> u16 {
    1 << (mv[0].as_u64().unwrap() + 3 * mv[1].as_u64().unwrap())
}

#[test]
fn a_perfect_judge_names_the_first_move_that_loses_tictactoe() {
    // A random opponent gives lost games back, and can be beaten.
    for opponent in ["perfect", "random"] {
        let spec = format!(
            "game = 'tictactoe'\nruns = 120\nagents = ['random']\nopponents = ['{opponent}']"
        );
        let scratch = played(&spec);
        let mut rows = review(&scratch, "--judge perfect").into_iter();

        for (run, moves) in games(&scratch) {
            let seat = run as usize % 2;
            if moves[seat]["outcome"] == "win" {
                continue;
            }

            // The agent's moves that lower the value: the step, the position and the new value.
            let mut marks = [0, 0];
            let mut errors = Vec::new();
            for (step, row) in moves.iter().enumerate() {
                let own = marks[step % 2];
                let other = marks[1 - step % 2];
                marks[step % 2] |= square(&row["move"]);
                if step % 2 == seat && step > 0 {
                    let after = -value(other, marks[seat]);
                    errors.extend((after < value(own, other)).then_some((step, own, other, after)));
                }
            }

            let row = rows.next().unwrap();
            assert_eq!(row["run"], run);
            match errors.iter().find(|error| error.3 < 0).or(errors.first()) {
                Some(&(step, own, other, _)) => {
                    assert_eq!((&row["step"], &row["move"]), (&json!(step), &moves[step]["move"]));
                    assert_eq!(-value(other, own | square(&row["better_move"])), value(own, other));
                    assert_eq!(row["verdict"], "mistake");
                }
                None => assert_eq!(
                    (&row["step"], &row["verdict"]),
                    (&json!(null), &json!("never_winnable"))
                ),
            }
        }
        assert!(rows.next().is_none());
    }
}

#[test]
fn every_game_is_reviewed_alike_on_any_number_of_threads() {
    for (spec, flags) in [
        ("game = 'snake'\nagents = ['random']\nsetup.size = 4", ""),
        ("game = 'pacman'\nagents = ['random']\nsetup.layout = 'pantry'", "--set judge.budget=200"),
        (
            "game = 'gomoku'\nagents = ['random']\nopponents = ['pattern']\nsetup.size = 9",
            "--set judge.budget=300",
        ),
        ("game = 'doudizhu'\nagents = ['random']\nopponents = ['fsm']", "--judge control"),
        (
            "game = 'doudizhu'\nagents = ['random']\nopponents = ['fsm']\nsetup.bidding = true",
            "--judge control",
        ),
    ] {
        let scratch = played(&format!("runs = 8\n{spec}"));
        let rows = review(&scratch, &format!("{flags} -j 1"));
        assert_eq!(rows, review(&scratch, &format!("{flags} -j 3")));

        let all = scratch.arena("report r --per-game").rows();
        let not_won = all.iter().filter(|row| !["win", "completed"].contains(&row.text("outcome")));
        assert!(
            not_won
                .map(|row| row.number("run"))
                .eq(rows.iter().map(|row| row["run"].as_f64().unwrap()))
        );

        let games = games(&scratch);
        let mistakes: Vec<_> = rows.iter().filter(|row| row["verdict"] == "mistake").collect();
        assert!(!mistakes.is_empty(), "{spec}");
        for row in mistakes {
            let decision =
                &games[&row["run"].as_u64().unwrap()][row["step"].as_u64().unwrap() as usize];
            assert_eq!(row["move"], decision["move"]);
            assert_ne!(row["move"], row["better_move"]);
            assert!(decision["legal"].as_array().unwrap().contains(&row["better_move"]));
            assert!(row["better_wins"].as_u64().unwrap() > row["move_wins"].as_u64().unwrap());
        }
    }
}

#[test]
fn a_game_that_nobody_could_win_is_called_so() {
    let scratch = played(
        "game = 'doudizhu'\nruns = 2\nagents = ['random']\nopponents = ['solver']\n\
         setup = { deal = '345 AK2', seat = 'first' }",
    );
    for row in review(&scratch, "") {
        assert_eq!((&row["verdict"], &row["step"]), (&json!("never_winnable"), &json!(null)));
    }
}

#[test]
fn a_starved_snake_stalled_at_its_last_meal() {
    let scratch =
        played("game = 'snake'\nruns = 6\nagents = ['random']\nsetup.max_hungry_steps = 40");
    let games = scratch.arena("report r --per-game").rows();
    let rows = review(&scratch, "");

    assert_eq!(rows.len(), 6);
    for (game, row) in games.iter().zip(&rows) {
        assert_eq!((game.text("outcome"), &row["verdict"]), ("starved", &json!("stalled")));
        assert_eq!(row["step"].as_f64(), Some(game.number("steps") - 40.0));
    }
}

#[test]
fn a_spent_budget_is_no_verdict() {
    let scratch = played("game = 'snake'\nruns = 4\nagents = ['random']\nsetup.size = 4");
    let rows = review(&scratch, "--budget 1 --games 2");
    assert_eq!(rows.len(), 2);
    assert!(rows.iter().all(|row| row["verdict"] == "undecided"), "{rows:?}");
}

#[test]
fn a_game_without_chance_is_never_unlucky() {
    let scratch = played(
        "game = 'tictactoe'\nruns = 2\nagents = [{ type = 'minimax', depth = 1 }]\n\
         opponents = ['minimax']",
    );
    // This judge plays as the agent did, and beats a weaker opponent than the real one.
    let rows = review(&scratch, "--judge minimax --set judge.depth=1 --opponent minimax");
    assert!(rows.iter().all(|row| row["verdict"] != "unlucky"), "{rows:?}");
    assert!(rows.iter().any(|row| row["verdict"] == "undecided"), "{rows:?}");
}

#[test]
fn replay_starts_at_the_turning_point() {
    let scratch =
        played("game = 'tictactoe'\nruns = 20\nagents = ['random']\nopponents = ['perfect']");
    let row = review(&scratch, "").into_iter().find(|row| row["verdict"] == "mistake").unwrap();
    let run = &row["run"];
    let step = &row["step"];

    let by_step = scratch.arena(&format!("replay r --run {run} --step {step}"));
    let first_frame = by_step.ok().lines().find(|line| line.starts_with("Frame")).unwrap();
    assert!(first_frame.starts_with(&format!("Frame {step} of")), "{first_frame}");
    let by_review = scratch.arena(&format!("replay r --run {run} --review"));
    let text = by_review.expect(0, &[&format!("mistake at step {step}")]).ok();
    assert_eq!(text.lines().find(|line| line.starts_with("Frame")), Some(first_frame));
    scratch.arena("replay r --step 10").expect(2, &["no step 10"]);
}

/// The square that stands after a mark's bracket in a frame of text, by the numbers beside it.
fn marked_square(frame: &str, bracket: char) -> String {
    let find = |sign| frame.lines().find_map(|line| Some((line, line.find(sign)?)));
    // Side by side, the second mark opens with a bar.
    let (line, place) = find(bracket).or_else(|| find('|')).unwrap();
    format!("{},{}", (place - 2) / 2, line[..2].trim())
}

#[test]
fn both_moves_are_marked_on_the_squares_that_the_key_names() {
    for spec in [
        "game = 'snake'\nagents = ['random']\nsetup.size = 4",
        "game = 'pacman'\nagents = ['random']\nsetup.layout = 'nook'",
        "game = 'tictactoe'\nagents = ['random']\nopponents = ['perfect']",
        "game = 'gomoku'\nagents = ['random']\nopponents = ['alphabeta']\n\
         setup = { size = 5, opening_stones = 12 }",
    ] {
        let scratch = played(&format!("runs = 8\n{spec}"));
        let is_mistake = |row: &Value| row["verdict"] == "mistake" && row["move"] != "Stop";
        let row = review(&scratch, "").into_iter().find(is_mistake).expect(spec);
        let replay = format!("replay r --run {} --review", row["run"]);
        let output = scratch.arena(&replay);
        let parts: Vec<_> = output.ok().split("\n\n").collect();
        let key = parts[0].lines().last().unwrap();
        let (board, _caption) = parts[1].rsplit_once('\n').unwrap();

        let entries =
            key.split("   ").zip([('(', "played", "move"), ('[', "better", "better_move")]);
        for (entry, (bracket, label, column)) in entries {
            let square = marked_square(board, bracket);
            let is_named = entry.ends_with(&square) || entry.ends_with("standing still");
            assert!(entry.contains(label) && is_named, "{key}\n{board}");
            if let Some([x, y]) = row[column].as_array().map(Vec::as_slice) {
                assert_eq!(square, format!("{x},{y}"));
            }
        }
        assert!(!parts[2].lines().any(|line| line.starts_with(' ') && line.contains('[')));

        // In a picture, each mark's colour shows in the key, and once more on the board.
        scratch.arena(&format!("{replay} -o a.svg")).ok();
        let svg = scratch.read("a.svg");
        for colours in [["#d53e00", "#ff8f3f"], ["#0060b8", "#7fd4ff"]] {
            assert_eq!(colours.map(|colour| svg.matches(colour).count()).iter().sum::<usize>(), 2);
        }
    }
}

#[test]
fn cards_are_marked_in_the_hand_and_named_in_words() {
    let scratch = played(
        "game = 'doudizhu'\nruns = 12\nagents = ['random']\nopponents = ['solver']\n\
         setup = { deal = '5QQQ K', seat = 'first' }",
    );
    let row = review(&scratch, "").into_iter().find(|row| row["move"] == "5").unwrap();
    let output = scratch.arena(&format!("replay r --run {} --review", row["run"]));
    let lines: Vec<_> = output.ok().lines().collect();

    assert!(lines[1].starts_with("The landlord led a single 5. "), "{}", lines[1]);
    let hand = lines[5].find("5QQQ").unwrap();
    assert_eq!(lines[6], format!("{}(5)", " ".repeat(hand - 1)));
    assert_eq!(lines[7].trim().replace(['[', ']', ' '], ""), row["better_move"].as_str().unwrap());
}

#[test]
fn a_review_opens_with_what_the_mistakes_have_in_common() {
    let scratch = played(
        "game = 'snake'\nruns = 20\nagents = [{ type = 'formula', formula = '-food_distance' }]",
    );
    let output = scratch.arena("review r --format table");
    let first_line = output.ok().lines().next().unwrap();
    assert!(first_line.contains("of 20 mistakes cut the head off from the tail"), "{first_line}");
    // This snake heads for the food on every move.
    assert!(!output.stdout.contains("food"), "{}", output.stdout);

    assert!(scratch.arena("review r --games 3 --format table").ok().contains("no pattern"));
    assert!(scratch.arena("review r --format csv").ok().starts_with("run,step,move,better_move,"));
    scratch.arena("review r -o page.html").ok();
    let page = scratch.read("page.html");
    assert!(page.find("cut the head off").unwrap() < page.find("<canvas").unwrap());
}

#[test]
fn every_phrase_of_a_game_is_about_one_of_its_terms() {
    for game in ["snake", "pacman", "gomoku", "tictactoe", "doudizhu"] {
        let state = Rules::open(&Catalogue::standard(), game, &[]).unwrap().deal(1, 0);
        let terms = state.terms(0).unwrap();
        let phrases = state.position().rules().phrases();
        assert!(!phrases.is_empty());
        for phrase in phrases {
            assert!(terms.contains_key(phrase.term), "{game} has no {}", phrase.term);
        }
    }
}

#[test]
fn a_page_says_so_if_nothing_was_lost() {
    let scratch = played("game = 'snake'\nruns = 2\nagents = ['cycle']\nsetup.size = 4");
    scratch.arena("review r -o page.html").ok();
    let page = scratch.read("page.html");
    assert!(page.contains("no game to review") && !page.contains("<table"));
}

#[test]
fn bad_flags_name_their_fix() {
    let scratch = played("game = 'snake'\nruns = 2\nagents = ['cycle']\nsetup.size = 4");
    for (flags, words) in [
        ("--judge exprt", "`expert`"),
        ("--set judge.budgt=3", "`budget`"),
        ("--set size=3", "judge.KEY=VALUE"),
        ("--cell 1", "no cell 1"),
        ("--run 2", "no run 2"),
        ("--run 1", "was won"),
        ("--opponent greedy", "no opponent"),
    ] {
        scratch.arena(&format!("review r {flags}")).expect(2, &[words]);
    }
    assert!(scratch.arena("review r").expect(0, &["no game that was not won"]).rows().is_empty());
}
