//! Reports in every format and shape, through the real binary.

use std::io::Read;

use crate::common::Scratch;
use base64::Engine;
use serde_json::Value;

const HOSTILE: &str = r#"</script><b>"bold" & 'brave'</b>"#;
const ESCAPED: &str = "&lt;/script&gt;&lt;b&gt;&quot;bold&quot; &amp; &#39;brave&#39;&lt;/b&gt;";

const SWEEP: &str = r#"
game = "snake"
runs = 20
[setup]
size = [4, 6, 8]
[[agents]]
type = "greedy"
[[agents]]
type = "cycle"
[[published]]
where = { agent = "cycle", size = 4 }
completion_rate = 0.1
"#;

const LEAGUE: &str = r#"
game = "tictactoe"
runs = 40
[[agents]]
type = "random"
[[agents]]
type = "perfect"
[[agents]]
type = "minimax"
depth = 1
"#;

/// Every text between two marks.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

fn page(spec: &str, flags: &str) -> String {
    let output =
        Scratch::with_spec(spec).arena(&format!("run s.toml --no-save --format html {flags}"));
    output.ok().to_owned()
}

fn clips(page: &str) -> Vec<Value> {
    let unpack = |tag: &str| {
        let packed = base64::prelude::BASE64_STANDARD.decode(between(tag, "value=\"", "\"")[0]);
        serde_json::from_reader(flate2::read::ZlibDecoder::new(&packed.unwrap()[..])).unwrap()
    };
    between(page, "<data ", ">").into_iter().map(unpack).collect()
}

/// One XML file of a workbook.
pub(super) fn part(scratch: &Scratch, workbook: &str, name: &str) -> String {
    let file = std::fs::File::open(scratch.path(workbook)).unwrap();
    let mut text = String::new();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    archive.by_name(&format!("xl/{name}.xml")).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_page_has_every_part_and_needs_nothing_else() {
    let page = page(SWEEP, "--seed 7");
    let headings = ["Results", "Published against measured", "Charts", "Endings and distributions"];
    assert_eq!(
        between(&page, "<h2>", "</h2>"),
        [&headings[..], &["Replays", "Where", "Spec"]].concat()
    );

    for part in ["differs", "fill-opacity", "size = [4, 6, 8]", "seed=7", "score: always 16"] {
        assert!(page.contains(part), "no {part}");
    }

    let page = page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    for outside in ["http:", "https:", "src=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn a_saved_run_gives_the_same_reports_as_an_unsaved_one() {
    let scratch = Scratch::with_spec(LEAGUE);
    scratch.arena("run s.toml -j 1").ok();
    for format in ["html", "svg"] {
        scratch.arena(&format!("run s.toml --no-save -o direct.{}", format.to_uppercase())).ok();
        let direct = scratch.read(&format!("direct.{}", format.to_uppercase()));
        assert_eq!(scratch.arena(&format!("report results/s --format {format}")).ok(), direct);
    }
}

#[test]
fn the_replays_are_the_best_median_and_worst_games() {
    let spec = "game = 'pacman'\nruns = 21\n[[agents]]\ntype = 'random'";
    let games = Scratch::with_spec(spec).arena("run s.toml --no-save --per-game").rows();
    let mut scores: Vec<_> = games.iter().map(|game| game.number("score") as i64).collect();
    scores.sort_unstable();

    let page = page(spec, "");
    assert_eq!(between(&page, "data-picks=\"", "\""), ["best", "median", "worst"]);
    for (clip, score) in clips(&page).iter().zip([scores[20], scores[10], scores[0]]) {
        let mut captions = clip["parts"].as_array().unwrap().iter().filter_map(Value::as_str);
        assert!(captions.next_back().unwrap().starts_with(&format!("score {score},")));
    }

    assert!(page.contains(&format!("score: median {}", scores[10])));
}

#[test]
fn matches_get_a_cross_table() {
    let league = page(LEAGUE, "");
    assert!(league.contains("<h2>Ranking</h2>") && league.contains("<h2>Cross table"));
    let duels = page(&format!("{LEAGUE}[[opponents]]\ntype = 'perfect'"), "");
    let cross = between(&duels, "<h2>Cross table", "</table>")[0];
    assert!(cross.contains("vs perfect") && cross.contains("perfect</td><td>50.0%"), "{cross}");
}

#[test]
fn labels_stay_text() {
    let name = format!("name = '''{HOSTILE}'''\ntype = \"random\"");
    let scratch = Scratch::with_spec(&LEAGUE.replace("type = \"random\"", &name));
    for format in ["html", "svg"] {
        let output = scratch.arena(&format!("run s.toml --no-save --format {format}"));
        assert!(output.ok().contains(ESCAPED) && !output.ok().contains("<b>\"bold"));
        assert_eq!(output.ok().matches("</script>").count(), usize::from(format == "html"));
    }
}

#[test]
fn a_page_stays_small_for_a_million_games() {
    let page = page("game = 'tictactoe'\nruns = 1_000_000\n[[agents]]\ntype = 'random'", "");
    assert!(page.contains("1,000,000 games") && page.len() < 50_000, "{}", page.len());
}

#[test]
fn a_page_stays_small_for_a_long_game() {
    let page = page("game = 'snake'\nruns = 1\n[setup]\nsize = 30\n[[agents]]\ntype = 'cycle'", "");
    let clip = &clips(&page)[0];
    assert_eq!(clip["stride"], 1);
    assert!(clip["moves"].as_u64().unwrap() > 50_000 && page.len() < 300_000, "{}", page.len());
}

#[test]
fn a_game_that_is_too_long_is_thinned_out_but_keeps_its_end() {
    let page = page("game = 'snake'\nruns = 1\n[setup]\nsize = 44\n[[agents]]\ntype = 'cycle'", "");
    let clip = &clips(&page)[0];
    assert!(clip["stride"].as_u64().unwrap() > 1 && page.len() < 300_000, "{}", page.len());
    assert!(clip["parts"].to_string().contains("length 1936 of 1936"));
}

#[test]
fn a_page_says_which_cells_it_leaves_out() {
    let setup = "size = 3\nmax_hungry_steps = { from = 10, to = 511 }";
    let page = page(
        &format!("game = 'snake'\nruns = 1\n[setup]\n{setup}\n[[agents]]\ntype = 'random'"),
        "",
    );
    assert!(page.contains("Left out to keep the page small: cells 500, 501."));
    assert!(page.len() < 1_000_000, "{}", page.len());
}

#[test]
fn failed_exact_and_partial_runs_share_a_report() {
    let scratch = Scratch::with_spec(SWEEP);
    scratch.write(
        "failed.toml",
        "game = 'snake'\n[[agents]]\ntype = 'command'\ncommand = 'arena-has-no-such-bot'",
    );
    scratch.write(
        "exact.toml",
        "game = 'tictactoe'\n[[agents]]\ntype = 'minimax'\ndepth = 1\nties = 'first'",
    );
    scratch
        .arena("run s.toml failed.toml exact.toml -o all.html")
        .expect(1, &["could not be played"]);
    assert!(scratch.read("all.html").contains("Cell 0 failed"));
    scratch.write("results/s/journal.bin", "");

    for file in ["all.html", "all.svg", "all.xlsx"] {
        let report = format!("report results/s results/failed results/exact -o {file}");
        scratch.arena(&report).expect(0, &["partial"]);
    }

    let page = scratch.read("all.html");
    assert_eq!(between(&page, "<h1>", "</h1>"), ["s", "failed", "exact"]);
    assert!([">partial<", ">failed<", ">exact<"].iter().all(|mark| page.contains(mark)));

    let chart = scratch.read("all.svg");
    assert!(chart.contains("(failed)") && !chart.contains("NaN") && !chart.contains("inf"));
}

#[test]
fn a_chart_shows_the_chosen_figure() {
    let scratch = Scratch::with_spec(SWEEP);
    let rows = scratch.arena("run s.toml").rows();
    let chart = scratch.arena("report results/s --format svg --value AVG_STEPS");
    assert!(chart.ok().contains(">average steps of completed games<"));
    assert!(chart.ok().contains(&format!("cycle, size=8: {:.1} (±", rows[5].number("avg_steps"))));
    assert_eq!(chart.ok().matches("fill-opacity").count(), 2, "one band for each agent");

    let pooled = scratch.arena("report results/s --format svg --by agent");
    assert!(pooled.ok().contains("Bars are 95% intervals"));
}

#[test]
fn a_workbook_has_typed_cells_on_three_sheets() {
    let scratch = Scratch::with_spec(&SWEEP.replace("\"greedy\"", "\"greedy\"\nname = '=1+1'"));
    scratch.arena("run s.toml --no-save -o s.xlsx").ok();
    let names = part(&scratch, "s.xlsx", "workbook");
    assert_eq!(between(&names, "<sheet name=\"", "\""), ["summary", "games", "spec"]);
    let [summary, games, spec] =
        [1, 2, 3].map(|number| part(&scratch, "s.xlsx", &format!("worksheets/sheet{number}")));
    assert!(summary.contains("<t>=1+1</t>") && !summary.contains("<f>"));
    assert!(summary.contains(r#"<c r="E2"><v>20</v></c>"#) && summary.contains(r#"t="b""#));
    assert_eq!(games.matches("<row ").count(), 1 + 6 * 20);
    assert!(spec.contains("size = [4, 6, 8]"));

    scratch.arena("check s.toml -o cells.xlsx").ok();
    assert_eq!(part(&scratch, "cells.xlsx", "worksheets/sheet1").matches("<row ").count(), 1 + 6);
}

#[test]
fn a_workbook_shows_rates_as_percentages_and_keeps_them_fractions() {
    let scratch = Scratch::with_spec(SWEEP);
    scratch
        .arena("run s.toml --no-save --where agent=cycle --columns completion_rate -o s.xlsx")
        .ok();
    assert!(part(&scratch, "s.xlsx", "styles").contains(r#"formatCode="0.0###%""#));
    let summary = part(&scratch, "s.xlsx", "worksheets/sheet1");
    assert!(summary.contains(r#"<c r="A2" s="2"><v>1</v></c>"#), "{summary}");
}

#[test]
fn a_workbook_holds_no_character_that_xml_forbids() {
    let name = "\"greedy\"\nname = 'a\u{ffff}b\u{fffe}'";
    let scratch = Scratch::with_spec(&SWEEP.replace("\"greedy\"", name));
    scratch.arena("run s.toml --no-save -o s.xlsx").ok();
    for number in 1..=3 {
        let sheet = part(&scratch, "s.xlsx", &format!("worksheets/sheet{number}"));
        assert!(sheet.contains("a\u{fffd}b\u{fffd}") && !sheet.contains(['\u{fffe}', '\u{ffff}']));
    }
}

#[test]
#[ignore = "needs several seconds to fill a sheet"]
fn a_workbook_says_where_excel_cuts_the_games() {
    let scratch =
        Scratch::with_spec("game = 'tictactoe'\nruns = 1_100_000\n[[agents]]\ntype = 'random'");
    scratch.arena("run s.toml --no-save -o s.xlsx").expect(0, &["1,048,575 of 1,100,000"]);
    assert!(part(&scratch, "s.xlsx", "worksheets/sheet5").contains("1,048,575 of 1,100,000"));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_any_work() {
    let scratch = Scratch::with_spec(SWEEP);
    for (command, advice) in [
        ("run s.toml -o out/r.svg --value avg_scor", "avg_score"),
        ("run s.toml -o out/r.html --per-game", "csv, json or xlsx"),
        ("run s.toml -o out/r.csv --value avg_steps", "--pivot"),
        ("run s.toml -o out/r.jpg", "--format"),
        ("run s.toml --pivot agent", "two different columns"),
        ("run s.toml --by sise", "size"),
        ("check s.toml -o out/r.html", "arena report"),
        ("compare nowhere -o out/r.svg", "write html"),
        ("list --format html", "markdown"),
    ] {
        assert_eq!(scratch.arena(command).expect(2, &[advice]).stdout, "");
    }

    assert!(!scratch.path("results").exists() && !scratch.path("out").exists());
}

#[test]
fn rows_can_be_pivoted_pooled_and_ranked() {
    let scratch = Scratch::with_spec(SWEEP);
    let cells = scratch.arena("run s.toml").rows();
    let report = |flags: &str| scratch.arena(&format!("report results/s {flags}")).rows();
    let steps = |agent: &'static str| {
        let own = cells.iter().filter(move |cell| cell.text("agent") == agent);
        own.map(|cell| cell.number("avg_steps_all")).collect::<Vec<_>>()
    };

    let grid = report("--pivot size,agent --value avg_steps_all");
    assert_eq!(
        grid.iter().map(|row| row.number("agent=cycle")).collect::<Vec<_>>(),
        steps("cycle")
    );
    scratch.arena("run s.toml --seed 2 --set name=t").ok();
    assert_eq!(report("results/t --by agent --pivot agent,spec")[1].text("spec=t"), "38.666667");

    let pooled = report("--by agent --sort completion_rate");
    assert_eq!((pooled[0].text("agent"), pooled[0].text("runs")), ("cycle", "60"));
    let mean = steps("cycle").iter().sum::<f64>() / 3.0;
    assert!((pooled[0].number("avg_steps_all") - mean).abs() < 1e-5);
    assert!(report("--sort avg_steps").iter().map(|row| row.number("avg_steps")).is_sorted());
}
