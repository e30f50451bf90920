//! `command` agents: the protocol, each fault, and that no child is left.
#![cfg(unix)]

mod class;
mod machine;
mod retries;

use crate::common::processes::{assert_none_left, pids, signal, wait_until};
use crate::common::{Output, Row, Scratch, json_lines, rows};
use serde_json::{Value, json};

const AGENT: &str = include_str!("../fixtures/agent.sh");
const FAULT_COLUMNS: [&str; 3] = ["crashes", "timeouts", "illegal_moves"];
const RUNS: usize = 12;
const SHORT_SNAKE: &str = "setup = { size = 4, max_hungry_steps = 10 }";

/// A folder with the mock agent, and a spec that seats `command` with the `extra` lines.
fn scratch(game: &str, command: &str, extra: &str) -> Scratch {
    // The mock is slow and goes round in circles, so the games are kept short.
    let rest = match game {
        "snake" => SHORT_SNAKE,
        "pacman" => "setup = { max_steps = 3 }",
        "gomoku" => "setup = { size = 6 }\nopponents = [{ type = 'random' }]",
        _ => "opponents = [{ type = 'random' }]",
    };

    let scratch = Scratch::with_spec(&format!(
        "game = '{game}'\nruns = {RUNS}\n{rest}\n\
         [[agents]]\ntype = 'command'\ncommand = {command:?}\n{extra}"
    ));
    scratch.write("agent.sh", AGENT);
    scratch
}

/// The messages of a kind, without those of the games that are played again as a check.
fn heard(scratch: &Scratch, kind: &str) -> Vec<Value> {
    let mut starts = std::collections::HashSet::new();
    let mut is_new = true;
    let mut lines = json_lines(&scratch.read("heard"));
    lines.retain(|line| {
        if line["type"] == "start" {
            is_new = starts.insert(line.to_string());
        }
        is_new && line["type"] == kind
    });
    lines
}

/// The games of a run on one thread in which the mock committed its fault.
fn faulty_runs(scratch: &Scratch) -> Vec<usize> {
    let starts = heard(scratch, "start");
    assert_eq!(starts.len(), RUNS);
    (0..RUNS).filter(|&run| starts[run]["seed"].as_u64().unwrap().is_multiple_of(3)).collect()
}

#[test]
fn one_process_plays_all_the_games_of_every_game() {
    for game in ["snake", "pacman", "gomoku", "tictactoe", "doudizhu"] {
        let scratch = scratch(game, "sh agent.sh", "");
        let games = scratch.arena("run s.toml -j 1 --no-save --per-game").rows();
        // A side in Dou Dizhu can hold two seats, and new processes check the last games.
        let most = if game == "doudizhu" { 4 } else { 2 };
        assert_eq!(pids(&scratch).len(), most);
        assert_none_left(&scratch);
        if game != "doudizhu" {
            let told: Vec<_> =
                heard(&scratch, "end").iter().map(|end| end["score"].as_f64()).collect();
            assert_eq!(told, games.iter().map(|row| Some(row.number("score"))).collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_messages_hold_the_set_up_the_seat_swept_params_and_the_result() {
    let extra = "params = { depth = [1, 2], style = 'bold' }";
    let scratch = scratch("gomoku", "sh agent.sh", extra);
    let games = scratch.arena("run s.toml -j 1 --runs 2 --no-save --per-game").rows();
    let starts = heard(&scratch, "start");
    let ends = heard(&scratch, "end");
    assert_eq!((starts.len(), ends.len()), (4, 4));

    for (index, (start, end)) in starts.iter().zip(&ends).enumerate() {
        assert_eq!((&start["protocol"], &start["game"]), (&json!(1), &json!("gomoku")));
        assert_eq!((&start["setup"]["size"], &start["seat"]), (&json!(6), &json!(index % 2)));
        assert_eq!(start["params"], json!({ "depth": 1 + index / 2, "style": "bold" }));
        assert!(u32::try_from(start["seed"].as_u64().unwrap()).is_ok());
        assert_eq!(end["outcome"], games[index].text("outcome"));
    }
}

#[test]
fn a_seeded_program_gives_the_same_games_on_any_number_of_threads() {
    for fault in ["", "exit", "bad-start"] {
        let scratch = scratch("tictactoe", &format!("sh agent.sh {fault}"), "");
        let run = |threads| scratch.arena(&format!("run s.toml --runs 40 --per-game -j {threads}"));
        let one = run(1);
        let many = run(5);
        assert_eq!(rows(&one.stdout).len(), 40, "{}", one.stderr);
        assert_eq!((one.code, one.stdout), (many.code, many.stdout));
    }
}

/// Checks that a fault loses its games, and is counted in `column` and reported. It loses no
/// others, though on a busy machine a sound game may run out of time too.
#[track_caller]
fn check_fault(fault: &str, extra: &str, column: &str, words: &[&str]) {
    let scratch = scratch("tictactoe", &format!("sh agent.sh {fault}"), extra);
    let output = scratch.arena("run s.toml -j 1 --per-game --out saved");
    let faulty = faulty_runs(&scratch);
    let games = rows(&output.stdout);
    let lost: Vec<_> = (0..RUNS).filter(|&run| !games[run].text("fault").is_empty()).collect();
    assert!(faulty.iter().all(|run| lost.contains(run) && games[*run].text("outcome") == "loss"));
    assert!(lost.len() < RUNS);

    output.expect(1, &["cell 0", &format!("run {}", lost[0])]);
    let log = scratch.read("saved/faults.log");
    assert!(words.iter().all(|word| log.contains(word)), "{log}");
    if column != "timeouts" {
        output.expect(1, words);
        assert_eq!(lost, faulty);
        assert_eq!(heard(&scratch, "end").len(), RUNS - lost.len());
    }

    let summary = &rows(&scratch.read("saved/summary.csv"))[0];
    assert_eq!(summary.number("runs"), RUNS as f64);
    for name in FAULT_COLUMNS {
        assert_eq!(summary.number(name), if name == column { lost.len() as f64 } else { 0.0 });
    }
    assert_none_left(&scratch);
}

const QUICK: &str = "move_timeout = 0.7";

#[test]
fn an_exit_is_a_crash_and_shows_stderr() {
    check_fault("exit", "", "crashes", &["exited with code 3", "out of ideas"]);
}

#[test]
fn an_exit_is_seen_while_a_child_holds_the_pipes() {
    check_fault("orphan", "", "crashes", &["exited with code 4"]);
}

#[test]
fn a_hang_is_a_time_out() {
    check_fault("hang", QUICK, "timeouts", &["did not answer within `move_timeout` (0.7 s)"]);
}

#[test]
fn half_a_line_is_shown() {
    check_fault("half-line", QUICK, "timeouts", &["`{\"move\":` but no line end"]);
    check_fault("half-line-exit", "", "crashes", &["`{\"move\":` but no line end"]);
}

#[test]
fn an_endless_line_is_a_crash() {
    check_fault("endless-line", "", "crashes", &["a line of over 1 MiB"]);
}

#[test]
fn endless_blank_lines_are_a_time_out() {
    check_fault("blank-lines", QUICK, "timeouts", &["did not answer"]);
}

#[test]
fn garbage_is_a_crash() {
    check_fault("garbage", "", "crashes", &["`thinking...`", "stderr"]);
}

#[test]
fn an_illegal_move_is_named() {
    check_fault("illegal", "", "illegal_moves", &["\"sideways\"", "not among the legal moves"]);
}

#[test]
fn slow_moves_add_up_to_the_game_time_out() {
    check_fault("slow", "game_timeout = 0.55", "timeouts", &["`game_timeout` (0.55 s)"]);
}

#[test]
fn a_fault_in_pac_man_costs_a_death() {
    let scratch = scratch("pacman", "sh agent.sh exit", "");
    let games = rows(&scratch.arena("run s.toml -j 1 --per-game").expect(1, &[]).stdout);
    let faulty = faulty_runs(&scratch);
    assert!(!faulty.is_empty() && faulty.iter().all(|&run| games[run].number("score") == -500.0));
}

#[test]
fn a_program_that_stops_reading_cannot_block_a_write() {
    let script = r#"echo '{"ready":true}'; exec sleep 600"#;
    let extra = format!("start_timeout = 0.1\nparams = {{ text = '{}' }}", "x".repeat(300_000));
    let scratch = scratch("snake", "sh deaf.sh", &extra);
    scratch.write("deaf.sh", script);
    scratch.arena("run s.toml -j 1").expect(1, &["did not read its input within `start_timeout`"]);
}

#[test]
fn a_flood_on_stderr_blocks_nothing() {
    let scratch = scratch("tictactoe", "sh agent.sh flood", "");
    let output = scratch.arena("run s.toml -j 1");
    assert_eq!(output.rows()[0].number("runs"), RUNS as f64);
    assert!(!faulty_runs(&scratch).is_empty() && output.stderr.len() < 2000);
}

#[test]
fn stderr_is_shown_on_request() {
    for is_shown in [true, false] {
        let scratch = scratch("snake", "sh agent.sh", &format!("show_stderr = {is_shown}"));
        scratch.write("agent.sh", format!("echo pondering >&2\n{AGENT}"));
        let output = scratch.arena("run s.toml");
        assert_eq!(output.expect(0, &[]).stderr.contains("pondering"), is_shown);
    }
}

fn is_failed(row: &Row) -> bool {
    row.text("status") == "failed" && row.text("avg_score").is_empty()
}

#[test]
fn a_program_that_never_starts_fails_its_rows_and_the_others_play() {
    for (command, words) in [
        ("no-such-program", ["cannot run `no-such-program`", "PATH"]),
        ("./missing", ["cannot run `./missing`", "there is no file"]),
        ("./agent.sh", ["cannot run `./agent.sh`", "not executable"]),
        ("sh -c 'echo no torch >&2; exit 7'", ["code 7", "| no torch"]),
        ("sh -c 'echo hello'", ["as it started", "`hello`"]),
        ("sleep 600", ["`start_timeout`", "flush"]),
    ] {
        let limit = if command.starts_with("sleep") { 0.1 } else { 60.0 };
        let extra = format!("start_timeout = {limit}\n[[agents]]\ntype = 'random'");
        let scratch = scratch("snake", command, &extra);
        let one = scratch.arena("run s.toml -j 1");
        let many = scratch.arena("run s.toml -j 4");
        assert_eq!(one.expect(1, &words).stdout, many.expect(1, &words).stdout);
        let rows = rows(&one.stdout);
        assert!(is_failed(&rows[0]) && rows[1].number("runs") == RUNS as f64, "{rows:?}");
    }
}

/// Starts a helper, and the agent too, behind a script that ignores signals and never ends.
const WRAPPER: &str = "
    trap '' INT TERM HUP
    echo $$ >> pids
    sleep 600 & echo $! >> pids
    command -v setsid > /dev/null && { setsid sleep 600 & echo $! >> pids; }
    sh agent.sh $1
    sleep 600
";

#[test]
fn no_child_is_left_after_a_normal_end() {
    let scratch = scratch("snake", "sh wrapper.sh", "");
    scratch.write("wrapper.sh", WRAPPER);
    scratch.arena("run s.toml -j 2").ok();
    assert_none_left(&scratch);
}

/// Sends a signal to a run whose program hangs in a move.
fn interrupt(scratch: &Scratch, name: &str) -> Output {
    let arena = scratch.spawn("run s.toml -j 1");
    wait_until("the program hangs", || scratch.path("hung").exists());
    signal(&arena, name);
    arena.wait_with_output().unwrap().into()
}

#[test]
fn no_child_is_left_after_a_signal() {
    for signal in ["INT", "TERM"] {
        let scratch = scratch("snake", "sh wrapper.sh hang", "move_timeout = 500");
        scratch.write("wrapper.sh", WRAPPER);
        interrupt(&scratch, signal).expect(130, &[]);
        assert_none_left(&scratch);
    }
}

#[test]
fn check_shows_the_command_and_does_not_run_it() {
    let scratch = scratch("snake", "sh agent.sh", "");
    let output = scratch.arena("check s.toml");
    assert!((output.ok().to_owned() + &output.stderr).contains("sh agent.sh"));
    assert!(!scratch.path("pids").exists());
}

#[test]
fn a_command_that_cannot_be_split_is_a_bad_spec() {
    scratch("snake", " ", "").arena("check s.toml").expect(2, &["is empty", "s.toml:"]);
    scratch("snake", "sh 'a", "").arena("check s.toml").expect(2, &["quote", "s.toml:"]);
    scratch("snake", "sh", "files = ['a[']").arena("check s.toml").expect(2, &["pattern"]);
}

#[test]
fn the_program_runs_in_the_folder_of_the_spec() {
    let scratch = scratch("snake", "sh agent.sh", "");
    let mut command = scratch.command("run ../s.toml --no-save");
    scratch.write("elsewhere/empty", "");
    Output::of(command.current_dir(scratch.path("elsewhere")), "").ok();
    assert!(scratch.path("pids").exists());
}

#[test]
fn a_change_to_the_sources_is_noticed() {
    let scratch = scratch("snake", "sh agent.sh", "files = ['lib/*.txt']");
    scratch.write("lib/weights.txt", "1");
    let plays = || {
        let _ = std::fs::remove_file(scratch.path("pids"));
        scratch.arena("run s.toml --resume").ok();
        scratch.path("pids").exists()
    };

    scratch.arena("run s.toml").ok();
    assert!(!plays());
    scratch.write("lib/weights.txt", "2");
    assert!(plays());
    scratch.arena("run s.toml").ok();
    scratch.write("agent.sh", format!("{AGENT}# edited\n"));
    assert!(plays());
}

#[test]
fn each_seats_a_whole_class() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nopponents = [{ type = 'random' }]\n[[agents]]\ntype = 'command'\neach = 'class/*'\n\
         name = 'by {name}'\ncommand = 'sh {path}/bot.sh'\nfiles = ['{path}/*.sh']",
    );
    scratch.write("class/ada/bot.sh", AGENT);
    scratch.write("class/bo o'neil/bot.sh", AGENT);
    scratch.write("class/cy/notes.txt", "");
    for litter in ["Thumbs.db", "desktop.ini", "venv/pyvenv.cfg"] {
        scratch.write(&format!("class/{litter}"), "");
    }

    let output = scratch.arena("run s.toml --no-sandbox");
    let rows = rows(&output.expect(1, &["by cy"]).stdout);
    let names: Vec<_> = rows.iter().map(|row| row.text("agent")).collect();
    assert_eq!(names, ["by ada", "by bo o'neil", "by cy"]);
    assert_eq!(rows[0].number("avg_score"), rows[1].number("avg_score"));
    assert!(is_failed(&rows[2]));
}

#[test]
fn games_replay_without_the_program() {
    let scratch = scratch("tictactoe", "sh agent.sh exit", "");
    scratch.arena("run s.toml -j 1 --out saved").expect(1, &[]);
    let faulty = faulty_runs(&scratch);
    let clean = (0..RUNS).find(|run| !faulty.contains(run)).unwrap();

    for file in ["agent.sh", "pids"] {
        std::fs::remove_file(scratch.path(file)).unwrap();
    }

    for run in [faulty[0], clean] {
        assert!(!scratch.arena(&format!("replay saved --cell 0 --run {run}")).ok().is_empty());
    }
    assert!(!scratch.path("pids").exists());
}

#[test]
fn one_long_game_raises_no_alarm_while_others_end() {
    let scratch = scratch("snake", "sh slow.sh", "move_timeout = 60");
    // One copy thinks for six seconds once, and meanwhile the other ends a game every half second.
    let relay = r#"while read -r line; do
        case $line in *'"type":"start"'*) fresh=yes ;; *'"type":"move"'*)
            if mkdir taken 2>/dev/null; then sleep 6; elif [ "$fresh" ]; then sleep 0.5; fi
            fresh= ;;
        esac
        printf '%s\n' "$line"
    done | sh agent.sh"#;
    scratch.write("slow.sh", relay);
    let output = scratch.arena("run s.toml -j 2 --no-save");
    assert_eq!(output.rows()[0].text("status"), "done");
    assert!(!output.stderr.contains("headway"), "{}", output.stderr);
}

#[test]
fn a_play_may_list_its_cards_in_any_order() {
    let scratch = scratch("doudizhu", "sh agent.sh", "");
    let sorted = scratch.arena("run s.toml --no-save");
    let rotate = r#"case $move in *pass*) ;; *)
        cards=${move#?}; cards=${cards%?}; move="\"${cards#?}${cards%"${cards#?}"}\"" ;; esac"#;
    let answer = r#"echo "{\"move\":$move}""#;
    assert!(AGENT.contains(answer));
    scratch.write("agent.sh", AGENT.replace(answer, &format!("{rotate}\n{answer}")));
    assert_eq!(scratch.arena("run s.toml --no-save").ok(), sorted.ok());
}
