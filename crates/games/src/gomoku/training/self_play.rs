//! Games of the engine against itself, labelled with what its searches found.

use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::Rng;
use serde::{Deserialize, Serialize};

use crate::gomoku::engine::board::{SearchBoard, Threat};
use crate::gomoku::engine::search::PROVEN_WIN;
use crate::gomoku::engine::{Engine, Limits, Network, SearchResult};
use crate::gomoku::{Board, Colour, Point, Rule};

/// A game has one of these sides, so that the weights serve small and large boards too.
const SIZES: [usize; 8] = [11, 15, 15, 15, 15, 15, 15, 20];
/// Longer games are heading for a draw, and have little to teach.
const MAX_STONES: usize = 110;
/// A game starts from the most even of this many random openings.
const OPENINGS_DRAWN: usize = 3;
/// The nodes of the search that judges an opening.
const OPENING_NODES: u64 = 100;
/// The chance of a random move, which is multiplied by the mover's expected score. Searches must
/// judge bad positions too, and games stay close for longer if it is the leader who explores.
const EXPLORATION: f32 = 0.25;
/// As in TD(λ): the share of a position's target that comes from the next position's.
const LAMBDA: f32 = 0.6;

#[derive(Serialize, Deserialize)]
pub(super) struct SelfPlayGame {
    pub size: usize,
    pub steps: Vec<Step>,
}

/// One move of a game.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Step {
    pub played: Point,
    /// There is none for a move of the opening, or for a forced block.
    pub label: Option<Label>,
}

/// What the network should say of the position before a move.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Label {
    /// The mover's expected score.
    pub target: f32,
    /// There is none if all moves lose.
    pub best: Option<Point>,
}

/// Plays from a few random stones until a win is near.
pub(super) fn play(network: &Network, nodes: u64, seed: u64, cancel: &AtomicBool) -> SelfPlayGame {
    let rng = &mut Rng::from_seed(seed);
    let size = rng.pick(&SIZES);
    let mut engine = Engine::new(size, Rule::Freestyle, 4 * nodes);
    let limits = |nodes| Limits { nodes, deadline: None, cancel };

    let imbalance =
        |board: &Board| engine.search(board, network, limits(OPENING_NODES)).value.abs();
    let openings = (0..OPENINGS_DRAWN).map(|_| random_opening(size, rng));
    let mut board = openings.min_by_key(imbalance).expect("some are drawn");

    let mut results = vec![None; board.moves().len()];
    while !board.is_over() && board.moves().len() < MAX_STONES && !cancel.load(Ordering::Relaxed) {
        let threats = engine.set_position(&board);
        let has = |threat| threats.count(board.to_move(), threat) > 0;
        let block = threats.find(board.to_move().other(), Threat::Five);
        if has(Threat::Five) || has(Threat::Winning) && block.is_none() {
            break;
        }
        if let Some(block) = block {
            results.push(None);
            board.play(block);
            continue;
        }

        let result = engine.search(&board, network, limits(nodes));
        let is_won = result.win_in(&board).is_some_and(|plies| plies <= 5);
        let explores = (rng.unit() as f32) < EXPLORATION * result.expected_score();
        let point = if explores {
            exploring_move(engine.set_position(&board), rng).unwrap_or(result.best)
        } else {
            result.best
        };
        results.push(Some(result));
        board.play(point);
        if is_won {
            break;
        }
    }

    SelfPlayGame { size, steps: label_moves(board.moves(), &results) }
}

/// Up to eight stones in a small square, anywhere on the board.
fn random_opening(size: usize, rng: &mut Rng) -> Board {
    let mut board = Board::new(size, Rule::Freestyle);
    let side = 4 + rng.below(7);
    let left = rng.below(size as u32 - side + 1);
    let top = rng.below(size as u32 - side + 1);

    for _ in 0..2 + rng.below(7) {
        let x = left + rng.below(side);
        let y = top + rng.below(side);
        let point = Point::new(x as usize, y as usize);
        if board.is_free(point) {
            board.play(point);
        }
    }

    board
}

/// Of a few random moves, the one that makes or blocks the most.
fn exploring_move(board: &SearchBoard, rng: &mut Rng) -> Option<Point> {
    let points: Vec<Point> = board.candidates().iter().collect();
    if points.is_empty() {
        return None;
    }
    let strength = |point, colour| board.combination(point, colour).index();
    let drawn = (0..4).map(|_| rng.pick(&points));
    drawn.max_by_key(|&point| strength(point, Colour::Black) + strength(point, Colour::White))
}

/// The targets are λ-returns of the searches' values, cut off at exploring moves and at proofs.
fn label_moves(moves: &[Point], results: &[Option<SearchResult>]) -> Vec<Step> {
    let mut steps: Vec<_> = moves.iter().map(|&played| Step { played, label: None }).collect();
    let mut next_target: Option<f32> = None;
    for (step, result) in steps.iter_mut().zip(results).rev() {
        next_target = next_target.map(|for_enemy| 1.0 - for_enemy);
        let Some(result) = result else { continue };

        let mut target = result.expected_score();
        if let Some(next_target) = next_target
            && step.played == result.best
            && result.value.abs() < PROVEN_WIN
        {
            target += LAMBDA * (next_target - target);
        }
        let best = (result.value > -PROVEN_WIN).then_some(result.best);
        step.label = Some(Label { target, best });
        next_target = Some(target);
    }

    steps
}
