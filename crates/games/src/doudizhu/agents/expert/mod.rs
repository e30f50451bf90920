//! `expert`: a self-taught network proposes plays, and a search tries them in guesses at
//! the hidden hands that fit the play so far. With open hands it looks for a proven win.

mod belief;
mod features;
mod judge;
mod network;
mod playout;
mod rules_of_thumb;
mod search;
mod tells;
#[cfg(test)]
mod tests;
mod training;
mod vectors;
mod weights;
mod world;

use arena_core::model::{
    Agent, AgentType, Context, Fault, Param, Params, Position, Preparation, Problem, Rng, Trained,
};
pub use training::Training;

use self::judge::{Goal, Judge};
use self::search::Search;
use self::weights::Weights;
use self::world::World;
use super::bidding;
use crate::doudizhu::DouDizhu;
use crate::doudizhu::cards::Hand;
use crate::doudizhu::rules::state::Move;
use crate::doudizhu::rules::table::CardPlay;
use crate::doudizhu::rules::view::View;

/// The chance of winning as landlord that each bid needs, with three players and with four. The
/// three-player network has practised against weaker agents too, so its chances run high.
const BID_CHANCES: [[f32; 3]; 2] = [[0.56, 0.61, 0.66], [0.5, 0.55, 0.6]];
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
            chance: None,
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
    .trained_by(training_settings(), train)
    .resolve(|game, params, _| weights(game, params).map(drop))
    .counters(&["nodes"])
    .keeps_moves()
    .revision(2)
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
    chance: Option<f32>,
}

impl Agent<DouDizhu> for Expert {
    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        let before = self.search.judge.nodes;
        let choice = if let Some(auction) = view.auction() {
            let chance = chance_as_landlord(view, &mut self.search.judge, context.rng());
            let needs = BID_CHANCES[usize::from(view.players() == 4)];
            bidding::up_to(needs.partition_point(|&needed| needed <= chance) as u8, auction)
        } else {
            let (play, chance) = self.search.best_play(view, self.budget, context);
            self.chance = Some(chance);
            Move::Play(play)
        };
        context.count(0, self.search.judge.nodes - before);
        Ok(choice)
    }

    fn explain(&self, answer: &mut Position) {
        if let Some(chance) = self.chance {
            // On the solver's scale, from -1 for a sure loss to 1 for a sure win.
            let value = ((2.0 * f64::from(chance) - 1.0) * 1000.0).round() / 1000.0;
            answer.insert("value".to_owned(), value.into());
        }
    }
}

fn chance_as_landlord(view: View, judge: &mut Judge, rng: &mut Rng) -> f32 {
    let guess = |_| {
        let mut hands = view.guess_hands(rng);
        let seat = view.seat();
        let kitty = hands.iter().fold(view.rules().deck(), |left: Hand, &hand| left - hand);
        hands[seat] += kitty;
        let table = CardPlay::new(view.players(), hands, seat, seat);
        judge.rate(&World::new(table, kitty), Goal::Win).chance()
    };
    (0..BID_GUESSES).map(guess).sum::<f32>() / f32::from(BID_GUESSES)
}

fn training_settings() -> [Param; 3] {
    [
        Param::int("games", 1..=1_000_000_000_000, "Games to learn from").computed_default(
            "2400000 for three players, 600000 for four, and 20000 with `network`",
        ),
        Param::int("training_seed", i64::MIN..=i64::MAX, "Seeds the first weights and the games")
            .default(1),
        Param::file(
            "network",
            "Keep this file's network, and learn only to infer the hidden hands",
        ),
    ]
}

fn train(game: &DouDizhu, params: &Params, preparation: &Preparation) -> Result<Trained, Fault> {
    let network = params.attachment("network");
    let games = match (params.get("games"), network, game.players) {
        (Some(_), ..) => params.int("games") as u64,
        (None, Some(_), _) => 20_000,
        (None, None, 3) => 2_400_000,
        (None, None, _) => 600_000,
    };

    let mut training =
        Training::new(game.players, games, params.int("training_seed").cast_unsigned());
    if let Some(file) = network {
        training = training.keeping_network(file.text()).map_err(|cause| {
            let fix = format!("give --network a file of weights for {} players", game.players);
            Problem::new("network", format!("{}: {cause}; {fix}", file.name()))
        })?;
    }

    let progress = |done, total| _ = preparation.progress("training", done, total);
    let weights = training.run(preparation.cancel_flag(), progress).ok_or_else(Fault::cancelled)?;
    Ok(Trained { file: weights.to_text(), summary: None })
}
