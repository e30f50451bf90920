//! The solver against a naive one, and its play in awkward positions.

use std::collections::HashMap;

use arena_core::model::{Game, OwnedContext, Rng};

use super::*;
use crate::pacman::tests::{agent, game};
use crate::pacman::{Direction, Pacman, State};

/// One outcome of a round.
struct Branch {
    probability: f64,
    points: f64,
    next: Next,
}

enum Next {
    State(usize),
    Win,
    Loss,
}

/// A second solver, as plain as can be: every position, by the public rules.
#[derive(Default)]
struct NaiveSolver {
    states: Vec<State>,
    indices: HashMap<String, usize>,
}

impl NaiveSolver {
    /// The optimal value of the start, with these rewards for a point and for a win.
    fn solve(game: &Pacman, point_reward: f64, win_reward: f64) -> f64 {
        let mut solver = Self::default();
        let mut moves = Vec::new();
        solver.number(State::new(&game.maze));
        while let Some(state) = solver.states.get(moves.len()).cloned() {
            let branches = |direction| {
                let mut after = state.clone();
                let mut branches = Vec::new();
                game.move_pacman(&mut after, direction);
                solver.branch(game, after, 0, 1.0, &mut branches);
                branches
            };
            moves.push(game.pacman_moves(&state).map(branches).collect::<Vec<_>>());
        }

        let mut values = vec![0.0; moves.len()];
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for index in (0..moves.len()).rev() {
                let worth = |branch: &Branch| {
                    let future = match branch.next {
                        Next::State(next) => values[next],
                        Next::Win => win_reward,
                        Next::Loss => 0.0,
                    };
                    branch.probability * (point_reward * branch.points + future)
                };
                let means = moves[index].iter().map(|ends| ends.iter().map(worth).sum());
                let best = means.fold(f64::MIN, f64::max);
                has_changed |= (best - values[index]).abs() > 1e-6;
                values[index] = best;
            }
        }
        values[0]
    }

    fn number(&mut self, mut state: State) -> usize {
        state.status.score = 0;
        state.status.steps = 0;
        state.status.heading = Direction::Stop;
        *self.indices.entry(format!("{state:?}")).or_insert_with(|| {
            self.states.push(state);
            self.states.len() - 1
        })
    }

    fn branch(
        &mut self,
        game: &Pacman,
        state: State,
        ghost: usize,
        probability: f64,
        out: &mut Vec<Branch>,
    ) {
        let points = state.score().into();
        if state.is_over() {
            let next = if state.is_won() { Next::Win } else { Next::Loss };
            out.push(Branch { probability, points, next });
            return;
        }
        if ghost == state.ghosts.len() {
            out.push(Branch { probability, points, next: Next::State(self.number(state)) });
            return;
        }

        for (direction, chance) in game.ghost_chances(&state, ghost) {
            let mut after = state.clone();
            game.move_ghost(&mut after, ghost, direction);
            self.branch(game, after, ghost + 1, probability * chance, out);
        }
    }
}

#[test]
fn values_are_those_of_a_plain_solver() {
    for maze in [
        "%%%%%%%\n%.G  .%\n%%% % %\n%P    %\n%%%%%%%\n",
        "%%%%%%\n%G  .%\n%P% %%\n%. G.%\n%%%%%%\n",
        "%%%%%%%\n%oPo .%\n%%%%G%%\n%%%%%%%\n",
        "%%%%%%\n%PoG.%\n%%%G%%\n%%%%%%\n",
    ] {
        for ghost_agent in ["random", "directional"] {
            let game = game(maze, ghost_agent);
            let start = State::new(&game.maze);
            let mdp = Mdp::new(&game, &start, MAX_TRANSITIONS).unwrap();
            let value = |objective| {
                let table = mdp.solve(&game, objective);
                f64::from(mdp.best_move(&game, &table, &start).unwrap().value)
            };

            let score_error = value(Objective::SCORE) - NaiveSolver::solve(&game, 1.0, 0.0);
            let win_error = value(Objective::WIN) - NaiveSolver::solve(&game, 0.0, 1.0);
            assert!(score_error.abs() < 0.02, "{maze}{score_error}");
            assert!(win_error.abs() < 2e-5, "{maze}{win_error}");
        }
    }
}

#[test]
fn a_position_that_no_game_reaches_is_still_played() {
    let game = game("%%%%%%%%%\n%P.  .  %\n%%%%%%%G%\n%%%%%%%%%\n", "random");
    let mut beyond = State::new(&game.maze);
    beyond.status.pacman = game.cell(4, 2).unwrap();

    for name in ["solver", "expert"] {
        let mut agent = agent(&game, name, |params| params);
        let mut own = OwnedContext::new(1);
        agent.start(&game, 0, &mut own.context()).unwrap();
        // He is past the western food, and nearer to the eastern.
        assert_eq!(agent.choose(&game, &beyond, &mut own.context()).unwrap(), Direction::East);
    }
}

#[test]
fn a_long_wait_ends_before_the_cap() {
    let maze = "%%%%%%%%%\n%    .  %\n%G%%%%% %\n%.  % P.%\n%.% % % %\n% %G%   %\n%%%%%%%%%\n";
    let mut game = game(maze, "directional");
    game.max_steps = 240;

    let capped = |name, goal| {
        let mut agent = agent(&game, name, |params| params.with("goal", goal));
        let mut world = Rng::from_seed(1);
        let mut own = OwnedContext::new(1);
        let is_capped = |_: &u32| {
            let mut state = State::new(&game.maze);
            while !state.is_over() {
                let direction = agent.choose(&game, &state, &mut own.context()).unwrap();
                game.play(&mut state, direction, &mut world);
            }
            !state.is_won() && !state.is_lost()
        };
        (0..2000).filter(is_capped).count()
    };

    // Only the policy for the best score ignores the cap.
    assert!(capped("solver", "score") > 0);
    assert_eq!([capped("solver", "win"), capped("expert", "win")], [0, 0]);
}
