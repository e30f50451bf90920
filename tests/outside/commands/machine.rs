//! The machine's troubles are no agent's loss, and no child outlives arena.

use super::{AGENT, WRAPPER, interrupt, scratch};
use crate::common::processes::{assert_none_left, signal, wait_until};
use crate::common::{Output, Scratch, rows};

/// Checks that `output` is that of a run in which nothing went wrong.
#[track_caller]
fn assert_as_if_unhindered(scratch: &Scratch, output: &Output) {
    scratch.write("agent.sh", AGENT);
    assert_eq!(output.ok(), scratch.arena("run s.toml --no-save").ok());
}

#[test]
fn too_few_open_files_mean_fewer_threads() {
    let scratch = scratch("tictactoe", "sh agent.sh", "");
    let output = scratch.limited("-n 18", "run s.toml --runs 400 -j 16");
    output.expect(0, &["short of open files", "goes on with"]);
    assert_eq!(output.ok(), scratch.arena("run s.toml --runs 400 --no-save").ok());
}

#[test]
fn a_soft_limit_is_raised() {
    let scratch = scratch("tictactoe", "sh agent.sh", "");
    let output = scratch.limited("-S -n 9", "run s.toml -j 8");
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    assert_as_if_unhindered(&scratch, &output);
}

#[test]
fn too_few_open_files_for_one_game_leave_it_unplayed() {
    let scratch = scratch("tictactoe", "sh agent.sh", "");
    let output = scratch.limited("-n 10", "run s.toml -j 2");
    let row = &rows(&output.expect(1, &["run out of open files", "--resume"]).stdout)[0];
    assert_eq!((row.text("runs"), row.text("status")), ("0", "partial"));
    assert_as_if_unhindered(&scratch, &scratch.arena("run s.toml --resume"));
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_for_the_threads_means_fewer() {
    let scratch = Scratch::with_spec("game = 'snake'\nruns = 20\nagents = ['greedy']");
    let output = scratch.limited("-v 1000000", "run s.toml -j 64");
    assert_eq!(output.expect(0, &["goes on with"]).ok(), scratch.arena("run s.toml").ok());
}

#[test]
fn a_death_that_the_machine_may_have_caused_counts_only_if_it_recurs() {
    for death in
        ["kill -9 $$", "echo 'sh: Cannot fork' >&2; exit 2", "echo MemoryError >&2; exit 1"]
    {
        let scratch = scratch("tictactoe", "sh agent.sh exit", "");
        let dying = |how: &str| AGENT.replace("echo 'out of ideas' >&2; exit 3", how);

        scratch.write("agent.sh", dying(&format!("mkdir once 2>&- && {{ {death}; }}")));
        let output = scratch.arena("run s.toml -j 2");
        let row = &output.expect(0, &["seems short of"]).rows()[0];
        assert_eq!((row.text("runs"), row.text("crashes")), ("12", "0"));

        scratch.write("agent.sh", dying(death));
        let always = scratch.arena("run s.toml -j 2");
        scratch.write("agent.sh", AGENT);
        assert_eq!(always.expect(1, &[]).stdout, scratch.arena("run s.toml").stdout);
    }
}

#[test]
fn a_suspension_costs_no_time() {
    let scratch = scratch("snake", "sh agent.sh", "game_timeout = 5");
    // The first move is answered only after arena has been stopped for longer than the limit.
    let wait = "[ -e go ] || { : > asked; until [ -e go ]; do sleep 0.1; done; }\n legal=${line##";
    scratch.write("agent.sh", AGENT.replace("legal=${line##", wait));

    let arena = scratch.spawn("run s.toml -j 1");
    wait_until("a move is asked for", || scratch.path("asked").exists());
    signal(&arena, "STOP");
    std::thread::sleep(std::time::Duration::from_millis(5200));
    scratch.write("go", "");
    signal(&arena, "CONT");

    let output = Output::from(arena.wait_with_output().unwrap());
    assert!(!output.stderr.contains("headway"), "{}", output.stderr);
    assert_as_if_unhindered(&scratch, &output);
}

#[test]
fn a_hang_up_is_an_interrupt() {
    let scratch = scratch("snake", "sh wrapper.sh hang", "move_timeout = 500");
    scratch.write("wrapper.sh", WRAPPER);
    let output = interrupt(&scratch, "HUP");
    assert_eq!(rows(&output.expect(130, &["--resume"]).stdout)[0].text("status"), "partial");
    assert_eq!(scratch.read("results/s/summary.csv"), output.stdout);
    assert_none_left(&scratch);
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let scratch = scratch("snake", "sh agent.sh", "");
    scratch.write("agent.sh", format!("kill -HUP $PPID\n{AGENT}"));
    assert_eq!(scratch.in_shell("trap '' HUP", "run s.toml").rows()[0].text("status"), "done");
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_behind_a_wrapper_outlives_a_killed_run() {
    let scratch = scratch("snake", "sh wrapper.sh hang", "move_timeout = 500");
    scratch.write("wrapper.sh", WRAPPER);
    assert_eq!(interrupt(&scratch, "KILL").code, None);
    assert!(crate::common::processes::pids(&scratch).len() >= 4);
    assert_none_left(&scratch);
}
