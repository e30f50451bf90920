//! The agents that play the other side of an environment.

use std::sync::atomic::AtomicBool;

use super::table::Table;
use crate::model::{
    Agent, AgentFactory, BoxedAgent, Context, Error, Fault, Game, Outcome, Rng, Seat, Team,
};
use crate::play::{Conditions, Lineup, Seating, TypedRules};

pub(super) struct Opponent<G: Game> {
    /// That of this game, in which the learner is the agent.
    pub lineup: Lineup,
    /// One for each seat of the larger side.
    agents: Vec<BoxedAgent<G>>,
    /// The legal actions of all seats in this game.
    pub actions: Vec<u32>,
    rng: Rng,
}

impl<G: Game> Opponent<G> {
    pub fn new(game: &G, make: &AgentFactory<G>) -> Self {
        let agents = (1..game.seats()).map(|_| make(game)).collect();
        Self {
            lineup: Seating::First.lineup(0),
            agents,
            actions: Vec::new(),
            rng: Rng::from_seed(0),
        }
    }

    pub fn start(
        &mut self,
        game: &G,
        conditions: &Conditions,
        run: u64,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        self.lineup = conditions.seating.lineup(run);
        self.rng = conditions.agents_stream(run);
        let mut context = Context::new(&mut self.rng, cancel);
        for seat in 0..game.seats() {
            match agent_in(&mut self.agents, self.lineup, seat) {
                Some(agent) => agent.start(game, seat, &mut context).map_err(opponent_failed)?,
                // In a run an outside agent takes its seed here, before the opponent draws.
                None => _ = context.rng().next_u32(),
            }
        }
        Ok(())
    }

    /// Plays until it is the learner's turn, or the game is over.
    pub fn answer(
        &mut self,
        rules: &TypedRules<G>,
        table: &mut Table<G>,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        while let Some((seat, mv)) = self.choose(game, &table.state, cancel)? {
            let action = (rules.encoding().action)(game, &table.state, seat, mv);
            self.actions.push(action as u32);
            table.play(game, mv);
        }
        Ok(())
    }

    /// Tells each of its agents the `result` of its seat.
    pub fn finish(&mut self, game: &G, result: impl Fn(Seat) -> Outcome) {
        for seat in 0..game.seats() {
            if let Some(agent) = agent_in(&mut self.agents, self.lineup, seat) {
                agent.finish(game, result(seat));
            }
        }
    }

    /// The seat to move and its move, if that seat is the opponent's.
    pub fn choose(
        &mut self,
        game: &G,
        state: &G::State,
        cancel: &AtomicBool,
    ) -> Result<Option<(Seat, G::Move)>, Error> {
        let Some(seat) = game.turn(state) else { return Ok(None) };
        let Some(agent) = agent_in(&mut self.agents, self.lineup, seat) else { return Ok(None) };

        let mut context = Context::new(&mut self.rng, cancel);
        let chosen = agent.choose(game, game.view(state, seat), &mut context);
        if context.cancelled() {
            return Err(Error::Interrupted);
        }
        Ok(Some((seat, chosen.map_err(opponent_failed)?)))
    }
}

/// The agent in a seat, if the opponent holds that.
#[inline]
fn agent_in<G: Game>(
    agents: &mut [BoxedAgent<G>],
    lineup: Lineup,
    seat: Seat,
) -> Option<&mut BoxedAgent<G>> {
    agents.get_mut(lineup.copy(seat)).filter(|_| lineup.team(seat) == Team::Opponent)
}

#[cold]
fn opponent_failed(fault: Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
