//! Tables for people fit their page, and always say what each row is.

use crate::common::{Scratch, project};

const SWEEP: &str = r#"
game = "tictactoe"
runs = 20
[setup]
seat = ["first", "second"]
[[agents]]
type = "minimax"
depth = [1, 2]
[[opponents]]
type = "random"
[[opponents]]
type = "perfect"
"#;

fn table(scratch: &Scratch, flags: &str) -> String {
    scratch.arena(&format!("run s.toml --no-save {flags}")).ok().to_owned()
}

#[test]
fn the_main_job_prints_one_table() {
    let spec = std::fs::read_to_string(project("experiments/snake_10x10.toml")).unwrap();
    let scratch = Scratch::with_spec(&spec);
    scratch.arena("run s.toml --runs 10 --out r").ok();

    for (format, rule) in [("table", "\n----"), ("markdown", "\n|----"), ("latex", r"\begin{")] {
        let output = scratch.arena(&format!("report r --format {format}"));
        let main = output.ok().split("Published against").next().unwrap();
        assert_eq!(main.matches(rule).count(), 1, "{main}");
        assert!(main.contains("looped") && main.contains("nodes"), "{main}");
        assert!(format != "table" || main.lines().all(|line| line.chars().count() <= 100));
    }
}

#[test]
fn every_block_names_its_rows() {
    let text = table(&Scratch::with_spec(SWEEP), "--format table");
    let headings: Vec<_> = text.lines().filter(|line| line.starts_with("cell")).collect();
    assert!(headings.len() > 1, "{text}");

    for heading in headings {
        let words: Vec<_> = heading.split_whitespace().take(5).collect();
        assert_eq!(words, ["cell", "agent", "opponent", "seat", "depth"]);
    }
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn long_names_are_never_cut_where_they_differ() {
    let agent = |middle: &str| {
        let side = "a-very-long-part-of-a-name";
        format!("[[agents]]\ntype = 'random'\nname = '{side}-{middle}-{side}'\n")
    };
    let spec = format!("game = 'snake'\nruns = 2\n{}{}", agent("left"), agent("right"));
    let text = table(&Scratch::with_spec(&spec), "--format table");
    assert!(text.contains("left") && text.contains("right") && text.contains('…'), "{text}");
}

#[test]
fn a_class_gets_one_grid_and_no_column_of_commands() {
    let scratch = Scratch::new();
    for (spec, size) in [("small", 4), ("large", 6)] {
        let student = |name| {
            format!(
                "[[agents]]\ntype = 'command'\nname = '{name}'\ncommand = 'no-bot-of-{name} {spec}'\n"
            )
        };
        let students = ["ada", "bo", "cy", "di", "ed"].map(student).concat();
        scratch.write(
            &format!("{spec}.toml"),
            format!("game = 'snake'\nsetup.size = {size}\n{students}"),
        );
    }

    let run = scratch.arena("run small.toml large.toml --runs 1 --format table");
    assert!(
        run.stdout.contains("The CSV has each agent's command.") && !run.stdout.contains("no-bot")
    );

    let report = "report results/small results/large --pivot agent,spec --format";
    let grid = scratch.arena(&format!("{report} table")).stdout;
    assert_eq!(grid.matches("spec=small  spec=large").count(), 1, "{grid}");
    assert_eq!(scratch.arena(&format!("{report} csv")).stdout.lines().count(), 1 + 5);
}

#[test]
fn an_unbeaten_agent_has_the_highest_elo() {
    let spec = "game = 'gomoku'\nruns = 20\nagents = ['random', 'pattern']\nopponents = ['random']";
    let rows = Scratch::with_spec(spec).arena("run s.toml --no-save --sort elo").rows();
    assert_eq!((rows[0].text("agent"), rows[0].text("win_rate")), ("pattern", "1"));
}
