//! The default judge of `arena review`, against exact solvers.

use std::collections::{HashSet, VecDeque};

use arena::Catalogue;
use arena::games::pacman::Pacman;
use arena::model::{Agent, Defined, Ending, OwnedContext, Position};
use arena::stepwise::{Rules, State};
use serde_json::{Value, json};

use super::review::{games, played, review};
use crate::common::{Scratch, json_lines};

/// Each row of a review without flags, with its game's rows of `--per-move`.
fn reviewed_games(scratch: &Scratch) -> Vec<(Value, Vec<Value>)> {
    let mut games = games(scratch);
    let with_moves = |row: Value| {
        let moves = games.remove(&row["run"].as_u64().unwrap()).unwrap();
        (row, moves)
    };
    review(scratch, "").into_iter().map(with_moves).collect()
}

fn analyze(scratch: &Scratch, arguments: &str, positions: &[Value]) -> Vec<Value> {
    let lines: String = positions.iter().map(|position| format!("{position}\n")).collect();
    json_lines(scratch.pipe(&format!("analyze {arguments}"), &lines).ok())
}

type Square = [i64; 2];

/// Whether a snake, head first, can go on for ever: it meets a position again, or fills the board.
/// No new food appears.
fn survives(
    size: i64,
    body: &VecDeque<Square>,
    food: Option<Square>,
    line: &mut HashSet<VecDeque<Square>>,
) -> bool {
    if body.len() as i64 == size * size || !line.insert(body.clone()) {
        return true;
    }
    let [x, y] = body[0];
    let around = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
    let found = around.into_iter().any(|to| survives_after(size, body, food, to, line));
    line.remove(body);
    found
}

fn survives_after(
    size: i64,
    body: &VecDeque<Square>,
    food: Option<Square>,
    to: Square,
    line: &mut HashSet<VecDeque<Square>>,
) -> bool {
    let mut body = body.clone();
    if food != Some(to) {
        body.pop_back();
    }
    if body.contains(&to) || !to.iter().all(|it| (0..size).contains(it)) {
        return false;
    }
    body.push_front(to);
    survives(size, &body, food.filter(|&food| food != to), line)
}

#[test]
fn a_snake_turns_at_the_last_move_with_a_way_out() {
    let scratch = played(
        "game = 'snake'\nruns = 40\nsetup.size = 6\n\
         agents = [{ type = 'formula', formula = '-food_distance' }]",
    );
    let has_way_out = |row: &Value, mv: &Value| {
        let square = |json: &Value| serde_json::from_value::<Square>(json.clone()).unwrap();
        let body = row["state"]["body"].as_array().unwrap().iter().map(square).collect();
        let food = Some(square(&row["state"]["food"]));
        survives_after(6, &body, food, square(mv), &mut HashSet::new())
    };

    let mut mistakes = 0;
    for (row, moves) in reviewed_games(&scratch).iter().filter(|(row, _)| row["outcome"] == "died")
    {
        let last_chance = moves.iter().rfind(|row| {
            let legal = row["legal"].as_array().unwrap();
            legal.len() > 1 && legal.iter().any(|mv| has_way_out(row, mv))
        });
        let last_chance = last_chance.unwrap();
        // Otherwise it was new food that closed the way.
        if !has_way_out(last_chance, &last_chance["move"]) {
            assert_eq!([&row["verdict"], &row["step"]], [&json!("mistake"), &last_chance["step"]]);
            assert!(has_way_out(last_chance, &row["better_move"]), "{row}");
            mistakes += 1;
        }
    }
    assert!(mistakes >= 30, "{mistakes}");
}

/// Pac-Man's exact solver on one maze.
struct Solver {
    rules: Rules,
    agent: Box<dyn Agent<Pacman>>,
}

impl Solver {
    fn new(layout: &str) -> Self {
        let rules =
            Rules::open(&Catalogue::standard(), "pacman", &[&format!("layout={layout}")]).unwrap();
        let start = rules.deal(0, 0);
        let (game, _) = start.position().typed::<Pacman>().unwrap();
        let agent = Pacman::definition().build_agent(game, "solver", |params| params).unwrap();
        Self { rules, agent }
    }

    fn win_chance(&mut self, state: &State) -> f64 {
        if state.seat().is_none() {
            return f64::from(state.outcome(0).unwrap().ending == Ending::WIN);
        }
        let (game, state) = state.position().typed::<Pacman>().unwrap();
        let mut answer = Position::new();
        self.agent.choose(game, state, &mut OwnedContext::new(0).context()).unwrap();
        self.agent.explain(&mut answer);
        answer["win_chance"].as_f64().unwrap()
    }

    /// By how much a move lowers the best chance to win, in a row of `--per-move`.
    fn cost(&mut self, row: &Value, mv: &Value) -> f64 {
        let mut state = self.rules.imagine(row["state"].as_object().unwrap(), 0, None).unwrap();
        let chances = state.chances(mv).unwrap();
        let after: f64 = chances.iter().map(|(chance, next)| chance * self.win_chance(next)).sum();
        self.win_chance(&state) - after
    }
}

#[test]
fn pacman_turns_where_the_solver_sees_his_chance_fall() {
    let mut verdicts = Vec::new();
    for (layout, agent) in [("standoff", "minimax"), ("nook", "expectimax"), ("pincer", "minimax")]
    {
        let scratch = played(&format!(
            "game = 'pacman'\nruns = 40\nsetup.layout = '{layout}'\nagents = ['{agent}']"
        ));
        let mut solver = Solver::new(layout);
        for (row, moves) in reviewed_games(&scratch) {
            if row["outcome"] != "died" {
                continue;
            }

            if row["verdict"] == "mistake" {
                let turn = &moves[row["step"].as_u64().unwrap() as usize];
                let gain = solver.cost(turn, &row["move"]) - solver.cost(turn, &row["better_move"]);
                assert!(gain > 0.05, "{layout}: {gain} in {row}");
            } else {
                // A risk that he ran long before, and survived, did not kill him.
                let last_moves = moves.iter().rev().take(12);
                let worst = last_moves.map(|mv| solver.cost(mv, &mv["move"])).fold(0.0, f64::max);
                assert!(worst < 0.2, "{layout}: {worst} in {row}");
            }
            verdicts.push(row["verdict"] == "mistake");
        }
    }
    let mistakes = verdicts.iter().filter(|&&is_mistake| is_mistake).count();
    assert!(mistakes >= 30 && verdicts.len() - mistakes >= 10, "{verdicts:?}");
}

#[test]
fn an_endgame_of_cards_turns_where_the_solver_loses_its_win() {
    let mut mistakes = 0;
    for deal in ["33456678JJA2 4599TTQKK", "3455789TQQ2 3466JJKA"] {
        let scratch = played(&format!(
            "game = 'doudizhu'\nruns = 20\nagents = ['random']\nopponents = ['solver']\n\
             setup.deal = '{deal}'"
        ));
        for (row, moves) in reviewed_games(&scratch) {
            let seat = row["run"].as_u64().unwrap() % 2;
            let own: Vec<_> = moves.into_iter().filter(|mv| mv["seat"] == seat).collect();
            let positions: Vec<_> =
                own.iter().map(|mv| json!({ "players": 2, "state": mv["state"] })).collect();
            let answers = analyze(&scratch, "doudizhu", &positions);
            let wins = answers.iter().map(|answer| answer["winning_leads"].as_array().unwrap());

            match own.iter().zip(wins).rfind(|(_, wins)| !wins.is_empty()) {
                Some((mv, wins)) => {
                    assert_eq!([&row["verdict"], &row["step"]], [&json!("mistake"), &mv["step"]]);
                    assert!(wins.contains(&row["better_move"]), "{row}");
                    mistakes += 1;
                }
                None => assert_eq!(row["verdict"], "never_winnable"),
            }
        }
    }
    assert!(mistakes >= 10, "{mistakes}");
}

#[test]
fn gomoku_turns_after_its_last_forced_win_and_before_a_forced_loss() {
    let scratch = played(
        "game = 'gomoku'\nruns = 6\nsetup.size = 9\nagents = ['pattern']\n\
         opponents = [{ type = 'expert', budget = 500 }]",
    );
    let games = games(&scratch);
    // The default judge takes seconds for each game.
    let rows = review(&scratch, "--set judge.budget=1000");
    let mistakes: Vec<_> = rows.iter().filter(|row| row["verdict"] == "mistake").collect();
    assert!(mistakes.len() >= 2, "{rows:?}");

    for row in mistakes {
        let moves = &games[&row["run"].as_u64().unwrap()];
        let step = row["step"].as_u64().unwrap() as usize;
        let mut after_better = moves[step]["state"]["moves"].clone();
        after_better.as_array_mut().unwrap().push(row["better_move"].clone());

        // The opponent has no forced win after the better move, and the agent none later on.
        let later = moves[step..].iter().step_by(2).skip(1).map(|mv| mv["state"]["moves"].clone());
        let positions: Vec<_> =
            later.chain([after_better]).map(|moves| json!({ "size": 9, "moves": moves })).collect();
        for answer in analyze(&scratch, "gomoku --agent expert --set agent.budget=1000", &positions)
        {
            assert!(answer["win_in"].is_null(), "{row}");
        }
    }
}
