//! `control`: plays by control power and resource consumption R.

use arena_core::model::{AgentType, Context};

use super::{Heuristic, Policy, cheapest_reply, lowest_piece, split_after};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::cards::Hand;
use crate::doudizhu::cards::pieces::{Bases, Split, has_control, resource};
use crate::doudizhu::cards::play::Play;
use crate::doudizhu::rules::view::View;

/// An opponent with this few cards is stopped at any cost.
const DANGER: u8 = 3;

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Keeps its resource consumption R high, and spends control to regain the lead";
    AgentType::new("control", help, |_, _| Heuristic(Control))
}

struct Control;

impl Policy for Control {
    fn play(&mut self, view: View, _: &mut Context) -> Play {
        let split = split_after(view, Play::PASS, &Bases::STANDARD);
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
    if let (0 | 1, Some(control)) = (losers.clone().count(), controls.clone().next()) {
        return control;
    }

    // Shedding the piece with the lowest R raises the hand's most, and more so if a control of
    // the same shape will win the lead back.
    let kept = |piece: &Play| {
        let regained = controls.clone().any(|control| control.shape == piece.shape);
        resource(*piece, unseen) - 0.25 * f64::from(regained)
    };

    let best = losers.min_by(|a, b| kept(a).total_cmp(&kept(b)));
    let best = best.filter(|_| view.shortest_opponent() > 1);
    best.unwrap_or_else(|| lowest_piece(split, view.shortest_opponent()))
}

/// Plays the reply that costs the least R, if the chance of the lead is worth that much.
fn answer(view: View, split: &Split, unseen: Hand) -> Play {
    if view.partner_holds_trick() {
        return Play::PASS;
    }

    let now = split.resource(unseen);
    let (reply, cost) = cheapest_reply(view, |play| {
        now - split_after(view, play, &Bases::STANDARD).resource(unseen) + f64::from(play.is_bomb())
    });

    // The lead lets it shed its worst piece, which is worth up to 1.
    let worth = if has_control(reply, unseen) { 1.5 } else { 0.5 };
    if cost <= worth || view.shortest_opponent() <= DANGER { reply } else { Play::PASS }
}
