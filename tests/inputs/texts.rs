//! Specs, starters and mazes from other editors, shells and projects.

use crate::common::{Output, Scratch};

/// 蛇能 in GBK, whose last byte is a backslash, and "Größe…" in cp1252.
const LEGACY: [&[u8]; 2] = [b"\xc9\xdf\xc4\xdc\xb1\x5c", b"Gr\xf6\xdfe\x85"];

#[test]
fn comments_may_be_in_any_encoding() {
    let plain = Scratch::with_spec("game = 'snake'\nruns = 3\nagents = ['greedy']");
    for words in LEGACY {
        let scratch = Scratch::new();
        let parts =
            [b"# ", words, b"\r\ngame = 'snake'\r\nruns = 3 #", words, b"\r\nagents = ['greedy']"];
        scratch.write("s.toml", parts.concat());
        assert_eq!(scratch.arena("run s.toml").ok(), plain.arena("run s.toml --no-save").ok());
        scratch.arena("report results/s").ok();
    }
}

#[test]
fn a_value_in_another_encoding_is_refused_by_line() {
    for words in LEGACY {
        let scratch = Scratch::new();
        let parts = [&b"game = 'snake'\n[[agents]]\ntype = 'greedy'\nname = \""[..], words, b"\""];
        scratch.write("s.toml", parts.concat());
        scratch.arena("check s.toml").expect(2, &["not UTF-8", "s.toml:4"]);
    }
}

#[test]
fn init_writes_a_file_but_never_over_an_edited_one() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        assert_eq!(scratch.arena("init python-agent -o bots/bot.py").ok(), "");
    }
    assert_eq!(scratch.read("bots/bot.py"), scratch.arena("init python-agent").ok());

    scratch.write("bots/bot.py", "my idea");
    scratch.arena("init python-agent -o bots/bot.py").expect(2, &["exists"]);
    assert_eq!(scratch.read("bots/bot.py"), "my idea");
}

#[test]
fn a_maze_of_another_project_is_named_as_such() {
    let tracking = "%%%%%%\n%P  G%\n%%%%%%\n% %%%%\n%%%%%%";
    for (maze, project) in [("%%%%%%\n%1..2%\n%%%%%%", "capture-the-flag"), (tracking, "tracking")]
    {
        let scratch =
            Scratch::with_spec("game = 'pacman'\nsetup.layout = 'm.lay'\nagents = ['reflex']");
        scratch.write("m.lay", maze);
        let output = scratch.arena("check s.toml");
        assert!(!output.expect(2, &[project]).stderr.contains("put a"), "{}", output.stderr);
    }
}

#[test]
fn the_schema_holds_each_type_of_a_list_to_its_keys() {
    let schema: serde_json::Value = Scratch::new().arena("schema").ok().parse().unwrap();
    let agents = &schema["allOf"][0]["then"]["properties"]["agents"];
    for rule in agents["items"]["anyOf"][0]["allOf"].as_array().unwrap() {
        let named = &rule["if"]["properties"]["type"]["anyOf"];
        assert!(named[0]["const"].is_string() && named[1]["contains"] == named[0], "{named}");
        assert_eq!(rule["then"]["additionalProperties"], false);
    }
}

#[test]
fn nothing_in_a_spec_can_steer_the_terminal() {
    let scratch = Scratch::with_spec(
        r#"game = "snake"
        runs = 2
        agents = [
            { type = "random", name = "a\u001b[2J\u009b" },
            { type = "command", command = "no\u001b[2Jsuch", params.p = ["\u001b[2J", "b"] },
        ]"#,
    );
    for command in [
        "run s.toml",
        "check s.toml --format table",
        "report results/s --format table",
        "replay results/s",
        "run s.toml --format table",
    ] {
        let output = scratch.arena(command);
        let shown =
            if command == "run s.toml" { output.stderr } else { output.stdout + &output.stderr };
        assert!(!shown.is_empty() && !shown.contains(['\u{1b}', '\u{9b}']), "{command}: {shown:?}");
    }
}

/// A folder in its place stands for Excel's lock, which Linux has no equal of.
#[test]
fn a_table_that_cannot_be_replaced_costs_no_result() {
    let scratch = Scratch::with_spec("game = 'snake'\nruns = 2\nagents = ['random']");
    scratch.arena("run s.toml").ok();
    std::fs::remove_file(scratch.path("results/s/summary.csv")).unwrap();
    scratch.write("results/s/summary.csv/lock", "");

    let output = scratch.arena("run s.toml --resume --runs 4");
    output.expect(0, &["is it open", "summary-2.csv"]);
    assert_eq!(scratch.read("results/s/summary-2.csv"), output.stdout);
    assert_eq!(scratch.arena("report results/s").ok(), output.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    let name = |text: &str| {
        let parts: Vec<_> = text.split('@').map(str::as_bytes).collect();
        OsStr::from_bytes(&parts.join(LEGACY[1])).to_owned()
    };
    let folder = scratch.path("").join(name("@"));
    std::fs::create_dir_all(folder.join("layouts")).unwrap();
    for (file, text) in [
        ("@.toml", "game = 'pacman'\nruns = 2\nsetup.layout = 'a'\nagents = ['reflex']"),
        ("layouts/a.lay", "%%%%\n%P.%\n%%%%"),
        ("layouts/@.lay", "%%%%\n%P.%\n%%%%"),
    ] {
        std::fs::write(folder.join(name(file)), text).unwrap();
    }

    for line in [
        "check @/@.toml",
        "run @/@.toml --out out-@ -o @.html",
        "run @/@.toml --out out-@ --resume",
        "run out-@ --no-save",
        "report out-@ -o @.xlsx",
        "replay out-@",
        "init snake -o @.toml",
        "run @.toml --runs 2",
        "mazes import @",
        "mazes list",
    ] {
        let mut command = scratch.command("");
        command.args(line.split(' ').map(name)).env("ARENA_LAYOUTS", folder.join("layouts"));
        let output = Output::of(&mut command, "");
        assert_eq!(output.code, Some(0), "{line}: {}", output.stderr);
    }
}

#[test]
fn utf16_is_read_with_a_bom_and_refused_without() {
    let spec = "\u{feff}game = 'snake'\r\nagents = ['greedy']\r\n";
    let position = "\u{feff}{\"moves\":[]}\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(to_bytes).collect() };
        let scratch = Scratch::new();
        let analyze = |bytes: &[u8]| {
            scratch.write("input", bytes);
            let input = std::fs::File::open(scratch.path("input")).unwrap();
            Output::from(scratch.command("analyze tictactoe").stdin(input).output().unwrap())
        };

        scratch.write("s.toml", encode(spec));
        scratch.arena("check s.toml").ok();
        assert_eq!(analyze(&encode(position)).ok(), analyze(position.as_bytes()).ok());

        let words = ["UTF-16 without a byte order mark", "in UTF-8"];
        scratch.write("s.toml", &encode(spec)[2..]);
        scratch.arena("check s.toml").expect(2, &words).expect(2, &["s.toml"]);
        analyze(&encode(position)[2..]).expect(2, &words);
    }
}

#[test]
fn a_run_says_that_it_ignores_tune() {
    let spec = "game = 'tictactoe'\nruns = 2\nagents = ['alphabeta']\nopponents = ['random']\n";
    let plain = Scratch::with_spec(spec).arena("run s.toml");
    let scratch = Scratch::with_spec(&format!("{spec}[tune]\ngames = 40\nranges.depth = [1, 2]"));

    let note = "a run ignores `[tune]`";
    assert_eq!(scratch.arena("run s.toml").expect(0, &[note, "`arena tune`"]).ok(), plain.ok());
    assert!(!plain.stderr.contains(note));
    let tuned = scratch.arena("tune s.toml --format table");
    assert!(!tuned.ok().contains(note) && !tuned.stderr.contains(note));
}

#[test]
fn names_may_be_in_full_width_letters() {
    let plain = Scratch::with_spec("game = 'snake'\nagents = ['greedy-longest']");
    let wide = Scratch::with_spec("game = 'Ｓｎａｋｅ'\nagents = ['ｇｒｅｅｄｙ－ｌｏｎｇｅｓｔ']");
    assert_eq!(wide.arena("check s.toml").ok(), plain.arena("check s.toml").ok());
}
