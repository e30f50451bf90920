//! The messages and exit codes of typical mistakes.

use super::{assert_commands, assert_snapshot, transcript};
use crate::common::Scratch;

const SPEC: &str = "game = 'snake'\nruns = 2\nsetup.size = 4\nagents = ['greedy', 'random']\n";

fn played() -> Scratch {
    let scratch = Scratch::with_spec(SPEC);
    scratch.arena("run s.toml").ok();
    scratch
}

/// Shows each spec, and what running it prints.
fn assert_specs(name: &str, specs: &[&str]) {
    let run = |spec: &&str| {
        let printed = transcript(&Scratch::with_spec(spec), "run s.toml --no-save -j 1");
        format!("$ cat s.toml\n{spec}\n{printed}")
    };
    assert_snapshot(name, &specs.iter().map(run).collect::<Vec<_>>());
}

#[test]
fn bad_specs() {
    let specs = [
        "game = 'snake\nagents = ['greedy']",
        "agents = ['greedy']",
        "game = 'snake'",
        "game = 'snak'\nagents = ['greedy']",
        "game = 'snake'\nagents = ['gredy']",
        "game = 'snake'\nrusn = 5\nagents = ['greedy']",
        "game = 'snake'\nruns = 0\nagents = ['greedy']",
        "game = 'snake'\nsetup.sise = 5\nagents = ['greedy']",
        "game = 'snake'\nagents = ['greedy']\nopponents = ['random']",
        "game = 'snake'\nagents = [{ type = 'formula', formula = '1 + food_distanse' }]",
        "game = 'snake'\nagents = ['greedy']\nstop = { elo0 = 0, elo1 = 20 }",
        "game = 'tictactoe'\nagents = [{ type = 'minimax', dept = 2 }]",
        "game = 'tictactoe'\nagents = [{ type = 'minimax', depth = 'deep' }]",
        "game = 'tictactoe'\nagents = [{ type = 'minimax', depth = 1000 }]",
        "game = 'tictactoe'\nagents = [{ type = 'minimax', depth = { from = 4, to = 1 } }]",
        "game = 'gomoku'\nsetup.rule = 'renjo'\nagents = ['pattern']",
    ];
    assert_specs("bad_specs", &specs);
}

#[test]
fn bad_flags() {
    let commands = [
        "rnu s.toml",
        "run s.toml --run 5",
        "run s.toml --format yaml",
        "run s.toml --set agent.depth=2",
        "run s.toml --set size",
        "run s.toml --shard 2/2",
        "report results/s --per-game --per-move",
        "report results/s --ranking",
        "report results/s --sort avg_scor",
        "report results/s --by colour",
        "report results/s --where agent",
        "report results/s --pivot agent",
        "report results/s --cost",
        "compare results/s --baseline 9",
        "replay results/s --cell 9",
        "replay results/s --run 9",
        "review results/s --judge nobody",
        "tune s.toml",
        "grade s.toml",
        "list chess",
    ];
    assert_commands("bad_flags", &played(), &commands);
}

#[test]
fn bad_files() {
    let scratch = played();
    scratch.write("maze.toml", "game = 'pacman'\nsetup.layout = 'm.lay'\nagents = ['reflex']");
    scratch.write("m.lay", "%%%%\n%..%\n%%%%\n");
    scratch.write("policy.toml", "game = 'tictactoe'\nagents = [{ type = 'td', policy = 'p' }]");
    scratch.write("p", "{}");
    let manifest = scratch.read("results/s/run.json");
    scratch.write("edited/run.json", manifest.replace("greedy", "cycle"));
    scratch.write("no_journal/run.json", manifest);
    scratch.write("newer/run.json", r#"{"format": 99}"#);

    let commands = [
        "run missing.toml",
        "run maze.toml",
        "run maze.toml --set setup.layout=missing.lay",
        "run policy.toml",
        "run s.toml -o s.toml",
        "report missing",
        "report edited",
        "report no_journal",
        "report newer",
        "merge missing --out merged",
    ];
    assert_commands("bad_files", &scratch, &commands);
}

#[test]
fn faulty_programs() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 2\nopponents = ['random']\n\
         agents = [{ type = 'command', command = 'sh bot.sh' }]",
    );
    let ready = r#"read -r line; echo '{"ready":true}'; read -r line"#;
    let programs = [
        "read -r line; exit 3".to_owned(),
        format!("{ready}; echo 'out of ideas' >&2; exit 3"),
        format!(r#"{ready}; echo '{{"move":[9,9]}}'; read -r line"#),
    ];
    let run = |program: String| {
        scratch.write("bot.sh", &program);
        let printed = transcript(&scratch, "run s.toml --no-save -j 1 --format table");
        format!("$ cat bot.sh\n{program}\n{printed}")
    };
    assert_snapshot("faulty_programs", &programs.map(run));
}
