//! Specs as people write and save them, and the errors for those that cannot be read.

use crate::common::Scratch;

const CLEAN: &str = "game = \"pacman\"\nruns = 10\n\n[setup]\nghosts = 1\n\n[[agents]]\ntype = \"alphabeta\"\ndepth = 2\nroot_stop = false\n";

fn check(spec: impl AsRef<[u8]>, flags: &str) -> crate::common::Output {
    let scratch = Scratch::new();
    scratch.write("s.toml", spec);
    scratch.arena(&format!("check s.toml {flags}"))
}

#[test]
fn harmless_variations_give_the_same_result() {
    let scratch = Scratch::with_spec(CLEAN);
    let expected = scratch.arena("run s.toml --no-save");
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.to_uppercase(),
        CLEAN.replace("= 10", "= \"10\"").replace("= 2", "= 2.0"),
        CLEAN.replace("= 10", "= 1e1").replace("false", "False"),
        CLEAN.replace("alphabeta", "alpha-beta").replace("root_stop", "root-stop"),
        CLEAN.replace("alphabeta", "AlphaBetaAgent").replace("pacman", "Pac-Man"),
        CLEAN.replace("[[agents]]", "[agents]").replace("[setup]", "[[setup]]"),
        format!("name = \"吃豆人\"\n{CLEAN}"),
    ];

    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        scratch.write("实验 一/规格.toml", &bytes);
        assert_eq!(
            scratch.arena("run '实验 一/规格.toml'").ok(),
            expected.ok(),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }

    assert!(scratch.path("results/吃豆人/summary.csv").exists());
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_fix() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("depth", "dpeth", &["s.toml:9:1", "dpeth = 2", "did you mean `depth`"]),
        ("alphabeta", "alfabeta", &["s.toml:8:8", "did you mean `alphabeta`"]),
        ("pacman", "pakman", &["s.toml:1:8", "did you mean `pacman`"]),
        ("game", "gmae", &["s.toml:1:1", "needs `game`"]),
        ("type", "typ", &["s.toml:8:1", "needs a `type`"]),
        ("runs", "rnus", &["s.toml:2:1", "did you mean `runs`"]),
        ("[[agents]]", "[[agent]]", &["s.toml:7", "did you mean `agents`"]),
        ("ghosts = 1", "seed = 2", &["s.toml:5", "top of the file"]),
        ("ghosts = 1", "depth = 2", &["s.toml:5", "belongs to the agents"]),
        ("runs = 10", "ghosts = 1", &["s.toml:2", "under [setup]"]),
        ("= 2", "= 2.5", &["s.toml:9:9", "whole number"]),
        ("= 2", "= []", &["s.toml:9", "empty list"]),
        ("= 2", "= { from = 3, to = 1 }", &["s.toml:9", "is empty"]),
        ("= 2", "= { from = 1, to = 3, step = 0 }", &["above 0"]),
        ("= 2", "= 2\nDepth = 3", &["s.toml:10", "set twice"]),
        ("= 10", "= 0", &["s.toml:2", "from 1 to 1000000000"]),
        ("= 10", "= nan", &["s.toml:2", "must be a number"]),
        ("= 10", "= [10, 20]", &["s.toml:2", "single value"]),
        ("\"pacman\"", "“pacman”", &["s.toml:1", "curly quotes"]),
        ("depth = 2", "food_weight = 0,5", &["s.toml:9", "decimal comma"]),
        ("depth = 2", "food_weight = \"0,5\"", &["s.toml:9", "decimal comma"]),
        ("runs = 10", "runs ＝ 10", &["s.toml:2", "full-width"]),
        ("[[agents]]", "[agents]\ntype = 'reflex'\n[agents]", &["s.toml:9", "[[agents]]"]),
        ("[[agents]]", "[[opponents]]\ntype = 'reflex'\n[[agents]]", &["played alone"]),
        (
            "= false",
            "= false\n[[published]]\nwhere = { depth = 3 }\navg_score = 1",
            &["s.toml:12", "matches no cell"],
        ),
        (
            "= false",
            "= [true, false]\n[[published]]\navg_score = 1",
            &["exactly one cell", "root_stop"],
        ),
        ("= false", "= false\n[[published]]\ncompletion_rate = 84", &["s.toml:12", "fraction"]),
        ("= false", "= false\n[stop]\nelo0 = 0\nelo1 = 5", &["for matches"]),
    ];

    for (from, to, words) in cases {
        let output = check(CLEAN.replace(from, to), "");
        assert_eq!(output.expect(2, words).stdout, "");
    }

    check(b"game = \"\xc9\xdf\"", "").expect(2, &["s.toml:1:", "UTF-8"]);
    check("", "").expect(2, &["needs `game`"]);
}

#[test]
fn a_bad_flag_is_named() {
    check(CLEAN, "--set agent.dpeth=3").expect(2, &["--set agent.dpeth=3", "did you mean `depth`"]);
    check(CLEAN, "--set depth=3").expect(2, &["agent.depth"]);
    check(CLEAN, "--set setup.ghost=3").expect(2, &["did you mean `ghosts`"]);
    check(CLEAN, "--set opponent.depth=3").expect(2, &["no [[opponents]]"]);
    check(CLEAN, "--runs -5").expect(2, &["--runs -5", "from 1 to"]);
}

#[test]
fn sweeps_count_in_decimals_and_take_bare_words() {
    let values = |flag: &str, column: &str| -> Vec<_> {
        check(CLEAN, &format!("--set agent.eval=better --set '{flag}'"))
            .rows()
            .iter()
            .map(|row| row.text(column).to_owned())
            .collect()
    };

    assert_eq!(
        values("agent.food_weight={from=0.1,to=0.4,step=0.1}", "food_weight"),
        ["0.1", "0.2", "0.3", "0.4"]
    );
    assert_eq!(values("agent.eval=[score,Better]", "eval"), ["score", "better"]);
    assert_eq!(values("agent.depth=[1,{from=3,to=4},1]", "depth"), ["1", "3", "4"]);
}

#[test]
fn limits_refuse_at_once() {
    let wide = "food_weight = { from = 1, to = 9000 }\nghost_weight = { from = 1, to = 9000 }";
    check(CLEAN.replace("depth = 2", wide), "").expect(2, &["limit of 10000"]);
    check(CLEAN, "--set agent.food_weight={from=0,to=1,step=1e-9}").expect(2, &["limit of 10000"]);
    check(CLEAN, "--set agent.depth=100000").expect(2, &["`depth` must be from"]);
    check(CLEAN, "--runs 1e30").expect(2, &["must be from 1 to"]);
    check("game = 'snake'\nagents = ['cycle']", "--set setup.size=1000000")
        .expect(2, &["`size` must be from"]);
    check(format!("x = {}", "[".repeat(100_000)), "").expect(2, &["nested deeper"]);
    check("#".repeat(2 << 20), "").expect(2, &["over the limit"]);
    #[cfg(unix)]
    Scratch::new().arena("check /dev/zero").expect(2, &["over the limit"]);
}

#[test]
fn a_name_cannot_leave_the_results_folder() {
    for name in ["../up", "/tmp/x", "..", r"a\b", "C:x", " "] {
        check(format!("name = '{name}'\n{CLEAN}"), "").expect(2, &["s.toml:1", "name"]);
    }
}

#[test]
fn an_estimate_is_bounded_and_tells_cheap_from_endless() {
    let spec = "game = 'pacman'\nagents = [{ type = 'minimax', depth = [1, 14] }]";
    let rows = check(spec, "--estimate").rows();
    assert!(
        rows[0].text("estimate").starts_with("about") && rows[0].number("estimated_seconds") < 60.0
    );
    assert!(rows[1].text("estimate").starts_with("over"));
}
