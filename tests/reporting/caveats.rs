//! Repeated games, and the caveats that travel with a table.

use crate::common::{Row, Scratch, rows, summary};

const DUEL: &str = "game = 'gomoku'\nsetup = { openings = 'three.txt' }\n\
    agents = [{ type = 'alphabeta', depth = 2 }]\nopponents = [{ type = 'alphabeta', depth = 1 }]\n";

fn duel(rest: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!("{DUEL}{rest}"));
    scratch.write("three.txt", "h8h7j9\ng7i7h9\nh8j8f9\n");
    scratch
}

fn width(row: &Row, figure: &str) -> f64 {
    row.number(&format!("{figure}_hi")) - row.number(&format!("{figure}_lo"))
}

#[test]
fn a_game_played_again_adds_no_evidence() {
    let scratch = duel("");
    let once = &scratch.arena("run s.toml --runs 6 --no-save").rows()[0];
    let output = scratch.arena("run s.toml --runs 60 -j 3");
    let again = &output.expect(0, &["6 distinct games"]).rows()[0];
    for figure in ["win_rate", "avg_score", "avg_steps", "win_rate_first"] {
        assert!((width(again, figure) - width(once, figure)).abs() < 1e-5, "{figure}");
    }

    assert_eq!(
        [again.text("runs"), again.text("distinct"), again.text("caveats")],
        ["60", "6", "repeats"]
    );
    assert!(scratch.read("results/s/summary.md").contains("6 distinct games"));
    assert_eq!(scratch.arena("report results/s").ok(), output.ok());
    let pooled = &scratch.arena("report results/s --by agent").rows()[0];
    assert_eq!(pooled.text("win_rate_lo"), again.text("win_rate_lo"));
}

#[test]
fn equal_openings_are_one_start() {
    let scratch = duel("");
    let once = &scratch.arena("run s.toml --runs 6 --no-save").rows()[0];

    // The same three positions, over and over, also with their stones in another order.
    scratch.write("three.txt", "h8h7j9\ng7i7h9\nh8j8f9\nj9h7h8\nh9i7g7\nf9j8h8\n".repeat(5));
    let output = scratch.arena("run s.toml --runs 60");
    let again = &output.expect(0, &["the 30 openings come to only 3 positions"]).rows()[0];
    assert_eq!([again.text("distinct"), again.text("caveats")], ["6", "repeats"]);
    assert!((width(again, "win_rate") - width(once, "win_rate")).abs() < 1e-5);
    assert_eq!(scratch.arena("report results/s").ok(), output.ok());

    let tested =
        scratch.arena("run s.toml --runs 2000 --no-save --set stop.elo0=0 --set stop.elo1=20");
    assert_eq!(tested.rows()[0].text("stopped_by"), "repeats");
}

#[test]
fn random_agents_are_not_repeated_by_a_mirrored_opening() {
    let spec = "game = 'gomoku'\nruns = 200\nagents = ['random']\nopponents = ['random']\n\
                setup.openings = 'two.txt'";
    let scratch = Scratch::with_spec(spec);
    scratch.write("two.txt", "0,0, 0,1, 2,-1\n0,0, 0,1, -2,-1\n");
    let output = scratch.arena("run s.toml");
    let row = &output.expect(0, &["only 1 position, turned or mirrored"]).rows()[0];
    assert!(row.number("win_rate_hi") - row.number("win_rate_lo") < 0.2, "{row:?}");
}

#[test]
fn the_symmetries_of_an_opening_are_one_observation() {
    let scratch = duel("");
    let mut lines = String::new();
    for stones in [[(0, 0), (0, 1), (2, -1)], [(-1, 1), (1, 1), (0, -2)], [(0, 0), (2, 0), (-2, 1)]]
    {
        for stones in [stones, stones.map(|(x, y)| (y, x))] {
            for (right, down) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                lines += &stones.map(|(x, y)| format!("{},{}", right * x, down * y)).join(", ");
                lines += "\n";
            }
        }
    }
    scratch.write("three.txt", lines);

    let output = scratch.arena("run s.toml --runs 48 -j 3");
    let note = "the 24 openings come to only 3 positions, turned or mirrored";
    let row = &output.expect(0, &[note]).rows()[0];
    assert_eq!([row.text("distinct"), row.text("caveats")], ["6", "repeats"]);

    // Student's t, with two degrees of freedom, over the three openings' means.
    let games = scratch.arena("report results/s --per-game").rows();
    let steps: Vec<_> = games.iter().map(|game| game.number("steps")).collect();
    let means: Vec<_> = steps.chunks(16).map(|steps| steps.iter().sum::<f64>() / 16.0).collect();
    let mean = means.iter().sum::<f64>() / 3.0;
    let variance = means.iter().map(|one| (one - mean).powi(2)).sum::<f64>() / 2.0;
    let pooled = &scratch.arena("report results/s --by agent").rows()[0];
    for row in [row, pooled] {
        assert!((row.number("avg_steps") - mean).abs() < 1e-3);
        let margin = row.number("avg_steps_hi") - mean;
        assert!((margin - 4.302653 * (variance / 3.0).sqrt()).abs() < 1e-3, "{margin}");
    }
}

#[test]
fn repeats_reach_no_verdict() {
    let scratch = duel("[stop]\nelo0 = 0\nelo1 = 50");
    assert_eq!(scratch.arena("run s.toml --runs 2000").rows()[0].text("stopped_by"), "repeats");

    let scratch = duel("");
    scratch.arena("run s.toml --runs 24 --set agent.depth=[1,2]").ok();
    let finding = &scratch.arena("compare results/s --value avg_score").rows()[0];
    assert!(finding.number("p_value") > 0.05 && width(finding, "difference") > 0.5, "{finding:?}");
}

#[test]
fn a_comparison_has_only_the_caveats_of_its_own_cells() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 20\nsetup = { layout = 'nook', max_steps = [1000, 1] }\n\
         agents = ['reflex', 'random']",
    );
    let cells = scratch.arena("run s.toml").rows();
    let with_cap = |cap: &str| {
        let rows = cells.iter().filter(|row| row.text("max_steps") == cap);
        let pair = rows.map(|row| row.text("cell")).collect::<Vec<_>>().join(",");
        scratch.arena(&format!("compare results/s --cells {pair} --format md")).ok().to_owned()
    };

    assert!(with_cap("1").contains("A limit on steps"));
    assert!(!with_cap("1000").contains("A limit on steps"));
}

#[test]
fn agents_with_randomness_keep_their_evidence() {
    let scratch = duel("");
    scratch.write("s.toml", "game = 'gomoku'\nruns = 400\nsetup = { openings = 'three.txt' }\nagents = ['pattern']\nopponents = ['random']");
    let row = &scratch.arena("run s.toml").rows()[0];
    assert!(width(row, "win_rate") < 0.03 && !row.0.contains_key("distinct"), "{row:?}");
}

#[test]
fn engines_on_an_empty_board_are_seen_to_repeat() {
    let engine = format!(
        "{} pbrain --agent alphabeta --set agent.depth=1",
        shell_words::quote(env!("CARGO_BIN_EXE_arena"))
    );
    let scratch = Scratch::with_spec(&format!(
        "game = 'gomoku'\nruns = 12\nsetup = {{ opening_stones = 0, size = 9 }}\n\
         agents = [{{ type = 'gomocup', command = '''{engine}''' }}]\nopponents = [{{ type = 'gomocup', command = '''{engine}''' }}]"
    ));
    let row = &scratch.arena("run s.toml").expect(0, &["2 distinct games"]).rows()[0];
    assert!(row.text("distinct") == "2" && width(row, "avg_score") > 0.8, "{row:?}");
}

#[test]
fn the_balanced_openings_are_bundled_and_others_can_be_made() {
    let spec = "game = 'gomoku'\nruns = 600\nsetup = { openings = 'balanced' }\n\
                agents = [{ type = 'alphabeta', depth = 1 }]\nopponents = [{ type = 'alphabeta', depth = 1 }]";
    assert!(!summary(spec)[0].0.contains_key("distinct"));

    let bundled = include_str!("../../crates/games/src/gomoku/openings/balanced.txt");
    let made = Scratch::new().arena("openings --count 2");
    assert_eq!(made.ok().lines().count(), 3);
    assert_eq!(bundled.lines().count(), 301);
}

#[test]
fn a_stand_in_and_capped_games_are_in_every_saved_table() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 5\nsetup = { layout = 'smallClassic', max_steps = 5 }\nagents = ['reflex']",
    );
    scratch.arena("run s.toml").expect(0, &["plays for smallClassic"]);
    assert_eq!(rows(&scratch.read("results/s/summary.csv"))[0].text("caveats"), "stand_in capped");

    for flags in [
        "--format md",
        "--format latex",
        "--format html",
        "--format svg",
        "--format table --by agent",
    ] {
        let output = scratch.arena(&format!("report results/s {flags}"));
        assert!(["stand-in", "limit"].iter().all(|word| output.ok().contains(word)), "{flags}");
        let is_for_paper = flags.ends_with("latex") || flags.ends_with("svg");
        assert_eq!(output.ok().contains("plays for smallClassic"), !is_for_paper, "{flags}");
    }
}

#[test]
fn three_games_agree_with_nothing() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 3\nagents = ['greedy']\n[[published]]\nruns = 1000\ncompletion_rate = 0.671",
    );
    let table = scratch.arena("run s.toml --format table");
    assert!(table.ok().contains("too few games") && !table.ok().contains("agrees"));
}

#[test]
fn role_columns_describe_the_role_under_bidding() {
    let scratch = Scratch::with_spec(
        "game = 'doudizhu'\nruns = 400\nsetup = { bidding = true }\nagents = ['fsm']\nopponents = ['fsm']",
    );
    let cell = &scratch.arena("run s.toml").rows()[0];
    let games = scratch.arena("report results/s --per-game").rows();

    // In the even games the agent has one seat, and as a peasant pays half of what the landlord gets.
    let landlords = games.iter().step_by(2).map(|game| match game.text("role") {
        "landlord" => game.number("score"),
        _ => -2.0 * game.number("score"),
    });
    let mean = landlords.sum::<f64>() / 200.0;
    for row in [cell, &scratch.arena("report results/s --by agent").rows()[0]] {
        assert!((row.number("avg_score_landlord") - mean).abs() < 1e-5);
        assert!((row.number("avg_score_peasants") + mean).abs() < 1e-5);
    }
}

#[test]
fn a_column_has_only_values_that_were_used() {
    let rows = summary(
        "game = 'snake'\nruns = 1\nsetup = [{ size = 6 }, { width = 4, height = 4 }, { width = 4, height = 6 }]\nagents = ['cycle']",
    );
    assert_eq!(rows.iter().map(|row| row.text("size")).collect::<Vec<_>>(), ["6", "", ""]);
}

#[test]
fn an_exported_game_of_gomoku_has_its_opening() {
    let scratch = duel("");
    scratch.arena("run s.toml --runs 2").ok();
    let export = scratch.arena("replay results/s --run 1 --format json");
    let game: serde_json::Value = serde_json::from_str(export.ok()).unwrap();
    assert_eq!(game["opening"], serde_json::json!([[7, 7], [7, 6], [9, 8]]));

    let moves = ["opening", "moves"].map(|key| game[key].as_array().unwrap().clone()).concat();
    let answer = scratch.pipe("analyze gomoku", &serde_json::json!({ "moves": moves }).to_string());
    assert!(game["steps"] == moves.len() && !answer.ok().contains("unfinished"));
}

#[test]
fn a_switch_gives_alpha_beta_the_textbooks_node_count() {
    let nodes = |depth: u32| {
        let rows = summary(&format!(
            "game = 'pacman'\nruns = 2\nsetup = {{ max_steps = 20 }}\nagents = [{{ type = 'minimax', depth = {depth} }}, \
             {{ type = 'alphabeta', depth = {depth}, skip_far_ghosts = [false, true] }}]"
        ));
        assert!(rows.iter().all(|row| row.text("avg_score") == rows[0].text("avg_score")));
        [0, 1, 2].map(|cell| rows[cell].number("avg_nodes"))
    };

    let [minimax, textbook, skipping] = nodes(3);
    assert!(minimax > textbook && textbook > 2.0 * skipping, "{minimax} {textbook} {skipping}");
}
