//! Going on with what version 1 began, and refusing what a newer version wrote.

use std::fs;

use super::{assert_includes, copy_of, resume_without_playing, sample, table};
use crate::common::{Scratch, rows};

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

#[test]
fn a_kill_at_any_point_of_the_first_resume_loses_no_game() {
    let scratch = sample("moves_tictactoe");
    let old_games = table(&scratch, "games.csv");
    let old_manifest = bytes(&scratch, "saved/run.json");
    let old_journal = bytes(&scratch, "saved/journal.bin");

    let resume = "run s.toml --out saved --runs 40 --resume --per-move";
    let whole = scratch.arena("run s.toml --no-save --runs 40 --per-move");
    assert_eq!(scratch.arena(resume).ok(), whole.ok());
    assert!(scratch.read("saved/run.json").contains("\"format\": 2"));
    let manifest = bytes(&scratch, "saved/run.json");
    let journal = bytes(&scratch, "saved/journal.bin");
    assert!(journal.starts_with(&old_journal));

    // The manifest is replaced in one step, and the journal only grows.
    let mut states = vec![(&old_manifest, old_journal.len())];
    for length in (old_journal.len()..journal.len()).step_by(53) {
        states.push((&manifest, length));
    }
    for (manifest, length) in states {
        scratch.write("saved/run.json", manifest);
        scratch.write("saved/journal.bin", &journal[..length]);
        let games = scratch.arena("report saved --per-game").rows();
        assert_includes(&games[..old_games.len()], &old_games);

        let resumed = scratch.arena(resume);
        resumed.expect(0, &[&format!("resuming with {} games", games.len())]);
        assert_eq!(resumed.ok(), whole.ok());
    }
}

#[test]
fn an_old_shard_merges_with_a_new_one() {
    let scratch = sample("shards");
    fs::remove_dir_all(scratch.path("saved/shards/1-of-2")).unwrap();
    scratch.arena("run s.toml --cost --shard 1/2 --out new").ok();
    scratch.arena("merge saved/shards/0-of-2 new --out merged").ok();

    let moves = scratch.arena("report merged --per-move").rows();
    assert_includes(&moves, &table(&scratch, "moves.csv"));

    // The old shard's games keep the times that they took.
    let games = scratch.arena("report merged --per-game").rows();
    let old_games = scratch.arena("report saved/shards/0-of-2 --per-game").rows();
    assert!(old_games.iter().all(|old| games.iter().any(|game| game.0 == old.0)));
    assert!(games.iter().all(|game| !game.text("ms_per_move").is_empty()));
}

#[test]
fn an_interrupted_search_goes_on() {
    let scratch = sample("tune_match");
    let search = bytes(&scratch, "saved/search.bin");
    let first_half = &search[..search.len() / 2];
    fs::remove_dir_all(scratch.path("saved")).unwrap();
    scratch.write("saved/search.bin", first_half);

    let command = "tune s.toml --out saved";
    let resumed = scratch.arena(&format!("{command} --resume"));
    assert_includes(&resumed.rows(), &table(&scratch, "tuned.csv"));
    assert!(bytes(&scratch, "saved/search.bin").starts_with(first_half));
    resume_without_playing(&scratch, command, &["saved/search.bin"]).ok();
}

/// Release 0.1.0 wrote this sample. Today's rule would play 340 games in its second cell.
#[test]
fn a_run_that_an_older_rule_stopped_stays_finished() {
    let scratch = copy_of("run_v1/stopped_by_width");
    let assert_finished = |csv: &str| {
        let summary = rows(csv);
        assert_eq!(summary.iter().map(|row| row.text("runs")).collect::<Vec<_>>(), ["260", "300"]);
        assert!(summary.iter().all(|row| row.text("status") == "done"));
        assert!(summary.iter().all(|row| row.text("stopped_by") == "width"));
    };

    for _ in 0..2 {
        assert_finished(scratch.arena("report saved").ok());
        let journals = ["saved/journal.bin"];
        assert_finished(resume_without_playing(&scratch, "run s.toml --out saved", &journals).ok());
    }

    let narrower = "run s.toml --set stop.width=0.06";
    let resumed = scratch.arena(&format!("{narrower} --out saved --resume"));
    assert_eq!(resumed.ok(), scratch.arena(&format!("{narrower} --no-save")).ok());
}

#[test]
fn a_newer_journal_is_refused_and_left_alone() {
    let scratch = sample("tune_solo");
    for (name, command) in [
        ("saved/journal.bin", "report saved"),
        ("saved/journal.bin", "run saved --resume"),
        ("saved/search.bin", "tune s.toml --out saved --resume"),
    ] {
        let mut newer = bytes(&scratch, name);
        newer["arena journal ".len()] = b'3';
        scratch.write(name, &newer);

        scratch.arena(command).expect(2, &["format version 3", "use a newer arena"]);
        assert_eq!(bytes(&scratch, name), newer);
    }
}
