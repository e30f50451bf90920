//! Snake through the binary: the published program's moves and figures, and the set-up.

use crate::common::{Row, Scratch, json_lines, shared, summary};
use serde_json::json;

fn play(agent: &str, setup: &str, runs: u32) -> Row {
    let spec = format!("game = 'snake'\nruns = {runs}\n[setup]\n{setup}\n[[agents]]\n{agent}");
    summary(&spec).remove(0)
}

fn on_square(agent: &str, size: u32, runs: u32) -> Row {
    play(&format!("type = '{agent}'"), &format!("size = {size}"), runs)
}

#[test]
#[ignore = "needs ../shared"]
fn greedy_and_hamilton_make_the_published_programs_moves() {
    let positions = json_lines(&std::fs::read_to_string(shared("snake/decisions.jsonl")).unwrap());
    for solver in ["greedy", "hamilton"] {
        let own: Vec<_> = positions.iter().filter(|line| line["solver"] == solver).collect();
        let input: String = own.iter().map(|line| format!("{line}\n")).collect();
        let output = Scratch::new().pipe(&format!("analyze snake --agent {solver}"), &input);
        let answers = json_lines(output.ok());
        assert_eq!((own.len(), answers.len()), (750, 750));
        for (position, answer) in own.iter().zip(answers) {
            assert_eq!(answer["move"], position["next"], "{position}");
        }
    }
}

/// The references come from a separate program, 30,000 games a row, with their standard errors.
#[test]
fn greedy_and_hamilton_agree_with_the_reference_figures() {
    let references = [
        ("greedy", 10, [(0.6985, 0.0026), (99.282, 0.010), (1833.2, 2.1)]),
        ("hamilton", 10, [(0.9836, 0.0007), (99.274, 0.033), (1233.1, 0.6)]),
        ("greedy", 9, [(0.9259, 0.0015), (80.708, 0.007), (1296.6, 1.7)]),
    ];
    for (agent, size, figures) in references {
        let row = on_square(agent, size, 4000);
        let columns = ["completion_rate", "avg_score", "avg_steps"];
        for (column, (reference, error)) in columns.into_iter().zip(figures) {
            row.assert_near(column, reference, error);
        }
        assert_eq!(row.number("died"), 0.0);
    }
}

#[test]
fn hamilton_always_loops_on_an_odd_board() {
    let row = on_square("hamilton", 9, 1000);
    row.assert_near("avg_score", 47.024, 0.028);
    assert_eq!((row.number("looped"), row.text("avg_steps")), (1000.0, ""));
}

#[test]
fn greedy_longest_agrees_with_the_reference_figures() {
    for (size, rate, steps) in [(10, 0.293, 1689.0), (9, 0.652, 1191.0)] {
        let row = on_square("greedy-longest", size, 1000);
        row.assert_near("completion_rate", rate, 0.012);
        row.assert_near("avg_steps", steps, 10.0);
        assert_eq!(row.number("died"), 0.0);
    }
}

#[test]
fn cycle_agrees_with_the_reference_figures_at_each_limit() {
    for (size, references) in [(10, [2525.0, 1465.6, 2235.4]), (9, [1859.2, 1191.9, 1598.7])] {
        for (limit, steps) in [0.0, 0.5, 1.0].into_iter().zip(references) {
            let agent = format!("type = 'cycle'\nshortcut_limit = {limit}");
            let row = play(&agent, &format!("size = {size}"), 3000);
            assert_eq!(row.number("completion_rate"), 1.0);
            row.assert_near("avg_steps", steps, 1.2);
        }
    }
}

#[test]
fn expert_beats_the_best_known_figures() {
    for (size, runs, most_steps) in [(10, 100, 860.0), (9, 100, 720.0)] {
        let row = on_square("expert", size, runs);
        assert_eq!(row.number("completion_rate"), 1.0);
        assert!(row.number("avg_steps_hi") < most_steps, "{row:?}");
    }
}

/// The optima are exact, by dynamic programming over every body.
#[test]
fn expert_is_within_a_twentieth_of_the_optimum_on_solved_boards() {
    let boards = [(4, 4, 40.89), (5, 4, 58.80), (6, 4, 79.53), (5, 5, 91.23)];
    for ((width, height, optimum), runs) in boards.into_iter().zip([2000, 2000, 2000, 200]) {
        let row = play("type = 'expert'", &format!("width = {width}\nheight = {height}"), runs);
        assert_eq!(row.number("completion_rate"), 1.0);
        assert!(row.number("avg_steps_lo") < 1.05 * optimum, "{row:?}");
        assert!(row.number("avg_steps_hi") > optimum, "{row:?}");
    }
}

#[test]
#[ignore = "needs 15 s of CPU"]
fn expert_beats_the_best_known_figure_on_a_large_board() {
    let row = on_square("expert", 30, 5);
    assert_eq!(row.number("completion_rate"), 1.0);
    assert!(row.number("avg_steps") < 38_000.0, "{row:?}");
}

#[test]
fn width_and_height_override_the_size() {
    for (setup, area) in
        [("", 100), ("width = 3", 30), ("size = 2\nheight = 7", 14), ("size = 64", 4096)]
    {
        assert_eq!(play("type = 'cycle'", setup, 2).number("avg_score"), f64::from(area));
    }
}

#[test]
fn endings_are_counted_apart() {
    assert_eq!(on_square("random", 10, 50).number("died"), 50.0);
    let hungry = play("type = 'cycle'", "max_hungry_steps = 5", 50);
    assert_eq!(hungry.number("starved"), 50.0);
}

#[test]
fn a_board_beyond_the_limits_is_refused() {
    for (setup, key) in [("size = 1", "size"), ("width = 129", "width")] {
        let spec = format!("game = 'snake'\n[setup]\n{setup}\n[[agents]]\ntype = 'cycle'");
        Scratch::with_spec(&spec).arena("check s.toml").expect(2, &[key, "128"]);
    }
}

#[test]
fn every_agent_answers_a_position() {
    let position = r#"{"width": 3, "height": 2, "body": [[1,0],[1,1],[0,1],[0,0]], "food": [2,0]}"#;
    for agent in ["greedy", "hamilton", "greedy-longest", "cycle", "expert", "random"] {
        let output = Scratch::new().pipe(&format!("analyze snake --agent {agent}"), position);
        let answer = json_lines(output.ok()).remove(0);
        assert_eq!(answer["legal"], json!([[2, 0], [0, 0]]));
        assert!(answer["legal"].as_array().unwrap().contains(&answer["move"]), "{answer}");
    }
}
