//! The policy: how likely each move is to be best. It has two stages.
//!
//! A table gives every candidate a logit, by its combinations and its distance from the last two
//! moves. The policy head then refines those near the top: it adds the dot product of the move's
//! *features*, from its four lines, and the position's *query*, from the hidden layer.

use std::f32::consts::LN_2;

use super::simd::{Kernel, Vector};
use super::{Accumulator, MOVE_UNIT, Network, affine, from_perspective, lines_through};
use crate::gomoku::Point;
use crate::gomoku::engine::board::SearchBoard;
use crate::gomoku::engine::move_picker::{BIT, MovePicker, ScoredMove};
use crate::gomoku::rules::INDICES;

/// The head refines the moves whose logit in the table is within this of the best.
pub(crate) const SHORTLIST: i32 = 7 * BIT;
const KILLER_BONUS: i32 = BIT * 5 / 4;
/// Divides the head's dot product to give a logit.
const HEAD_UNIT: i32 = (MOVE_UNIT * MOVE_UNIT * LN_2) as i32 / BIT;

/// The kind of a position for the table: the mover faces a three, or else is behind, about level
/// or ahead. That tells it whether to defend or to attack.
#[inline]
pub(crate) fn situation(faces_three: bool, evaluation: i32) -> usize {
    if faces_three {
        return 0;
    }
    match evaluation {
        ..-100 => 1,
        -100..=250 => 2,
        _ => 3,
    }
}

/// Scores the candidates of a position. A logit is the binary logarithm of a move's probability,
/// up to a constant for the position.
pub(crate) struct PolicyKernel<'a> {
    pub board: &'a SearchBoard,
    pub network: &'a Network,
    /// It must have evaluated `board` last.
    pub accumulator: &'a Accumulator,
    /// The move that last caused a beta cutoff with as many stones on the board.
    pub killer: Option<Point>,
    /// It must be empty.
    pub moves: &'a mut MovePicker,
}

impl Kernel for PolicyKernel<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { board, network, accumulator, killer, moves } = self;
        let mover = board.to_move();
        let last_moves = board.last_moves();
        let table = &network.policy_tables[situation(board.faces_three(), accumulator.evaluation)];
        let distances_from =
            |role: usize| &table.distances[role][INDICES - last_moves[role].index()..][..INDICES];
        let distances = [distances_from(0), distances_from(1)];

        let mut top = i32::MIN;
        for point in board.candidates().iter() {
            let mut logit = KILLER_BONUS * i32::from(Some(point) == killer);
            for (role, colour) in [mover, mover.other()].into_iter().enumerate() {
                logit +=
                    i32::from(table.combinations[role][board.combination(point, colour).index()]);
                logit += i32::from(distances[role][point.index()]);
            }
            top = top.max(logit);
            moves.push(ScoredMove::new(point, logit));
        }

        let query = affine(&network.to_query, &accumulator.hidden, V::load(&network.query_bias));
        let query = from_perspective(query, mover);
        for scored in moves.partition(top.saturating_sub(SHORTLIST)) {
            let gain = move_features::<V>(scored.point(), board, network, accumulator).dot(query);
            *scored = ScoredMove::new(scored.point(), scored.logit() + gain / HEAD_UNIT);
        }
        moves.finish();
    }
}

/// What a move is good for, which the position's query then weighs.
#[inline(always)]
fn move_features<V: Vector>(
    point: Point,
    board: &SearchBoard,
    network: &Network,
    accumulator: &Accumulator,
) -> V {
    let shapes = board.shapes(point);
    let gates = &network.move_gates[board.to_move() as usize];
    let mut features: V = network.move_embeddings.of(shapes.combinations);
    for (direction, line) in lines_through(point).into_iter().enumerate() {
        let gate = V::load(&gates[shapes.entry(direction)]);
        features = features.plus(accumulator.line::<V>(line).relu().times(gate));
    }
    features.relu()
}
