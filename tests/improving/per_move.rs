//! `--per-move`: a row for every decision, in every game.

use serde_json::{Value, json};

use crate::common::{Scratch, json_lines};

/// A few quick games of each kind.
const SPECS: [(&str, &str); 6] = [
    ("snake", "agents = ['greedy']\nsetup = { size = 5 }"),
    ("pacman", "agents = ['reflex']\nsetup = { layout = 'courtyard' }"),
    ("tictactoe", "agents = ['random']"),
    ("gomoku", "agents = ['pattern']\nopponents = ['random']\nsetup = { size = 9 }"),
    ("doudizhu", "agents = ['fsm']\nopponents = ['random']"),
    ("doudizhu", "agents = ['fsm']\nopponents = ['random']\nsetup = { bidding = true }"),
];

fn played(game: &str, rest: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!("game = '{game}'\nruns = 6\n{rest}"));
    scratch.arena("run s.toml --out r").ok();
    scratch
}

#[test]
fn the_rows_of_a_game_are_its_moves_in_order() {
    for (game, rest) in SPECS {
        let scratch = played(game, rest);
        let rows = json_lines(scratch.arena("report r --per-move --format jsonl").ok());
        for row in &rows {
            assert!(row["legal"].as_array().unwrap().contains(&row["move"]), "{row}");
            assert!(row["state"].is_object(), "{row}");
        }

        for run in [0, 5] {
            let replay = scratch.arena(&format!("replay r --run {run} --format json"));
            let replay: Value = serde_json::from_str(replay.ok()).unwrap();
            let own: Vec<_> = rows.iter().filter(|row| row["run"] == run).collect();
            let moves: Vec<_> = own.iter().map(|row| &row["move"]).collect();
            assert_eq!(json!(moves), replay["moves"], "{game}");
            assert!(own.iter().enumerate().all(|(step, row)| row["step"] == step));
        }
    }
}

#[test]
fn each_seat_has_its_own_outcome_and_sees_only_its_own_cards() {
    let (game, rest) = SPECS[5];
    let rows = json_lines(played(game, rest).arena("report r --per-move --format jsonl").ok());
    for run in 0..6 {
        let own: Vec<_> = rows.iter().filter(|row| row["run"] == run).collect();
        // Whoever plays last has gone out.
        let last = own[own.len() - 1];
        let is_landlord = |row: &Value| row["seat"] == last["state"]["landlord"];
        for row in &own {
            let won = is_landlord(row) == is_landlord(last);
            assert_eq!(row["outcome"], if won { "win" } else { "loss" }, "{row}");
            assert_eq!(row["score"].as_f64().unwrap() > 0.0, won);
            assert_eq!(row["state"]["seat"], row["seat"]);
            assert!(row["state"].get("hands").is_none());
        }
    }
}

#[test]
fn every_format_and_thread_count_gives_the_same_rows() {
    let spec =
        "game = 'tictactoe'\nruns = 300\nagents = ['random', 'perfect']\nsetup.seat = 'second'";
    let scratch = Scratch::with_spec(spec);
    let run = |flags: &str| scratch.arena(&format!("run s.toml --no-save --per-move {flags}"));
    let lines = run("--format jsonl -j 1");
    assert_eq!(lines.ok(), run("--format jsonl -j 3").ok());
    run("-o moves.jsonl").ok();
    assert_eq!(scratch.read("moves.jsonl"), lines.ok());

    let objects = json_lines(lines.ok());
    assert_eq!(serde_json::from_str::<Vec<Value>>(run("--format json").ok()).unwrap(), objects);
    let rows = run("").rows();
    assert_eq!(rows.len(), objects.len());
    for (row, object) in rows.iter().zip(&objects) {
        assert_eq!(row.text("cell_seat"), "second");
        for column in ["seat", "state", "legal", "move"] {
            assert_eq!(serde_json::from_str::<Value>(row.text(column)).unwrap(), object[column]);
        }
    }
}

#[test]
fn what_cannot_hold_the_moves_is_refused_before_any_game() {
    let scratch = Scratch::with_spec("game = 'snake'\nagents = ['greedy']");
    for flags in ["-o m.html", "-o m.xlsx", "--per-game", "--by agent"] {
        scratch.arena(&format!("run s.toml --per-move {flags}")).expect(2, &["--per-move"]);
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn the_library_visits_the_same_rows_and_can_stop() {
    let catalogue = arena::Catalogue::standard();
    let spec = "game = 'snake'\nruns = 2\nagents = ['cycle']\nsetup.size = 4";
    let run = arena::Experiment::from_text(&catalogue, spec).keep_games(true).run().unwrap();
    let mut rows = Vec::new();
    let ended = run.for_each_move(&catalogue, |row| {
        rows.push(json!(row));
        if rows.len() < 10 { Ok(()) } else { Err(arena::Error::Interrupted) }
    });

    assert!(matches!(ended, Err(arena::Error::Interrupted)));
    let printed = Scratch::with_spec(spec).arena("run s.toml --per-move --format jsonl");
    assert_eq!(rows, json_lines(printed.ok())[..10]);
}

#[test]
fn a_move_that_is_a_word_is_picked_without_quotes() {
    let scratch = played("pacman", "agents = ['reflex']");
    let count = |condition: &str| {
        let flags = format!("--per-move --columns move {condition}");
        scratch.arena(&format!("report r {flags}")).rows().len()
    };
    let west = count("--where move=West");
    assert!(west > 0);
    assert_eq!(west + count("--where move!=West"), count(""));
}

#[test]
fn two_whole_hands_are_analysed_without_being_solved() {
    let scratch = played("doudizhu", "agents = ['fsm']\nopponents = ['random']\nsetup.players = 2");
    let rows = scratch.arena("report r --per-move --where run=0 --format jsonl");
    let answers = json_lines(scratch.pipe("analyze doudizhu", rows.ok()).ok());
    assert_eq!(answers[0].get("winning_leads"), Some(&Value::Null));
    assert!(answers.last().unwrap()["winning_leads"].is_array());
}
