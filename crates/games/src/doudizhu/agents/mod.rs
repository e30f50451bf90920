//! The agents, and what the heuristic ones share.

mod bidding;
mod control;
mod expert;
mod fsm;
mod lead;
mod solver;
mod split;
mod team;
mod tree;

use arena_core::model::{Agent, AgentType, Context, Fault};
pub use expert::Training;

use super::DouDizhu;
use super::cards::pieces::{Bases, Split};
use super::cards::play::{Kind, Play};
use super::rules::state::Move;
use super::rules::view::View;

pub(super) fn all() -> Vec<AgentType<DouDizhu>> {
    let mut agents = single_agents();
    agents.push(team::agent_type());
    agents
}

fn single_agents() -> Vec<AgentType<DouDizhu>> {
    vec![
        split::agent_type(),
        fsm::agent_type(),
        control::agent_type(),
        tree::agent_type(),
        lead::agent_type(),
        solver::agent_type(),
        expert::agent_type(),
    ]
}

/// A way to play the cards. [`Heuristic`] adds the bidding, and going out when that is legal.
trait Policy: Send {
    fn play(&mut self, view: View, context: &mut Context) -> Play;
}

struct Heuristic<P>(P);

impl<P: Policy> Agent<DouDizhu> for Heuristic<P> {
    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        if let Some(auction) = view.auction() {
            return Ok(bidding::up_to(bidding::by_points(view), auction));
        }

        let choices = view.choices();
        Ok(Move::Play(match choices.whole_hand() {
            Some(play) => play,
            None if choices.must_pass() => Play::PASS,
            None => self.0.play(view, context),
        }))
    }
}

/// The split of what the seat holds after `play`; after a pass, that is its whole hand.
fn split_after(view: View, play: Play, bases: &Bases) -> Split {
    let bombs_left = view.bombs_left() - u8::from(play.is_bomb());
    Split::new(view.rules(), view.hand() - play.cards, bases, bombs_left)
}

/// The piece that starts lowest, bombs last. Against an opponent's last card, solos come after
/// the other pieces, and from the top down.
fn lowest_piece(split: &Split, shortest_opponent: u8) -> Play {
    let order = |piece: &&Play| {
        let risky = shortest_opponent == 1 && piece.kind() == Kind::Solo;
        let rank = i16::from(piece.rank);
        (piece.is_bomb(), risky, if risky { -rank } else { rank })
    };
    *split.pieces.iter().min_by_key(order).expect("a player on turn has cards")
}

/// The first of the replies that cost least, with its cost.
fn cheapest_reply(view: View, mut cost: impl FnMut(Play) -> f64) -> (Play, f64) {
    let mut best = (Play::PASS, f64::INFINITY);
    view.choices().for_each(|play| {
        let cost = if play.is_pass() { f64::INFINITY } else { cost(play) };
        if cost < best.1 {
            best = (play, cost);
        }
    });
    best
}
