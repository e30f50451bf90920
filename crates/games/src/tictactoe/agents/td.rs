//! `td`: greedy play from a policy that is learned by self-play, or read from a file.

use std::sync::Arc;

use arena_core::model::{
    Agent, AgentType, Attachment, Context, Fault, FaultKind, Param, Params, Position, Preparation,
    Problem, Statistic, Trained, TrainingSummary,
};
use arena_core::text::words;

use crate::tictactoe::board::{Board, Square};
use crate::tictactoe::learner::Learner;
use crate::tictactoe::{MARKS, Policy, Rival, TicTacToe, Training};

pub(super) fn agent_type() -> AgentType<TicTacToe> {
    let help = "Learns the values of boards by self-play, then plays greedily";
    AgentType::prepared_in_stages("td", help, "episodes", |_, params| {
        let mut learner = Learner::new(Training::new(params));
        let saved = params.attachment("policy").map(read).transpose();
        let saved = saved.map_err(|message| Fault::new(FaultKind::Unusable, message))?;

        Ok(move |_: &TicTacToe, episodes, preparation: &Preparation| {
            if saved.is_none() {
                let progress = |done| preparation.progress("training", done, episodes);
                learner.train_to(episodes, progress)?;
            }

            let policy = Arc::new(saved.as_ref().unwrap_or(&learner.policy).clone());
            Ok(move |_: &TicTacToe| Greedy { policy: Arc::clone(&policy), value: 0.0 })
        })
    })
    .params(Training::params())
    .params([Param::file("policy", "A file from `arena train` to play instead of training")])
    .resolve(|_, params, _| resolve(params))
    .trained_by([], |_, params, preparation| train(&Training::new(params), preparation))
}

fn train(training: &Training, preparation: &Preparation) -> Result<Trained, Fault> {
    let policy = training.run(|done| preparation.progress("training", done, training.episodes))?;
    let summary = exact_chances(&policy, training.episodes);
    Ok(Trained { file: policy.to_text(training), summary: Some(summary) })
}

/// A policy's chances in each seat, against random and against perfect play.
fn exact_chances(policy: &Policy, episodes: u64) -> TrainingSummary {
    let mut rows = Vec::new();
    for (seat, mark) in MARKS.iter().enumerate() {
        for rival in [Rival::Random, Rival::Perfect] {
            let odds = policy.odds(seat, rival);
            rows.push(vec![
                Statistic::Label(mark.to_string()),
                Statistic::Label(rival.name().to_owned()),
                Statistic::Chance(odds.win),
                Statistic::Chance(odds.draw),
                Statistic::Chance(odds.loss),
                Statistic::Flag(policy.is_beatable(seat)),
            ]);
        }
    }

    TrainingSummary {
        title: format!("Exact chances after {}", words::counted(episodes, "episode")),
        columns: vec!["seat", "opponent", "win_rate", "draw_rate", "loss_rate", "beatable"],
        rows,
        notes: vec!["beatable: whether any line of play beats the policy in that seat.".to_owned()],
    }
}

fn resolve(params: &mut Params) -> Result<(), Problem> {
    let Some(file) = params.attachment("policy") else {
        return Training::resolve(params);
    };

    read(file).map_err(|message| Problem::new("policy", message))?;
    for Param { name, .. } in Training::params() {
        if params.is_given(&name) {
            let message = format!("a saved policy is not trained again; keep `policy` or `{name}`");
            return Err(Problem::new(&name, message));
        }
        // A default would show in tables as if the policy had been trained with it.
        params.values.remove(&name);
    }

    Ok(())
}

fn read(file: &Attachment) -> Result<Policy, String> {
    Policy::parse(file.text()).map_err(|cause| format!("cannot play {}: {cause}", file.name()))
}

struct Greedy {
    policy: Arc<Policy>,
    value: f64,
}

impl Agent<TicTacToe> for Greedy {
    fn choose(&mut self, _: &TicTacToe, board: &Board, _: &mut Context) -> Result<Square, Fault> {
        let (cell, value) = self.policy.best(*board);
        self.value = value;
        Ok(cell)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.value.into());
    }
}
