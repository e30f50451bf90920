use std::collections::HashMap;

use arena_core::model::{Game, OwnedContext, Rng};

use super::*;
use crate::pacman::tests::{agent, game};
use crate::pacman::{Direction, Pacman, State};

/// A way for a round to go: its chance, its points, and the next position or else whether he has won.
type Branch = (f64, f64, Result<usize, bool>);

/// A second solver, as plain as can be: every position, by the public rules.
#[derive(Default)]
struct Plain {
    states: Vec<State>,
    numbers: HashMap<String, usize>,
}

impl Plain {
    /// The best mean score and win chance.
    fn solve(game: &Pacman) -> [f64; 2] {
        let mut plain = Self::default();
        let mut moves = Vec::new();
        plain.number(State::new(&game.maze));
        while let Some(state) = plain.states.get(moves.len()).cloned() {
            let branches = |way| {
                let mut after = state.clone();
                let mut branches = Vec::new();
                game.move_pacman(&mut after, way);
                plain.branch(game, after, 0, 1.0, &mut branches);
                branches
            };
            moves.push(game.pacman_moves(&state).map(branches).collect::<Vec<_>>());
        }

        [(1.0, 0.0), (0.0, 1.0)].map(|(point, win)| {
            let mut values = vec![0.0; moves.len()];
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for index in (0..moves.len()).rev() {
                    let worth = |&(chance, points, next): &Branch| {
                        let end = |is_won| win * f64::from(u8::from(is_won));
                        chance * (point * points + next.map_or_else(end, |next| values[next]))
                    };
                    let means = moves[index].iter().map(|ends| ends.iter().map(worth).sum());
                    let best = means.fold(f64::MIN, f64::max);
                    has_changed |= (best - values[index]).abs() > 1e-6;
                    values[index] = best;
                }
            }
            values[0]
        })
    }

    fn number(&mut self, mut state: State) -> usize {
        state.status.score = 0;
        state.status.steps = 0;
        state.status.heading = Direction::Stop;
        *self.numbers.entry(format!("{state:?}")).or_insert_with(|| {
            self.states.push(state);
            self.states.len() - 1
        })
    }

    fn branch(
        &mut self,
        game: &Pacman,
        state: State,
        ghost: usize,
        odds: f64,
        out: &mut Vec<Branch>,
    ) {
        let points = state.score().into();
        if state.is_over() {
            return out.push((odds, points, Err(state.is_won())));
        } else if ghost == state.ghosts.len() {
            return out.push((odds, points, Ok(self.number(state))));
        }

        for (way, chance) in game.ghost_chances(&state, ghost) {
            let mut after = state.clone();
            game.move_ghost(&mut after, ghost, way);
            self.branch(game, after, ghost + 1, odds * chance, out);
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
            let model = Model::new(&game, &start, MAX_MOVES).unwrap();
            let value = |stakes| model.best(&game, &model.solve(&game, stakes), &start).unwrap().1;

            let [score, wins] = Plain::solve(&game);
            let errors =
                [f64::from(value(Stakes::SCORE)) - score, f64::from(value(Stakes::WIN)) - wins];
            assert!(errors[0].abs() < 0.02 && errors[1].abs() < 2e-5, "{maze}{errors:?}");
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
                let way = agent.choose(&game, &state, &mut own.context()).unwrap();
                game.play(&mut state, way, &mut world);
            }
            !state.is_won() && !state.is_lost()
        };
        (0..2000).filter(is_capped).count()
    };

    // The play for the best score is the one that pays no heed to the cap.
    assert!(capped("solver", "score") > 0);
    assert_eq!([capped("solver", "win"), capped("expert", "win")], [0, 0]);
}
