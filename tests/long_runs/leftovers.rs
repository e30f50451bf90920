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
    scratch.write("bot.sh", include_str!("../fixtures/agent.sh").replace("seed=${line#", meddle));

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
    fn a_report_of_many_games_does_not_hold_up_an_interrupt_or_leave_a_draft() {
        let scratch = Scratch::with_spec("game = 'tictactoe'\nruns = 1e9\nagents = ['random']");
        let size =
            |folder: &str| scratch.path(folder).join("journal.bin").metadata().map(|it| it.len());

        for (out, flags) in [("a", "--by agent"), ("b", "-o t.xlsx"), ("c", "--per-move -o t.csv")]
        {
            let arena = scratch.spawn(&format!("run s.toml -j 1 --out {out} {flags}"));
            wait_until("games are saved", || size(out).is_ok_and(|size| size > 2 << 20));
            signal(&arena, "INT");

            let output = Output::from(arena.wait_with_output().unwrap());
            output.expect(130, &["plain summary", "arena report", "--resume"]);
            assert_eq!(rows(&output.stdout)[0].text("status"), "partial");
        }
        assert_eq!(names(&scratch), ["a", "b", "c", "s.toml"]);

        for name in ["INT", "TERM", "HUP"] {
            let mut arena = scratch.spawn("report a --per-move -o t.csv");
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
