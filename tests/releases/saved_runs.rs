//! Each kind of content that a journal of any version can hold still opens, whole.
//!
//! Release 0.1.1 wrote the samples in `fixtures/journal_v1`, and the first release of version 2
//! those in `fixtures/journal_v2`. They are never regenerated. Each has its spec in `s.toml`, its
//! run in `saved/`, and the tables that were printed from it.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{Output, Row, Scratch, project, rows};

mod upgrade;
mod version_2;

/// A sample of version 1.
fn sample(name: &str) -> Scratch {
    copy_of(&format!("journal_v1/{name}"))
}

/// A copy of a folder of the fixtures, since resuming writes to it.
fn copy_of(fixture: &str) -> Scratch {
    let scratch = Scratch::new();
    copy_folder(&project("tests/fixtures").join(fixture), &scratch.path(""));
    scratch
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let target = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(&source, &target);
        } else {
            fs::copy(source, target).unwrap();
        }
    }
}

fn table(scratch: &Scratch, file: &str) -> Vec<Row> {
    rows(&scratch.read(file))
}

/// Later releases may add columns, but every saved one must read the same.
#[track_caller]
fn assert_includes(found: &[Row], expected: &[Row]) {
    assert!(!expected.is_empty());
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        for (column, value) in &expected.0 {
            assert_eq!(found.text(column), value, "{column} of row {index}");
        }
    }
}

/// Checks the summary, every game and every move, and a replay from each cell.
fn assert_opens(scratch: &Scratch) {
    for (flag, file) in
        [("", "summary.csv"), ("--per-game", "games.csv"), ("--per-move", "moves.csv")]
    {
        let found = scratch.arena(&format!("report saved {flag}")).rows();
        assert_includes(&found, &table(scratch, file));
    }

    let games = table(scratch, "games.csv");
    for game in games.iter().filter(|game| game.text("run") == "1") {
        let command = format!("replay saved --cell {} --run 1 --format json", game.text("cell"));
        let replay: Value = scratch.arena(&command).ok().parse().unwrap();
        assert_eq!(replay["outcome"], game.text("outcome"), "{command}");
        assert_eq!(replay["steps"].as_f64(), Some(game.number("steps")), "{command}");
    }
    assert_eq!(games_started(scratch), 0);
}

/// How many games the sample's outside program has been asked to play.
fn games_started(scratch: &Scratch) -> usize {
    fs::read_to_string(scratch.path("started")).unwrap_or_default().lines().count()
}

/// Runs a command with `--resume`, and checks that it adds no game to the `journals`.
fn resume_without_playing(scratch: &Scratch, command: &str, journals: &[&str]) -> Output {
    let read = |journal: &&str| fs::read(scratch.path(journal)).unwrap();
    let before: Vec<_> = journals.iter().map(read).collect();
    let output = scratch.arena(&format!("{command} --resume"));
    let after: Vec<_> = journals.iter().map(read).collect();

    assert!(after == before, "games were played again:\n{}", output.stderr);
    assert_eq!(games_started(scratch), 0);
    output
}

/// Checks a finished run, before and after `--resume`, which must exit with `code`.
fn assert_whole(scratch: &Scratch, flags: &str, code: i32) {
    assert_opens(scratch);

    let command = format!("run s.toml --out saved {flags}");
    let output = resume_without_playing(scratch, &command, &["saved/journal.bin"]);
    let games = table(scratch, "games.csv").len();
    output.expect(code, &[&format!("resuming with {games} games already played")]);
    assert_includes(&rows(&output.stdout), &table(scratch, "summary.csv"));

    assert_opens(scratch);
}

/// Checks a finished run whose `expert` has a new revision, so that `--resume` plays it anew.
fn assert_whole_but_outdated(scratch: &Scratch) {
    assert_opens(scratch);

    let output = scratch.arena("run s.toml --out saved --resume");
    output.expect(0, &["the revision of expert changed"]);
    let earlier = scratch.arena("report saved/previous/1 --per-move").rows();
    assert_includes(&earlier, &table(scratch, "moves.csv"));
}

#[test]
fn kept_moves_of_every_game() {
    for game in ["gomoku", "tictactoe"] {
        assert_whole(&sample(&format!("moves_{game}")), "", 0);
    }
    for game in ["snake", "pacman", "doudizhu"] {
        assert_whole_but_outdated(&sample(&format!("moves_{game}")));
    }
}

#[test]
#[cfg(unix)]
fn forfeits_in_a_match() {
    assert_whole(&sample("forfeits_match"), "", 1);
}

#[test]
#[cfg(unix)]
fn forfeits_in_a_solo_game_with_their_messages() {
    let scratch = sample("forfeits_solo");
    assert_whole(&scratch, "", 1);

    // Only grading reads `faults.log` back.
    let marks = "marks = [{ figure = 'crashes', at_most = 0 }]\n";
    scratch.write("saved.toml", scratch.read("s.toml") + marks);
    let gradebook = scratch.arena("grade saved.toml --out . --resume").rows();
    assert!(gradebook[0].text("problem").contains("out of ideas"), "{gradebook:?}");
    assert_eq!(games_started(&scratch), 0);
}

#[test]
fn costs() {
    assert_whole(&sample("costs"), "--cost", 0);
}

#[test]
#[cfg(unix)]
fn a_program_that_did_not_repeat_itself() {
    assert_whole(&sample("unrepeatable"), "", 0);
}

#[test]
fn an_agent_with_a_clock() {
    assert_whole(&sample("clocked"), "", 0);
}

#[test]
fn runs_that_stopped_early() {
    assert_whole(&sample("stopped_by_width"), "", 0);
    assert_whole(&sample("stopped_by_sprt"), "", 0);
}

#[test]
fn a_round_robin_with_its_ranking() {
    let scratch = sample("round_robin");
    let ranking = scratch.arena("report saved --ranking").rows();
    assert_includes(&ranking, &table(&scratch, "ranking.csv"));
    assert_whole(&scratch, "", 0);
}

#[test]
#[cfg(unix)]
fn an_outside_learner() {
    assert_whole(&sample("learner"), "", 0);
}

#[test]
fn marks_published_figures_and_a_policy() {
    let scratch = sample("marks");
    assert!(scratch.arena("report saved --format table").ok().contains("a guess"));
    assert_whole(&scratch, "", 0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_plays_only_the_missing_games() {
    let scratch = sample("partial");
    assert_opens(&scratch);

    let resumed = scratch.arena("run s.toml --out saved --resume --per-game");
    resumed.expect(0, &["resuming with 4 games already played"]);
    assert_eq!(games_started(&scratch), 6);
    assert_eq!(resumed.ok(), scratch.arena("run s.toml --no-save --per-game").ok());
}

#[test]
#[cfg(unix)]
fn a_run_with_a_failed_cell() {
    assert_whole(&sample("failed"), "", 1);
}

#[test]
fn shards_resume_and_merge() {
    let scratch = sample("shards");
    scratch.arena("merge saved --out saved").ok();
    assert_whole(&scratch, "--cost", 0);

    for index in 0..2 {
        let folder = format!("saved/shards/{index}-of-2");
        let summary = table(&scratch, &format!("{folder}/summary.csv"));
        assert_includes(&scratch.arena(&format!("report {folder}")).rows(), &summary);

        let command = format!("run s.toml --cost --shard {index}/2 --out {folder}");
        let journal = format!("{folder}/journal.bin");
        assert_includes(&resume_without_playing(&scratch, &command, &[&journal]).rows(), &summary);
    }
}

#[test]
fn searches_resume_to_the_same_result() {
    for name in ["tune_solo", "tune_match"] {
        let scratch = sample(name);
        assert_opens(&scratch);

        let journals = ["saved/search.bin", "saved/journal.bin"];
        let output = resume_without_playing(&scratch, "tune s.toml --out saved", &journals);
        assert_includes(&output.rows(), &table(&scratch, "tuned.csv"));
    }
}
