//! `arena run` and its output, through the real binary.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Output, Scratch, summary};

const SNAKE: &str = r#"
game = "snake"
runs = 60
setup = { size = 6 }
agents = [{ type = "greedy" }, { type = "cycle", shortcut_limit = [0.25, 0.5] }]
"#;

const MATCH: &str = r#"
game = "tictactoe"
runs = 200
agents = ["random", "perfect", { type = "td", episodes = 300 }]
"#;

#[test]
fn output_is_pinned_at_any_thread_count() {
    let scratch = Scratch::new();
    let specs = crate::common::project("tests/pinned");
    let games = ["snake", "pacman", "gomoku", "tictactoe", "doudizhu"];

    for game in games {
        scratch.write(
            &format!("{game}.toml"),
            std::fs::read(specs.join(format!("{game}.toml"))).unwrap(),
        );
    }

    let all = games.map(|game| format!("{game}.toml")).join(" ");
    let pinned = std::fs::read_to_string(specs.join("games.csv")).unwrap().replace('\r', "");
    let summary = scratch.arena(&format!("run {all} --no-save -j 1"));

    for threads in [1, 2, 8] {
        assert_eq!(
            scratch.arena(&format!("run {all} --no-save --per-game -j {threads}")).ok(),
            pinned
        );
        assert_eq!(scratch.arena(&format!("run {all} --no-save -j {threads}")).ok(), summary.ok());
    }
}

#[test]
fn the_summary_is_that_of_the_games() {
    let scratch = Scratch::with_spec(SNAKE);
    let cell = &scratch.arena("run s.toml").rows()[0];
    let games = scratch.arena("report results/s --per-game").rows();
    let games: Vec<_> = games.iter().filter(|game| game.text("cell") == "0").collect();
    let won: Vec<_> = games
        .iter()
        .filter(|game| game.text("outcome") == "completed")
        .map(|game| game.number("steps"))
        .collect();

    assert_eq!(games.len(), 60);
    assert_eq!(cell.number("completed"), won.len() as f64);
    assert_eq!(
        ["completed", "died", "looped", "starved"]
            .map(|ending| cell.number(ending))
            .iter()
            .sum::<f64>(),
        60.0
    );
    assert!((cell.number("avg_steps") - won.iter().sum::<f64>() / won.len() as f64).abs() < 1e-6);

    assert!(
        (cell.number("avg_score")
            - games.iter().map(|game| game.number("score")).sum::<f64>() / 60.0)
            .abs()
            < 1e-6
    );
}

#[test]
fn more_runs_and_cells_leave_earlier_games_alone() {
    let scratch = Scratch::with_spec(SNAKE);
    let games = |flags: &str| -> Vec<_> {
        let rows = scratch.arena(&format!("run s.toml --no-save --per-game {flags}")).rows();
        let wanted = rows
            .iter()
            .filter(|row| row.text("shortcut_limit") == "0.5" && row.number("run") < 60.0);
        wanted.map(|row| row.number("steps")).collect()
    };
    assert_eq!(games(""), games("--runs 90 --set agent.shortcut_limit=[0.1,0.2,0.5]"));
    assert_ne!(games(""), games("--seed 2"));
}

#[test]
fn one_game_gives_bounds_for_rates_and_blanks_for_means() {
    let row = &summary("game = 'snake'\nruns = 1\nagents = ['cycle']")[0];
    assert_eq!([row.text("completion_rate_lo"), row.text("completion_rate_hi")], ["0.206549", "1"]);
    assert_eq!(
        [row.text("avg_score"), row.text("avg_score_lo"), row.text("avg_steps_hi")],
        ["100", "", ""]
    );

    let row = &summary("game = 'snake'\nagents = ['random']")[0];
    assert_eq!([row.text("completion_rate"), row.text("avg_steps")], ["0", ""]);
}

#[test]
fn a_cell_without_randomness_is_exact() {
    let row = &summary("game = 'tictactoe'\nagents = ['alphabeta']")[0];
    assert_eq!(
        [row.text("exact"), row.text("draw_rate_lo"), row.text("opponent")],
        ["true", "1", "alphabeta"]
    );
}

#[test]
fn openings_from_a_file_are_a_sample_and_not_exact() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 4\nsetup.openings = 'o.txt'\nagents = [{ type = 'alphabeta', depth = 1 }]",
    );

    for (openings, exact) in [("h8i7", "true"), ("h8i7\nh8h9", "false")] {
        scratch.write("o.txt", openings);
        assert_eq!(scratch.arena("run s.toml").rows()[0].text("exact"), exact);
    }
    scratch.arena("check s.toml --runs 6").expect(0, &["start again after 4 games"]);
}

#[test]
fn a_round_robin_has_pairs_a_ranking_and_a_cross_table() {
    let scratch = Scratch::with_spec(MATCH);
    let output = scratch.arena("run s.toml --runs 199");
    output.expect(0, &["rounded up to 200"]);

    let rows = output.rows();
    let pairs: Vec<_> = rows.iter().map(|row| [row.text("agent"), row.text("opponent")]).collect();
    assert_eq!(pairs, [["random", "perfect"], ["random", "td"], ["perfect", "td"]]);

    let score = rows[0].number("avg_score");
    assert!((rows[0].number("elo") - 400.0 * (score / (1.0 - score)).log10()).abs() < 1e-3);
    assert!(
        rows[0].number("elo_lo") < rows[0].number("elo")
            && rows[0].number("elo") < rows[0].number("elo_hi")
    );

    let by_seat = rows[1].number("win_rate_first") + rows[1].number("win_rate_second");
    assert!((by_seat / 2.0 - rows[1].number("win_rate")).abs() < 1e-6);
    let table = scratch.arena("report results/s --format table");
    assert!(table.ok().contains("Fixed: episodes 300 (td)."));

    let ranking = table.ok().split("Ranking").nth(1).unwrap();
    assert!(
        ranking.lines().nth(4).unwrap().contains("1  perfect") && ranking.contains("Cross table"),
        "{ranking}"
    );

    let pooled = scratch.arena("report results/s --by agent --sort avg_score").rows();
    assert_eq!(
        [pooled[0].text("agent"), pooled[0].text("runs"), pooled[0].text("loss_rate")],
        ["perfect", "400", "0"]
    );
}

#[test]
fn every_format_holds_the_figures_and_reading_ones_fit_the_page() {
    let scratch = Scratch::with_spec(&MATCH.replace(
        "type = \"td\"",
        "type = 'td', name = 'a very long name for a learner, 很长的名字', discount = [0.8, 0.9]",
    ));
    let csv = scratch.arena("run s.toml");
    assert_eq!(scratch.read("results/s/summary.csv"), csv.ok());

    let json: serde_json::Value =
        serde_json::from_str(scratch.arena("report results/s --format json").ok()).unwrap();
    assert_eq!(json[1]["avg_score"].as_f64(), Some(csv.rows()[1].number("avg_score")));
    assert!(json[0]["discount"].is_null());

    let percentage = format!("{:.1}", 100.0 * csv.rows()[1].number("win_rate"));
    for format in ["table", "markdown"] {
        let output = scratch.arena(&format!("report results/s --format {format}"));
        assert!(output.ok().contains(&format!("{percentage}%")));
        // A Markdown table stays whole, as its viewer can scroll.
        let mut lines = output.ok().lines().filter(|line| !line.starts_with('|'));
        assert!(
            lines.all(|line| unicode_width::UnicodeWidthStr::width(line) <= 100),
            "{}",
            output.ok()
        );
    }

    scratch.arena("report results/s -o t.tex").ok();
    assert!(scratch.read("t.tex").contains(&format!("{percentage}\\% &")));
}

#[test]
fn labels_stay_text_and_numbers_stay_numbers() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 20\nagents = [{ type = 'random', name = '=1+1' }, { type = 'random', name = 'a|b_&' }]",
    );
    let rows = scratch.arena("run s.toml").rows();
    assert_eq!(rows[0].text("agent"), "'=1+1");
    assert!(rows[0].number("avg_score") < 0.0);
    assert!(scratch.read("results/s/summary.md").contains(r"a\|b_\&"));
    assert!(scratch.arena("report results/s --format latex").ok().contains(r"a$|$b\_\&"));

    let german = scratch.arena("report results/s --decimal-comma --bom");
    assert!(german.ok().starts_with("\u{feff}cell;game;"));
    assert!(german.ok().contains(&format!(";{};", rows[0].text("avg_score_lo").replace('.', ","))));
    assert!(scratch.arena("report results/s --delimiter tab").ok().starts_with("cell\tgame\t"));
}

#[test]
fn agents_of_one_name_are_told_apart_and_no_report_replaces_its_source() {
    let spec = "game = 'snake'\nruns = 2\nagents = [{ type = ['cycle', 'random'], name = 'mine' }]";
    let scratch = Scratch::with_spec(spec);
    assert_eq!(scratch.arena("run s.toml").rows()[1].text("agent"), "mine (random)");
    scratch.arena("run s.toml -o s.toml --format csv").expect(2, &["is a spec"]);
    scratch.arena("report results/s -o results/s/run.json").expect(2, &["saved run"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::with_spec("game = 'tictactoe'\nruns = 100000\nagents = ['random']");
    for format in ["csv", "json", "table"] {
        let mut command =
            scratch.command(&format!("run s.toml --quiet --per-game --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = Output::from(child.wait_with_output().unwrap());
        assert_eq!((output.code, &*output.stderr), (Some(0), ""));
    }
}

#[test]
fn several_specs_are_all_checked_first_and_share_one_table() {
    let scratch = Scratch::with_spec(SNAKE);
    scratch.write("m.toml", MATCH);
    scratch.write("bad.toml", "game = 'chess'");
    scratch.arena("run s.toml bad.toml").expect(2, &["bad.toml:1"]);
    assert!(!scratch.path("results").exists());

    let output = scratch.arena("run s.toml m.toml --set agent.episodes=10");
    let rows = output.rows();
    assert_eq!(
        [
            rows[0].text("spec"),
            rows[0].text("win_rate"),
            rows[5].text("spec"),
            rows[5].text("size")
        ],
        ["s", "", "m", ""]
    );
    assert_eq!(rows[5].text("opponent_episodes"), "10");
    assert_eq!(scratch.arena("report results/s results/m").ok(), output.ok());
}

#[test]
fn published_figures_get_a_verdict_unless_their_cell_is_changed() {
    let published = "[[published]]\nwhere = { shortcut_limit = 0.5 }\nruns = 100\ncompletion_rate = 1\navg_steps = 20";
    let scratch = Scratch::with_spec(&format!("{SNAKE}{published}"));
    let table = |flags: &str| {
        scratch.arena(&format!("run s.toml --no-save --format table {flags}")).ok().to_owned()
    };
    let verdicts: Vec<_> = table("")
        .lines()
        .filter(|line| line.ends_with("agrees") || line.contains("differs ("))
        .map(str::to_owned)
        .collect();

    assert!(
        matches!(&verdicts[..], [rate, steps] if rate.contains("completion") && rate.ends_with("agrees") && steps.contains("differs")),
        "{verdicts:?}"
    );
    assert!(table("--seed 5 --runs 30 --set agent.shortcut_limit=[0.5,1]").contains("Published"));
    assert!(!table("--set setup.size=4").contains("Published"));
}

#[test]
fn pivots_make_a_grid_for_each_other_value() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 10\nsetup = { width = [4, 6], height = [4, 5] }\nagents = [{ type = 'cycle', shortcut_limit = [0, 1] }]",
    );
    scratch.arena("run s.toml --pivot width,hieght").expect(2, &["did you mean `height`"]);

    let grid = scratch.arena("run s.toml --pivot width,height --value avg_score");
    assert_eq!(
        grid.ok(),
        "shortcut_limit,width,height=4,height=5\n0,4,16,20\n0,6,24,30\n1,4,16,20\n1,6,24,30\n"
    );

    let table = scratch.arena("report results/s --pivot width,height --format table");
    assert_eq!(table.ok().matches("avg_score, shortcut_limit=").count(), 2);
}

#[test]
fn pooling_cells_that_played_the_same_games_gains_no_precision() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nsetup = { size = 6, max_hungry_steps = [5000, 6000, 7000] }\nagents = ['greedy']",
    );
    let single = &scratch.arena("run s.toml").rows()[0];
    let pooled = &scratch.arena("report results/s --by agent").rows()[0];
    assert_eq!(pooled.text("runs"), "300");
    assert_eq!(pooled.text("avg_steps_lo"), single.text("avg_steps_lo"));
}

#[test]
fn every_starter_is_valid() {
    let scratch = Scratch::new();
    let listing = scratch.arena("init");
    let entries = listing.ok().lines().filter_map(|line| line.strip_prefix("  ")?.split_once("  "));
    let names: Vec<_> = entries.map(|(name, _summary)| name).collect();
    assert!(listing.ok().starts_with("Specs for snake:\n"));
    let others = ["cs188", "python-game", "rlcard"];
    let is_spec = |name: &&str| !name.ends_with("-agent") && !others.contains(name);
    for name in names.iter().copied().filter(is_spec) {
        scratch.write("s.toml", scratch.arena(&format!("init {name}")).ok());
        assert!(!scratch.arena("check s.toml").rows().is_empty(), "{name}");
    }

    let files = std::fs::read_dir(crate::common::project("experiments")).unwrap();
    for file in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(names.contains(&name), "{name} is not listed");
        let text = std::fs::read_to_string(&file).unwrap();
        assert_eq!(scratch.arena(&format!("init {name}")).ok(), text.replace("../scripts/", ""));
    }

    scratch.arena("init snek").expect(2, &["did you mean `snake`", "snake_10x10"]);
}

#[test]
fn help_schema_completions_and_manual_name_everything() {
    let scratch = Scratch::new();
    assert!(scratch.arena("list snake").ok().contains("shortcut_limit"));
    let limit = scratch
        .arena("list --format csv")
        .rows()
        .into_iter()
        .find(|row| row.text("parameter") == "shortcut_limit");

    assert_eq!(limit.unwrap().text("default"), "0.5");
    let schema: serde_json::Value = serde_json::from_str(scratch.arena("schema").ok()).unwrap();
    assert_eq!(
        schema["allOf"][0]["then"]["properties"]["setup"]["anyOf"][0]["properties"]["size"]["default"],
        10
    );
    assert!(scratch.arena("completions bash").ok().contains("--per-game"));
    assert!(scratch.arena("man").ok().contains("ARENA COMPARE"));
    assert!(scratch.arena("run --help").ok().contains("Examples:"));
}

#[test]
fn analyze_answers_each_line_even_after_a_bad_one() {
    let output = Scratch::new().pipe(
        "analyze tictactoe --agent expert",
        "\u{feff}{\"moves\":[[0,0],[1,1],[1,0]]}\r\n\r\n{oops\r\n{\"MOVES\":[]}",
    );
    output.expect(2, &["line 3: this is not a JSON object"]);

    let answers = crate::common::json_lines(&output.stdout);
    assert_eq!(answers[0]["move"], serde_json::json!([2, 0]));
    assert!(answers[1]["error"].is_string());
    assert_eq!(answers[2]["legal"].as_array().unwrap().len(), 9);

    let over = [
        ("tictactoe", r#"{"moves":[[0,0],["0",1.0],[1,0],[1,1],[2,0]]}"#),
        ("gomoku", r#"{"moves":"a1a2b1b2c1c2d1d2e1"}"#),
        ("snake", r#"{"size":2,"body":[[0,0],[1,0],[1,1],[0,1]]}"#),
    ];

    for (game, position) in over {
        let output = Scratch::new().pipe(&format!("analyze {game} --agent random"), position);
        let answer = &crate::common::json_lines(output.ok())[0];
        assert_eq!(answer.get("move"), Some(&serde_json::Value::Null), "{output:?}");
    }
    Scratch::new().arena("analyze tictactoe --agent exprt").expect(2, &["did you mean `expert`"]);
}
