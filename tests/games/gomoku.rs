//! Gomoku through the binary: conformance data, reference figures, and bad input.

use crate::common::{Row, Scratch, json_lines, project, shared, summary};
use serde_json::{Value, json};

/// The one row of a match. `setup`, `agent` and `opponent` are the keys of inline tables.
fn play(runs: u32, setup: &str, agent: &str, opponent: &str) -> Row {
    let spec = format!(
        "game = 'gomoku'\nruns = {runs}\nsetup = {{ {setup} }}\n\
         agents = [{{ {agent} }}]\nopponents = [{{ {opponent} }}]"
    );
    summary(&spec).remove(0)
}

fn analyze(options: &str, positions: &str) -> Vec<Value> {
    json_lines(Scratch::new().pipe(&format!("analyze gomoku {options}"), positions).ok())
}

/// The standard error of a rate over this many games.
fn standard_error(rate: f64, games: f64) -> f64 {
    (rate * (1.0 - rate) / games).sqrt()
}

const EMPTY_AS_BLACK: &str = "opening_stones = 0, seat = 'first'";
const RANDOM: &str = "type = 'random'";
const PATTERN: &str = "type = 'pattern'";
const LITERAL: &str = "type = 'pattern', literal = true";

#[test]
fn random_games_match_the_reference() {
    let row = play(100_000, EMPTY_AS_BLACK, RANDOM, RANDOM);
    row.assert_near("win_rate", 0.507, standard_error(0.507, 100_000.0));
    row.assert_near("avg_steps", 109.1, 0.1);
}

#[test]
fn pattern_beats_random_as_quickly_as_the_reference() {
    for (seat, plies) in [("first", 10.6), ("second", 13.2)] {
        let row = play(1000, &format!("opening_stones = 0, seat = '{seat}'"), PATTERN, RANDOM);
        assert_eq!(row.number("win_rate"), 1.0);
        row.assert_near("avg_steps", plies, 0.1);
    }
}

#[test]
fn both_readings_play_as_the_reference_does() {
    let self_play = [
        (LITERAL, "seat = 'first'", [267.0, 125.0], 1000.0),
        (PATTERN, "seat = 'first'", [301.0, 146.0], 1000.0),
        (PATTERN, EMPTY_AS_BLACK, [28.0, 164.0], 500.0),
    ];

    for (agent, setup, [black, white], games) in self_play {
        let row = play(1000, setup, agent, agent);
        row.assert_near("win_rate", black / games, standard_error(black / games, games));
        row.assert_near("loss_rate", white / games, standard_error(white / games, games));
    }
    play(1000, "", PATTERN, LITERAL).assert_near("avg_score", 0.536, 0.008);
}

#[test]
fn only_the_literal_reading_blocks_when_it_could_make_five() {
    let position =
        r#"{"moves":[[3,3],[3,10],[4,3],[4,10],[5,3],[5,10],[6,3],[6,10],[2,10],[2,3]]}"#;
    let chosen = |options| analyze(options, position).remove(0)["move"].take();
    assert_eq!(chosen("--agent pattern --set agent.literal=true"), json!([7, 10]));
    assert_eq!(chosen("--agent pattern"), json!([7, 3]));
    assert_eq!(chosen("--agent pattern --set agent.scores.five=0"), json!([7, 3]));
}

#[test]
fn scores_can_be_overridden_and_swept() {
    let rows = summary(
        "game = 'gomoku'\nruns = 200\n[[agents]]\ntype = 'pattern'\nscores.open_four = [0, 4320]\n\
         [[opponents]]\ntype = 'pattern'",
    );
    assert_eq!(rows[0].text("scores.open_four"), "0");
    assert!(rows[0].number("avg_score_hi") < rows[1].number("avg_score_lo"));
}

#[test]
fn alphabeta_plays_as_minimax_does_from_fewer_nodes() {
    let search = |name| {
        play(10, "size = 9, rule = 'renju'", &format!("type = '{name}', width = 4"), PATTERN)
    };
    let slow = search("minimax");
    let fast = search("alphabeta");
    for column in ["avg_score", "avg_steps", "avg_steps_hi"] {
        assert_eq!(slow.text(column), fast.text(column));
    }
    assert!(fast.number("avg_nodes") < slow.number("avg_nodes"));
}

#[test]
fn searches_beat_weaker_agents() {
    assert!(play(60, "", "type = 'alphabeta', depth = 4", PATTERN).number("avg_score") >= 0.7);
    let mcts = play(20, "size = 9", "type = 'mcts', simulations = 1000", RANDOM);
    assert!(mcts.number("avg_score") >= 0.9);
    for rule in ["freestyle", "standard", "renju"] {
        let row = play(30, &format!("rule = '{rule}'"), "type = 'expert', budget = 5000", PATTERN);
        assert!(row.number("avg_score") >= 0.85, "{row:?}");
    }
}

#[test]
fn expert_plays_the_same_games_on_any_threads() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 12\nsetup = { size = [5, 22], rule = 'renju' }\n\
         agents = [{ type = 'expert', budget = 500 }]",
    );
    let run = |threads| scratch.arena(&format!("run s.toml --no-save --per-game -j {threads}"));
    assert_eq!(run(1).ok(), run(3).ok());
}

#[test]
fn a_clock_ends_a_search_that_has_no_budget() {
    let answers = analyze("--agent expert --set agent.move_time=0.01", r#"{"moves":"h8i9"}"#);
    assert!(answers[0]["move"].is_array() && answers[0].get("win_in").is_none());
}

#[test]
fn analyze_gives_the_result_under_each_rule() {
    let six = |rule| format!(r#"{{"rule":"{rule}","size":9,"moves":"a1a3b1b3c1c3e1e3f1f3d1"}}"#);
    let answers = analyze("", &["freestyle", "standard", "Renju"].map(six).join("\n"));
    let results: Vec<_> = answers.iter().map(|answer| &answer["result"]).collect();
    assert_eq!(results, ["black", "unfinished", "white"]);
}

#[test]
fn a_bad_position_is_refused_with_its_cause() {
    let cases = [
        (r#"{"moves":[[7,7],[15,0]]}"#, "move 2 (15,0) is off the board"),
        (r#"{"moves":[[7,7],[7,7]]}"#, "repeats move 1"),
        (r#"{"moves":[7,7]}"#, "move 1 is not two whole numbers"),
        (r#"{"move":[]}"#, "`moves` is missing"),
    ];
    for (position, cause) in cases {
        Scratch::new().pipe("analyze gomoku", position).expect(2, &[cause]);
    }
}

const WITH_OPENINGS: &str = "game = 'gomoku'\nruns = 8\n[setup]\nopenings = 'o.txt'\n\
                             [[agents]]\ntype = 'pattern'";

#[test]
fn an_openings_file_gives_the_same_games_however_it_is_saved() {
    let games = |file: &[u8]| {
        let scratch = Scratch::with_spec(WITH_OPENINGS);
        scratch.write("o.txt", file);
        scratch.arena("run s.toml --no-save --per-game").ok().to_owned()
    };
    let saved = "\u{feff}H8 I7 F8\r\n\r\nh8h9 # 直指\r\n".encode_utf16();
    let clean = games(b"0,0, 1,-1, -2,0\n0,0, 0,1\n");
    assert_eq!(games(&Vec::from_iter(saved.flat_map(u16::to_le_bytes))), clean);
    assert_ne!(games(b"0,0\n"), clean);
}

#[test]
fn a_bad_openings_file_is_refused_by_line() {
    let scratch = Scratch::with_spec(WITH_OPENINGS);
    scratch.write("o.txt", "h8\nh8z9\n");
    scratch.arena("check s.toml").expect(2, &["o.txt", "line 2", "move 2 (z9) is off the board"]);
}

#[test]
fn expert_plays_with_the_weights_that_train_saves() {
    let scratch = Scratch::new();
    scratch.arena("train gomoku --budget 0 -o w.txt").expect(2, &["--budget", "1..=10000000"]);
    assert!(scratch.arena("train gomoku --help").ok().contains("3000]"));
    scratch.arena("train gomoku --rounds 1 --games 5 --budget 50 -o w.txt").ok();
    let ask = |file: &str| {
        let options = format!("analyze gomoku --agent expert --set agent.budget=100 {file}");
        scratch.pipe(&options, r#"{"moves":"h8i9"}"#)
    };

    assert_ne!(ask("--set agent.weights=w.txt").ok(), ask("").ok());
    scratch.write("cut.txt", &scratch.read("w.txt")[..1000]);
    ask("--set agent.weights=cut.txt").expect(2, &["cut.txt", "arena train gomoku"]);
}

#[test]
fn saved_weights_of_each_version_beat_random() {
    for version in ["trained_v1", "trained_v2"] {
        let scratch = Scratch::with_spec(
            "game = 'gomoku'\nruns = 12\nopponents = ['random']\n\
             agents = [{ type = 'expert', weights = 'f', budget = 200 }]",
        );
        let sample = project("tests/fixtures").join(version).join("gomoku_weights.txt");
        scratch.write("f", std::fs::read(sample).unwrap());
        let rows = scratch.arena("run s.toml --no-save --per-game").rows();
        assert!(rows.len() == 12 && rows.iter().all(|game| game.number("score") == 1.0));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn forbidden_points_match_the_conformance_data() {
    let data = std::fs::read_to_string(shared("gomoku/renju.jsonl")).unwrap();
    let cases = json_lines(&data);
    let answers = analyze("--set setup.rule=renju", &data);
    assert_eq!((cases.len(), answers.len()), (100, 100));
    for (case, answer) in cases.iter().zip(&answers) {
        assert_eq!(answer["forbidden"], case["forbidden"], "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn expert_proves_the_known_wins() {
    let data = std::fs::read_to_string(shared("gomoku/wins.jsonl")).unwrap();
    let answers = analyze("--agent expert --set agent.budget=2000000", &data);
    let proved = answers.iter().filter(|answer| answer["win_in"].is_u64()).count();
    assert!(answers.len() == 40 && proved == 40, "{proved}");
}
