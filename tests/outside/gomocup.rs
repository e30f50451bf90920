//! The Gomocup protocol, both ways: mock engines seated in arena, and `arena pbrain`.

use crate::common::{Output, Scratch};
use arena::model::Rng;

/// The answers of `arena pbrain` to lines that are separated by `|` here.
fn pbrain(flags: &str, commands: &str) -> Vec<String> {
    let output = Scratch::new().pipe(&format!("pbrain {flags}"), &commands.replace('|', "\r\n"));
    output.ok().lines().map(str::to_owned).collect()
}

/// We have four in a row, which 7,3 completes. The stones are by owner, not in the order played.
const WINNING_BOARD: &str = "BOARD|3,3,1|4,3,1|5,3,1|6,3,1|2,3,2|3,10,2|5,12,2|9,9,2|DONE";

#[test]
fn every_agent_is_offered_and_finds_a_five() {
    for agent in ["pattern", "minimax", "alphabeta", "mcts", "expert"] {
        let answers =
            pbrain(&format!("--agent {agent}"), &format!("ABOUT|START 20|{WINNING_BOARD}"));
        assert!(answers[0].starts_with(&format!("name=\"arena {agent}\", version=")));
        assert_eq!(answers[1..], ["OK", "7,3"], "{agent}");
    }
}

#[test]
fn a_game_can_be_taken_back_and_restarted() {
    let commands = "start 15||begin|takeback 7,7|turn 7,7|restart|begin\rEND|ABOUT";
    let answers = pbrain("--agent pattern", commands);
    assert_eq!(answers[..3], ["OK", "7,7", "OK"]);
    assert!(answers[3].contains(',') && answers[3] != "7,7");
    assert_eq!(answers[4..], ["OK", "7,7"]);
}

#[test]
fn the_manager_sets_the_rule() {
    // 6,3 makes six in a row, and 6,9 stops the enemy's five.
    let own = "3,3,1|4,3,1|5,3,1|7,3,1|8,3,1|1,9,1";
    let board = format!("BOARD|{own}|2,9,2|3,9,2|4,9,2|5,9,2|14,0,2|0,14,2|DONE");

    for (rule, best) in [(0, "6,3"), (1, "6,9"), (4, "6,9")] {
        assert_eq!(
            pbrain("--agent alphabeta", &format!("START 15|INFO rule {rule}|{board}"))[1],
            best
        );
    }
}

#[test]
fn a_bad_command_is_refused_and_changes_nothing() {
    for (command, answer) in [
        ("START 4", "ERROR"),
        ("START big", "ERROR"),
        ("RECTSTART 15,20", "ERROR"),
        ("TURN 15,0", "ERROR"),
        ("TURN 1", "ERROR"),
        ("TAKEBACK 1,1", "ERROR"),
        ("BOARD|1,15,1|DONE", "ERROR"),
        ("BOARD|1,1,1|1,1,2|DONE", "ERROR"),
        ("BOARD|1,1,3|2,2,2|DONE", "ERROR"),
        ("INFO rule 8|BEGIN|INFO rule 0", "ERROR"),
        ("INFO what ever|DANCE", "UNKNOWN"),
        ("SWAP2BOARD|1,1|2,2|3,3|DONE", "UNKNOWN"),
    ] {
        let answers = pbrain("--agent pattern", &format!("START 15|{command}|BEGIN"));
        assert!(answers[1].starts_with(answer), "{command}: {answers:?}");
        assert_eq!(answers[2..], ["7,7"], "{command}");
    }

    assert!(pbrain("--agent pattern", "BEGIN")[0].contains("send START first"));
    Scratch::new().arena("pbrain --agent patern").expect(2, &["did you mean `pattern`"]);
}

#[test]
fn damaged_commands_get_only_answers_of_the_protocol() {
    let mut rng = Rng::from_seed(6);
    let pieces = [
        "|START 9",
        "|TURN ",
        "|BEGIN",
        "|BOARD|",
        "|DONE",
        "|TAKEBACK ",
        "|INFO time_left ",
        "|",
        "3,4",
        "2,2,1",
        "5,1,2",
        "-1",
        ",",
        "99999999999999999999",
        "é\0",
        " ",
    ];

    let commands: String = (0..20_000).map(|_| rng.pick(&pieces)).collect();
    let answers = pbrain("--agent pattern", &commands);
    let is_move = |line: &&String| line.split(',').all(|number| number.parse::<u8>().is_ok());
    let is_word = |line: &String| ["OK", "ERROR ", "UNKNOWN "].iter().any(|w| line.starts_with(w));
    assert!(answers.iter().filter(is_move).count() > 20);
    assert!(answers.iter().all(|line| is_word(line) || is_move(&line)));
}

#[test]
fn each_limit_of_the_manager_ends_a_search_that_would_take_hours() {
    for limit in
        ["timeout_turn 50", "timeout_turn 0", "time_left 500", "timeout_match 500", "max_node 500"]
    {
        let commands = format!("START 15|INFO {limit}|BOARD|7,7,1|8,8,2|6,8,1|8,6,2|DONE");
        assert!(pbrain("--set agent.budget=1000000000", &commands)[1].contains(','), "{limit}");
    }
}

#[test]
fn a_copy_named_as_managers_expect_needs_no_arguments() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join(format!("pbrain-arena{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(env!("CARGO_BIN_EXE_arena"), &copy).unwrap();
    assert_eq!(Output::of(&mut std::process::Command::new(copy), "START 15\n").ok(), "OK\n");
}

#[test]
fn an_agent_behind_pbrain_plays_as_it_does_inside() {
    let command =
        shell_words::join([env!("CARGO_BIN_EXE_arena"), "pbrain", "--agent", "alphabeta"]);
    let games = |agent: &str| {
        let spec = format!(
            "game = 'gomoku'\nruns = 6\nsetup = {{ size = 11, rule = ['freestyle', 'renju'] }}\n\
             agents = [{{ {agent}, depth = 2 }}]\nopponents = [{{ type = 'alphabeta', depth = 1 }}]"
        );
        let rows = Scratch::with_spec(&spec).arena("run s.toml --per-game").rows();
        rows.iter().map(|row| (row.number("score"), row.number("steps"))).collect::<Vec<_>>()
    };
    let outside = games(&format!("type = 'gomocup', command = {command:?}"));
    assert_eq!(outside, games("type = 'alphabeta'"));
}

#[cfg(unix)]
mod mocks {
    use crate::common::processes::assert_none_left;
    use crate::common::{Scratch, rows};

    fn scratch(quirk: &str, limits: &str) -> Scratch {
        let scratch = Scratch::with_spec(&format!(
            "game = 'gomoku'\nruns = 2\nsetup = {{ size = 9 }}\nopponents = [{{ type = 'random' }}]\n\
             [[agents]]\ntype = 'gomocup'\ncommand = 'sh engine.sh {quirk}'\n{limits}"
        ));
        scratch.write("engine.sh", include_str!("../fixtures/engine.sh"));
        scratch
    }

    #[test]
    fn no_quirk_changes_the_games() {
        let games = |quirk| {
            let scratch = scratch(quirk, "nodes = 10");
            let rows = scratch.arena("run s.toml --per-game").rows();
            assert_none_left(&scratch);
            rows.iter().map(|row| (row.number("score"), row.number("steps"))).collect::<Vec<_>>()
        };

        let plain = games("");
        for quirk in
            ["drops", "deaf", "needs-time", "old", "strict", "suggests", "carriage", "lingers"]
        {
            assert_eq!(games(quirk), plain, "{quirk}");
        }
    }

    #[test]
    fn limits_are_sent_and_only_a_clock_is_marked() {
        let limits = "nodes = 500\ndepth = 4\nmemory = 2\ninfo = { thread_num = 1 }";
        let counted = ["max_node 500", "max_depth 4", "max_memory 2097152", "thread_num 1"];
        let per_move = ["timeout_turn 20", "timeout_match 0", "time_left 2147483647", "rule 0"];
        let clocked = ["timeout_turn 20", "timeout_match 9000", "time_left 9000", "rule 0"];

        for (limits, infos) in [
            (limits, counted),
            ("move_time = 0.02\nmove_timeout = 60", per_move),
            ("move_time = 0.02\ngame_time = 9\nmove_timeout = 60", clocked),
        ] {
            let scratch = scratch("", limits);
            let output = scratch.arena("run s.toml -j 1");
            assert_eq!(output.expect(0, &[]).stderr.contains("not repeatable"), infos != counted);
            let heard = scratch.read("heard");
            assert!(infos.iter().all(|info| heard.contains(&format!("INFO {info}\n"))), "{heard}");
            assert!(heard.contains("START 9\n") && heard.ends_with("END\n"));
        }
    }

    #[test]
    fn a_fault_loses_the_game() {
        for (quirk, column, words) in [
            ("occupied", "illegal_moves", "chose 0,0, which is taken"),
            ("off-board", "illegal_moves", "chose 99,0, which is off the board"),
            ("refuses-move", "crashes", "`ERROR no idea`"),
            ("garbage", "crashes", "`let me see`"),
            ("exit", "crashes", "exited with code 3"),
            ("slow", "timeouts", "give it a `move_time`"),
            ("chatters", "timeouts", "`move_timeout` (0.7 s)"),
        ] {
            let patience = if column == "timeouts" { 0.7 } else { 60.0 };
            let scratch = scratch(quirk, &format!("nodes = 10\nmove_timeout = {patience}"));
            let row = &rows(&scratch.arena("run s.toml").expect(1, &[words]).stdout)[0];
            assert_eq!((row.number(column), row.number("loss_rate")), (2.0, 1.0), "{quirk}");
            assert_none_left(&scratch);
        }
    }

    #[test]
    fn an_engine_that_refuses_the_board_fails_its_row() {
        let output = scratch("refuses-size", "").arena("run s.toml");
        output.expect(1, &["`ERROR only 20x20` in place of `OK` to `START 9`"]);
        assert_eq!(rows(&output.stdout)[0].text("status"), "failed");
    }
}
