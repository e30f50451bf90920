//! A game with a person in one seat, played a move at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{AnyAgent, AnyState, PreparedCell, Rules};
use crate::model::position::unquoted;
use crate::model::{
    Context, Controls, Ending, Fault, Frame, Gesture, InputError, Legend, Rng, Seat, Side,
};
use crate::play::{Conditions, Seating};

/// Who is to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    /// The person.
    Person,
    /// An agent in another seat.
    Agent,
}

/// A person at a table, where one kind of agent holds any other seats.
pub struct Session {
    rules: Arc<dyn Rules>,
    conditions: Conditions,
    person: Seat,
    /// One for each seat but the person's.
    agents: Vec<Option<Box<dyn AnyAgent>>>,
    deals: u64,
    state: Box<dyn AnyState>,
    world: Rng,
    rng: Rng,
}

impl Session {
    /// The person takes the first seat of `side`.
    pub(super) fn new(cell: &PreparedCell, side: Side, seed: u64) -> Self {
        let rules = cell.rules.clone();
        let person = Seat::from(side == Side::Second).min(rules.seats() - 1);
        let agent = |seat| if seat == person { None } else { cell.agent() };
        let agents = (0..rules.seats()).map(agent).collect();

        let conditions = Conditions::new(seed, Seating::First);
        let (state, world) = rules.clone().deal(conditions, 0);
        let rng = conditions.agents_stream(0);
        Self { rules, conditions, person, agents, deals: 0, state, world, rng }
    }

    /// How the person enters moves.
    pub fn controls(&self) -> Controls {
        self.rules.controls()
    }

    /// What the tiles of the frames stand for.
    pub fn legend(&self) -> Legend {
        self.rules.legend()
    }

    /// Deals the next game.
    pub fn deal(&mut self, cancel: &AtomicBool) -> Result<(), Fault> {
        (self.state, self.world) = self.rules.clone().deal(self.conditions, self.deals);
        self.rng = self.conditions.agents_stream(self.deals);
        self.deals += 1;

        let mut context = Context::new(&mut self.rng, cancel);
        for (seat, agent) in self.agents.iter_mut().enumerate() {
            if let Some(agent) = agent {
                agent.start(seat, &mut context)?;
            }
        }
        Ok(())
    }

    /// Who is to act, until the game is over.
    pub fn actor(&self) -> Option<Actor> {
        let seat = self.state.turn()?;
        Some(if seat == self.person { Actor::Person } else { Actor::Agent })
    }

    /// The game as the person may see it. Nothing stays hidden once it is over.
    pub fn frame(&self) -> Frame {
        self.state.frame(self.actor().map(|_| self.person))
    }

    /// The legal moves of the seat to move, as text.
    pub fn legal_moves(&self) -> Vec<String> {
        self.state.legal().iter().map(unquoted).collect()
    }

    /// Makes the person's move, or says what is wrong with it.
    pub fn act(&mut self, gesture: Gesture) -> Result<(), InputError> {
        self.state.play_gesture(self.person, gesture, &mut self.world)?;
        self.finish_if_over();
        Ok(())
    }

    /// Makes the move of the agent whose turn it is.
    pub fn advance(&mut self, cancel: &AtomicBool) -> Result<(), Fault> {
        if let Some(seat) = self.state.turn()
            && let Some(agent) = &mut self.agents[seat]
        {
            let mut context = Context::new(&mut self.rng, cancel);
            agent.take_turn(&mut *self.state, seat, &mut self.world, &mut context)?;
            self.finish_if_over();
        }
        Ok(())
    }

    /// The result of a finished game, in a few words addressed to the person.
    pub fn verdict(&self) -> &'static str {
        let scoring = &self.rules.facts().scoring;
        match self.state.outcome(self.person).ending {
            Ending::WIN if scoring.has_goal() => "You win!",
            _ if !scoring.is_match() => "Game over.",
            Ending::LOSS => "You lose.",
            _ => "It is a draw.",
        }
    }

    fn finish_if_over(&mut self) {
        if self.state.turn().is_some() {
            return;
        }
        for (seat, agent) in self.agents.iter_mut().enumerate() {
            if let Some(agent) = agent {
                agent.finish(self.state.outcome(seat));
            }
        }
    }
}
