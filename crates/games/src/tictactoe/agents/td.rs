//! `td`: greedy play from a policy that is learned by self-play, or read from a file.

use std::sync::Arc;

use arena_core::model::{
    Agent, AgentType, Attachment, Context, Fault, Param, Params, Position, Preparation, Problem,
};

use crate::tictactoe::TicTacToe;
use crate::tictactoe::rules::{Board, Square};
use crate::tictactoe::training::{self, Learner, Policy, Training};

pub(super) fn agent_type() -> AgentType<TicTacToe> {
    let help = "Learns the values of boards by self-play, then plays greedily";
    AgentType::prepared_in_stages("td", help, "episodes", |_, params| {
        let mut learner = Learner::new(Training::new(params));
        let saved = params.attachment("policy").map(read).transpose()?;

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
    .trained_by([], |_, params, preparation| training::train(params, preparation))
}

fn resolve(params: &mut Params) -> Result<(), Problem> {
    let Some(file) = params.attachment("policy") else {
        return Training::resolve(params);
    };

    read(file)?;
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

fn read(file: &Attachment) -> Result<Policy, Problem> {
    let problem = |cause| Problem::new("policy", format!("cannot play {}: {cause}", file.name()));
    Policy::parse(file.text()).map_err(problem)
}

struct Greedy {
    policy: Arc<Policy>,
    value: f64,
}

impl Agent<TicTacToe> for Greedy {
    fn choose(&mut self, _: &TicTacToe, board: &Board, _: &mut Context) -> Result<Square, Fault> {
        let (square, value) = self.policy.best(*board);
        self.value = value;
        Ok(square)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.value.into());
    }
}
