//! `fsm`: a state machine of two levels. The first is active when leading and passive when
//! answering; the second splits the hand afresh and picks the play, with a fuzzy urge to win the
//! trick.

use arena_core::model::{AgentType, Context};

use super::{Heuristic, Strategy, cheapest_reply, lowest_piece, split_after};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::evaluation::{CategoryWeights, Split};
use crate::doudizhu::rules::{Choices, Play, RANKS, View};

pub(crate) fn agent_type() -> AgentType<DouDizhu> {
    let help = "An active and passive state machine with fuzzy urgency, which spares its partner";
    AgentType::new("fsm", help, |_, _| Heuristic(StateMachine))
}

struct StateMachine;

impl Strategy for StateMachine {
    fn play(&mut self, view: View, _: &mut Context) -> Play {
        let split = split_after(view, Play::PASS, &CategoryWeights::STANDARD);
        if view.choices().is_lead() {
            lowest_piece(&split, view.shortest_opponent())
        } else {
            passive(view, &split)
        }
    }
}

fn passive(view: View, split: &Split) -> Play {
    if view.partner_holds_trick() {
        return Play::PASS;
    }

    let pieces = split.pieces.len();
    let danger = (7.0 - f64::from(view.shortest_opponent())) / 5.0;
    let hope = (4.0 - pieces as f64) / 2.0;
    let urgency = danger.max(hope).clamp(0.0, 1.0);
    let (reply, cost) = cheapest_reply(view, |play| {
        let after = split_after(view, play, &CategoryWeights::STANDARD).pieces.len();
        reply_cost(&view.choices(), play, pieces, after)
    });
    if cost < 2.0 + 2.0 * urgency { reply } else { Play::PASS }
}

/// The pieces that a reply adds to the hand, plus its rank, plus 2 if it spends or breaks a bomb.
pub(super) fn reply_cost(choices: &Choices, reply: Play, before: usize, after: usize) -> f64 {
    let rocket = choices.variant.rocket().cards;
    let used = reply.cards.ranks();
    let spends_bomb = !(choices.hand.at_least(4) & used).is_empty()
        || (choices.hand.contains(rocket) && !(rocket.ranks() & used).is_empty());
    let added = (after + 1) as f64 - before as f64;
    added + f64::from(reply.rank) / RANKS as f64 + 2.0 * f64::from(spends_bomb)
}
