//! `td`: greedy play from a policy that is learned once a cell, or read from a file.

use std::sync::Arc;

use crate::games::tictactoe::board::{Board, Square};
use crate::games::tictactoe::{Policy, TicTacToe, Training};
use crate::model::{
    Agent, AgentType, Attachment, Context, Fault, FaultKind, Param, Params, Position, Preparation,
    Problem,
};

pub(super) fn agent_type() -> AgentType<TicTacToe> {
    let help = "Learns the values of boards by self-play, then plays greedily";
    AgentType::prepared("td", help, |_, params, preparation| {
        let policy = Arc::new(obtain(params, preparation)?);
        Ok(move |_: &TicTacToe| Greedy { policy: Arc::clone(&policy), value: 0.0 })
    })
    .params(Training::params())
    .params([Param::file("policy", "A file from `arena train` to play instead of training")])
    .resolve(|_, params, _| resolve(params))
}

fn resolve(params: &mut Params) -> Result<(), Problem> {
    let Some(file) = params.attachment("policy") else {
        return Training::resolve(params);
    };

    read(file).map_err(|message| Problem::new("policy", message))?;
    for Param { name, .. } in Training::params() {
        if params.is_given(name) {
            let message = format!("a saved policy is not trained again; keep `policy` or `{name}`");
            return Err(Problem::new(name, message));
        }
        // A default would show in tables as if the policy had been trained with it.
        params.values.remove(name);
    }

    Ok(())
}

fn read(file: &Attachment) -> Result<Policy, String> {
    Policy::parse(file.text()).map_err(|cause| format!("cannot play {}: {cause}", file.name()))
}

fn obtain(params: &Params, preparation: &Preparation) -> Result<Policy, Fault> {
    if let Some(file) = params.attachment("policy") {
        return read(file).map_err(|message| Fault::new(FaultKind::Unusable, message));
    }
    let training = Training::new(params);
    training.run(|done| preparation.progress("training", done, training.episodes))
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
