//! `qlearning` in the games of two sides.

use crate::common::{Scratch, summary};

fn spec(game: &str, runs: u32, keys: &str) -> String {
    let head = format!("game = '{game}'\nruns = {runs}\nopponents = ['random']");
    format!("{head}\n[[agents]]\ntype = 'qlearning'\n{keys}")
}

#[test]
fn it_learns_to_beat_random_play() {
    for (game, runs, episodes, target) in
        [("tictactoe", 1000, 5000, 0.8), ("gomoku", 50, 300, 0.9), ("doudizhu", 300, 1500, 0.75)]
    {
        let rows = summary(&spec(game, runs, &format!("episodes = [0, {episodes}]")));
        let [untrained, trained] = [0, 1].map(|row| rows[row].number("win_rate"));
        assert!(untrained < target && trained >= target, "{game}: {untrained}, {trained}");
    }
}

#[test]
fn it_learns_what_its_opponent_and_its_rewards_teach() {
    let table = "features = 'table'\nepisodes = 30_000\ntraining_opponents = 'random'";
    let wins = |keys: &str| summary(&spec("tictactoe", 1000, keys))[0].number("win_rate");
    assert!(wins(table) > 0.8);
    assert!(wins(&format!("{table}\nwin_reward = -1\nloss_reward = 1")) < 0.1);

    // Nobody beats `perfect`, so a win is never met.
    let scratch = Scratch::new();
    let command = "train tictactoe qlearning --set agent.training_opponents=perfect";
    let weights = scratch.arena(command).rows();
    let weight =
        |name| weights.iter().find(|row| row.text("feature") == name).unwrap().number("weight");
    assert!(weight("wins") == 0.0 && weight("allows_win") < 0.0);
}

#[test]
fn a_saved_policy_plays_as_the_one_that_was_trained() {
    for (game, keys) in [
        ("tictactoe", "features = 'table'\ntraining_opponents = ['self', 'alphabeta depth=2']"),
        ("gomoku", "features = { threes = 'mine(\".XXX.\") / 10', wins = 'won' }"),
        ("gomoku", "training_opponents = 'pattern patterns.XX=1'"),
        ("doudizhu", "training_opponents = ['control', 'self']"),
    ] {
        let scratch = Scratch::with_spec(&spec(game, 10, &format!("episodes = 12\n{keys}")));
        scratch.arena(&format!("train {game} qlearning s.toml -o p.json")).ok();
        scratch.write("saved.toml", spec(game, 10, "policy = 'p.json'"));

        let moves = |file: &str| {
            let rows = scratch.arena(&format!("run {file} --no-save --per-move")).rows();
            rows.iter().map(|row| row.text("move").to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(moves("saved.toml"), moves("s.toml"), "{game}");
    }
}

#[test]
fn a_snapshot_is_the_policy_of_a_separate_training() {
    let keys = |episodes| format!("episodes = {episodes}\ntraining_opponents = ['fsm', 'self']");
    let last_steps = |episodes| {
        let spec = format!(
            "setup = {{ players = 4, bidding = true }}\n{}",
            spec("doudizhu", 10, &keys(episodes))
        );
        summary(&spec).pop().unwrap().number("avg_steps")
    };
    assert_eq!(last_steps("[3, 20]"), last_steps("20"));
}

#[test]
fn a_bad_opponent_or_policy_is_refused() {
    let refused = |keys: &str, words: &[&str]| {
        let scratch = Scratch::with_spec(&spec("gomoku", 1, keys));
        scratch.arena("train tictactoe qlearning --episodes 5 -o p.json").ok();
        scratch.arena("check s.toml").expect(2, words);
    };
    refused("training_opponents = ['patern']", &["s.toml:6:", "did you mean `pattern`?"]);
    refused("training_opponents = 'alphabeta dept=2'", &["did you mean `depth`?"]);
    refused("policy = 'p.json'", &["not \"gomoku\"", "arena train gomoku qlearning -o FILE"]);
}
