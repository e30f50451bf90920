//! Games of the engine against itself, and the examples that they yield.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::games::gomoku::engine::field::Field;
use crate::games::gomoku::engine::threat::{COMBINATIONS, Threat};
use crate::games::gomoku::engine::{Engine, Finding, Limits, Network, PROVEN, moves, weights};
use crate::games::gomoku::{Board, Colour, Point, Rule};
use crate::model::Rng;

const SIZE: usize = 15;
/// Longer games are heading for a draw, and have little to teach.
const MAX_STONES: usize = 100;
/// The chance that a side which is sure to win makes a random move instead. Searches must judge
/// bad positions too, and games stay close for longer if it is the leader who strays.
const STRAYING: f32 = 0.2;
/// The share of a position's target that comes from the next position's.
const HINDSIGHT: f32 = 0.6;

/// A position, as the network sees it, with what a search made of it.
pub(super) struct Example {
    /// For the mover and the enemy: each combination with how many more points have it than on
    /// an empty board.
    pub counts: [Box<[(u16, i16)]>; 2],
    /// The mover's expected score.
    pub target: f32,
    pub faces_three: bool,
    /// The moves, best first. There are none if all of them lose.
    pub choices: Box<[Choice]>,
}

/// A move as the policy sees it.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub combinations: [u16; 2],
    pub distance_rows: [u16; 2],
}

/// One move of a game.
#[derive(Clone, Copy)]
struct Step {
    played: Point,
    /// What the search found, if the move is past the opening.
    found: Option<Finding>,
}

/// Plays from a few random stones until a win is near, and returns what can be learnt.
pub(super) fn play(network: &Network, nodes: u64, seed: u64, cancel: &AtomicBool) -> Vec<Example> {
    let rng = &mut Rng::from_seed(seed);
    let mut board = opening(rng);
    let mut steps: Vec<_> =
        board.moves().iter().map(|&played| Step { played, found: None }).collect();
    let mut engine = Engine::new(SIZE, Rule::Freestyle, 4 * nodes);
    while !board.is_over() && board.moves().len() < MAX_STONES && !cancel.load(Ordering::Relaxed) {
        let found = engine.think(&board, network, Limits { nodes, deadline: None, cancel });
        let strays = (rng.unit() as f32) < STRAYING * found.chance();
        let played = strays.then(|| stray_move(&engine.field, rng)).flatten().unwrap_or(found.best);
        steps.push(Step { played, found: Some(found) });
        if found.win_in(&board).is_some_and(|plies| plies <= 5) {
            break;
        }
        board.play(played);
    }

    examples(&steps)
}

/// Up to seven stones in a small square, which is seldom at the edge.
fn opening(rng: &mut Rng) -> Board {
    let mut board = Board::new(SIZE, Rule::Freestyle);
    let side = 5 + rng.below(5);
    let room = SIZE as u32 - side;
    let corner = [(); 2].map(|()| (rng.below(room + 1) + rng.below(room + 2)) / 2);

    for _ in 0..2 + rng.below(6) {
        let [x, y] = corner.map(|start| (start + rng.below(side)) as usize);
        if board.is_free(Point::new(x, y)) {
            board.play(Point::new(x, y));
        }
    }

    board
}

/// Of a few random moves, the one that makes or blocks the most. None if a five must be blocked.
fn stray_move(field: &Field, rng: &mut Rng) -> Option<Point> {
    let points: Vec<Point> = moves::candidates(field).iter().collect();
    if points.is_empty() || field.count(field.to_move().other(), Threat::Five) > 0 {
        return None;
    }
    let strength = |point, colour| field.cross(point, colour).combination();
    let drawn = (0..4).map(|_| rng.pick(&points));
    drawn.max_by_key(|&point| strength(point, Colour::Black) + strength(point, Colour::White))
}

/// The positions of a game in which the search would ask the network.
fn examples(steps: &[Step]) -> Vec<Example> {
    let mut field = Field::new(SIZE, Rule::Freestyle);
    let empty = census(&field, Colour::Black);
    let mut examples = Vec::new();
    for (step, target) in steps.iter().zip(targets(steps)) {
        let (own, enemy) = (field.to_move(), field.to_move().other());
        let is_settled = field.count(enemy, Threat::Five) > 0
            || [Threat::Winning, Threat::Five].iter().any(|&threat| field.count(own, threat) > 0);
        if let Some(found) = step.found.filter(|_| !is_settled) {
            let counts = [own, enemy].map(|colour| {
                let counts =
                    census(&field, colour).into_iter().zip(&empty).map(|(n, base)| n - base);
                (0..).zip(counts).filter(|&(_, count)| count != 0).collect()
            });
            let choices =
                if found.value > -PROVEN { choices(&field, found.best) } else { [].into() };
            examples.push(Example {
                counts,
                target,
                faces_three: moves::faces_three(&field),
                choices,
            });
        }

        field.play(step.played);
    }

    examples
}

/// Each search's value, mixed with the later ones for as long as play followed the searches.
fn targets(steps: &[Step]) -> Vec<f32> {
    let mut targets = vec![0.5; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let Some(found) = step.found else { break };
        let is_followed = step.played == found.best && found.value.abs() < PROVEN;
        let next = targets.get(index + 1).filter(|_| is_followed);
        let later = next.map_or(found.chance(), |next| 1.0 - next);
        targets[index] = found.chance() + HINDSIGHT * (later - found.chance());
    }

    targets
}

/// How many free points have each combination.
fn census(field: &Field, colour: Colour) -> Vec<i16> {
    let mut counts = vec![0; COMBINATIONS];
    field.free().iter().for_each(|point| counts[field.cross(point, colour).combination()] += 1);
    counts
}

fn choices(field: &Field, best: Point) -> Box<[Choice]> {
    let (own, candidates) = (field.to_move(), moves::candidates(field));
    let choice = |point: Point| Choice {
        combinations: [own, own.other()]
            .map(|colour| field.cross(point, colour).combination() as u16),
        distance_rows: field.last_moves().map(|last| {
            weights::distance_row(last.x().abs_diff(point.x()), last.y().abs_diff(point.y())) as u16
        }),
    };
    let others = candidates.iter().filter(|&point| point != best);
    [best].into_iter().chain(others).map(choice).collect()
}
