//! Formulas: the language, the games' terms, and the agents that use them.

use std::collections::BTreeSet;

use arena::formula::Formula;
use arena::games::pacman::Pacman;
use arena::model::{Game, Params, Rng, Scene};
use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, summary};

const PAGE: &str = include_str!("../../docs/formulas.md");

/// A ring with a dead end of two steps, a ghost behind the ring's wall, and one in the dead end.
const MAZE: &str = "\
%%%%%%%%
%.G.%%%%
%.%.%%%%
%oP...G%
%%%%%%%%
";

fn analyze(game: &str, arguments: &str, position: Value) -> Value {
    let scratch = Scratch::new();
    scratch.write("m.lay", MAZE);
    let output = scratch.pipe(&format!("analyze {game} {arguments}"), &position.to_string());
    json_lines(output.ok()).remove(0)
}

/// The value of a formula at the start of the default maze.
fn value(text: &str) -> Result<f64, String> {
    let game: Pacman = arena::set_up(&[]).unwrap();
    let state = game.start(0, &mut Rng::from_seed(1));
    let params =
        Params::default().with("formula", text).with("params.off", 0).with("params.two", 2);
    let mut formula = Formula::new(&params).map_err(|problem| problem.to_string())?;
    formula.value(&Scene::new(&game, &state, &state, 0)).map_err(|fault| fault.to_string())
}

#[test]
fn the_language_means_what_python_would() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-2 ^ 2", -4.0),
        ("2 ** 3 ** 2", 512.0),
        ("2 ^ -1 + pow(3, 2)", 9.5),
        ("-7 % 3", 2.0),
        ("1e-1 * 1_000 + .5", 100.5),
        ("(3 > 2 > 1) + 2 * (3 > 2 > 2)", 1.0),
        ("not 1 == 2 and 5 or 0", 1.0),
        ("1 if score else 2 if steps else 3", 3.0),
        ("if(score, 1, two, 2, 3)", 2.0),
        ("min(3, 1, 2) + MAX(3, 1) + abs(-2) + floor(1.9) + sqrt(9)", 10.0),
        ("log(exp(two))", 2.0),
        ("6 × two − 1 # a comment\n + 1", 12.0),
        ("5 / nearestScared", 0.0),
        ("off * nearest_scared + -off / score", 0.0),
        ("score and 0 / score", 0.0),
        ("if(score, 0 / 0, 7)", 7.0),
        ("sum(ghost.timer + two) + mean(ghost.scared + 3)", 7.0),
        ("sum(food.distance > 0) == food_left", 1.0),
        ("min(food.distance) == nearest_food", 1.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

/// A random formula, and its value by plain recursion. `distance` is the ghost's, inside a sum.
fn random_formula(rng: &mut Rng, depth: u32, distance: Option<f64>) -> (String, f64) {
    let part = |rng: &mut Rng| random_formula(rng, depth - 1, distance);
    match rng.below(if depth == 0 { 3 } else { 11 }) {
        0 => ("two".to_owned(), 2.0),
        1 => {
            let (name, value) = rng.pick(&[("score", 0.0), ("width", 20.0), ("height", 7.0)]);
            (name.to_owned(), value)
        }
        2 => distance.map_or(("x".to_owned(), 9.0), |value| ("ghost.distance".to_owned(), value)),
        3 if distance.is_none() => {
            let (text, first) = random_formula(&mut rng.clone(), depth - 1, Some(10.0));
            let (_, second) = random_formula(rng, depth - 1, Some(11.0));
            (format!("sum(ghost.timer + {text})"), first + second)
        }
        kind => {
            let ((a, x), (b, y), (c, z)) = (part(rng), part(rng), part(rng));
            match kind {
                3 | 4 => (format!("({a} - {b} * {c})"), x - y * z),
                5 => (format!("if({a}, {b}, {c})"), if x != 0.0 { y } else { z }),
                6 => (
                    format!("if({a}, 1, {b}, {c}, {b})"),
                    if x != 0.0 {
                        1.0
                    } else if y != 0.0 {
                        z
                    } else {
                        y
                    },
                ),
                7 => {
                    (format!("({a} and {b} or not {c})"), (x != 0.0 && y != 0.0 || z == 0.0).into())
                }
                8 => (format!("({a} < {b} <= {c})"), (x < y && y <= z).into()),
                9 => (format!("min({a}, max({b}, {c}))"), x.min(y.max(z))),
                _ => (format!("({a} if {b} > 7 else {c})"), if y > 7.0 { x } else { z }),
            }
        }
    }
}

#[test]
fn compiled_formulas_agree_with_plain_recursion() {
    let mut rng = Rng::from_seed(3);
    for _ in 0..1000 {
        let (text, expected) = random_formula(&mut rng, 3, None);
        assert_eq!(value(&text), Ok(expected), "{text}");
    }
}

#[test]
fn a_damaged_formula_is_refused_or_has_a_value() {
    let mut rng = Rng::from_seed(4);
    for _ in 0..1000 {
        let mut text: Vec<_> = random_formula(&mut rng, 2, None).0.chars().collect();
        let place = rng.below(text.len() as u32) as usize;
        text[place] =
            rng.pick(&['(', ')', ',', '-', '^', '/', ' ', '#', '.', 'e', '9', '≤', 'é', '\0']);
        assert!(!value(&String::from_iter(text)).is_ok_and(f64::is_nan));
    }
}

#[test]
fn each_mistake_is_named() {
    for (text, cause) in [
        ("score + nearest_fod", "did you mean `nearest_food`"),
        ("maxx(1, 2)", "did you mean `max`"),
        ("(score + 1", "never closed"),
        ("score + 1)", "closes nothing"),
        ("score +", "must follow"),
        ("score * * 2", "must come before `*`"),
        ("2 score", "operator is missing before `score`"),
        ("2score", "as in 2 * score"),
        ("1,5 * score", "decimal point"),
        ("score = 1", "`==`"),
        ("if score then 1 else 2", "if(condition, a, b)"),
        ("if(score, 1)", "if(condition, a, b)"),
        ("abs()", "abs(x)"),
        ("ghost.distance", "min(ghost.distance)"),
        ("sum(score)", "ghost.distance"),
        ("sum(ghost.timer * food.distance)", "other things"),
        ("sum(ghost.timer * min(food.distance))", "move it out"),
        ("# nothing", "empty"),
        ("0 / 0", "NaN"),
        ("max(1, score * nearest_scared)", "`score * nearest_scared` in `formula` is NaN"),
        ("log(score - 1) > 0", "log(-1)"),
        (&"1+".repeat(2001), "too long"),
        (&"(".repeat(3000), "too deep"),
        (&"-".repeat(3000), "too deep"),
    ] {
        let error = value(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(value(&("1+".repeat(1999) + "1")), Ok(2000.0));
}

#[test]
fn an_error_points_at_its_place_in_the_spec() {
    let spec = "game = 'pacman'\n[[agents]]\ntype = 'minimax'\nformula = '''\nscore\n  + hunt / nearest_scred\n'''\n";
    let scratch = Scratch::with_spec(&format!("{spec}params.hunt = 1"));
    let marked = "6 |   + hunt / nearest_scred\n  |            ^^^^^^^^^^^^^";
    scratch.arena("check s.toml").expect(2, &["s.toml:6:12", marked, "`nearest_scared`"]);
    scratch.arena("check s.toml --set agent.formula=1+scor").expect(2, &["1+scor\n", "  ^^^^"]);
    scratch.arena("check s.toml --set agent.params.hunt=x").expect(2, &["must be a number"]);
    scratch
        .arena("check s.toml --set agent.formula=score")
        .expect(0, &["`params.hunt` has no effect"]);
    scratch.arena("check s.toml --set agent.eval=better").expect(0, &["`formula` has no effect"]);
}

#[test]
fn nan_in_play_fails_the_cell_with_its_cause() {
    for agent in ["formula", "expectimax", "alphabeta", "mcts"] {
        let agent = format!("{{ type = '{agent}', formula = 'nearest_scared - nearest_scared' }}");
        let scratch = Scratch::with_spec(&format!("game = 'pacman'\nagents = [{agent}]"));
        scratch.arena("run s.toml --runs 4 --no-save").expect(1, &["NaN", "inf - inf"]);
    }
}

#[test]
fn infinities_of_both_signs_can_be_averaged() {
    let agents = "[{ type = 'expectimax', depth = 3, formula = ['if(won, inf, lost, -inf, score)', 'if(won, 1e300, lost, -inf, score)'] }]";
    let rows = summary(&format!(
        "game = 'pacman'\nruns = 50\nsetup.layout = 'standoff'\nagents = {agents}"
    ));
    assert_eq!(rows[0].text("avg_score"), rows[1].text("avg_score"));
}

#[test]
fn the_docs_formulas_play_as_the_built_in_evaluations_do() {
    let section = PAGE.split("### The built-in evaluations").nth(1).unwrap();
    let formulas = section.split("\"\"\"").skip(1).step_by(2);
    let built_in =
        [("expectimax", ", eval = 'better'"), ("alphabeta", ", eval = 'reflex'"), ("reflex", "")];
    for (formula, (kind, eval)) in formulas.zip(built_in) {
        let games = |agent: String| {
            let scratch = Scratch::with_spec(&format!(
                "game = 'pacman'\nruns = 12\nagents = [{{ {agent}, distance = ['manhattan', 'maze'] }}]\n\
                 setup = {{ layout = ['courtyard', 'pantry', 'closet'], ghosts = [0, 4], max_steps = 300 }}"
            ));
            let rows = scratch.arena("run s.toml --no-save --per-game").rows();
            let ends = rows.iter().map(|row| (row.number("score"), row.number("steps")));
            ends.collect::<Vec<_>>()
        };

        let written = if kind == "reflex" { "formula" } else { kind };
        let ours = games(format!("type = '{written}', formula = '''{formula}'''"));
        assert_eq!(ours, games(format!("type = '{kind}'{eval}")), "{kind}");
    }
}

#[test]
fn pacmans_terms_are_those_of_the_picture() {
    let start = analyze("pacman", "", json!({ "layout": "m.lay" }));
    let expected = json!({
        "score": 0, "food_left": 7, "capsules_left": 1, "nearest_food": 1, "nearest_capsule": 1,
        "nearest_ghost": 2, "maze(nearest_ghost)": 4, "nearest_scared": "inf", "scared_time": 0,
        "exits": 2, "safe_exits": 2, "dead_end": 0, "x": 2, "y": 1, "ghost.distance": [2, 4],
    });
    for (term, value) in expected.as_object().unwrap() {
        assert_eq!(&start["terms"][term], value, "{term}");
    }

    let scared = analyze("pacman", "", json!({ "layout": "m.lay", "moves": "W E W" }));
    assert_eq!(scared["terms"]["maze(ghost.distance)"], json!([3.5, 4.5]));
    assert_eq!(scared["terms"]["ghost.timer"], json!([39, 39]));
    assert_eq!(scared["terms"]["nearest_ghost"], "inf");

    // West, Stop and East, from the first square of the dead end.
    let inside = json!({ "layout": "m.lay", "ghosts": 0, "moves": "E E" });
    for (formula, values) in [
        ("dead_end", [0.0, 1.0, 2.0]),
        ("2*turned_back+stopped", [2.0, 1.0, 0.0]),
        ("score-before(score)", [-1.0, -1.0, 9.0]),
    ] {
        let arguments = format!("--agent formula --set 'agent.formula={formula}'");
        assert_eq!(analyze("pacman", &arguments, inside.clone())["values"], json!(values));
    }
}

#[test]
fn snakes_terms_are_those_of_the_picture_on_small_and_large_boards() {
    // The body walls off the left column, and the head is at its foot, inside.
    for width in [5, 40] {
        let body = [[0, 3], [1, 3], [1, 2], [1, 1], [1, 0], [2, 0]];
        let position = json!({ "width": width, "height": 4, "body": body, "food": [3, 3] });
        let terms = &analyze("snake", "", position)["terms"];
        let names = ["reachable_area", "tail_reachable", "food_distance", "maze(food_distance)"];
        assert_eq!(json!(names.map(|name| &terms[name])), json!([3, 0, 3, "inf"]));

        let body = [[2, 3], [1, 3], [1, 2], [1, 1], [1, 0], [0, 0]];
        let position = json!({ "width": width, "height": 4, "body": body, "food": [3, 3] });
        // Going up frees the way through the tail to the four squares of the left column.
        let right = f64::from(4 * (width - 2));
        for (formula, values) in [
            ("reachable_area", [right - 2.0, right - 2.0 + 4.0]),
            ("10*ate+maze(food_distance)", [10.0, 2.0]),
            ("tail_reachable+2*straight", [2.0, 1.0]),
        ] {
            let arguments = format!("--agent formula --set 'agent.formula={formula}'");
            assert_eq!(analyze("snake", &arguments, position.clone())["values"], json!(values));
        }
    }
}

#[test]
fn a_snake_that_minds_its_tail_grows_longer() {
    let agent =
        "{ type = 'formula', formula = 'w * tail_reachable - food_distance', params.w = [0, 100] }";
    let rows = summary(&format!("game = 'snake'\nruns = 40\nagents = [{agent}]"));
    assert!(rows[1].number("avg_score_lo") > rows[0].number("avg_score_hi"));
}

#[test]
fn every_term_is_listed_and_in_the_docs() {
    let scratch = Scratch::new();
    let terms = scratch.arena("list --terms --format csv").rows();
    let games: BTreeSet<_> = terms.iter().map(|row| row.text("game")).collect();
    assert_eq!(games.len(), 5);
    for game in games {
        let listing = scratch.arena(&format!("list {game}"));
        for term in terms.iter().filter(|row| row.text("game") == game).map(|row| row.text("term"))
        {
            assert!(listing.ok().contains(term) && PAGE.contains(&format!("`{term}`")), "{term}");
        }
    }
}

#[test]
fn the_refusal_of_a_huge_formula_does_not_repeat_it() {
    let formula = "1+".repeat(10_000);
    let command = format!("analyze snake --agent formula --set agent.formula={formula}1");
    let output = Scratch::new().pipe(&command, r#"{"body": [[5, 5], [4, 5]], "food": [7, 2]}"#);
    assert!(output.expect(2, &["limit"]).stderr.len() < 5000, "{}", output.stderr.len());
}
