//! No finished game is lost to an interrupt, and no cause of a crash to a full disk.

use std::fs;

use crate::common::processes::{signal, wait_until};
use crate::common::{Output, Scratch, rows};

/// Plays the first legal move, and notes each game in `started`. While the file `stall` exists,
/// each process hangs in its second game.
const STALLING_BOT: &str = r#"
games=0
while read -r line; do
    case $line in
    *'"type":"start"'*)
        games=$((games + 1))
        [ -e stall ] && [ $games = 2 ] && echo game >> stalled && exec sleep 600
        echo game >> started
        echo '{"ready":true}'
        ;;
    *'"type":"move"'*)
        legal=${line##*\"legal\":\[}
        echo "{\"move\":${legal%%\]*}]}"
        ;;
    esac
done
"#;

fn count_lines(scratch: &Scratch, name: &str) -> usize {
    fs::read_to_string(scratch.path(name)).unwrap_or_default().lines().count()
}

#[test]
fn an_interrupt_keeps_the_first_game_of_every_pair() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 128\nopponents = ['random']\n\
         agents = [{ type = 'command', command = 'sh bot.sh', recheck = false }]",
    );
    scratch.write("bot.sh", STALLING_BOT);
    scratch.write("stall", "");

    let arena = scratch.spawn("run s.toml -j 64");
    wait_until("every worker is in its second game", || count_lines(&scratch, "stalled") == 64);
    signal(&arena, "INT");
    Output::from(arena.wait_with_output().unwrap()).expect(130, &["saved 64 more games"]);
    assert_eq!(count_lines(&scratch, "started"), 64);

    fs::remove_file(scratch.path("stall")).unwrap();
    scratch.arena("run s.toml --resume").ok();
    assert_eq!(count_lines(&scratch, "started"), 128, "no game is played twice");

    scratch.arena("run s.toml --out whole").ok();
    for flags in ["", "--per-move"] {
        let report = |folder| scratch.arena(&format!("report {folder} {flags}")).stdout;
        assert_eq!(report("results/s"), report("whole"));
    }
}

#[test]
fn crashes_keep_their_cause_when_the_log_could_not_be_written() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 8\nmarks = [{ figure = 'crashes', at_most = 0 }]\n\
         agents = [{ type = 'command', command = 'sh bot.sh' }]",
    );
    let bot =
        "read -r start; echo '{\"ready\":true}'; read -r move; echo 'out of ideas' >&2; exit 3";
    scratch.write("bot.sh", bot);
    let unbroken = scratch.arena("grade s.toml --out .");
    assert!(rows(unbroken.ok())[0].text("problem").contains("out of ideas"));

    // A full disk leaves the log empty, or cuts it off anywhere.
    let log = scratch.read("s/faults.log");
    for length in [0, 10, log.find("ideas").unwrap()] {
        scratch.write("s/faults.log", &log[..length]);
        assert_eq!(scratch.arena("grade s.toml --out . --resume").ok(), unbroken.ok());
        assert!(scratch.read("s/faults.log").contains("out of ideas"));
    }

    // A whole log is left as it is.
    scratch.write("s/faults.log", &log);
    scratch.arena("grade s.toml --out . --resume").ok();
    assert_eq!(scratch.read("s/faults.log"), log);
}
