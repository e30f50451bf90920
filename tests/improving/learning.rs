//! `qlearning`, its policies and its learning curves, through the binary.

use serde_json::{Value, json};

use crate::common::{Output, Row, Scratch, json_lines, project, shared, summary};

fn spec(game: &str, runs: u32, setup: &str, keys: &str) -> String {
    format!(
        "game = '{game}'\nruns = {runs}\nsetup = {{ {setup} }}\n[[agents]]\ntype = 'qlearning'\n{keys}\n"
    )
}

/// The score and steps of each game.
fn games(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let rows = scratch.arena(&format!("run s.toml --no-save --per-game {arguments}")).rows();
    rows.iter().map(|row| format!("{}/{}", row.text("score"), row.text("steps"))).collect()
}

/// The course's simple features where no ghost is ever between two squares.
const SIMPLE_AS_FORMULAS: &str = "
[agents.features]
bias = '0.1'
ghosts = 'sum(ghost.old_distance <= 1) / 10'
eats = '(food_left < before(food_left) and min(ghost.old_distance) > 1) / 10'
closest = 'if(food_left < before(food_left), 0, maze(nearest_food)) / (width * height) / 10'";

#[test]
fn a_table_learns_the_discounted_returns() {
    let scratch = Scratch::new();
    scratch.write("m.lay", "%%%%%\n%P..%\n%%%%%\n");
    let keys = "--set agent.features=table --set agent.exploration=0.5 --set agent.episodes=2000";
    let output =
        scratch.pipe(&format!("analyze pacman --agent qlearning {keys}"), r#"{"layout":"m.lay"}"#);
    let answer = json_lines(output.ok()).remove(0);

    let east = 9.0 + 0.8 * 509.0;
    for (found, expected) in
        answer["values"].as_array().unwrap().iter().zip([-1.0 + 0.8 * east, east])
    {
        assert!((found.as_f64().unwrap() - expected).abs() < 1e-6, "{answer}");
    }
    assert_eq!(answer["move"], "East");
}

#[test]
fn the_simple_features_are_what_their_formulas_say() {
    for setup in ["layout = 'terrace'", "layout = 'standoff'", "layout = 'cloister', ghosts = 0"] {
        let weights = |features: &str| {
            let scratch = Scratch::with_spec(&spec(
                "pacman",
                1,
                setup,
                &format!("episodes = 10\n{features}"),
            ));
            let mut rows = scratch.arena("train pacman s.toml").rows();
            rows.sort_by_key(|row| row.text("feature").to_owned());
            rows.iter().map(|row| row.number("weight")).collect::<Vec<_>>()
        };

        let built_in = weights("");
        let written = weights(SIMPLE_AS_FORMULAS);
        assert_eq!(built_in.len(), 4);
        let is_same = built_in.iter().zip(&written).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(is_same, "{setup}: {built_in:?} and {written:?}");
    }
}

#[test]
fn training_helps_in_both_games() {
    for (game, setup, keys) in [
        ("pacman", "layout = 'nook'", "features = 'table'\nepisodes = [0, 3000]"),
        ("pacman", "layout = 'courtyard'", "episodes = [0, 30]"),
        ("snake", "size = 6", "episodes = [0, 300]"),
        ("snake", "size = 6", "features = 'simple'\nepisodes = [0, 100]"),
    ] {
        let rows = summary(&spec(game, 100, setup, keys));
        assert!(rows[1].number("avg_score_lo") > rows[0].number("avg_score_hi"), "{keys}");
    }
}

#[test]
fn snapshots_play_as_separate_training_does_on_any_number_of_threads() {
    for (game, setup) in [("pacman", "layout = 'nook'"), ("snake", "size = 5")] {
        let keys =
            "episodes = [200, 0, 30]\nfeatures = ['table', 'simple']\ntraining_seed = [1, 2]";
        let scratch = Scratch::with_spec(&spec(game, 10, setup, keys));
        let alone = |episodes| games(&scratch, &format!("-j1 --set agent.episodes={episodes}"));
        assert_eq!(games(&scratch, "-j3"), [200, 0, 30].map(alone).concat());
    }
}

#[test]
fn a_saved_policy_plays_as_the_training_did() {
    let formulas = "distance = 'maze'\nparams.near = 2\nfeatures = { a = '1 / (near + nearest_food)', b = 'lost' }";
    for (game, setup, keys) in [
        ("pacman", "layout = 'nook'", "features = 'table'"),
        ("pacman", "", "features = 'simple'"),
        ("pacman", "", formulas),
        ("snake", "size = 5", "features = 'table'"),
        ("snake", "size = 5", "features = 'simple'"),
    ] {
        let scratch = Scratch::with_spec(&spec(game, 10, setup, &format!("episodes = 40\n{keys}")));
        let trained = games(&scratch, "");
        scratch.arena(&format!("train {game} s.toml -o p.json")).ok();
        scratch.write("s.toml", spec(game, 10, setup, "policy = 'p.json'"));
        assert_eq!(games(&scratch, ""), trained, "{keys}");
    }
}

#[test]
fn a_policy_over_the_limit_of_other_files_is_saved_and_plays() {
    let scratch = Scratch::with_spec(&spec("pacman", 3, "", "features = 'table'\nepisodes = 8000"));
    let trained = games(&scratch, "");
    scratch.arena("train pacman s.toml -o p.json").ok();
    let bytes = scratch.read("p.json").len();
    assert!(bytes > 16 << 20, "{bytes}");

    scratch.write("s.toml", spec("pacman", 2, "", "policy = 'p.json'"));
    scratch.arena("run s.toml").ok();
    scratch.arena("run s.toml --resume --runs 3").ok();
    scratch.write("p.json", " ".repeat(bytes));
    scratch.arena("check s.toml").expect(2, &["p.json is over the limit"]);

    // The run's own copy brings the games back.
    let moves = scratch.arena("report results/s --per-move").rows();
    let steps =
        trained.iter().map(|game| game.split_once('/').unwrap().1.parse::<usize>().unwrap());
    assert_eq!(moves.len(), steps.sum::<usize>());
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(project("tests/fixtures/qlearning_v1").join(name)).unwrap()
}

#[test]
fn policies_of_version_1_play_as_they_did() {
    for (file, game, setup, expected) in [
        ("pacman_table.json", "pacman", "layout = 'nook'", "-506/6 -509/9 -510/10 -504/4"),
        ("pacman_simple.json", "pacman", "", "123/57 1004/96 -195/55 1010/90"),
        ("pacman_formulas.json", "pacman", "", "1793/107 261/59 -195/55 1202/98"),
        ("snake_table.json", "snake", "size = 6", "12/72 15/99 15/82 1/1296"),
        ("snake_simple.json", "snake", "size = 6", "14/66 16/52 22/97 14/60"),
    ] {
        let scratch = Scratch::with_spec(&spec(game, 4, setup, "policy = 'p.json'"));
        scratch.write("p.json", sample(file));
        assert_eq!(games(&scratch, "").join(" "), expected, "{file}");
    }
}

#[test]
fn a_policy_that_does_not_fit_is_refused_with_the_cause() {
    let scratch = Scratch::with_spec(&spec("pacman", 1, "", "policy = 'p.json'"));
    let changed = |file: &str, key: &str, value: Value| {
        let mut policy: Value = sample(file).parse().unwrap();
        policy[key] = value;
        policy.to_string()
    };
    for (text, cause) in [
        (sample("snake_table.json"), "not \"pacman\""),
        (sample("pacman_table.json"), "learned on \"the 8x6 maze"),
        (sample("pacman_simple.json")[..90].to_owned(), "damaged"),
        (changed("pacman_simple.json", "version", json!(2)), "update arena"),
        (changed("pacman_simple.json", "weights", json!([])), "no number for `bias`"),
        (changed("pacman_simple.json", "weights", json!({ "bais": 1 })), "has `bais`"),
        (changed("pacman_formulas.json", "formulas", json!({ "bias": "1" })), "has `catches`"),
    ] {
        scratch.write("p.json", text);
        scratch.arena("check s.toml").expect(2, &["p.json", cause]);
    }

    scratch.write("p.json", changed("pacman_table.json", "table", json!({ "é": [1] })));
    scratch.arena("check s.toml --set setup.layout=nook").expect(2, &["entry 1"]);
    scratch.write("p.json", sample("pacman_simple.json"));
    scratch
        .arena("check s.toml --set agent.episodes=5")
        .expect(2, &["keep `policy` or `episodes`"]);
}

#[test]
fn training_that_goes_wrong_says_why() {
    for (keys, code, words) in [
        (
            "features = 'table'\nepisodes = 1e9\nmax_memory = 1",
            1,
            ["`max_memory` = 1 MiB", "simple"],
        ),
        ("features = { one = 1, big = 'score' }", 1, ["diverge", "`big`"]),
        ("features = { far = 'nearest_scared' }", 1, ["`features.far` is inf", "finite"]),
        ("features = { a = 'nearest_fod' }", 2, ["s.toml:6:19", "`nearest_food`"]),
        ("features = 'tabel'", 2, ["s.toml:6", "`table`"]),
    ] {
        let scratch = Scratch::with_spec(&spec("pacman", 1, "", keys));
        scratch.arena("run s.toml --no-save").expect(code, &words);
        scratch.arena("train pacman s.toml -o p.json").expect(code, &words);
        assert!(!scratch.path("p.json").exists());
    }

    let scratch = Scratch::with_spec(&spec("pacman", 1, "", "episodes = [1, 2]"));
    scratch.arena("train pacman s.toml").expect(2, &["cells 0, 1", "--cell"]);
    scratch.arena("train snake s.toml").expect(2, &["arena train pacman"]);
    assert_eq!(scratch.arena("train pacman s.toml --cell 1").rows().len(), 4);
}

#[test]
fn a_learning_curve_is_one_line_over_the_seeds() {
    let keys = "episodes = [0, 10, 100]\ntraining_seed = [1, 2, 3]";
    let scratch = Scratch::with_spec(&spec("snake", 10, "size = 4", keys));
    let chart = |arguments: &str| {
        scratch.arena(&format!("run s.toml --no-save -o c.svg {arguments}")).ok();
        scratch.read("c.svg")
    };

    let tips = |svg: &str| -> Vec<String> {
        svg.split("<title>")
            .filter_map(|rest| Some(rest.split_once("</title>")?.0.to_owned()))
            .collect()
    };
    let plain = chart("");
    let pooled = chart("--over training_seed");
    assert_eq!(tips(&plain), tips(&pooled));
    assert_eq!(tips(&plain).iter().filter(|tip| tip.contains("episodes=")).count(), 3);
    assert!(chart("--pivot episodes,training_seed").contains("training_seed=3"));
}

fn on_real_mazes(spec: &str, arguments: &str) -> Vec<Row> {
    let scratch = Scratch::with_spec(spec);
    let mut command =
        scratch.command(&format!("run s.toml --no-save --strict-layouts {arguments}"));
    Output::of(command.env("ARENA_LAYOUTS", shared("pacman/layouts")), "").rows()
}

#[test]
#[ignore = "needs ../shared"]
fn the_courses_figures_hold_within_the_spread_between_seeds() {
    // The wins of a public solution in the course's engine, and their deviation between seeds.
    for (features, layout, episodes, wins, spread) in [
        ("table", "smallGrid", 500, 0.303, 0.187),
        ("table", "smallGrid", 1000, 0.782, 0.089),
        ("table", "smallGrid", 2000, 0.995, 0.009),
        ("simple", "mediumGrid", 50, 1.0, 0.0),
        ("simple", "mediumClassic", 50, 0.923, 0.034),
    ] {
        let keys = format!(
            "features = '{features}'\nepisodes = {episodes}\ntraining_seed = {{ from = 1, to = 20 }}"
        );
        let rows = on_real_mazes(&spec("pacman", 300, &format!("layout = '{layout}'"), &keys), "");
        let rates: Vec<_> = rows.iter().map(|row| row.number("completion_rate")).collect();
        let mean = rates.iter().sum::<f64>() / 20.0;
        let ours = (rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / 19.0).sqrt();
        assert!((mean - wins).abs() <= ours.hypot(spread), "{layout}, {episodes}: {mean} ± {ours}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_bundled_features_learn_to_hunt() {
    let rows = on_real_mazes(
        include_str!("../../experiments/pacman_features.toml"),
        "--runs 1000 --seed 7",
    );
    assert!(rows[0].number("avg_score_lo") > 1700.0, "{:?}", rows[0]);
    rows[1].assert_near("avg_score", 1240.0, 18.0);
}
