//! `arena analyze` reads what outside agents get, and warns of keys that it does not read.

use serde_json::{Value, json};

use super::analyze;
use super::records::{PSQ, SGF};
use crate::common::{Scratch, json_lines};

/// Its ghosts do not move in the order of their columns.
const MAZE: &str = "%%%%%%%%%\n%2..o..1%\n%.%%.%%.%\n%o..P..G%\n%%%%%%%%%";

/// The rows of `--per-move` of an agent against itself.
pub fn decisions(game: &str, setup: &str, agent: &str) -> Vec<Value> {
    let spec = format!("game = '{game}'\nruns = 2\nsetup = [{setup}]\nagents = ['{agent}']");
    let scratch = Scratch::with_spec(&spec);
    scratch.write("m.lay", MAZE);
    json_lines(scratch.arena("run s.toml --no-save --per-move --format jsonl").ok())
}

#[test]
fn every_game_reads_its_own_state() {
    let tables =
        "{ deal = '3445TJ 5689K2' }, { bidding = true }, { players = 4, bidding = true }, {}";
    for (game, setup, agent) in [
        ("snake", "{ width = 5, height = 4 }", "greedy"),
        (
            "pacman",
            "{ layout = 'm.lay' }, { layout = 'cellar', ghosts = 1, max_steps = 60 }",
            "alphabeta",
        ),
        ("gomoku", "{ size = 9, rule = 'renju' }", "alphabeta"),
        ("tictactoe", "{}", "alphabeta"),
        ("doudizhu", tables, "fsm"),
    ] {
        let rows = decisions(game, setup, agent);
        for whole_rows in [false, true] {
            let line = |row: &Value| format!("{}\n", if whole_rows { row } else { &row["state"] });
            let lines: String = rows.iter().map(line).collect();
            let output = Scratch::new().pipe(&format!("analyze {game} --agent {agent}"), &lines);
            let answers = json_lines(output.ok());
            assert_eq!((answers.len(), &*output.stderr), (rows.len(), ""));

            for (answer, row) in answers.iter().zip(&rows) {
                assert!(game == "gomoku" || answer["legal"] == row["legal"], "{answer}\n{row}");
                assert!(game == "snake" || answer["move"] == row["move"], "{answer}\n{row}");
            }
        }
    }
}

#[test]
fn a_state_of_another_maze_than_the_one_named_is_refused() {
    let state = decisions("pacman", "{ layout = 'cellar' }", "reflex")[0]["state"].to_string();
    assert!(analyze("pacman --set setup.layout=cellar", &state)[0]["legal"].is_array());
    let error = &analyze("pacman --set setup.layout=warren", &state)[0]["error"];
    assert!(error.as_str().unwrap().contains("`walls`"), "{error}");
}

#[test]
fn a_file_of_records_is_read_from_standard_input() {
    let plain = analyze("gomoku --agent alphabeta", r#"{"moves": "h8i7f8"}"#);
    assert_eq!(analyze("gomoku --agent alphabeta", PSQ), plain);
    assert_eq!(analyze("gomoku --agent alphabeta", &PSQ.replace('\n', "")), plain);
    assert_eq!(analyze("gomoku", &"{\"moves\": []}\r".repeat(2)).len(), 2);
    assert_eq!(
        analyze("gomoku --agent alphabeta", &SGF.repeat(2)),
        [plain.clone(), plain].concat()
    );
    Scratch::new()
        .pipe("analyze gomoku", "\n(;GM[4];B[hh]\n;B[aa])")
        .expect(2, &["line 3: move 2"]);
}

#[test]
fn a_key_that_nearly_matches_is_warned_of_once() {
    for (game, line, meant) in [
        ("gomoku", json!({ "moves": "h8", "rules": "renju" }), "`rule`"),
        ("gomoku", json!({ "moves": "h8", "board_size": 20 }), "`size`"),
        ("doudizhu", json!({ "hand": "345", "last_play": "4" }), "`last`"),
        ("doudizhu", json!({ "hand": "345", "player": 4 }), "`players`"),
        ("pacman", json!({ "moves": [], "layuot": "cellar" }), "`layout`"),
        ("pacman", json!({ "mvoes": ["West"] }), "`moves`"),
    ] {
        let output = Scratch::new().pipe(&format!("analyze {game}"), &format!("{line}\n{line}"));
        assert_eq!(output.expect(0, &["warning: line 1", meant]).stderr.lines().count(), 1);
    }

    let noted = json!({ "moves": "h8", "id": 7, "comment": "", "rule": "renju", "rules": "x" });
    assert_eq!(Scratch::new().pipe("analyze gomoku", &noted.to_string()).stderr, "");
}
