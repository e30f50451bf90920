//! `--baseline` and `--cell` with an agent's name.

use crate::common::Scratch;

const TWO_OPPONENTS: &str = "game = 'tictactoe'\nruns = 20\nopponents = ['random', 'perfect']\n\
    agents = [{ type = 'alphabeta', depth = 1, name = 'v1' }, { type = 'random', name = 'v2' }]";

#[test]
fn a_baseline_meets_the_others_against_each_of_its_opponents() {
    let scratch = Scratch::with_spec(TWO_OPPONENTS);
    scratch.arena("run s.toml").ok();

    let findings = scratch.arena("compare results/s --baseline V2").rows();
    let pairs: Vec<_> =
        findings.iter().map(|row| [row.text("cell_a"), row.text("cell_b")]).collect();
    assert_eq!(pairs, [["2", "0"], ["3", "1"]]);

    let by_title = scratch.arena("compare results/s --baseline 'v2 vs perfect'");
    assert_eq!(by_title.ok(), scratch.arena("compare results/s --baseline 3").ok());
    scratch.arena("compare results/s --baseline v3").expect(2, &["called `v3`", "v1, v2"]);
}

#[test]
fn a_cell_is_named_by_its_agent_or_its_title() {
    let scratch = Scratch::with_spec(TWO_OPPONENTS);
    scratch.arena("run s.toml").ok();
    for command in ["replay results/s", "review results/s --judge perfect"] {
        let by_title = scratch.arena(&format!("{command} --cell 'v2 vs perfect'"));
        assert_eq!(by_title.ok(), scratch.arena(&format!("{command} --cell 3")).ok());
        scratch.arena(&format!("{command} --cell v2")).expect(2, &["3 is `v2 vs perfect`"]);
    }

    let agents = "['random', { type = 'qlearning', name = 'short', episodes = 1 }, 'qlearning']";
    scratch.write("snake.toml", format!("game = 'snake'\nagents = {agents}"));
    let by_name = scratch.arena("train snake snake.toml --cell short");
    assert_eq!(by_name.ok(), scratch.arena("train snake snake.toml --cell 1").ok());
}
