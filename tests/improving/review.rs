//! `arena review`, against exact answers and planted blunders.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Scratch, json_lines};

fn played(spec: &str) -> Scratch {
    let scratch = Scratch::with_spec(spec);
    scratch.arena("run s.toml --out r").ok();
    scratch
}

fn review(scratch: &Scratch, flags: &str) -> Vec<Value> {
    json_lines(scratch.arena(&format!("review r --format jsonl {flags}")).ok())
}

/// Each game's rows of `--per-move`.
fn games(scratch: &Scratch) -> BTreeMap<u64, Vec<Value>> {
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
            assert!(2 * row["better_wins"].as_u64().unwrap() > row["trials"].as_u64().unwrap());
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
    assert_eq!(by_review.expect(0, &[&format!("mistake at step {step}")]).ok(), by_step.ok());
    scratch.arena("replay r --step 10").expect(2, &["no step 10"]);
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
