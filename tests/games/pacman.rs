//! Pac-Man's rules and agents, through the binary.

use crate::common::{Output, Row, Scratch, json_lines, rows, shared, summary};
use serde_json::{Value, json};

fn spec(runs: u32, setup: &str, agent: &str) -> String {
    format!("game = 'pacman'\nruns = {runs}\nsetup = {{ {setup} }}\nagents = [{{ {agent} }}]\n")
}

/// Runs `arena` with Berkeley's mazes installed.
fn with_real_mazes(scratch: &Scratch, arguments: &str, input: &str) -> Output {
    Output::of(scratch.command(arguments).env("ARENA_LAYOUTS", shared("pacman/layouts")), input)
}

fn analyze_real(arguments: &str, positions: &[Value]) -> Vec<Value> {
    let input: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let arguments = format!("analyze pacman {arguments}");
    let answers = json_lines(with_real_mazes(&Scratch::new(), &arguments, &input).ok());
    assert_eq!(answers.len(), positions.len());
    answers
}

fn real_row(runs: u32, setup: &str, agent: &str) -> Row {
    let scratch = Scratch::with_spec(&spec(runs, setup, agent));
    with_real_mazes(&scratch, "run s.toml --no-save --strict-layouts", "").rows().remove(0)
}

fn data(name: &str) -> Vec<Value> {
    json_lines(&std::fs::read_to_string(shared("pacman").join(name)).unwrap())
}

#[test]
#[ignore = "needs ../shared"]
fn every_move_matches_the_berkeley_engine() {
    let mut positions = Vec::new();
    let mut expected = Vec::new();
    for game in data("traces.jsonl") {
        let moves = game["moves"].as_array().unwrap();
        for count in 0..=moves.len() {
            positions.push(json!({"layout": game["layout"], "ghosts": game["ghosts"], "moves": moves[..count]}));
            let score = count.checked_sub(1).map_or(json!(0), |last| game["scores"][last].clone());
            let result =
                if count == moves.len() { game["result"].clone() } else { json!("unfinished") };
            expected.push((score, result, game["legal"][count].as_str().map(str::to_owned)));
        }
    }

    assert!(positions.len() > 5000);
    for ((answer, (score, result, legal)), position) in
        analyze_real("", &positions).iter().zip(expected).zip(&positions)
    {
        assert_eq!((&answer["score"], &answer["result"]), (&score, &result), "{position}");
        let names = answer["legal"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let initials: String =
            names.map(|name| if name == "Stop" { "X" } else { &name[..1] }).collect();
        assert!(legal.is_none_or(|legal| legal == initials), "{position}: {initials}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn search_values_match_the_berkeley_engine() {
    let all = data("search.jsonl");
    let mut checked = 0;
    for depth in 1..=4 {
        let positions: Vec<_> =
            all.iter().filter(|position| position["depth"] == depth).cloned().collect();
        for (agent, key) in
            [("minimax", "minimax"), ("alphabeta", "minimax"), ("expectimax", "expectimax")]
        {
            let answers =
                analyze_real(&format!("--agent {agent} --set agent.depth={depth}"), &positions);
            for (answer, position) in answers.iter().zip(&positions) {
                let error = answer["value"].as_f64().unwrap() - position[key].as_f64().unwrap();
                assert!(error.abs() < 1e-6, "{agent} gives {answer} for {position}");
            }
        }
        checked += positions.len();
    }

    assert_eq!(checked, 300);
}

#[test]
#[ignore = "needs ../shared"]
fn the_write_ups_table_holds_within_sampling_error() {
    // An independent implementation's figures, of 2,000 games each.
    for (double_move, eval, ghosts, [rate, rate_error, score, score_error]) in [
        (true, "score", 1, [0.782, 0.009, 805.0, 9.0]),
        (true, "score", 2, [0.197, 0.009, 191.0, 14.0]),
        (false, "score", 1, [0.970, 0.004, 963.0, 5.0]),
        (false, "score", 2, [0.655, 0.011, 741.0, 14.0]),
        (true, "reflex", 2, [0.683, 0.010, 820.0, 15.0]),
        (false, "reflex", 2, [0.854, 0.008, 996.0, 11.0]),
        (true, "better", 2, [0.693, 0.010, 897.0, 16.0]),
        (false, "better", 2, [0.746, 0.010, 925.0, 14.0]),
    ] {
        let agent = format!(
            "type = 'alphabeta', preset = 'write-up', depth = 4, eval = '{eval}', double_move = {double_move}"
        );
        let runs = if eval == "score" { 1000 } else { 300 };
        let row = real_row(runs, &format!("layout = 'smallClassic', ghosts = {ghosts}"), &agent);
        row.assert_near("completion_rate", rate, rate_error);
        row.assert_near("avg_score", score, score_error);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_courses_agents_hold_within_sampling_error() {
    let trapped = real_row(100, "layout = 'trappedClassic'", "type = 'alphabeta', depth = 3");
    assert_eq!((trapped.number("avg_score"), trapped.number("avg_steps_all")), (-501.0, 1.0));
    for (layout, agent, [rate, rate_error, score, score_error]) in [
        ("minimax", "'minimax', depth = 4", [0.594, 0.005, 106.0, 5.0]),
        ("minimax", "'alphabeta', depth = 4, ties = 'random'", [0.435, 0.005, -55.0, 5.0]),
        ("trapped", "'expectimax', depth = 3", [0.508, 0.005, 23.0, 5.0]),
        (
            "trapped",
            "'minimax', depth = 3, preset = 'write-up', root_stop = true",
            [0.12, 0.003, -377.0, 3.0],
        ),
        ("open", "'reflex', avoid_contact = false", [1.0, 0.0, 1239.1, 0.1]),
        ("small", "'reflex', avoid_contact = false", [0.644, 0.005, 549.0, 6.0]),
        ("small", "'alphabeta', depth = 2", [0.103, 0.007, -86.0, 9.0]),
        ("small", "'alphabeta', depth = 3", [0.376, 0.015, 376.0, 20.0]),
    ] {
        let row =
            real_row(2000, &format!("layout = '{layout}Classic'"), &format!("type = {agent}"));
        row.assert_near("completion_rate", rate, rate_error);
        row.assert_near("avg_score", score, score_error);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_expert_beats_the_best_reported() {
    for (setup, rate, score) in [
        ("layout = 'smallClassic'", 0.95, 1600.0),
        ("layout = 'mediumClassic'", 0.95, 1900.0),
        ("layout = 'contestClassic', ghost_agent = 'directional'", 0.75, 2500.0),
    ] {
        let row = real_row(20, setup, "type = 'expert'");
        assert!(
            row.number("completion_rate") >= rate && row.number("avg_score") >= score,
            "{row:?}"
        );
    }
}

/// The best win chance and mean score, as `arena analyze` gives them.
fn optimum(layout: &str, ghost_agent: &str) -> [f64; 2] {
    let position = json!({"layout": layout, "ghost_agent": ghost_agent});
    let answer = analyze_real("--agent solver", &[position]).remove(0);
    ["win_chance", "value"].map(|key| answer[key].as_f64().unwrap())
}

#[test]
#[ignore = "needs ../shared"]
fn the_solver_finds_the_known_optima() {
    let check = |layout: &str, ghost_agent: &str, [wins, score]: [f64; 2]| {
        let found = optimum(layout, ghost_agent);
        let is_near = (found[0] - wins).abs() < 1.5e-4 && (found[1] - score).abs() < 0.061;
        assert!(is_near, "{layout}, {ghost_agent}: {found:?}");
    };

    for (layout, random, directional) in [
        ("smallGrid", [1.0, 504.0], [1.0, 503.8]),
        ("mediumGrid", [1.0, 527.8], [1.0, 527.0]),
        ("testClassic", [1.0, 563.6], [1.0, 562.4]),
        ("minimaxClassic", [0.8508, 364.7], [0.6524, 161.0]),
        ("trappedClassic", [0.5, 15.0], [0.1, -398.6]),
    ] {
        check(layout, "random", random);
        check(layout, "directional", directional);
    }

    let folder = shared("pacman/solved");
    let known = rows(&std::fs::read_to_string(folder.join("optima.csv")).unwrap());
    assert_eq!(known.len(), 20);
    for row in known {
        let maze = std::fs::read_to_string(folder.join(row.text("layout"))).unwrap();
        check(&maze, row.text("ghost_agent"), [row.number("win_chance"), row.number("mean_score")]);
    }
}

#[test]
fn the_solver_reports_the_optimum_and_reaches_it() {
    let agent = "type = 'solver', goal = ['score', 'win']";
    let scratch = Scratch::with_spec(&spec(4000, "layout = 'pincer'", agent));
    // The lower ghost goes either way at its first move, and that decides the game.
    let note = "on pincer with 2 random ghosts the best win chance is 50.00%, and the best mean \
                score is 10.0";
    for row in scratch.arena("run s.toml --out r").expect(0, &[note]).rows() {
        row.assert_near("completion_rate", 0.5, 0.0);
        row.assert_near("avg_score", 10.0, 0.0);
    }

    assert!(scratch.read("r/summary.md").contains("50.00%"));
}

#[test]
fn the_solver_refuses_what_it_cannot_solve() {
    for (layout, words) in [
        ("'courtyard'", ["too large", "too many orders", "`expert`"]),
        (r#""%%%%%%%%%\n%P.GGGGG%\n%%%%%%%%%""#, ["too large", "at most 4 ghosts", "s.toml:4"]),
        (r#""%%%%%\n%P%.%\n%%%%%""#, ["no optimum", "out of reach", "s.toml:4"]),
    ] {
        let spec = spec(1, &format!("layout = {layout}"), "type = 'solver'");
        Scratch::with_spec(&spec).arena("run s.toml").expect(2, &words);
    }
}

#[test]
fn the_expert_clears_our_mazes_alike_on_any_number_of_threads() {
    let setup = "layout = ['courtyard', 'meadow', 'closet', 'citadel'], ghosts = [0, 2]";
    let scratch = Scratch::with_spec(&spec(3, setup, "type = 'expert', budget = 500"));
    let [one, three] =
        [1, 3].map(|threads| scratch.arena(&format!("run s.toml --no-save -j {threads}")).rows());
    assert_eq!(one, three);
    assert!(one.iter().all(|row| row.number("completion_rate") == 1.0), "{one:?}");
}

#[test]
fn the_expert_never_oscillates_for_ever_without_ghosts() {
    let setup = "layout = ['courtyard', 'cloister', 'cellar', 'gauntlet', 'warren'], ghosts = 0";
    let agent = "type = 'expert', budget = { from = 100, to = 1500, step = 100 }";
    for row in summary(&spec(1, setup, agent)) {
        assert_eq!(row.number("completed"), 1.0, "{row:?}");
    }
}

#[test]
fn the_expert_gives_up_a_capsule_that_lies_beyond_the_last_food() {
    let scratch = Scratch::with_spec(&spec(1, "layout = 'm.lay'", "type = 'expert', budget = 200"));
    scratch.write("m.lay", "%%%%%%%%%%\n%P .  o% %\n%%%%%%%%G%\n%%%%%%%%%%\n");
    assert_eq!(scratch.arena("run s.toml --no-save").rows()[0].number("completed"), 1.0);
}

#[test]
fn minimax_dies_at_once_in_a_trap_where_expectimax_gambles() {
    let run = |agent| {
        summary(&spec(1000, "layout = 'pincer'", &format!("type = '{agent}', depth = 4"))).remove(0)
    };
    assert_eq!(run("minimax").number("completion_rate"), 0.0);
    run("expectimax").assert_near("completion_rate", 0.5, 0.0);
}

#[test]
fn pruning_saves_nodes_and_changes_no_game() {
    let run = |agent| summary(&spec(20, "", &format!("type = '{agent}', depth = 3"))).remove(0);
    let full = run("minimax");
    let pruned = run("alphabeta");
    assert_eq!(full.text("avg_score"), pruned.text("avg_score"));
    assert!(pruned.number("avg_nodes") * 4.0 < full.number("avg_nodes"));
}

#[test]
fn monte_carlo_search_far_outplays_chance() {
    let score = |agent| summary(&spec(10, "max_steps = 150", agent))[0].number("avg_score");
    assert!(score("type = 'mcts', simulations = 100") > score("type = 'random'") + 800.0);
}

#[test]
fn a_game_at_the_cap_keeps_its_score_and_is_counted_apart() {
    let row = summary(&spec(5, "layout = 'closet', ghosts = 0, max_steps = 1", "type = 'reflex'"))
        .remove(0);
    assert_eq!(
        ["completed", "died", "capped", "avg_score"].map(|column| row.number(column)),
        [0.0, 0.0, 5.0, -1.0]
    );
}

#[test]
fn rows_show_the_ghosts_really_played() {
    let output = Scratch::with_spec(&spec(1, "ghosts = [1, 2, 3]", "type = 'reflex'"))
        .arena("run s.toml --no-save");
    let rows = output.expect(0, &["cut to 2", "1 cell is dropped"]).rows();
    assert_eq!(rows.iter().map(|row| row.text("ghosts")).collect::<Vec<_>>(), ["1", "2"]);
}

#[test]
fn a_weight_that_the_evaluation_ignores_gets_a_note() {
    let scratch = Scratch::with_spec(&spec(1, "", "type = 'alphabeta', food_weight = 3"));
    scratch.arena("check s.toml").expect(0, &["`food_weight` has no effect"]);
}

#[test]
fn evaluations_follow_their_formulas() {
    let scratch = Scratch::new();
    // He can only stop or go east. From there, food is 2 away by Manhattan distance and 4 by the
    // maze, the capsule 1 by both, and the ghost, once it has moved, 4 by both.
    scratch.write("m.lay", "%%%%%%%%%\n%P o   G%\n%%% %%%%%\n%%. %%%%%\n%%%%%%%%%\n");

    for (settings, value) in [
        ("eval=score", -1.0),
        ("eval=reflex", -1.0 + 10.0 / 2.0),
        ("eval=reflex distance=maze food_weight=6", -1.0 + 6.0 / 4.0),
        ("eval=reflex danger_distance=5", -1.0 - 11.0 / 4.0),
        ("eval=better", -1.0 + 1.5 / 1.0 - 1.0 / 4.0),
        ("eval=better capsule_weight=0 ghost_weight=8", -1.0 + 1.0 / 2.0 - 8.0 / 4.0),
        ("eval=better ghost_radius=3", -1.0 + 1.5),
    ] {
        let flags = format!(" depth=1 root_stop=false {settings}").replace(' ', " --set agent.");
        let output = scratch
            .pipe(&format!("analyze pacman --agent minimax{flags}"), r#"{"layout":"m.lay"}"#);
        assert_eq!(json_lines(output.ok())[0]["value"], value, "{settings}");
    }
}

#[test]
fn positions_are_read_as_people_type_them() {
    let input = r#"{"layout":"closet","moves":["West","North","South"]}
{"Layout":" CLOSET ","Ghosts":"1","Moves":[" west","UP","s"]}
{"layout":"closet.lay","moves":"west, north, south"}
"#;
    let expected = json!({"score": -2, "result": "unfinished", "legal": ["West", "East", "North"]});
    assert_eq!(json_lines(Scratch::new().pipe("analyze pacman", input).ok()), vec![expected; 3]);
}

#[test]
fn a_bad_position_names_the_move_at_fault() {
    for (moves, flags, words) in [
        (r#"["West","Stop"]"#, "", ["move 2", "ghost 1"]),
        (r#"["Wets"]"#, "", ["move 1", "did you mean `West`"]),
        ("[1]", "", ["`moves`", "list of names"]),
        (r#"["West"]"#, "--agent reflex", ["ghost 1 is to move", "whole round"]),
    ] {
        let line = format!(r#"{{"layout":"closet","moves":{moves}}}"#);
        Scratch::new().pipe(&format!("analyze pacman {flags}"), &line).expect(2, &words);
    }
}
