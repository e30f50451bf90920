//! The agents that play by hand-written rules, and what they share.

pub(super) mod control;
pub(super) mod fsm;
pub(super) mod split;
pub(super) mod tree;

use arena_core::model::{Agent, Context, Fault};

use super::bidding;
use crate::doudizhu::DouDizhu;
use crate::doudizhu::evaluation::{CategoryWeights, Split};
use crate::doudizhu::rules::{Kind, Move, Play, View};

/// A way to play the cards. [`Heuristic`] adds the bidding, and going out when that is legal.
trait Strategy: Send {
    fn play(&mut self, view: View, context: &mut Context) -> Play;
}

struct Heuristic<S>(S);

impl<S: Strategy> Agent<DouDizhu> for Heuristic<S> {
    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        if let Some(auction) = view.auction() {
            return Ok(bidding::up_to(bidding::by_points(view), auction));
        }

        let choices = view.choices();
        let play = match choices.whole_hand() {
            Some(play) => play,
            None if choices.must_pass() => Play::PASS,
            None => self.0.play(view, context),
        };
        Ok(Move::Play(play))
    }
}

/// The split of what the seat holds after `play`; after a pass, that is its whole hand.
fn split_after(view: View, play: Play, weights: &CategoryWeights) -> Split {
    let bombs_left = view.bombs_left() - u8::from(play.is_bomb());
    Split::new(view.variant(), view.hand() - play.cards, weights, bombs_left)
}

/// The piece that starts lowest, bombs last. Against an opponent's last card, solos come after
/// the other pieces, and from the top down.
fn lowest_piece(split: &Split, shortest_opponent: u8) -> Play {
    let order = |piece: &&Play| {
        let is_risky = shortest_opponent == 1 && piece.kind() == Kind::Solo;
        let rank = i16::from(piece.rank);
        (piece.is_bomb(), is_risky, if is_risky { -rank } else { rank })
    };
    *split.pieces.iter().min_by_key(order).expect("a player on turn has cards")
}

/// The first of the replies that cost least, with its cost.
fn cheapest_reply(view: View, mut cost_of: impl FnMut(Play) -> f64) -> (Play, f64) {
    let mut cheapest = Play::PASS;
    let mut least_cost = f64::INFINITY;
    view.choices().for_each(|play| {
        if play.is_pass() {
            return;
        }
        let cost = cost_of(play);
        if cost < least_cost {
            cheapest = play;
            least_cost = cost;
        }
    });
    (cheapest, least_cost)
}
