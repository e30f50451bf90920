//! `expert`: plays by the [engine](crate::doudizhu::engine), a Monte Carlo search over guesses at
//! the hidden hands, and bids by its network's chance of winning as landlord.

use arena_core::model::maths::rounded;
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Params, Position, Problem, Rng};

use super::bidding;
use crate::doudizhu::engine::determinisation::Determinisation;
use crate::doudizhu::engine::evaluator::{Evaluator, Goal};
use crate::doudizhu::engine::search::Search;
use crate::doudizhu::engine::weights::Weights;
use crate::doudizhu::rules::{CardPlay, Move, View};
use crate::doudizhu::{DouDizhu, training};

/// The chance of winning as landlord that each bid needs. The networks were trained against weaker
/// agents too, so their chances run high.
const THREE_PLAYER_BIDS: [f32; 3] = [0.56, 0.61, 0.66];
const FOUR_PLAYER_BIDS: [f32; 3] = [0.5, 0.55, 0.6];
/// How many guesses at the landlord's extra cards that chance is the mean of.
const BID_GUESSES: u8 = 24;

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let help =
        "Searches inferred hidden hands with a self-taught network, for the win or the stake";
    AgentType::prepared("expert", help, |game: &DouDizhu, params: &Params, _| {
        let weights = weights(game, params)?;
        let budget = params.int("budget") as u64;
        // Bombs do not raise the stake of four players.
        let is_raised = params.text("goal") == "stake" && game.players < 4;
        let goal = if is_raised { Goal::Stake } else { Goal::Win };
        Ok(move |_: &DouDizhu| Expert {
            budget,
            search: Search::new(weights.clone(), goal),
            win_chance: None,
        })
    })
    .params([
        Param::int(
            "budget",
            0..=1_000_000_000,
            "Nodes for each move; 0 plays by the network alone",
        )
        .default(20_000),
        Param::file("weights", "A file from `arena train doudizhu`").computed_default("built in"),
        Param::choice(
            "goal",
            &["win", "stake"],
            "Play to win most often, or to win most, as bombs double the stake",
        )
        .default("win"),
    ])
    .trained_by(training::settings(), training::train)
    .resolve(|game, params, _| weights(game, params).map(drop))
    .counters(&["nodes"])
    .keeps_moves()
    .revision(3)
}

fn weights(game: &DouDizhu, params: &Params) -> Result<Weights, Problem> {
    let players = game.players.max(3);
    let Some(file) = params.attachment("weights") else {
        return Ok(Weights::built_in(players));
    };

    Weights::from_text(players, file.text()).map_err(|cause| {
        let fix = format!("make the file with `arena train doudizhu --players {players}`");
        Problem::new("weights", format!("{}: {cause}; {fix}", file.name()))
    })
}

struct Expert {
    budget: u64,
    search: Search,
    /// The chance of winning after the last play.
    win_chance: Option<f32>,
}

impl Agent<DouDizhu> for Expert {
    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        let before = self.search.evaluator.nodes;
        let choice = if let Some(auction) = view.auction() {
            let win_chance = chance_as_landlord(view, &mut self.search.evaluator, context.rng());
            let thresholds = if view.players() == 4 { FOUR_PLAYER_BIDS } else { THREE_PLAYER_BIDS };
            let bid = thresholds.partition_point(|&needed| needed <= win_chance);
            bidding::up_to(bid as u8, auction)
        } else {
            let (play, win_chance) = self.search.best_play(view, self.budget, context);
            self.win_chance = Some(win_chance);
            Move::Play(play)
        };
        context.count(0, self.search.evaluator.nodes - before);
        Ok(choice)
    }

    fn explain(&self, answer: &mut Position) {
        if let Some(win_chance) = self.win_chance {
            // On the solver's scale, from -1 for a sure loss to 1 for a sure win.
            let value = rounded(2.0 * f64::from(win_chance) - 1.0, 3);
            answer.insert("value".to_owned(), value.into());
        }
    }
}

/// The network's chance of winning with this hand as landlord, over guesses at the extra cards.
fn chance_as_landlord(view: View, evaluator: &mut Evaluator, rng: &mut Rng) -> f32 {
    let guess = |_| {
        let mut hands = view.guess_hands(rng);
        let seat = view.seat();
        let kitty = view.variant().deck() - hands.into_iter().sum();
        hands[seat] += kitty;
        let table = CardPlay::new(view.players(), hands, seat, seat);
        evaluator.evaluate(&Determinisation::new(table, kitty), Goal::Win).win_chance()
    };
    (0..BID_GUESSES).map(guess).sum::<f32>() / f32::from(BID_GUESSES)
}
