//! The heuristic agents, as models of opponents who do not play as the network does.

use arena_core::model::{Agent, Context, Defined, Rng};

use crate::doudizhu::DouDizhu;
use crate::doudizhu::rules::{Deal, Move, Play, State, View};

const AGENTS: [&str; 3] = ["fsm", "split", "control"];

/// One play in this many is made at random, so that nothing about these players is certain.
const RANDOM_PLAY_ONE_IN: u32 = 25;

pub(crate) struct HeuristicOpponents {
    game: DouDizhu,
    agents: Vec<Box<dyn Agent<DouDizhu>>>,
}

impl HeuristicOpponents {
    pub fn new(players: usize) -> Self {
        let game = DouDizhu { players, bidding: false, deal: Deal::Full };
        let definition = DouDizhu::definition();
        let build = |name| definition.build_agent(&game, name, |defaults| defaults);
        let agents = AGENTS.map(|name| build(name).expect("the defaults make an agent"));
        Self { game, agents: agents.into() }
    }

    /// One of the agents at random.
    pub fn pick(rng: &mut Rng) -> usize {
        rng.below(AGENTS.len() as u32) as usize
    }

    /// What that agent plays for the seat to move.
    pub fn play(&mut self, agent: usize, state: &State, context: &mut Context) -> Play {
        let view = View::new(state, state.table.turn());
        if context.rng().below(RANDOM_PLAY_ONE_IN) == 0 {
            return context.rng().pick(&view.choices().list());
        }

        match self.agents[agent].choose(&self.game, view, context) {
            Ok(Move::Play(play)) => play,
            _ => unreachable!("a heuristic agent always plays once the auction is over"),
        }
    }
}
