//! Games of the engine against itself, and what can be learnt from them.

use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Rng;

use crate::gomoku::engine::field::Field;
use crate::gomoku::engine::threat::Threat;
use crate::gomoku::engine::{Engine, Finding, Limits, Network, PROVEN, moves};
use crate::gomoku::{Board, Colour, Point, Rule};

/// A game has one of these sides, so that the weights serve small and large boards too.
const SIZES: [usize; 8] = [11, 15, 15, 15, 15, 15, 15, 20];
/// Longer games are heading for a draw, and have little to teach.
const MAX_STONES: usize = 110;
/// A game opens with the most even of so many random openings, as judged by so many nodes.
const OPENINGS_DRAWN: usize = 3;
const OPENING_NODES: u64 = 100;
/// The chance that a side which is sure to win makes a random move instead. Searches must judge
/// bad positions too, and games stay close for longer if it is the leader who strays.
const STRAYING: f32 = 0.25;
/// The share of a position's target that comes from the next position's.
const HINDSIGHT: f32 = 0.6;

pub(super) struct Game {
    pub size: usize,
    pub steps: Vec<Step>,
}

/// One move of a game.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub played: Point,
    /// There is none for a move of the opening, or for one that a search would not ask about.
    pub lesson: Option<Lesson>,
}

#[derive(Clone, Copy)]
pub(super) struct Lesson {
    /// The mover's expected score.
    pub target: f32,
    /// There is none if all moves lose.
    pub best: Option<Point>,
}

/// Plays from a few random stones until a win is near.
pub(super) fn play(network: &Network, nodes: u64, seed: u64, cancel: &AtomicBool) -> Game {
    let rng = &mut Rng::from_seed(seed);
    let size = rng.pick(&SIZES);
    let mut engine = Engine::new(size, Rule::Freestyle, 4 * nodes);
    let limits = |nodes| Limits { nodes, deadline: None, cancel };

    let lead = |board: &Board| engine.think(board, network, limits(OPENING_NODES)).value.abs();
    let openings = (0..OPENINGS_DRAWN).map(|_| opening(size, rng));
    let mut board = openings.min_by_key(lead).expect("some are drawn");

    let mut findings = vec![None; board.moves().len()];
    while !board.is_over() && board.moves().len() < MAX_STONES && !cancel.load(Ordering::Relaxed) {
        engine.field.follow(&board);
        let has = |threat| engine.field.count(board.to_move(), threat) > 0;
        let block = engine.field.find(board.to_move().other(), Threat::Five);
        if has(Threat::Five) || has(Threat::Winning) && block.is_none() {
            break;
        } else if let Some(block) = block {
            findings.push(None);
            board.play(block);
            continue;
        }

        let found = engine.think(&board, network, limits(nodes));
        let is_won = found.win_in(&board).is_some_and(|plies| plies <= 5);
        let strays = (rng.unit() as f32) < STRAYING * found.chance();
        findings.push(Some(found));
        board.play(strays.then(|| stray_move(&engine.field, rng)).flatten().unwrap_or(found.best));
        if is_won {
            break;
        }
    }

    Game { size, steps: steps(board.moves(), &findings) }
}

/// Up to eight stones in a small square, anywhere on the board.
fn opening(size: usize, rng: &mut Rng) -> Board {
    let mut board = Board::new(size, Rule::Freestyle);
    let side = 4 + rng.below(7);
    let corner = [(); 2].map(|()| rng.below(size as u32 - side + 1));

    for _ in 0..2 + rng.below(7) {
        let [x, y] = corner.map(|start| (start + rng.below(side)) as usize);
        if board.is_free(Point::new(x, y)) {
            board.play(Point::new(x, y));
        }
    }

    board
}

/// Of a few random moves, the one that makes or blocks the most.
fn stray_move(field: &Field, rng: &mut Rng) -> Option<Point> {
    let points: Vec<Point> = moves::candidates(field).iter().collect();
    if points.is_empty() {
        return None;
    }
    let strength = |point, colour| field.cross(point, colour).combination();
    let drawn = (0..4).map(|_| rng.pick(&points));
    drawn.max_by_key(|&point| strength(point, Colour::Black) + strength(point, Colour::White))
}

/// Each search's value is mixed with the later ones for as long as play followed the searches.
fn steps(moves: &[Point], findings: &[Option<Finding>]) -> Vec<Step> {
    let mut steps: Vec<_> = moves.iter().map(|&played| Step { played, lesson: None }).collect();
    let mut later: Option<f32> = None;
    for (step, found) in steps.iter_mut().zip(findings).rev() {
        later = later.map(|enemy| 1.0 - enemy);
        let Some(found) = found else { continue };

        let is_followed = step.played == found.best && found.value.abs() < PROVEN;
        let surprise = later.filter(|_| is_followed).map_or(0.0, |later| later - found.chance());
        let target = found.chance() + HINDSIGHT * surprise;
        step.lesson = Some(Lesson { target, best: (found.value > -PROVEN).then_some(found.best) });
        later = Some(target);
    }

    steps
}
