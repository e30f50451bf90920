//! In a round robin, a cell that cannot be played counts against the culprit alone.

use serde_json::Value;

use crate::common::{Scratch, rows};

/// The culprit is the opponent of `x`, and the agent against `perfect`.
fn league(culprit: &str) -> Scratch {
    Scratch::with_spec(&format!(
        "game = 'tictactoe'\nruns = 40\n\
         agents = [{{ type = 'random', name = 'x' }}, {{ type = 'command', {culprit} }}, 'perfect']"
    ))
}

/// Checks the ranking, as it is played and as it is saved, and the manifest's failures.
#[track_caller]
fn assert_blames(scratch: &Scratch, culprit: &str, caveat: &str, kind: &str) {
    let played = scratch.arena("run s.toml --ranking -j 1");
    played.expect(1, &[&format!("{culprit} cannot play: ")]);
    assert_eq!(scratch.arena("report results/s --ranking").stdout, played.stdout);

    let ranking = rows(&played.stdout);
    assert_eq!(ranking.len(), 3);
    for row in ranking {
        let caveats: Vec<_> = row.text("caveats").split([' ', ',', ';']).collect();
        let is_culprit = row.text("agent") == culprit;
        assert_eq!(row.text("status") == "failed", is_culprit, "{row:?}");
        assert_eq!(caveats.contains(&caveat), is_culprit, "{row:?}");
        assert_eq!(caveats.contains(&"rival_failed"), !is_culprit, "{row:?}");
    }

    let manifest: Value = scratch.read("results/s/run.json").parse().unwrap();
    let failures = manifest["failures"].as_object().unwrap();
    assert_eq!(failures.len(), 2);
    for (cell, failure) in failures {
        let cell = &manifest["plan"]["cells"][cell.parse::<usize>().unwrap()];
        assert_eq!(cell[failure["team"].as_str().unwrap()]["label"], culprit);
        assert_eq!(failure["kind"], kind);
    }
}

#[test]
fn an_agent_that_always_times_out() {
    let scratch = league("name = 'slow', command = 'sh slow.sh', move_timeout = 0.02");
    scratch.write("slow.sh", "read -r start; echo '{\"ready\":true}'; exec sleep 60\n");
    assert_blames(&scratch, "slow", "given_up", "given_up");
}

#[test]
fn an_agent_whose_name_reads_like_blame() {
    for label in ["x cannot play", "x cannot play: it was given up on"] {
        let scratch = league(&format!("name = '{label}', command = \"sh -c 'exit 3'\""));
        assert_blames(&scratch, label, "failed", "unusable");
    }
}
