//! Long runs lose nothing: interrupts, resuming, earlier runs, shards and full disks.

mod leftovers;

use std::time::Duration;
#[cfg(unix)]
use std::{io::BufRead, io::BufReader, time::Instant};

#[cfg(unix)]
use crate::common::Output;
use crate::common::Scratch;
use arena::model::Rng;

const SPEC: &str =
    "game = 'snake'\nruns = 50\nsetup = { size = [5, 6] }\nagents = ['greedy', 'cycle']\n";
const MATCH: &str = "game = 'doudizhu'\nruns = 46\nagents = ['fsm', 'split', 'random']\n";
/// The first cell would take years.
const ENDLESS: &str =
    "game = 'pacman'\nruns = 20\nagents = [{ type = 'minimax', depth = [14, 1] }]\n";

/// The summary and every game of a saved run.
fn saved(scratch: &Scratch, folder: &str) -> [String; 3] {
    let games = scratch.arena(&format!("report {folder} --per-game")).ok().to_owned();
    [
        scratch.read(&format!("{folder}/summary.csv")),
        scratch.read(&format!("{folder}/summary.md")),
        games,
    ]
}

#[test]
fn a_run_killed_at_twenty_random_points_resumes_to_the_same_bytes() {
    let scratch = Scratch::with_spec(&SPEC.replace("50", "1500"));
    scratch.arena("run s.toml --out whole").ok();
    let whole = saved(&scratch, "whole");
    let size = |folder: &str| {
        scratch.path(folder).join("journal.bin").metadata().map_or(0, |file| file.len())
    };

    let mut rng = Rng::from_seed(20);
    let mut partial = 0;
    for attempt in 0..20 {
        let folder = format!("killed{attempt}");
        let target = (rng.unit() * size("whole") as f64) as u64;
        let mut child = scratch.spawn(&format!("run s.toml --out {folder}"));
        while size(&folder) < target && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        child.kill().unwrap();
        partial += usize::from(!child.wait().unwrap().success());
        scratch.arena(&format!("run s.toml --out {folder} --resume -j {}", 1 + attempt % 3)).ok();
        assert!(saved(&scratch, &folder) == whole, "attempt {attempt}");
    }

    assert!(partial >= 5, "only {partial} runs were cut short");
}

#[test]
fn a_torn_or_damaged_journal_loses_only_that_batch() {
    let scratch = Scratch::with_spec(MATCH);
    scratch.arena("run s.toml").ok();
    let whole = saved(&scratch, "results/s");
    let journal = std::fs::read(scratch.path("results/s/journal.bin")).unwrap();
    let mut flipped = journal.clone();
    flipped[journal.len() / 2] ^= 4;

    for damaged in [&journal[..journal.len() - 3], &flipped] {
        scratch.write("results/s/journal.bin", damaged);
        let report = scratch.arena("report results/s");
        assert_eq!(report.expect(0, &["partial"]).stdout.matches(",partial").count(), 1);
        scratch.arena("run s.toml --resume").expect(0, &["resuming with"]);
        assert_eq!(saved(&scratch, "results/s"), whole);
    }
}

#[test]
fn resuming_plays_only_added_runs_and_cells() {
    let scratch = Scratch::with_spec(SPEC);
    scratch.arena("run s.toml").ok();
    let more = "--runs 80 --set setup.size=[4,5,6]";
    scratch
        .arena(&format!("run s.toml --resume {more}"))
        .expect(0, &["with 200 games already played"]);
    scratch.arena(&format!("run s.toml --out whole {more}")).ok();
    assert_eq!(saved(&scratch, "results/s"), saved(&scratch, "whole"));
    assert!(!scratch.path("results/s/previous").exists());
}

#[test]
fn a_change_is_named_and_touches_only_its_cells() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 5\nsetup = { layout = ['a.lay', 'b.lay'] }\nagents = ['reflex']",
    );
    scratch.write("a.lay", "%%%%%%\n%P..G%\n%%%%%%\n");
    scratch.write("b.lay", "%%%%%%\n%.P.G%\n%%%%%%\n");

    let first = scratch.arena("run s.toml");
    scratch.write("b.lay", "%%%%%%\n%.P G%\n%%%%%%\n");
    let second = scratch.arena("run s.toml --resume");
    second.expect(0, &["b.lay changed; playing anew: cell 1\n", "with 5 games already played"]);
    assert_eq!(second.ok(), scratch.arena("run s.toml --no-save").ok());
    assert_eq!(scratch.arena("report results/s/previous/1").ok(), first.ok());

    scratch
        .arena("run s.toml --resume --seed 2")
        .expect(0, &["the seed changed from 1 to 2; playing anew: cells 0, 1"]);
}

#[test]
fn an_earlier_run_is_set_aside_unless_it_is_the_same() {
    let scratch = Scratch::with_spec(SPEC);
    let first = scratch.arena("run s.toml");
    scratch.arena("run s.toml").ok();
    assert!(!scratch.path("results/s/previous").exists());
    scratch.write("results/s/notes.txt", "mine");
    scratch.arena("run s.toml --seed 2").expect(0, &["moved to", "previous"]);
    scratch.arena("run s.toml --seed 3").ok();
    assert_eq!(scratch.arena("report results/s/previous/1").ok(), first.ok());
    assert!(scratch.path("results/s/previous/2/run.json").exists());
    assert_eq!(scratch.read("results/s/notes.txt"), "mine");
}

#[test]
fn a_folder_that_cannot_be_written_fails_before_any_game() {
    let scratch = Scratch::with_spec(ENDLESS);
    scratch.write("file", "kept");
    scratch.arena("run s.toml --out file/run").expect(1, &["cannot write", "file"]);
    scratch.arena("run s.toml --no-save -o file/table.csv").expect(1, &["cannot write"]);
    assert_eq!(scratch.read("file"), "kept");
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_and_keeps_its_games() {
    let scratch = Scratch::with_spec("game = 'tictactoe'\nruns = 200000\nagents = ['random']");
    let output = scratch.limited("-f 200", "run s.toml");

    assert!(
        output
            .expect(1, &["journal.bin", "free some space", "--resume"])
            .stdout
            .contains(",partial")
    );

    let resumed = scratch.arena("run s.toml --resume");
    assert_eq!(
        resumed.expect(0, &["resuming with"]).ok(),
        scratch.arena("run s.toml --no-save").ok()
    );
}

#[cfg(unix)]
#[test]
fn an_endless_cell_is_named_blocks_nothing_and_can_be_interrupted() {
    let scratch = Scratch::with_spec(ENDLESS);
    let runs = ["INT", "TERM"]
        .map(|signal| (signal, scratch.spawn(&format!("run s.toml -j 1 --out {signal}"))));

    for (signal, mut child) in runs {
        let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(stderr.next().unwrap().contains("depth=14) is making no headway"));
        scratch.arena(&format!("run s.toml --out {signal}")).expect(1, &["another run is using"]);

        let start = Instant::now();
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();

        let output = Output::from(child.wait_with_output().unwrap());
        // The promise is a second. This only tells a stop from a hang, on any machine.
        assert!(start.elapsed() < Duration::from_secs(20));
        assert_eq!(output.code, Some(130));

        let rows = crate::common::rows(&output.stdout);
        assert_eq!(
            [rows[0].text("status"), rows[0].text("avg_score"), rows[1].text("status")],
            ["partial", "", "done"]
        );
        assert!(
            stderr.last().unwrap().ends_with(&format!("run s.toml -j 1 --out {signal} --resume"))
        );
        assert_eq!(scratch.arena(&format!("report {signal}")).ok(), output.stdout);
    }
}

#[cfg(unix)]
#[test]
fn a_program_that_dies_of_the_same_signal_has_not_crashed() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nagents = [{ type = 'command', command = 'sh bot.sh' }]",
    );
    scratch.write("bot.sh", "read start; echo '{\"ready\":true}'; read move; kill -TERM $PPID $$");
    let output = scratch.arena("run s.toml -j 1");
    assert_eq!(crate::common::rows(&output.expect(130, &["--resume"]).stdout)[0].text("runs"), "0");
}

#[test]
fn merged_shards_are_the_whole_run() {
    for (spec, shards) in [(SPEC, 3), (MATCH, 4), (&SPEC.replace("50", "2"), 5)] {
        let scratch = Scratch::with_spec(spec);
        let whole = scratch.arena("run s.toml --out whole");
        for index in 0..shards {
            scratch.arena(&format!("run s.toml --shard {index}/{shards}")).ok();
        }
        assert_eq!(scratch.arena("merge results/s --out results/s").ok(), whole.ok());
        assert_eq!(saved(&scratch, "results/s"), saved(&scratch, "whole"));
    }
}

#[test]
fn merge_wants_every_game_once_from_one_spec() {
    let scratch = Scratch::with_spec(SPEC);
    for (flags, folder) in [
        ("0/4", "a"),
        ("2/4", "c"),
        ("1/4 --seed 2", "other"),
        ("1/2", "half"),
        ("1/4", "b"),
        ("3/4", "d"),
    ] {
        scratch.arena(&format!("run s.toml --shard {flags} --out {folder}")).ok();
    }

    let merge = |folders: &str| scratch.arena(&format!("merge {folders} --out all"));
    merge("a c").expect(1, &["missing: shards 1/4, 3/4"]);
    merge("a b c d a").expect(1, &["shard 0/4 is there twice"]);
    merge("a other c d").expect(1, &["the seed changed from 1 to 2"]);
    merge("a half").expect(1, &["shard 0/4", "shard 1/2"]);
    merge("a nowhere").expect(2, &["nowhere holds no saved run"]);
    scratch.arena("merge a b c d --out a").expect(2, &["one of the shards"]);
    scratch.write("d/journal.bin", "");
    merge("a b c d").expect(1, &["unfinished: shard 3/4"]);
    assert!(!scratch.path("all").exists());
    scratch.arena("run s.toml --shard 4/4").expect(2, &["from 0 to N-1"]);
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let scratch = Scratch::with_spec(SPEC);
    scratch.arena("run s.toml").ok();
    let newer = scratch.read("results/s/run.json").replace("\"format\": 2", "\"format\": 99");
    scratch.write("results/s/run.json", &newer);
    scratch.arena("report results/s").expect(2, &["version 99", "newer arena"]);
    scratch.arena("run s.toml --resume").expect(2, &["newer arena"]);
    assert_eq!(scratch.read("results/s/run.json"), newer);
}

#[cfg(unix)]
#[test]
fn a_program_that_dies_between_games_loses_none() {
    let agents = "agents = [{ type = 'command', command = 'sh bot.sh' }]\nopponents = ['random']";
    let scratch = Scratch::with_spec(&format!("game = 'tictactoe'\nruns = 12\n{agents}"));
    let sound = include_str!("../fixtures/agent.sh");
    scratch.write("bot.sh", sound);

    let expected = scratch.arena("run s.toml --no-save");
    scratch.write(
        "bot.sh",
        sound.replace("case $line in", "case $line in *'\"type\":\"end\"'*) exit 1 ;;"),
    );

    for threads in [1, 3] {
        let output = scratch.arena(&format!("run s.toml --no-save -j {threads}"));
        assert_eq!(output.ok(), expected.ok());
        assert!(threads > 1 || output.stderr.contains("between two games"));
    }
}
