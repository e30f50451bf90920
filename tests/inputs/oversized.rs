//! Input that is too large is refused within 1 GB and a few seconds of processor time.

use std::process::Command;

use crate::common::{Output, Scratch};

fn capped(scratch: &Scratch, arguments: &str, input: &str) -> Output {
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    let script = format!("ulimit -v 1000000; ulimit -t 20; exec {arena} {arguments}");
    Output::of(Command::new("sh").args(["-c", &script]).current_dir(scratch.path("")), input)
}

#[track_caller]
fn assert_refused(output: &Output) {
    assert!(output.stderr.len() < 5000, "{} bytes on stderr", output.stderr.len());
    output.expect(2, &["limit"]);
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn a_short_spec_cannot_stand_for_gigabytes() {
    let range = "{from=1,to=5000}";
    let long = "x".repeat(900_000);
    let agent = "[[agents]]\ntype='command'\ncommand='bot'\n";
    let params = |count, value: &str| numbered(count, |key| format!("params.k{key}={value}\n"));

    let scratch = Scratch::new();
    for name in 0..2000 {
        scratch.write(&format!("subs/{name}"), "");
    }
    for body in [
        format!("{agent}{}", params(20_000, range)),
        format!("{agent}{}", params(900, range)),
        format!("{agent}{}", params(20_000, "1")),
        format!("{agent}params.a={range}\n{}", params(900, "1")),
        format!("{agent}params.a={range}\nname='{long}'"),
        format!("{agent}params.a={range}\nparams.b='{long}'"),
        format!("{agent}params.a={range}\nfiles=[{}]", "'a',".repeat(100_000)),
        format!(
            "{agent}[agents.params{}]\n{}",
            "_".repeat(500_000),
            numbered(50_000, |key| format!("{key}=1\n"))
        ),
        format!("{agent}each='subs/*'\nname='{long}'"),
        format!("{agent}each='subs/*'\nname='{}'", "{path}".repeat(3000)),
        format!("[[agents]]\ntype=[{}]\nname='{}'", "'cycle',".repeat(9000), &long[..500_000]),
        format!("[[agents]]\ntype=[{}]\nbudget={{from=1,to=1000}}", "'expert',".repeat(100_000)),
        format!(
            "agents=['cycle']\nsetup=[{}]",
            format!("{{max_hungry_steps={range}}},").repeat(20_000)
        ),
        numbered(9000, |key| format!("{agent}params.k{key}=1\n")),
        format!("agents=['cycle']\npublished=[{}]", "{avg_score=1},".repeat(50_000)),
        "#".repeat(2 << 20),
    ] {
        scratch.write("s.toml", format!("game='snake'\n{body}"));
        println!("{}", &body[..body.len().min(120)]);
        assert_refused(&capped(&scratch, "check s.toml", ""));
    }
}

#[test]
fn a_large_file_is_held_once_for_all_cells() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nsetup = { openings = 'f', opening_moves = { from = 1, to = 300 } }\n\
         agents = ['random']",
    );
    scratch.write("f", format!("h8 #{}", " ".repeat(4 << 20)));
    capped(&scratch, "check s.toml", "").ok();
}

#[test]
fn oversized_files_and_positions_are_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.lay")).unwrap().set_len(1 << 32).unwrap();
    for flags in [
        "gomoku --set setup.openings=huge.lay",
        "gomoku --agent expert --set agent.weights=huge.lay",
        "tictactoe --agent td --set agent.policy=huge.lay",
        "pacman --set setup.layout=huge.lay",
    ] {
        assert_refused(&capped(&scratch, &format!("analyze {flags}"), r#"{"moves":[]}"#));
    }

    let moves = |count| format!("{{\"moves\":[{}0]}}", "[0],".repeat(count));
    scratch.write("p.json", moves(4_000_000));
    let policy = "analyze tictactoe --agent td --set agent.policy=p.json";
    assert_refused(&capped(&scratch, policy, r#"{"moves":[]}"#));
    assert_refused(&capped(&scratch, "analyze gomoku", &moves(1 << 21)));
    assert_refused(&capped(&scratch, "analyze gomoku", &format!("(;)\n{}", "(;)".repeat(1 << 21))));
    capped(&scratch, "analyze gomoku", &moves(1_000_000)).expect(2, &["move 1 is not"]);
}

#[test]
fn a_long_label_or_formula_is_refused_with_its_limit() {
    let scratch = Scratch::new();
    scratch.write(&format!("long/{}", "x".repeat(100)), "");
    let spec = |keys: String| scratch.write("s.toml", format!("game='snake'\n[[agents]]\n{keys}"));
    for (keys, limit) in [
        (format!("type='cycle'\nname='{}'", "x".repeat(600_000)), "1,000 characters"),
        (format!("type='cycle'\nname='{}'", "蛇".repeat(1001)), "1,000 characters"),
        (
            format!("type='cycle'\neach='long/*'\nname='{}'", "{name}".repeat(11)),
            "1,000 characters",
        ),
        (format!("type='formula'\nformula='{}1'", "1+".repeat(300_000)), "4,000 characters"),
        (format!("type='formula'\nformula='{}1'", "1+".repeat(5 << 20)), "1024 KiB"),
    ] {
        spec(keys);
        assert_refused(capped(&scratch, "run s.toml", "").expect(2, &[limit]));
    }

    spec(format!("type='cycle'\nname='{}'", "蛇".repeat(1000)));
    capped(&scratch, "run s.toml --runs 1", "").ok();
}

#[test]
fn a_spec_that_a_program_makes_has_the_limit_of_a_file() {
    let formula = "1+".repeat(5 << 20);
    let spec = format!("game='snake'\n[[agents]]\ntype='formula'\nformula='{formula}1'");
    let catalogue = arena::Catalogue::standard();
    let Err(error) = arena::Experiment::from_text(&catalogue, spec).run() else { panic!("it ran") };
    assert_eq!(
        error.to_string(),
        "the spec is over the limit of 1 MiB; shorten its longest values"
    );
}

#[test]
fn an_error_quotes_only_part_of_a_long_value() {
    let scratch = Scratch::with_spec(&format!("game='snake'\nagents=['{}']", "x".repeat(600_000)));
    let output = capped(&scratch, "check s.toml", "");
    assert!(output.expect(2, &["has no agent `xxx", "greedy"]).stderr.len() < 5000);
}
