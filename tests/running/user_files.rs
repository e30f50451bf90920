//! No command's output takes the place of a spec, a program or a saved run.

use crate::common::Scratch;

const SPEC: &str = "game = 'tictactoe'\nruns = 4\nagents = ['random']\nopponents = ['random']";

#[test]
fn every_command_that_writes_a_file_leaves_sources_and_runs_alone() {
    let scratch = Scratch::with_spec(SPEC);
    scratch.write("bot.py", "print()");
    scratch.arena("run s.toml").ok();

    for (path, cause) in
        [("s.toml", "a spec"), ("bot.py", "a program"), ("results/s/journal.bin", "saved run")]
    {
        let before = std::fs::read(scratch.path(path)).unwrap();
        for command in [
            "check s.toml",
            "report results/s",
            "compare results/s",
            "review results/s",
            "replay results/s",
            "train tictactoe",
            "train gomoku",
            "openings",
        ] {
            scratch.arena(&format!("{command} -o {path}")).expect(2, &[path, cause]);
        }
        assert_eq!(std::fs::read(scratch.path(path)).unwrap(), before);
    }
}

#[test]
fn one_file_cannot_take_two_outputs() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nagents = ['cycle']\ntune.ranges.shortcut_limit = [0.25, 0.5]",
    );
    scratch.arena("tune s.toml --write x.toml -o x.toml --format csv").expect(2, &["two outputs"]);
    assert!(!scratch.path("x.toml").exists());
}

#[test]
fn a_dash_is_standard_output() {
    let scratch = Scratch::with_spec(SPEC);
    scratch.arena("run s.toml").ok();
    for command in [
        "check s.toml --format json",
        "replay results/s",
        "init snake",
        "train tictactoe --episodes 10",
        "openings --count 1 --budget 5000",
    ] {
        scratch.arena(&format!("{command} -o file")).ok();
        assert_eq!(scratch.arena(&format!("{command} -o -")).ok(), scratch.read("file"));
        std::fs::remove_file(scratch.path("file")).unwrap();
    }
    assert!(!scratch.path("-").exists());
}

#[test]
fn a_starter_may_be_written_twice() {
    let scratch = Scratch::new();
    for command in ["init snake -o s.toml", "init rlcard"] {
        scratch.arena(command).ok();
        scratch.arena(command).ok();
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_review_leaves_an_earlier_one_alone() {
    use std::io::{BufRead, BufReader};

    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 40\nagents = ['random', 'pattern']\nopponents = ['pattern']",
    );
    scratch.arena("run s.toml").ok();
    scratch.write("review.csv", "earlier");

    let mut arena = scratch.spawn("review results/s -j 1 -o review.csv");
    let mut stderr = BufReader::new(arena.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stderr.next().unwrap().contains("this is cell 0"));
    std::thread::sleep(std::time::Duration::from_millis(300));
    crate::common::processes::signal(&arena, "INT");

    assert!(!arena.wait().unwrap().success());
    assert_eq!(scratch.read("review.csv"), "earlier");
}
