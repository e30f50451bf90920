//! `lead`: opens the game with its low, middle or high card, and then plays exactly.

use arena_core::model::{Agent, AgentType, Context, Fault, Param, Params, Position, Seat};

use super::solver::{ExactPlayer, needs_open_hands};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::rules::{Hand, Kind, Move, Shape, View};

const CARDS: &[&str] = &["low", "middle", "high"];

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Opens with its low, middle or high card, then plays exactly (two players)";
    let card = Param::choice("card", CARDS, "Which card opens the game").default("middle");
    AgentType::new("lead", help, |_, params: &Params| {
        let halves = CARDS.iter().position(|&card| card == params.text("card")).unwrap_or(1);
        Lead { halves, exact: ExactPlayer::default() }
    })
    .params([card])
    .resolve(needs_open_hands)
    .counters(&["nodes"])
}

struct Lead {
    /// How far up the sorted hand the opening card lies, in halves of the way.
    halves: usize,
    exact: ExactPlayer,
}

impl Agent<DouDizhu> for Lead {
    fn start(&mut self, game: &DouDizhu, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.exact.start(game, seat, context)
    }

    fn choose(
        &mut self,
        game: &DouDizhu,
        view: View,
        context: &mut Context,
    ) -> Result<Move, Fault> {
        let index = usize::from(view.hand().len() - 1) * self.halves / 2;
        let is_first_turn = view.plays().next().is_none();
        if is_first_turn && let Some(rank) = view.hand().cards().nth(index) {
            return Ok(Move::Play(Shape::single(Kind::Solo).at(rank, Hand::EMPTY)));
        }
        self.exact.choose(game, view, context)
    }

    fn explain(&self, answer: &mut Position) {
        self.exact.explain(answer);
    }
}
