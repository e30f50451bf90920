//! The programs in `examples/`, which use the library as another crate would.

use std::path::Path;
use std::process::Command;

use crate::common::{Output, Scratch, project};

/// Runs an example in a folder. Cargo builds examples only for a whole `cargo test`, so it is asked.
fn example(name: &str, scratch: &Scratch, arguments: &str) -> Output {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--offline", "--example", name]).current_dir(project(""));
    Output::of(build.args((!cfg!(debug_assertions)).then_some("--release")), "").ok();
    let program = Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name("examples").join(name);
    let mut command = Command::new(program);
    Output::of(command.args(arguments.split(' ')).current_dir(scratch.path("")), "")
}

#[test]
fn an_added_snake_agent_is_listed_checked_and_swept() {
    let scratch = Scratch::with_spec(include_str!("../../examples/snake_agent.toml"));
    let run = |arguments| example("snake_agent", &scratch, arguments);
    assert!(run("list snake").ok().contains("roomy"));
    run("check s.toml --set agent.room=11").expect(2, &["room"]);
    let rows = run("run s.toml --runs 100").rows();
    assert_eq!(rows.len(), 4);
    assert!(rows[2].number("avg_score_lo") > rows[0].number("avg_score_hi"));
}

#[test]
fn an_added_game_gives_its_known_figures_and_is_saved() {
    let scratch = Scratch::with_spec(include_str!("../../examples/nim.toml"));
    let run = |arguments| example("nim", &scratch, arguments);
    let played = run("run s.toml");
    let rows = played.rows();

    // The first player loses when the heaps' nim-sum is 0: in 6 of 27 deals, and in 42 of 343.
    for (stones, lost) in [("3", 6.0 / 27.0), ("7", 42.0 / 343.0)] {
        let row = rows
            .iter()
            .find(|row| (row.text("stones"), row.text("opponent")) == (stones, "perfect"));
        row.unwrap().assert_near("win_rate", 1.0 - lost, 0.0);
    }

    assert_eq!(run("report results/s").ok(), played.stdout);
}

#[test]
#[cfg(unix)]
fn an_added_game_seats_outside_programs() {
    let spec = "game = 'nim'\nagents = [{ type = 'command', command = 'sh agent.sh' }]";
    let scratch = Scratch::with_spec(spec);
    scratch.write("agent.sh", include_str!("../fixtures/agent.sh"));
    assert_eq!(example("nim", &scratch, "run s.toml --runs 4").rows()[0].number("runs"), 4.0);
    assert!(scratch.read("heard").contains(r#""state":{"heaps":["#));
}
