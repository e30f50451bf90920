//! What damage, edits and interrupts leave behind.

use super::saved;
use crate::common::Scratch;

#[test]
fn damage_under_a_stop_rule_costs_only_its_batch() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 100000\nagents = ['random']\nopponents = ['random']\n\
         stop = { width = 0.06 }",
    );
    let games = scratch.arena("run s.toml").rows()[0].number("runs");
    let whole = saved(&scratch, "results/s");
    let journal = std::fs::read(scratch.path("results/s/journal.bin")).unwrap();

    // The signature takes 16 bytes, and a batch has its number of games 20 bytes in.
    let lost = u32::from_le_bytes(journal[36..40].try_into().unwrap());
    let mut damaged = journal.clone();
    damaged[16 + 36] ^= 1;
    scratch.write("results/s/journal.bin", &damaged);

    let row = &scratch.arena("report results/s").rows()[0];
    assert!(games > 500.0);
    assert_eq!((row.number("runs"), row.text("status")), (games - f64::from(lost), "partial"));
    assert_eq!(
        scratch.arena("report results/s --per-game").rows().len() as f64,
        row.number("runs")
    );

    scratch.arena("run s.toml --resume").ok();
    assert_eq!(saved(&scratch, "results/s"), whole);
    let resumed = std::fs::read(scratch.path("results/s/journal.bin")).unwrap();
    assert!(resumed.starts_with(&damaged) && resumed.len() < damaged.len() + 100);
}

#[cfg(unix)]
#[test]
fn a_batch_goes_to_the_end_whoever_else_wrote_there() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 40\nopponents = ['random']\n\
         agents = [{ type = 'command', command = 'sh bot.sh' }]",
    );
    let meddle = "printf stray >> results/s/journal.bin; seed=${line#";
    scratch
        .write("bot.sh", include_str!("../../fixtures/agent.sh").replace("seed=${line#", meddle));

    let output = scratch.arena("run s.toml -j 3");
    assert_eq!(scratch.arena("report results/s").ok(), output.ok());
}

#[test]
fn an_edited_file_is_never_overwritten() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 5\nsetup = { layout = 'a.lay' }\nagents = ['reflex']",
    );
    scratch.write("a.lay", "%%%%%%\n%P..G%\n%%%%%%\n");
    scratch.arena("run s.toml").ok();
    let copy = std::fs::read_dir(scratch.path("results/s/copies")).unwrap().next().unwrap();
    let copy = format!("copies/{}", copy.unwrap().file_name().to_str().unwrap());

    for name in ["summary.md", "summary.csv", &copy] {
        for flags in ["", "--resume", "--resume --runs 9"] {
            scratch.arena("run s.toml --out fresh").ok();
            let path = format!("fresh/{name}");
            let edited = scratch.read(&path) + "my notes";
            scratch.write(&path, &edited);

            scratch.arena(&format!("run s.toml --out fresh {flags}")).expect(0, &["moved to"]);
            let place = std::fs::read_dir(scratch.path("fresh/previous")).unwrap().count();
            assert_eq!(scratch.read(&format!("fresh/previous/{place}/{name}")), edited);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_of_a_million_moves_replays_in_little_memory() {
    use std::io::{BufRead, BufReader};

    let scratch =
        Scratch::with_spec("game = 'snake'\nruns = 1\nsetup.size = 64\nagents = ['cycle']");
    assert!(scratch.arena("run s.toml").rows()[0].number("avg_steps") > 1e6);

    // The unread frames keep it running.
    let mut arena = scratch.spawn("replay results/s");
    BufReader::new(arena.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", arena.id())).unwrap();
    arena.kill().and_then(|()| arena.wait()).unwrap();

    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!(peak.parse::<u64>().unwrap() < 40_000, "{peak} kB");
}

#[cfg(unix)]
#[test]
fn resuming_many_changed_cells_costs_about_what_playing_them_does() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 2\nsetup = { size = 4, max_hungry_steps = { from = 101, to = 120 } }\n\
         agents = [{ type = 'cycle', shortcut_limit = { from = 0.01, to = 1, step = 0.01 } }]",
    );
    // `times` ends with the CPU time of the shell's children, which other work does not change.
    let seconds = |flags: &str| {
        let output =
            scratch.in_shell(&format!("\"$0\" run s.toml {flags} >/dev/null && times; exit"), "");
        let user = output.ok().lines().last().unwrap().split('s').next().unwrap().to_owned();
        let (minutes, seconds) = user.split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.replace(',', ".").parse::<f64>().unwrap()
    };

    let fresh = seconds("");
    let resumed = seconds("--resume --seed 2");
    assert!(resumed < 5.0 * fresh, "{resumed} s against {fresh} s");
}

#[cfg(unix)]
mod interrupts {
    use crate::common::processes::{signal, wait_until};
    use crate::common::{Output, Scratch, rows};

    fn names(scratch: &Scratch) -> Vec<String> {
        let entries = std::fs::read_dir(scratch.path("")).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn the_games_that_were_never_played_cost_no_time() {
        let spec = "game = 'tictactoe'\nruns = 1e9\nagents = ['random', 'perfect', 'expert']";
        let scratch = Scratch::with_spec(spec);
        let arena = scratch.spawn("run s.toml -j 1");
        let journal = scratch.path("results/s/journal.bin");
        wait_until("games are saved", || journal.metadata().is_ok_and(|it| it.len() > 10_000));
        signal(&arena, "INT");
        Output::from(arena.wait_with_output().unwrap()).expect(130, &["--resume"]);

        // Walking every planned deal would take minutes of CPU time.
        for command in ["report results/s --ranking", "compare results/s"] {
            scratch.limited("-t 20", command).ok();
        }
    }

    #[test]
    fn a_very_long_table_is_only_saved_after_an_interrupt() {
        let scratch = Scratch::with_spec(
            "game = 'snake'\nruns = 1e6\nagents = ['cycle']\n\
             setup = { size = 4, max_hungry_steps = { from = 101, to = 2101 } }",
        );
        let arena = scratch.spawn("run s.toml -j 1");
        let journal = scratch.path("results/s/journal.bin");
        wait_until("games are saved", || journal.metadata().is_ok_and(|it| it.len() > 100));
        signal(&arena, "INT");

        let output = Output::from(arena.wait_with_output().unwrap());
        assert_eq!(output.expect(130, &["only in", "summary.csv"]).stdout, "");
        assert_eq!(rows(&scratch.read("results/s/summary.csv")).len(), 2001);
    }

    #[test]
    fn a_report_of_many_games_does_not_hold_up_an_interrupt_or_leave_a_draft() {
        let scratch = Scratch::with_spec("game = 'tictactoe'\nruns = 1e9\nagents = ['random']");
        let size =
            |folder: &str| scratch.path(folder).join("journal.bin").metadata().map(|it| it.len());

        // A game takes three bytes, and a batch 36 more.
        let cases =
            [("a", "--per-move -o t.csv", 20), ("b", "-o t.xlsx", 200), ("c", "--by agent", 500)];
        for (out, flags, kilobytes) in cases {
            let arena = scratch.spawn(&format!("run s.toml -j 1 --out {out} {flags}"));
            wait_until("games are saved", || size(out).is_ok_and(|size| size > kilobytes << 10));
            signal(&arena, "INT");

            let output = Output::from(arena.wait_with_output().unwrap());
            output.expect(130, &["plain summary", "arena report", "--resume"]);
            assert_eq!(rows(&output.stdout)[0].text("status"), "partial");
        }
        assert_eq!(names(&scratch), ["a", "b", "c", "s.toml"]);

        for name in ["INT", "TERM", "HUP"] {
            let mut arena = scratch.spawn("report b --per-move -o t.csv");
            let drafts = || names(&scratch).into_iter().filter(|name| name.starts_with(".draft"));
            let is_begun =
                |name: String| scratch.path(&name).metadata().is_ok_and(|it| it.len() > 0);
            wait_until("a draft is begun", || drafts().any(is_begun));
            signal(&arena, name);

            assert!(!arena.wait().unwrap().success());
            assert_eq!(names(&scratch), ["a", "b", "c", "s.toml"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_workbook_without_room_is_an_error_and_no_panic() {
    let scratch = Scratch::with_spec(&super::SPEC.replace("50", "500"));
    scratch.arena("run s.toml").ok();
    for blocks in [0, 8, 100] {
        let output = scratch.limited(&format!("-f {blocks}"), "report results/s -o t.xlsx");
        assert!(!output.expect(1, &["TMPDIR"]).stderr.contains("panic"), "{}", output.stderr);
        assert!(!scratch.path("t.xlsx").exists());
    }
}
