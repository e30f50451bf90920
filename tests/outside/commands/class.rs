//! Programs as a class hands them in: many, broken, slow, forgetful of the rules, oddly named.

use std::io::{BufRead, BufReader};

use super::{AGENT, scratch};
use crate::common::{Scratch, rows};

const CLASS: &str = "game = 'tictactoe'\nruns = 4\nopponents = ['random']\n[[agents]]\n\
    type = 'command'\neach = 'class/*'\ncommand = 'sh {path}/bot.sh'\nfiles = ['{path}/*.txt']";
const READY: &str = "read -r line; echo '{\"ready\":true}'; read -r line";

#[test]
fn a_broken_class_fills_a_screen_at_most_and_the_log_has_it_all() {
    let scratch = Scratch::with_spec(CLASS);
    for student in 0..60 {
        let trace = format!("i=0; while [ $((i += 1)) != 30 ]; do echo line $i of {student}; done");
        let start = if student % 2 == 0 { READY } else { "" };
        scratch.write(&format!("class/s{student:02}/bot.sh"), format!("{start}\n{trace} >&2"));
    }

    let output = scratch.arena("run s.toml --no-sandbox");
    let counts =
        ["25 more cells failed", "crashes in all: 4 by s00", "22 other", "56 more like it"];
    output.expect(1, &counts).expect(1, &["faults.log"]);
    assert!(output.stderr.lines().count() < 50, "{}", output.stderr);
    assert!(!output.stderr.contains("line 1 of"));

    let log = scratch.read("results/s/faults.log");
    assert!((0..60).all(|student| log.contains(&format!("| line 1 of {student}\n"))));
    assert_eq!(
        log.lines().filter(|line| line.starts_with("cell") && line.contains(", agent,")).count(),
        30 * 4
    );
}

#[test]
fn slow_cells_are_named_once_and_not_at_all_under_quiet() {
    let extra = "start_timeout = 500\nrecheck = false\nparams = { n = [1, 2, 3, 4] }";
    let scratch = scratch("snake", "sh agent.sh", extra);
    scratch.write("agent.sh", format!("until [ -e go ]; do sleep 0.3; done\n{AGENT}"));
    let quiet = scratch.spawn("run s.toml -j 4 --runs 1 --no-save -q");
    let mut loud = scratch.spawn("run s.toml -j 4 --runs 1 --no-save");

    let mut lines = BufReader::new(loud.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("is making no headway"));
    std::thread::sleep(std::time::Duration::from_millis(500));
    scratch.write("go", "");

    let rest: Vec<_> = lines.collect();
    assert!(rest.len() <= 1 && rest.iter().all(|line| line.contains("more cell")), "{rest:?}");
    assert!(loud.wait().unwrap().success());
    assert_eq!(quiet.wait_with_output().unwrap().stderr, b"");
}

#[test]
fn an_agent_that_always_times_out_is_given_up_on() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 100000\nopponents = ['random', 'perfect']\n\
         agents = [{ type = 'command', command = 'sh bot.sh', name = 'slow', move_timeout = 0.05 }]",
    );
    scratch.write("bot.sh", format!("{READY}; exec sleep 600"));

    let output = scratch.arena("run s.toml -j 1");
    let rows = rows(&output.expect(1, &["slow cannot play: it was given up on"]).stdout);
    let shown = |cell: usize| ["status", "runs", "timeouts"].map(|name| rows[cell].text(name));
    assert_eq!([shown(0), shown(1)], [["failed", "10", "10"], ["failed", "2", "2"]]);
    assert_eq!(rows[0].text("caveats"), "faults given_up");
    assert_eq!(scratch.arena("report results/s").stdout, output.stdout);
}

/// Plays the first legal move in its first game, and the last ever after.
fn learner() -> String {
    AGENT.replace("echo '{\"ready\":true}'", "seed=${later:-2}; later=1; echo '{\"ready\":true}'")
}

#[test]
fn a_program_that_learns_across_games_is_marked() {
    let scratch = scratch("tictactoe", "sh agent.sh", "[[agents]]\ntype = 'random'");
    scratch.write("agent.sh", learner());
    scratch.arena("run s.toml -j 2").expect(0, &["cell 0", "not repeatable", "`episodes`"]);
    scratch.arena("run s.toml --shard 0/2 --out a").ok();
    scratch.arena("run s.toml --shard 1/2 --out b").ok();

    for command in ["report results/s", "run s.toml --resume", "merge a b --out all"] {
        let rows = scratch.arena(command).rows();
        assert_eq!([rows[0].text("repeatable"), rows[1].text("repeatable")], ["false", "true"]);
    }
}

#[test]
fn the_second_playing_can_be_turned_off() {
    let scratch = scratch("tictactoe", "sh agent.sh", "recheck = false");
    scratch.arena("run s.toml -j 1").ok();
    assert_eq!(scratch.read("heard").matches("\"start\"").count(), super::RUNS);
}

#[test]
fn a_seeded_program_is_not_marked() {
    let output = scratch("doudizhu", "sh agent.sh", "").arena("run s.toml -j 2");
    assert!(!output.ok().contains("repeatable") && !output.stderr.contains("warning"));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf_8_play_and_stay_apart() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::with_spec(CLASS);
    let folders = [b"\xc0\xee", b"\xd5\xc5", b"al"]
        .map(|name| scratch.path("class").join(std::ffi::OsStr::from_bytes(name)));
    for folder in &folders {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("bot.sh"), AGENT).unwrap();
        std::fs::write(folder.join("weights.txt"), "1").unwrap();
    }

    let rows = scratch.arena("run s.toml --no-sandbox").rows();
    let names: Vec<_> = rows.iter().map(|row| row.text("agent")).collect();
    assert_eq!(names, ["al", "%C0%EE", "%D5%C5"]);

    std::fs::write(folders[1].join("weights.txt"), "2").unwrap();
    scratch.arena("run s.toml --no-sandbox --resume").expect(0, &["playing anew: cell 2\n"]);
}

#[test]
fn each_fills_in_a_value_from_a_flag_as_one_from_the_file() {
    let in_flags = Scratch::with_spec(CLASS);
    let in_file =
        Scratch::with_spec(&format!("{CLASS}\ndir = '{{path}}'\nparams.who = '{{name}}'"));
    for scratch in [&in_flags, &in_file] {
        for student in ["ann", "bo b"] {
            let bot = format!("[ -f weights.txt ] || exit 1\n{AGENT}");
            scratch.write(&format!("class/{student}/bot.sh"), bot);
            scratch.write(&format!("class/{student}/weights.txt"), student);
        }
    }

    let flags = r#"--set 'agent.dir="{path}"' --set agent.params.who={name}"#;
    let output = in_flags.arena(&format!("run s.toml --no-sandbox {flags}"));
    assert_eq!(output.ok(), in_file.arena("run s.toml --no-sandbox").ok());
    let row = &output.rows()[1];
    assert_eq!((row.text("dir"), row.text("params.who")), ("class/bo b", "bo b"));
}
