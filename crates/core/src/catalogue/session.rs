//! A game with a person in one seat, played a move at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::typed::RulesOf;
use crate::model::play::{Conditions, Seating, ask};
use crate::model::{
    Agent, Context, Controls, Ending, Fault, Frame, Game, Gesture, Legend, Maker, Rng, Seat, Side,
};

/// Who is to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Person,
    Agent,
}

/// A person at a table, where one kind of agent holds any other seats.
pub trait Session {
    fn controls(&self) -> Controls;
    fn legend(&self) -> Legend;
    /// Deals the next game.
    fn deal(&mut self, cancel: &AtomicBool) -> Result<(), Fault>;
    /// Who is to act, until the game is over.
    fn actor(&self) -> Option<Actor>;
    /// The game as the person may see it.
    fn frame(&self) -> Frame;
    /// The person's legal moves, as text.
    fn legal_moves(&self) -> Vec<String>;
    /// Makes the person's move, or says what is wrong with it.
    fn act(&mut self, gesture: Gesture) -> Result<(), String>;
    /// Makes the move of the agent whose turn it is.
    fn advance(&mut self, cancel: &AtomicBool) -> Result<(), Fault>;
    /// The result of a finished game, in a few words addressed to the person.
    fn verdict(&self) -> &'static str;
}

pub(super) struct SessionOf<G: Game> {
    rules: Arc<RulesOf<G>>,
    conditions: Conditions,
    person: Seat,
    /// One for each seat. The person's is not asked.
    agents: Vec<Option<Box<dyn Agent<G>>>>,
    deals: u64,
    state: G::State,
    world: Rng,
    rng: Rng,
}

impl<G: Game> SessionOf<G> {
    /// The person takes the first seat of `side`.
    pub fn new(rules: Arc<RulesOf<G>>, make: Option<&Maker<G>>, side: Side, seed: u64) -> Self {
        let game = &rules.game;
        let person = Seat::from(side == Side::Second).min(game.seats() - 1);
        let agent = |seat| make.filter(|_| seat != person).and_then(|make| make(game));
        let agents = (0..game.seats()).map(agent).collect();
        let conditions = Conditions {
            seed,
            seating: Seating::First,
            memoryless: false,
            keep_moves: false,
            timed: false,
        };
        let (state, world) = conditions.deal(game, 0);
        let rng = conditions.agents_stream(0);
        Self { rules, conditions, person, agents, deals: 0, state, world, rng }
    }

    fn play(&mut self, mv: G::Move) {
        let game = &self.rules.game;
        game.play(&mut self.state, mv, &mut self.world);
        if game.turn(&self.state).is_none() {
            for (seat, agent) in self.agents.iter_mut().enumerate() {
                if let Some(agent) = agent {
                    agent.finish(game, game.seat_outcome(&self.state, seat));
                }
            }
        }
    }
}

impl<G: Game> Session for SessionOf<G> {
    fn controls(&self) -> Controls {
        G::CONTROLS
    }

    fn legend(&self) -> Legend {
        G::LEGEND
    }

    fn deal(&mut self, cancel: &AtomicBool) -> Result<(), Fault> {
        let game = &self.rules.game;
        (self.state, self.world) = self.conditions.deal(game, self.deals);
        self.rng = self.conditions.agents_stream(self.deals);
        self.deals += 1;

        let mut counters = Default::default();
        let mut context = Context::new(&mut self.rng, cancel, &mut counters);
        for (seat, agent) in self.agents.iter_mut().enumerate() {
            if let Some(agent) = agent {
                agent.start(game, seat, &mut context)?;
            }
        }

        Ok(())
    }

    fn actor(&self) -> Option<Actor> {
        let seat = self.rules.game.turn(&self.state)?;
        Some(if seat == self.person { Actor::Person } else { Actor::Agent })
    }

    fn frame(&self) -> Frame {
        // Nothing stays hidden once the game is over.
        self.rules.game.frame(&self.state, self.actor().map(|_| self.person))
    }

    fn legal_moves(&self) -> Vec<String> {
        let game = &self.rules.game;
        let mut moves = Vec::new();
        game.legal_moves(game.view(&self.state, self.person), &mut moves);
        let text = |mv| game.move_json(mv).to_string().trim_matches('"').to_owned();
        moves.into_iter().map(text).collect()
    }

    fn act(&mut self, gesture: Gesture) -> Result<(), String> {
        let game = &self.rules.game;
        let mv = game.read_gesture(game.view(&self.state, self.person), gesture)?;
        self.play(mv);
        Ok(())
    }

    fn advance(&mut self, cancel: &AtomicBool) -> Result<(), Fault> {
        let game = &self.rules.game;
        let Some(seat) = game.turn(&self.state) else { return Ok(()) };
        let mut counters = Default::default();
        let mut context = Context::new(&mut self.rng, cancel, &mut counters);
        let mv = ask(&mut self.agents[seat], game, game.view(&self.state, seat), &mut context)?;
        self.play(mv);
        Ok(())
    }

    fn verdict(&self) -> &'static str {
        let game = &self.rules.game;
        let contest = &G::FACTS.contest;
        match game.seat_outcome(&self.state, self.person).ending {
            Ending::WIN => "You win!",
            _ if !contest.is_match() => "Game over.",
            Ending::LOSS => "You lose.",
            _ => "It is a draw.",
        }
    }
}
