//! `split`: plays so as to keep the value of its weighted greedy split.

use arena_core::model::{AgentType, Context, Param, Params};

use super::{Heuristic, Policy, cheapest_reply, lowest_piece, split_after};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::cards::pieces::Bases;
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::rules::view::View;

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Splits its hand into the heaviest plays, and keeps that split's value";
    let base = |(name, base): (&'static str, i32)| {
        Param::int(name, 0..=10_000, "The weight of each card in this category")
            .default(i64::from(base))
    };

    AgentType::new("split", help, |_, params: &Params| {
        Heuristic(Greedy(Bases(Bases::NAMES.map(|name| params.int(name) as i32))))
    })
    .params(Bases::NAMES.into_iter().zip(Bases::STANDARD.0).map(base))
}

struct Greedy(Bases);

impl Policy for Greedy {
    fn play(&mut self, view: View, _: &mut Context) -> Play {
        let bases = &self.0;
        let split = split_after(view, Play::PASS, bases);
        if view.choices().is_lead() {
            return lowest_piece(&split, view.shortest_opponent());
        }
        if view.partner_holds_trick() {
            return Play::PASS;
        }

        // Bombs are listed last, so one is played only if every other reply destroys value.
        let (reply, destroyed) = cheapest_reply(view, |play| {
            (split.value - bases.weight(play) - split_after(view, play, bases).value).max(0).into()
        });

        if destroyed <= bases.weight(reply).into() || view.shortest_opponent() <= 2 {
            reply
        } else {
            Play::PASS
        }
    }
}
