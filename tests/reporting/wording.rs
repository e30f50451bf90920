//! The user's own titles and headings, and which notes a paper gets.

use super::reports::part;
use crate::common::Scratch;

const SWEEP: &str = "game = 'snake'\nruns = 4\nsetup.size = [4, 6]\nagents = ['greedy', 'cycle']\n";
const WORDING: &str = "title = 'Rezultati'\n[headings]\navg_score = 'Poeni'\nsize = 'Tabla'\n";
const FLAGS: &str = "--title Rezultati --heading Avg-Score=Poeni --heading size=Tabla";

/// Saves a run to the folder `r`.
fn saved(spec: &str) -> Scratch {
    let scratch = Scratch::with_spec(spec);
    scratch.arena("run s.toml --out r").ok();
    scratch
}

fn printed(scratch: &Scratch, command: &str) -> String {
    scratch.arena(command).ok().to_owned()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in {text}");
    }
}

#[test]
fn people_get_the_users_words_from_flags_and_from_the_spec() {
    let plain = saved(SWEEP);
    let worded = saved(&format!("{SWEEP}{WORDING}"));
    for (scratch, flags) in [(&plain, FLAGS), (&worded, "")] {
        for (format, title, headings) in [
            ("table", "Rezultati\n", [" Poeni", " Tabla "]),
            ("markdown", "**Rezultati**", [" Poeni |", " Tabla |"]),
            ("latex", "\nRezultati\\par", ["& Poeni &", "& Tabla &"]),
            ("html", "<h1>Rezultati</h1>", ["<button>Poeni<", ">Tabla</text>"]),
            ("svg", ">Rezultati</text>", [">Poeni</text>", ">Tabla</text>"]),
        ] {
            let text = printed(scratch, &format!("report r --format {format} {flags}"));
            assert_has(&text, &[title, headings[0], headings[1], "4 games a row, seed 1"]);
            assert!(!text.contains("avg score") && !text.contains("average score"), "{text}");
        }

        scratch.arena(&format!("report r -o r.xlsx {flags}")).ok();
        let sheet = part(scratch, "r.xlsx", "worksheets/sheet1");
        assert_has(
            &sheet,
            &[">Rezultati<", ">Poeni<", ">completion_rate<", r#"autoFilter ref="A2"#],
        );
        assert_has(&part(scratch, "r.xlsx", "worksheets/sheet2"), &[">Tabla<"]);
    }

    let text = printed(&worded, "report r --format md --title Drugi --heading SIZE=Polje");
    assert_has(&text, &["**Drugi**", "Polje", "Poeni"]);
    assert!(!text.contains("Rezultati") && !text.contains("Tabla"), "{text}");
    assert_has(&printed(&plain, &format!("run s.toml --no-save --format md {FLAGS}")), &["Poeni"]);
}

#[test]
fn programs_get_the_names_whatever_the_headings() {
    let plain = saved(SWEEP);
    let worded = saved(&format!("{SWEEP}{WORDING}"));
    assert_eq!(plain.read("r/summary.csv"), worded.read("r/summary.csv"));
    for rows in ["", "--per-game", "--per-move --top 2", "--pivot agent,size"] {
        for format in ["csv", "json", "jsonl"] {
            let command = format!("report r {rows} --format {format}");
            let with_flags = format!("{command} {FLAGS} --no-notes");
            assert_eq!(printed(&plain, &command), printed(&worded, &with_flags));
        }
    }
}

#[test]
fn headings_reach_legends_grids_and_the_rows_that_name_figures() {
    let published = "[[published]]\nwhere = { agent = 'cycle', size = 4 }\navg_score = 16\n";
    let scratch = saved(&format!("{SWEEP}{WORDING}{published}"));
    let report = |flags: &str| printed(&scratch, &format!("report r {flags}"));
    assert_has(&report("--format svg --pivot agent,size"), &[">greedy, Tabla=4<"]);
    assert_has(&report("--format md --pivot agent,size"), &["**Rezultati**", "| Tabla=4 |"]);
    assert_has(report("--format md").split("Published against").nth(1).unwrap(), &["| Poeni "]);

    let compared = printed(&scratch, "compare r --format md --heading difference=Razlika");
    assert_has(&compared, &["**Differences", "Razlika |", "| Poeni "]);
}

#[test]
fn figures_that_share_a_heading_are_renamed_apart() {
    let scratch =
        saved(&format!("{SWEEP}[headings]\navg_score = 'Same'\ncompletion_rate = 'Same'"));
    let flags = "--value avg_score,completion_rate --cells 0,1 --heading avg_score=Points";
    let table = printed(&scratch, &format!("compare r --format markdown {flags}"));
    assert_has(&table, &["| Points ", "| Same "]);
}

#[test]
fn a_replay_takes_a_title() {
    let scratch = saved(&format!("{SWEEP}{WORDING}"));
    assert!(printed(&scratch, "replay r --title 'A <b>'").starts_with("A <b>\nKey:"));
    assert_has(
        &printed(&scratch, "replay r --title 'A <b>' --format svg"),
        &[">A &lt;b&gt;</text>"],
    );
    assert_has(&printed(&scratch, "replay r --title A --format html"), &["<h1>A</h1>", "Cell 0 ("]);
    assert_has(&printed(&scratch, "replay r --format html"), &["<h1>Rezultati</h1>"]);
}

#[test]
fn a_parameter_is_headed_as_typed_or_as_the_spec_says() {
    let spec = "game = 'snake'\nruns = 1\nsetup.size = 4\n\
                [[agents]]\ntype = 'formula'\nformula = 'opponent_w'\nparams.opponent_w = [1, 2]\n";
    assert_has(&printed(&saved(spec), "report r --format md"), &["| params.opponent_w |"]);
    let headed = saved(&format!("{spec}[headings]\nparams.opponent_w = 'Weight'"));
    assert_has(&printed(&headed, "report r --format md"), &["| Weight |"]);
}

#[test]
fn every_command_with_a_table_takes_the_flags() {
    let scratch = saved(
        "game = 'tictactoe'\nruns = 4\nagents = [{ type = 'minimax', depth = 1 }, 'random']\n\
         opponents = ['perfect']\n[[marks]]\nfigure = 'avg_score'\nat_least = 0.1",
    );
    scratch.write(
        "t.toml",
        "game = 'tictactoe'\nruns = 4\nagents = ['minimax']\nopponents = ['random']\n\
         [tune]\ngames = 200\nranges.depth = [1, 2]",
    );
    for (command, column, formats) in [
        ("check s.toml", "runs", &["md"][..]),
        ("compare r", "p_adjusted", &["md", "html"]),
        ("grade s.toml --no-save", "total", &["md"]),
        ("review r --cell 1 --games 1", "verdict", &["md", "html"]),
        ("tune t.toml --no-save", "depth", &["md", "html"]),
    ] {
        for format in formats {
            let flags = format!("--format {format} --title Naslov --heading {column}=Kolona");
            assert_has(&printed(&scratch, &format!("{command} {flags}")), &["Naslov", "Kolona"]);
        }
        let misspelt =
            format!("{} --heading {column}x=y -o x.md", command.replace("--no-save", ""));
        scratch.arena(&misspelt).expect(2, &["did you mean"]);
        assert!(!scratch.path("x.md").exists() && !scratch.path("results").exists(), "{command}");
    }
}

#[test]
fn a_page_without_notes_keeps_its_answer() {
    let scratch = saved("game = 'tictactoe'\nruns = 40\nagents = ['random', 'perfect']");
    for (command, column, answer, note) in [
        ("compare r", "figure", "perfect is better than random", None),
        ("review r --games 3", "move", "3 games reviewed", Some("does clearly better")),
        ("report r", "points", "Ranking", None),
    ] {
        let command = format!("{command} --format html --title <T> --heading {column}=<H>");
        let page = printed(&scratch, &format!("{command} --no-notes"));
        assert_has(&page, &["<h1>&lt;T&gt;</h1>", "<button>&lt;H&gt;<", answer]);
        if let Some(note) = note {
            assert!(!page.contains(note) && printed(&scratch, &command).contains(note));
        }
    }
}

#[test]
fn a_paper_gets_a_reviews_answer_and_no_command() {
    let scratch =
        saved("game = 'tictactoe'\nruns = 10\nagents = ['random']\nopponents = ['perfect']");
    let latex = printed(&scratch, "review r --games 3 --format latex");
    assert!(latex.find("Of 3 games reviewed").unwrap() < latex.find("tabular").unwrap());
    assert!(!latex.contains("arena replay"), "{latex}");
    assert_has(&printed(&scratch, "review r --games 3 --format md"), &["arena replay"]);
}

#[test]
fn a_tuning_page_has_the_specs_title_just_as_its_headline() {
    let scratch = Scratch::with_spec(
        "title = 'Naslov'\ngame = 'tictactoe'\nruns = 4\nagents = ['minimax']\n\
         opponents = ['random']\n[tune]\ngames = 200\nranges.depth = [1, 2]",
    );
    let page = printed(&scratch, "tune s.toml --no-save --format html");
    assert_has(&page, &["<h1>Naslov</h1>", "<h2>The start and the winner</h2>", "seed "]);
    assert!(!page.contains(r#"class="note">Naslov"#));
}

#[test]
fn new_words_in_a_spec_play_no_game_again() {
    let scratch = saved(SWEEP);
    let journal = std::fs::read(scratch.path("r/journal.bin")).unwrap();
    scratch.write("s.toml", format!("{SWEEP}{WORDING}"));
    scratch.arena("run s.toml --out r --resume").expect(0, &["16 games already played"]);

    assert!(std::fs::read(scratch.path("r/journal.bin")).unwrap() == journal);
    assert!(!scratch.path("r/previous").exists());
    assert_has(&printed(&scratch, "report r --format md"), &["**Rezultati**", "Poeni"]);
}

#[test]
fn a_bad_heading_stops_a_run_before_its_games() {
    let scratch = Scratch::with_spec(SWEEP);
    let advice = ["no column `avg_scor`", "did you mean `avg_score`?"];
    scratch.arena("run s.toml --heading avg_scor=x").expect(2, &advice);
    scratch.arena("run s.toml --heading Poeni").expect(2, &["COLUMN=TEXT"]);
    scratch.arena(&format!("run s.toml --title {}", "x".repeat(501))).expect(2, &["limit of 500"]);

    for (headings, words) in [
        ("avg_scor = 'x'", &[advice[0], advice[1], "s.toml:6"][..]),
        ("size = ['x']", &["single value"]),
        ("size = 'x'\nSize = 'y'", &["set twice"]),
    ] {
        scratch.write("s.toml", format!("{SWEEP}[headings]\n{headings}"));
        scratch.arena("run s.toml").expect(2, words);
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_paper_gets_only_the_notes_on_what_the_figures_mean() {
    let scratch = saved(
        "game = 'pacman'\nruns = 2\nagents = ['random', 'reflex']\n\
         setup = { layout = 'smallClassic', ghosts = [1, 2, 3] }",
    );
    let meaning = ["stand-in", "fixed"];
    let advice = ["install", "dropped", "over counts"];
    let report = |flags: &str| printed(&scratch, &format!("report r --by agent --format {flags}"));

    for format in ["latex", "svg"] {
        let text = report(format);
        assert_has(&text, &meaning);
        assert!(!advice.iter().any(|word| text.contains(word)), "{text}");
    }
    for format in ["table", "markdown", "html"] {
        assert_has(&report(format), &[&meaning[..], &advice].concat());
    }
    for format in ["latex", "svg", "table", "markdown", "html"] {
        let text = report(&format!("{format} --no-notes"));
        assert!(!text.contains("stand-in") && !text.contains("dropped"), "{text}");
    }
}
