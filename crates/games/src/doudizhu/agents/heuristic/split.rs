//! `split`: plays so as to keep the value of its weighted greedy split.

use arena_core::model::{AgentType, Context, Param, Params};

use super::{Heuristic, Strategy, cheapest_reply, lowest_piece, split_after};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::evaluation::CategoryWeights;
use crate::doudizhu::rules::{Play, View};

pub(crate) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Splits its hand into the heaviest plays, and keeps that split's value";
    let param = |(name, default): (&'static str, i32)| {
        Param::int(name, 0..=10_000, "The weight of each card in this category")
            .default(i64::from(default))
    };

    AgentType::new("split", help, |_, params: &Params| {
        let weights = CategoryWeights::NAMES.map(|name| params.int(name) as i32);
        Heuristic(Greedy(CategoryWeights(weights)))
    })
    .params(CategoryWeights::NAMES.into_iter().zip(CategoryWeights::STANDARD.0).map(param))
}

struct Greedy(CategoryWeights);

impl Strategy for Greedy {
    fn play(&mut self, view: View, _: &mut Context) -> Play {
        let weights = &self.0;
        let split = split_after(view, Play::PASS, weights);
        if view.choices().is_lead() {
            return lowest_piece(&split, view.shortest_opponent());
        }
        if view.partner_holds_trick() {
            return Play::PASS;
        }

        // Bombs are listed last, so one is played only if every other reply destroys value.
        let (reply, destroyed) = cheapest_reply(view, |play| {
            let kept = weights.weight(play) + split_after(view, play, weights).value;
            (split.value - kept).max(0).into()
        });

        if destroyed <= weights.weight(reply).into() || view.shortest_opponent() <= 2 {
            reply
        } else {
            Play::PASS
        }
    }
}
