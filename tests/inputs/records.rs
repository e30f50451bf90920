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
        ("(;B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])", "", "`opening_moves`"),
    ] {
        run(file, setup).1.expect(2, &[words]);
    }

    run("3,4, 1,5", "").1.expect(0, &["is read as offsets"]);
    assert!(!run("0,0, 1,1", "").1.stderr.contains("offsets"));
}

#[test]
fn a_record_or_a_diagram_is_a_position() {
    let ask = |input: &str| analyze("gomoku --agent alphabeta", input);
    let plain = ask(&json!({ "moves": LETTERS }).to_string());
    assert!(plain[0]["move"].is_array());

    let mut rows = vec![".".repeat(15); 15];
    (rows[6], rows[7]) = ("........o......".into(), ".....x.X.......".into());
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
    assert!(peak_mib(32) < 32);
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
