//! Programs that were written for another manager, folder or system.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Output, Scratch, rows};

const AGENT: &str = include_str!("../fixtures/agent.sh");
const ENGINE: &str = include_str!("../fixtures/engine.sh");

fn executable(scratch: &Scratch, name: &str, script: &str) {
    scratch.write(name, format!("#!/bin/sh\n{script}"));
    std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn gomoku(keys: &str) -> Scratch {
    let agent = format!("{{ type = 'gomocup', nodes = 1, {keys} }}");
    Scratch::with_spec(&format!(
        "game = 'gomoku'\nruns = 2\nagents = [{agent}]\nopponents = ['pattern']"
    ))
}

#[track_caller]
fn assert_played(output: &Output) {
    for row in output.rows() {
        assert!(row.number("runs") > 0.0 && row.number("crashes") == 0.0, "{}", output.stderr);
    }
}

#[test]
fn an_engine_gets_the_line_end_that_it_needs() {
    let read = "while IFS=\" $cr\" read -r command argument value; do";
    let needs = |test: &str| {
        let check = format!("while read -r line; do case $line in {test} esac");
        let words = "IFS=\" $cr\" read -r command argument value <<END\n$line\nEND";
        assert!(ENGINE.contains(read));
        ENGINE.replace(read, &format!("{check}\n{words}"))
    };
    let lf = needs("*$cr) exit 1 ;;");
    let crlf = needs("*$cr) ;; *) exit 1 ;;");

    for (engine, key, plays) in [
        (&lf, "", true),
        (&crlf, "", true),
        (&crlf, ", line_end = 'crlf'", true),
        (&lf, ", line_end = 'crlf'", false),
        (&crlf, ", line_end = 'lf'", false),
    ] {
        let scratch = gomoku(&format!("command = 'sh engine.sh'{key}"));
        scratch.write("engine.sh", engine);
        let output = scratch.arena("run s.toml");
        if plays {
            assert_played(&output);
        } else {
            output.expect(1, &["exited with code 1"]);
        }
    }
}

#[test]
fn an_engine_runs_in_its_own_folder_as_the_error_suggests() {
    let run = |keys: &str| {
        let scratch = gomoku(keys);
        executable(&scratch, "my/brain", &format!("[ -f book ] || exit 1\n{ENGINE}"));
        scratch.write("my/book", "");
        scratch.arena("run s.toml")
    };

    run("command = 'my/brain'").expect(1, &["add `dir = 'my'`"]);
    run("command = 'sh my/brain'").expect(1, &["add `dir = 'my'`"]);
    run("command = 'my/brain', dir = 'mine'").expect(1, &["there is no folder"]);
    for command in ["my/brain", "./brain", "sh my/brain", "sh brain"] {
        assert_played(&run(&format!("command = '{command}', dir = 'my'")));
    }
}

#[test]
fn a_change_to_a_program_in_its_folder_is_noticed() {
    let scratch = gomoku("command = 'sh brain', dir = 'my'");
    let key = |script: &str| {
        scratch.write("my/brain", script);
        scratch.arena("run s.toml --resume").ok();
        let saved: serde_json::Value = scratch.read("results/s/run.json").parse().unwrap();
        saved["plan"]["cells"][0]["key"].clone()
    };
    assert_ne!(key(ENGINE), key(&format!("{ENGINE}\n# changed")));
}

#[test]
fn a_spec_from_windows_finds_its_programs() {
    let scratch = Scratch::with_spec(
        r"game = 'tictactoe'
        runs = 2
        opponents = ['random']
        agents = [
            { type = 'command', command = 'sh subs\ada\bot.sh' },
            { type = 'command', command = 'sh bot.sh', dir = 'subs\ada' },
            { type = 'command', command = 'sh {path}\bot.sh', each = 'subs/*' },
            { type = 'command', command = 'sh subs\{name}\bot.sh', each = 'subs/*', name = '{name}2' },
        ]",
    );
    scratch.write("subs/ada/bot.sh", AGENT);
    scratch.write("subs/O'Neil b/bot.sh", AGENT);

    let output = scratch.arena("run s.toml --no-sandbox");
    assert_played(&output);
    assert_eq!(rows(&output.stdout).len(), 6);
}

#[test]
fn python_is_found_under_any_of_its_names() {
    for (typed, real) in [("python3", "python"), ("python3", "py"), ("python", "python3")] {
        let agent = format!("{{ type = 'command', command = '{typed} bot.sh' }}");
        let scratch =
            Scratch::with_spec(&format!("game = 'tictactoe'\nruns = 2\nagents = [{agent}]"));
        scratch.write("bot.sh", AGENT);
        executable(&scratch, "WindowsApps/python3", "echo 'Python was not found' >&2; exit 49");
        let usual = shell_words::quote(&std::env::var("PATH").unwrap()).into_owned();
        executable(&scratch, &format!("bin/{real}"), &format!("PATH={usual}; exec sh \"$@\""));

        let path = std::env::join_paths(["WindowsApps", "bin"].map(|name| scratch.path(name)));
        assert_played(&Output::of(scratch.command("run s.toml").env("PATH", path.unwrap()), ""));
    }
}

#[test]
fn a_missing_python_is_named_by_all_its_names() {
    let spec = "game = 'snake'\nagents = [{ type = 'command', command = 'python3 bot.py' }]";
    let scratch = Scratch::with_spec(spec);
    let output = Output::of(scratch.command("run s.toml").env("PATH", scratch.path("bin")), "");
    output.expect(1, &["no Python is on the PATH, as `python3`, `python` or `py`"]);
}

#[test]
fn a_script_that_powershell_saved_is_named() {
    let spec = "game = 'snake'\nagents = [{ type = 'command', command = 'false bot.py' }]";
    let scratch = Scratch::with_spec(spec);
    let utf16 = "\u{feff}import sys\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write("bot.py", utf16.collect::<Vec<_>>());
    scratch.arena("run s.toml").expect(1, &["bot.py is UTF-16"]);
}

#[test]
fn mazes_are_fetched_where_pip_wants_a_virtual_environment() {
    let scratch = Scratch::new();
    let pip = "[ \"$PIP_REQUIRE_VIRTUALENV\" = 0 ] || exit 3\n\
               [ \"$3\" = --version ] && exit\n\
               for last; do :; done; mkdir \"$last\"; printf '%%%%%%%%\\n%%P.%%\\n%%%%%%%%' > \"$last/a.lay\"";
    executable(&scratch, "bin/python3", pip);

    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let mut get = scratch.command("mazes get");
    get.env("PATH", path).env("PIP_REQUIRE_VIRTUALENV", "true").env("PIP_NO_INDEX", "1");
    assert!(Output::of(&mut get, "").ok().contains("Installed 1 maze"));
}
