//! The policy: how likely each move is to be best.
//!
//! A table rates every point by its two crosses and its distance from the last two moves. Those
//! near the top get a second look, which reads the point's four lines and the hidden layer.

use std::f32::consts::LN_2;

use super::lanes::{Kernel, Vector};
use super::{BIT, MOVE_UNIT, Network, Sums, lines_through, through, turned};
use crate::gomoku::Point;
use crate::gomoku::engine::field::Field;
use crate::gomoku::engine::moves::{self, Moves, Rated};
use crate::gomoku::point::INDICES;

/// Points that the table rates within this of the best get the second look.
pub(in super::super) const SHORTLIST: i32 = 7 * BIT;
const KILLER_BONUS: i32 = BIT * 5 / 4;
/// The second look's result, for each step of a rating.
const SECOND_LOOK_UNIT: i32 = (MOVE_UNIT * MOVE_UNIT * LN_2) as i32 / BIT;

/// The kind of a position for the table: the mover faces a three, or else is behind, about level
/// or ahead. That tells it whether to defend or to attack.
#[inline]
pub(in super::super) fn situation(faces_three: bool, evaluation: i32) -> usize {
    match evaluation {
        _ if faces_three => 0,
        ..-100 => 1,
        -100..=250 => 2,
        _ => 3,
    }
}

/// Rating the candidates of a position. A rating is the binary logarithm of a move's chance, up to
/// a constant for the position.
pub(in super::super) struct Rating<'a> {
    pub field: &'a Field,
    pub network: &'a Network,
    /// They must have evaluated `field` last.
    pub sums: &'a Sums,
    /// The move that last refuted a position with as many stones.
    pub killer: Option<Point>,
    /// They must be empty.
    pub moves: &'a mut Moves,
}

impl Kernel for Rating<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { field, network, sums, killer, moves } = self;
        let mover = field.to_move();
        let last_moves = field.last_moves();
        let table = &network.ratings[situation(moves::faces_three(field), sums.evaluation)];
        let distances = [0, 1]
            .map(|role| &table.distances[role][INDICES - last_moves[role].index()..][..INDICES]);

        let mut top = i32::MIN;
        for point in moves::candidates(field).iter() {
            let mut rating = KILLER_BONUS * i32::from(Some(point) == killer);
            for (role, colour) in [mover, mover.other()].into_iter().enumerate() {
                rating += i32::from(table.crosses[role][field.cross(point, colour).combination()]);
                rating += i32::from(distances[role][point.index()]);
            }
            top = top.max(rating);
            moves.push(Rated::new(point, rating));
        }

        let aims = through(&network.to_aims, &sums.hidden, V::load(&network.aim_bias));
        let aims = turned(aims, mover);
        for rated in moves.bring_forward(top.saturating_sub(SHORTLIST)) {
            let gain = second_look::<V>(rated.point(), field, network, sums).dot(aims);
            *rated = Rated::new(rated.point(), rated.rating() + gain / SECOND_LOOK_UNIT);
        }
        moves.finish();
    }
}

/// What a move is good for, which the aims of the position then weigh.
#[inline(always)]
fn second_look<V: Vector>(point: Point, field: &Field, network: &Network, sums: &Sums) -> V {
    let shapes = field.shapes(point);
    let gates = &network.move_gates[field.to_move() as usize];
    let mut merits: V = network.move_terms.of(shapes.crosses);
    for (direction, line) in lines_through(point).into_iter().enumerate() {
        let gate = V::load(&gates[shapes.entry(direction)]);
        merits = merits.plus(sums.line::<V>(line).rectified().times(gate));
    }
    merits.rectified()
}
