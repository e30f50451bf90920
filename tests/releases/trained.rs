//! What `arena train` saved, in each version of its formats, still plays. The samples are never
//! regenerated.

use crate::common::{Scratch, project};

/// The steps of each game of an agent with a sample against `random`.
fn steps(game: &str, agent: &str, sample: &str) -> String {
    let spec = format!("game = '{game}'\nruns = 12\nagents = [{agent}]\nopponents = ['random']");
    let scratch = Scratch::with_spec(&spec);
    scratch.write("f", std::fs::read(project("tests/fixtures").join(sample)).unwrap());
    let games = scratch.arena("run s.toml --no-save --per-game").rows();
    games.iter().map(|game| game.text("steps")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_tictactoe_policy_plays() {
    let steps =
        steps("tictactoe", "{ type = 'td', policy = 'f' }", "trained_v1/tictactoe_policy.json");
    assert_eq!(steps, "5 5 9 8 7 7 5 7 8 7 8 9");
}

#[test]
fn gomoku_weights_play() {
    let agent = "{ type = 'expert', weights = 'f', budget = 200 }";
    assert_eq!(
        steps("gomoku", agent, "trained_v1/gomoku_weights.txt"),
        "13 16 17 12 11 10 9 12 11 12 11 12"
    );
    assert_eq!(
        steps("gomoku", agent, "trained_v2/gomoku_weights.txt"),
        "11 20 9 22 15 14 11 16 15 14 15 12"
    );
}

#[test]
fn doudizhu_weights_play() {
    let agent = "{ type = 'expert', weights = 'f', budget = 0 }";
    assert_eq!(
        steps("doudizhu", agent, "trained_v1/doudizhu_weights.txt"),
        "13 29 25 45 47 14 22 45 28 57 34 20"
    );
    assert_eq!(
        steps("doudizhu", agent, "trained_v2/doudizhu_weights.txt"),
        "72 60 58 64 50 50 67 54 63 75 67 55"
    );
}
