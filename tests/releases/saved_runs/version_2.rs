//! The samples of version 2.

use super::{
    assert_includes, assert_whole, assert_whole_but_outdated, copy_of, resume_without_playing,
    table,
};
use crate::common::{Output, Scratch};

fn sample(name: &str) -> Scratch {
    copy_of(&format!("journal_v2/{name}"))
}

#[test]
fn moves_counters_and_negative_scores() {
    assert_whole_but_outdated(&sample("moves_doudizhu"));
}

#[test]
fn costs() {
    assert_whole(&sample("costs"), "--cost", 0);
}

#[test]
#[cfg(unix)]
fn measures_of_the_spec_and_of_a_program() {
    assert_whole(&sample("measures"), "", 0);
}

#[test]
#[cfg(unix)]
fn forfeits_with_their_causes() {
    let scratch = sample("forfeits_match");
    std::fs::remove_file(scratch.path("saved/faults.log")).unwrap();
    assert_whole(&scratch, "", 1);
    assert!(scratch.read("saved/faults.log").contains("out of ideas"));
}

#[test]
#[cfg(unix)]
fn a_program_that_did_not_repeat_itself() {
    assert_whole(&sample("unrepeatable"), "", 0);
}

#[test]
#[cfg(unix)]
fn a_run_with_a_failed_cell() {
    assert_whole(&sample("failed"), "", 1);
}

#[test]
#[cfg(unix)]
fn half_a_deal_is_not_played_again() {
    let scratch = sample("partial");
    super::assert_opens(&scratch);

    let resumed = scratch.arena("run s.toml --out saved --resume --per-move");
    resumed.expect(0, &["resuming with 4 games already played"]);
    assert_eq!(super::games_started(&scratch), 5);
    assert_eq!(resumed.ok(), scratch.arena("run s.toml --no-save --per-move").ok());
}

#[test]
fn a_journal_that_version_1_began() {
    assert_whole(&sample("resumed_from_v1"), "--runs 12", 0);
}

#[test]
fn a_search() {
    let scratch = sample("tune_match");
    let journals = ["saved/search.bin", "saved/journal.bin"];
    let output = resume_without_playing(&scratch, "tune s.toml --out saved", &journals);
    assert_includes(&output.rows(), &table(&scratch, "tuned.csv"));
}

#[test]
fn a_game_in_python_shows_without_python() {
    let scratch = sample("python_game");
    let without_python = |arguments| Output::of(scratch.command(arguments).env("PATH", ""), "");
    assert_includes(&without_python("report saved").rows(), &table(&scratch, "summary.csv"));
    assert_includes(
        &without_python("report saved --per-game").rows(),
        &table(&scratch, "games.csv"),
    );
    assert_eq!(without_python("replay saved --run 2").ok(), scratch.read("replay.txt"));

    without_python("report saved -o page.html").ok();
    assert!(!scratch.read("page.html").contains("left out"));
    for command in ["run s.toml", "review saved", "list openspiel:kuhn_poker"] {
        without_python(command).expect(2, &["is a game in Python", "pip install"]);
    }
}

#[test]
#[cfg(unix)]
fn a_command_that_is_handed_over_to_python_repeats_no_note() {
    let scratch = sample("python_game");
    let journal = scratch.path("saved/journal.bin");
    std::fs::write(&journal, &std::fs::read(&journal).unwrap()[..200]).unwrap();

    // It claims to have the package, and starts the command afresh as the package does.
    let arena = env!("CARGO_BIN_EXE_arena");
    let python = format!(
        "#!/bin/sh\ncase $2 in *assert*) exit;; esac\nshift 2\necho handed over\n\
         PATH=nowhere exec '{arena}' \"$@\"\n"
    );
    scratch.write("python.sh", python);
    let prelude = "mkdir bin; cp python.sh bin/python3; chmod +x bin/python3; PATH=$PWD/bin";
    let output = scratch.in_shell(prelude, "review saved");
    assert_eq!(output.stdout, "handed over\n");
    assert_eq!(output.stderr.matches("is partial").count(), 1, "{}", output.stderr);
}
