//! `control`: plays by control power and resource consumption R.

use arena_core::model::{AgentType, Context};

use super::{Heuristic, Strategy, cheapest_reply, lowest_piece, split_after};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::evaluation::{CategoryWeights, Split, has_control, resource};
use crate::doudizhu::rules::{Hand, Play, View};

/// An opponent with this few cards is stopped at any cost.
const DANGER: u8 = 3;

pub(crate) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Keeps its resource consumption R high, and spends control to regain the lead";
    AgentType::new("control", help, |_, _| Heuristic(Control))
}

struct Control;

impl Strategy for Control {
    fn play(&mut self, view: View, _: &mut Context) -> Play {
        let split = split_after(view, Play::PASS, &CategoryWeights::STANDARD);
        let unseen = view.unseen();
        if view.choices().is_lead() {
            lead(view, &split, unseen)
        } else {
            answer(view, &split, unseen)
        }
    }
}

fn lead(view: View, split: &Split, unseen: Hand) -> Play {
    let pieces = split.pieces.iter().copied();
    let controls = pieces.clone().filter(|&piece| has_control(piece, unseen) && !piece.is_bomb());
    let losers = pieces.filter(|&piece| !has_control(piece, unseen) && !piece.is_bomb());

    // With one loser left, the controls keep the lead until it is the last play.
    if losers.clone().count() <= 1
        && let Some(control) = controls.clone().next()
    {
        return control;
    }

    // Shedding the piece with the lowest R raises the hand's most, and more so if a control of
    // the same shape will win the lead back.
    let value_of_keeping = |piece: &Play| {
        let regained = controls.clone().any(|control| control.shape == piece.shape);
        resource(*piece, unseen) - 0.25 * f64::from(regained)
    };

    match losers.min_by(|a, b| value_of_keeping(a).total_cmp(&value_of_keeping(b))) {
        Some(weakest) if view.shortest_opponent() > 1 => weakest,
        _ => lowest_piece(split, view.shortest_opponent()),
    }
}

/// Plays the reply that costs the least R, if the chance of the lead is worth that much.
fn answer(view: View, split: &Split, unseen: Hand) -> Play {
    if view.partner_holds_trick() {
        return Play::PASS;
    }

    let now = split.resource(unseen);
    let (reply, cost) = cheapest_reply(view, |play| {
        let after = split_after(view, play, &CategoryWeights::STANDARD).resource(unseen);
        now - after + f64::from(play.is_bomb())
    });

    // The lead lets it shed its worst piece, which is worth up to 1.
    let worth = if has_control(reply, unseen) { 1.5 } else { 0.5 };
    if cost <= worth || view.shortest_opponent() <= DANGER { reply } else { Play::PASS }
}
