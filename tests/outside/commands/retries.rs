//! Programs that put a move off, or get another try after an illegal one.

use super::{RUNS, scratch};
use crate::common::Scratch;

/// Before the mock agent hears a message, this may answer it. A seed that divides by 3 has trouble.
const RELAY: &str = r#"
while read -r line; do
    case $line in
    *'"type":"start"'*) seed=${line#*\"seed\":}; seed=${seed%%[,\}]*}; tries=0 ;;
    *'"illegal":'*) printf '%s\n' "$line" >> reasons; line=${line%%,\"illegal\"*}} ;;
    esac
    case $((seed % 3))$line in
    0*'"type":"move"'*)
        tries=$((tries + 1))
        if [ $tries -le "$2" ] && [ ! -e .mended ]; then echo "$1" >&3; continue; fi ;;
    esac
    printf '%s\n' "$line"
done 3>&4 | sh agent.sh
"#;

/// A program that gives `answer` to the first `times` questions of some games.
fn troubled(answer: &str, times: u32, extra: &str) -> Scratch {
    let scratch = scratch("tictactoe", &format!("sh relay.sh '{answer}' {times}"), extra);
    scratch.write("relay.sh", format!("exec 4>&1\n{RELAY}"));
    scratch
}

fn healthy_games() -> String {
    games(&troubled("", 0, ""))
}

fn games(scratch: &Scratch) -> String {
    let command = "run s.toml --resume --per-game --columns run,score,steps --format csv";
    scratch.arena(command).expect(0, &[]).stdout.clone()
}

#[test]
fn a_program_that_puts_a_move_off_loses_no_game_and_no_time() {
    let scratch = troubled(r#"{"retry":0.3}"#, 2, "game_timeout = 0.8");
    assert_eq!(games(&scratch), healthy_games());

    // It is not checked by playing games again, as they may cost money.
    let starts = scratch.read("heard").matches(r#""type":"start""#).count();
    assert_eq!(starts, RUNS);
}

#[test]
fn a_game_that_is_put_off_too_often_is_played_on_resuming() {
    let scratch = troubled(r#"{"retry":0,"error":"busy"}"#, 3, "retry_limit = 2");
    let words = ["stays unplayed", "off 3 times", "(busy)", "games are missing in cell 0"];
    scratch.arena("run s.toml").expect(1, &words);
    let row = &scratch.arena("report results/s").rows()[0];
    assert_eq!((row.text("status"), row.number("crashes")), ("partial", 0.0));

    scratch.write(".mended", "");
    assert_eq!(games(&scratch), healthy_games());
}

#[test]
fn an_illegal_move_is_asked_for_again_with_the_reason() {
    let scratch = troubled(r#"{"move":[9,9]}"#, 2, "illegal_retries = 2\nrecheck = false");
    assert_eq!(games(&scratch), healthy_games());

    let reasons = scratch.read("reasons");
    assert!(reasons.lines().all(|line| line.contains("chose `[9,9]`, which is not among")));
    let retried = scratch.arena("report results/s").rows()[0].number("retried");
    assert!(retried > 0.0 && retried == reasons.lines().count() as f64);

    let once = "run s.toml --no-save --set agent.illegal_retries=1 --format csv";
    let row = &crate::common::rows(&scratch.arena(once).expect(1, &[]).stdout)[0];
    assert_eq!([row.number("illegal_moves"), row.number("retried")], [retried / 2.0; 2]);
}
