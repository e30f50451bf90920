//! Tables for people fit their page, and always say what each row is.

use std::process::Command;

use crate::common::{Output, Scratch, project};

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
fn latex_has_minus_signs_and_greek() {
    let spec = "game = 'pacman'\nruns = 5\n[[agents]]\ntype = 'random'\nname = 'α-β 蛇'";
    let latex = table(&Scratch::with_spec(spec), "--format latex");
    assert!(latex.contains(r"$\alpha$-$\beta$ \arenaletter{蛇}{86C7}") && latex.contains("& $-$"));
}

/// Sets a table in a plain `article`, and fails if anything sticks out.
#[track_caller]
fn assert_typesets(scratch: &Scratch, latex: &str) {
    let paper =
        format!("\\documentclass{{article}}\\begin{{document}}\n{latex}\\end{{document}}\n");
    scratch.write("paper.tex", paper);
    let mut pdflatex = Command::new("pdflatex");
    pdflatex.args(["-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex"]);

    let output = Output::of(pdflatex.current_dir(scratch.path("")), "");
    assert!(output.code == Some(0) && !output.stdout.contains("Overfull"), "{}", output.stdout);
}

#[test]
#[ignore = "needs pdflatex"]
fn every_bundled_table_typesets_within_the_margins() {
    let scratch = Scratch::new();
    let mut latex = String::new();
    for entry in std::fs::read_dir(project("experiments")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|ending| ending != "toml") {
            continue;
        }

        let spec = shell_words::quote(path.to_str().unwrap());
        let run = scratch.arena(&format!("run {spec} --no-save --runs 2 --format latex"));
        assert!(run.stdout.contains(r"\begin{tabular}"), "{spec}: {}", run.stderr);
        latex += &format!("{}\n", run.stdout);
    }

    assert_typesets(&scratch, &latex);
}

#[test]
#[ignore = "needs pdflatex"]
fn any_name_typesets_within_the_margins() {
    let latin: String = ('\u{a1}'..='\u{17f}').collect();
    let signs: String = ('!'..='~').filter(|&sign| sign != '\'').collect();
    let greek: String = ('Α'..='Ρ').chain('α'..='ω').collect();
    let letters: Vec<_> =
        [latin, signs, greek, "贪吃蛇Жук🐍".repeat(4), "W".repeat(28)].concat().chars().collect();
    let agent = |name: &[char]| {
        format!("[[agents]]\ntype = 'random'\nname = '{}'\n", String::from_iter(name))
    };

    let agents: String = letters.chunks(24).map(agent).collect();
    let scratch = Scratch::with_spec(&format!("game = 'tictactoe'\nruns = 2\n{agents}"));
    for flags in ["", "--per-game", "--pivot agent,opponent"] {
        assert_typesets(&scratch, &table(&scratch, &format!("--format latex {flags}")));
    }
    assert_typesets(&scratch, scratch.arena("list pacman --format latex").ok());
}

#[test]
fn an_unbeaten_agent_has_the_highest_elo() {
    let spec = "game = 'gomoku'\nruns = 20\nagents = ['random', 'pattern']\nopponents = ['random']";
    let rows = Scratch::with_spec(spec).arena("run s.toml --no-save --sort elo").rows();
    assert_eq!((rows[0].text("agent"), rows[0].text("win_rate")), ("pattern", "1"));
}
