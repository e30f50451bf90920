//! `solver`: exact play with open hands.

use arena_core::model::{
    Agent, AgentType, Context, Fault, Lookup, Params, Position, Problem, Seat,
};

use crate::doudizhu::DouDizhu;
use crate::doudizhu::endgame::{Limit, Solver};
use crate::doudizhu::rules::{Move, View};

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Plays exactly, with a transposition table (two players)";
    AgentType::new("solver", help, |_, _| ExactPlayer::default())
        .resolve(needs_open_hands)
        .counters(&["nodes"])
}

pub(super) fn needs_open_hands(
    game: &DouDizhu,
    _: &mut Params,
    _: &mut Lookup,
) -> Result<(), Problem> {
    let message = "this agent needs open hands; set `players = 2` under [setup], or use `expert`";
    if game.players == 2 { Ok(()) } else { Err(Problem::new("type", message)) }
}

#[derive(Default)]
pub(super) struct ExactPlayer {
    solver: Solver,
    /// Whether the last choice forces a win.
    wins: Option<bool>,
}

impl Agent<DouDizhu> for ExactPlayer {
    fn start(&mut self, _: &DouDizhu, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.solver.reset();
        self.wins = None;
        Ok(())
    }

    fn choose(&mut self, _: &DouDizhu, view: View, context: &mut Context) -> Result<Move, Fault> {
        let table = view.open_table().expect("the set-up has two players");
        let before = self.solver.nodes;
        let best = self.solver.best_play(&table, Limit::until(context.cancel_flag()));
        context.count(0, self.solver.nodes - before);
        let (play, wins) = best.ok_or_else(Fault::cancelled)?;
        self.wins = Some(wins);
        Ok(Move::Play(play))
    }

    fn explain(&self, answer: &mut Position) {
        if let Some(wins) = self.wins {
            answer.insert("value".to_owned(), if wins { 1 } else { -1 }.into());
        }
    }
}
