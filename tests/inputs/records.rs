//! Gomoku's openings and positions as other programs save them.

use serde_json::{Value, json};

use super::analyze;
use crate::common::{Output, Scratch};

pub const PSQ: &str = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,15\r\n6,8,1203\r\n\
                       one.exe\r\ntwo.zip\r\n-1\r\n0,Freestyle\r\n";
pub const SGF: &str = "(;FF[4]GM[4]SZ[15]PB[a (b\\]; W[aa\\]]C[two\nlines]\n\
                       ;B[hh](;W[ig] ;B[fh]C[main])(;W[aa];B[bb]))\n";
const LETTERS: &str = "h8i7f8";

fn run(file: impl AsRef<[u8]>, setup: &str) -> (Scratch, Output) {
    let scratch = Scratch::with_spec(&format!(
        "game = 'gomoku'\nruns = 4\nagents = ['pattern']\n[setup]\nopenings = 'f'\n{setup}"
    ));
    scratch.write("f", file);
    let output = scratch.arena("run s.toml");
    (scratch, output)
}

/// The boards that the first two pairs of games start from.
fn starts(file: impl AsRef<[u8]>, setup: &str) -> [Value; 2] {
    let (scratch, output) = run(file, setup);
    output.ok();
    [0, 2].map(|run| {
        let game = scratch.arena(&format!("replay results/s --run {run} --format json"));
        game.ok().parse::<Value>().unwrap()["frames"][0]["rows"].clone()
    })
}

#[test]
fn every_form_of_an_opening_gives_the_same_board() {
    let plain = starts(LETTERS, "");
    let named_in_gbk = [&b"(;GM[4]CA[GB2312]PB[\xc9\xdf]"[..], b";B[hh];W[ig];B[fh])"].concat();

    for (file, setup) in [
        (PSQ.as_bytes(), ""),
        (SGF.as_bytes(), ""),
        (&named_in_gbk, ""),
        (b"(;GM[1]SZ[15]AB[fh][hh]AW[ig])", ""),
        (b"(;GM[5]FF[4]AP[ZJRenju]SZ[15];B[hh];W[ig];B[fh];)", ""),
        (b"(;GaMe[4]SiZe[15];Black[hh];White[ig];Black[fh]Comment[long names])", ""),
        (b"(;AB[fh:hh]AW[ig][gh]AE[gh])", ""),
        (b"(;B[hh];W[ig];B[fh];W[aa];B[oo])", "opening_moves = 3"),
        (b"# Gr\xf6\xdfe\n0,0, 1,-1, -2,0", ""),
        (b"[(7, 7), (8, 6), (5, 7)]", "opening_numbers = 'from-0'"),
        (b"8,8 9,7 6,8", "opening_numbers = 'from-1'"),
    ] {
        let found = starts(file, setup).map(|rows| rows.to_string().to_lowercase());
        assert_eq!(found[0], plain[0].to_string().to_lowercase(), "{}", file.escape_ascii());
    }
}

#[test]
fn a_file_holds_many_games_and_sets_the_board() {
    let two = starts("h8i7f8\nj10", "size = 20");
    let psq = PSQ.replace("15x15", "20x20") + "Piskvorky 20x20, 1:1, 0\n10,10,0\n";
    assert_eq!(starts(psq, ""), two);
    assert_eq!(starts(SGF.replace("15", "20") + "(;SZ[20];B[jj])", ""), two);
}

#[test]
fn what_would_be_misread_is_refused_by_cause() {
    for (file, setup, words) in [
        ("[(7, 7), (8, 6), (6, 6)]", "size = 20", "is ambiguous"),
        ("[[7, 7], [8, 6]]", "", "opening_numbers"),
        ("0,0, (1),-1", "", "could be negative"),
        ("0,0, -1,1, #N/A,2", "", "'#' is no part of a move"),
        (PSQ, "size = 20", "set `size = 15`"),
        (&PSQ.replace("9,7", "0,7"), "", "line 3: 0,7 is off the board"),
        (&PSQ.replace("9,7,15", "oops"), "", "line 3: this is no move"),
        (&PSQ.replace("6,8,1203", "6,x,1203"), "", "line 4: a move is x,y,time"),
        (&PSQ.replace("15x15", "15x20"), "", "must be square"),
        (&SGF[..SGF.len() - 2], "", "cut short"),
        ("(;GM[1]SZ[19];B[dd])", "", "a game of Go"),
        ("(;GM[4];B[hh]\n;B[ii])", "", "line 2: move 2 is black's"),
        ("(;GM[4];B[hh];W[])", "", "nobody passes"),
        ("(;GM[5]SZ[7];B[dd])", "", "not a game of Gomoku"),
        ("(;RU[Caro];B[hh])", "", "line 1: the rule RU[Caro] is not known; set `rule`"),
        (
            "(;RU[RIF];B[hh])\n(;RU[0];B[hh])",
            "",
            "line 2: this game is freestyle, and an earlier one renju",
        ),
        (
            "(;AB[hh]PL[B])",
            "",
            "1 black and 0 white stones; the colours must take turns, and black is to move",
        ),
        ("(;B[hh];PL[B])", "", "PL has black move twice"),
        ("(;PL[red];B[hh])", "", "names no colour"),
        ("(;B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])", "", "`opening_moves`"),
    ] {
        run(file, setup).1.expect(2, &[words]);
    }

    run("3,4, 1,5", "").1.expect(0, &["is read as offsets"]);
    assert!(!run("0,0, 1,1", "").1.stderr.contains("offsets"));
}

#[test]
fn a_record_or_a_diagram_is_a_position() {
    let ask = |input: &str| {
        let mut answers = analyze("gomoku --agent alphabeta", input);
        // A diagram does not say which stone came last.
        answers[0]["terms"]["centre_distance"].take();
        answers
    };
    let plain = ask(&json!({ "moves": LETTERS }).to_string());
    assert!(plain[0]["move"].is_array());

    let mut rows = vec![".".repeat(15); 15];
    rows[6] = "........o......".into();
    rows[7] = ".....x.X.......".into();
    for line in [json!({ "moves": PSQ }), json!({ "sgf": SGF }), json!({ "board": rows })] {
        assert_eq!(ask(&line.to_string()), plain, "{line}");
    }
}

#[test]
fn an_exported_game_reads_back() {
    let (scratch, _) = run(LETTERS, "size = 11\nrule = 'renju'\nseat = 'first'");
    let game: Value = scratch.arena("replay results/s --format json").ok().parse().unwrap();
    let sgf = scratch.arena("replay results/s --format sgf").ok().to_owned();

    let results = json!({ "win": "black", "loss": "white", "draw": "draw" });
    let winner = &results[game["outcome"].as_str().unwrap()];
    assert_eq!(analyze("gomoku", &json!({ "sgf": sgf }).to_string())[0]["result"], *winner);
}

/// Black's `dh` would make six in a row, which each rule judges in its own way.
fn overline(rule: &str) -> String {
    format!("(;GM[4]SZ[15]RU[{rule}]AB[ah:ch][eh:fh]AW[aa][ca][ea][ga][ia];B[dh])")
}

#[test]
fn a_record_is_played_by_the_rule_that_it_names() {
    for (rules, result) in [
        (&["0", "Freestyle", "free-style", ""][..], "black"),
        (&["1", "Standard"], "unfinished"),
        (&["4", "Renju", "RIF", "Yamaguchi", "Soosyrv-8", "Taraguchi-10"], "white"),
    ] {
        let games: String = rules.iter().map(|rule| overline(rule)).collect();
        let answers = analyze("gomoku", &games);
        assert_eq!(answers.len(), rules.len());
        assert!(answers.iter().all(|answer| answer["result"] == result), "{rules:?}: {answers:?}");
    }

    let (scratch, output) = run("(;B[hh])(;RU[Soosyrv-8];B[ii])", "");
    output.ok();
    assert!(scratch.arena("replay results/s --format sgf").ok().contains("RU[renju]"));
}

#[test]
fn an_unknown_rule_is_refused_unless_another_is_set() {
    let game = overline("Caro");
    let line = json!({ "sgf": game }).to_string();
    for input in [&game, &line] {
        Scratch::new().pipe("analyze gomoku", input).expect(2, &["Caro", "renju"]);
        assert_eq!(analyze("gomoku --set setup.rule=renju", input)[0]["result"], "white");
    }
    let with_rule = json!({ "sgf": game, "rule": "renju" }).to_string();
    assert_eq!(analyze("gomoku", &with_rule)[0]["result"], "white");
    run("(;RU[Caro];B[hh])", "rule = 'standard'").1.ok();
}

/// Both sides have an open four, so the one that moves wins.
fn race(player: &str) -> String {
    format!("(;FF[4]GM[4]SZ[15]PL[{player}]AB[cc:fc]AW[ck:fk])")
}

#[test]
fn the_side_that_a_record_names_moves() {
    let games = race("W") + &race("B") + &race("W");
    for agent in ["pattern", "alphabeta", "mcts", "expert"] {
        let answers = analyze(&format!("gomoku --agent {agent}"), &games);
        let rows: Vec<_> = answers.iter().map(|answer| &answer["move"][1]).collect();
        assert_eq!(rows, [10, 2, 10], "{agent}");
    }

    let mut rows = vec![".".repeat(15); 15];
    rows[2] = "..xxxx.........".into();
    rows[10] = "..oooo.........".into();
    let diagram = json!({ "board": rows, "to_move": "white" }).to_string();
    assert_eq!(analyze("gomoku --agent pattern", &diagram)[0]["move"][1], 10);
}

#[test]
fn a_game_that_white_begins_is_played_and_exported() {
    let (scratch, output) = run(race("W"), "seat = 'second'");
    assert_eq!(output.rows()[0].number("win_rate"), 1.0);

    let sgf = scratch.arena("replay results/s --format sgf").ok().to_owned();
    assert!(sgf.contains("RE[W+]"), "{sgf}");
    assert_eq!(analyze("gomoku", &sgf)[0]["result"], "white");
}

/// Games with a character whose second byte is that of `\` or `]`, each also before its `CA`.
const LEGACY_GAMES: [&[u8]; 3] = [
    b"(;PB[\x95\\]GM[4]CA[Shift_JIS];B[hh];W[ig]C[\x94\xad\x95\\];B[fh])\n",
    b"(;PB[\xb3\\]GM[4]CA[big5];B[hh];W[ig]C[\xa5\\];B[fh])\n",
    b"(;PB[\x81]x]GM[4]CA[CP936];B[hh];W[ig]C[\x81\\];B[fh])\n",
];

#[test]
fn a_record_is_decoded_by_the_character_set_that_it_names() {
    let plain = analyze("gomoku --agent alphabeta", &json!({ "moves": LETTERS }).to_string());
    let converted = "(;CA[GB2312]PB[蛇];B[hh];W[ig];B[fh])".as_bytes();
    let joined = LEGACY_GAMES.concat();

    for file in LEGACY_GAMES.into_iter().chain([converted, &joined]) {
        let scratch = Scratch::new();
        scratch.write("f", file);
        let mut command = scratch.command("analyze gomoku --agent alphabeta");
        let output =
            command.stdin(std::fs::File::open(scratch.path("f")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}: {output:?}", file.escape_ascii());
        for answer in String::from_utf8(output.stdout).unwrap().lines() {
            assert_eq!(answer.parse::<Value>().unwrap(), plain[0], "{}", file.escape_ascii());
        }
    }
    assert_eq!(starts(joined, ""), starts(LETTERS, ""));
}

/// The move of `arena pbrain` on a 15x15 board.
fn brain(rule: u8, own: &str, enemy: &str) -> String {
    let stones = |points: &str, owner| {
        points.split_whitespace().map(|point| format!("{point},{owner}\n")).collect::<String>()
    };
    let board = stones(own, 1) + &stones(enemy, 2);
    let commands = format!("START 15\nINFO rule {rule}\nINFO max_node 3000\nBOARD\n{board}DONE\n");
    Scratch::new().pipe("pbrain", &commands).ok().lines().last().unwrap().to_owned()
}

#[test]
fn pbrain_takes_a_board_in_any_order_and_number() {
    // Six in a row does not win here, though its first five would have.
    let own = "0,0 1,0 2,0 3,0 4,0 5,0 3,9 4,9 5,9 6,9";
    assert_eq!(brain(1, own, "2,9 9,2 11,2 13,2 9,4 11,5 13,7 9,12 11,13 14,14"), "7,9");

    // Black's last stone, had it come last, would have made two threes.
    assert!(!brain(4, "0,0 14,0 0,14 14,14", "7,5 7,6 5,7 6,7 7,7").starts_with("ERROR"));

    assert_eq!(brain(0, "3,3 4,3 5,3 6,3", "2,3"), "7,3");
    assert_eq!(brain(0, "", "0,0 1,1 2,2 3,3"), "4,4");
    assert_eq!(brain(4, "", "10,14 11,14 13,14 14,14"), "12,14");
}

#[cfg(target_os = "linux")]
#[test]
fn pbrain_keeps_within_max_memory() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let peak_mib = |limit: u64| {
        let scratch = Scratch::new();
        let mut brain = scratch.command("pbrain");
        let mut brain = brain.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let settings = format!("INFO max_memory {}\nINFO timeout_turn 30000", limit << 20);
        let board = "BOARD\n3,3,1\n4,3,1\n5,3,1\n6,3,1\n2,3,2\n9,9,2\n11,1,2\n1,11,2\nDONE";
        writeln!(brain.stdin.as_ref().unwrap(), "START 15\n{settings}\n{board}").unwrap();
        assert_eq!(
            BufReader::new(brain.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap(),
            "7,3"
        );

        let status = std::fs::read_to_string(format!("/proc/{}/status", brain.id())).unwrap();
        brain.wait().unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
    };

    assert!(peak_mib(0) >= 64);
    // The code of a build for tests takes twice the memory that a release's does.
    assert!(peak_mib(48) < 48);
}

#[cfg(unix)]
#[test]
fn the_record_of_a_forfeit_has_its_result() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 2\nagents = ['pattern']\n\
         opponents = [{ type = 'gomocup', command = 'sh engine.sh off-board', nodes = 1 }]",
    );
    scratch.write("engine.sh", include_str!("../fixtures/engine.sh"));
    scratch.arena("run s.toml").expect(1, &["off the board"]);

    for (run, result) in ["RE[B+F]", "RE[W+F]"].into_iter().enumerate() {
        let output = scratch.arena(&format!("replay results/s --run {run} --format sgf"));
        assert!(output.ok().lines().next().unwrap().contains(result), "{}", output.stdout);
    }
}
