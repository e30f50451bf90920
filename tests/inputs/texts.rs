//! Specs, starters and mazes from other editors, shells and projects.

use crate::common::Scratch;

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
