//! A finished game that a judge takes over at some move, to see how else it could have gone.

use std::sync::atomic::AtomicBool;

use super::{AnyAgent, AnyState, Playback, PreparedAgent};
use crate::model::{Context, Ending, Fault, Rng, Seat, Team};
use crate::play::Lineup;

/// How a game went once the judge had taken over.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// For the seat that was taken over, or `None` if the game was cut short.
    pub ending: Option<Ending>,
    /// Whether anything was drawn at random. If not, every trial goes the same way.
    pub random: bool,
}

/// The terms on which a judge takes a game over.
#[derive(Clone, Copy)]
pub struct TrialConditions<'a> {
    /// The judge takes the seats that the agent has here.
    pub lineup: Lineup,
    /// Decides all chance in the trials. It is not the seed of the game itself.
    pub seed: u64,
    /// The step at which a trial is cut short.
    pub last_step: usize,
    /// Whether the game's [test of survival](AnyState::can_survive) overrules the judge.
    pub uses_proofs: bool,
    /// Stops a trial.
    pub cancel: &'a AtomicBool,
}

/// A judge at one finished game. `step` counts the moves that stand, and a seat must be to move.
pub trait Takeover {
    /// The code of the move that the judge would play.
    fn advise(&mut self, step: usize) -> Result<u64, Fault>;
    /// Makes the move with the code `first`, and plays on. What the seat could not see, and all
    /// chance to come, is drawn afresh for each `trial`, and alike whatever the first move.
    fn try_move(&mut self, step: usize, first: u64, trial: u64) -> Result<Trial, Fault>;
}

impl dyn Playback + '_ {
    /// Seats a judge and then its opponent, which were prepared under this game's set-up.
    pub fn takeover<'a>(
        &'a self,
        agents: &[PreparedAgent; 2],
        conditions: TrialConditions<'a>,
    ) -> Box<dyn Takeover + 'a> {
        let [judge, opponent] = agents;
        let rules = self.rules();
        let agent = |seat| {
            let is_judged = conditions.lineup.team(seat) == Team::Agent;
            rules.clone().agent(if is_judged { judge } else { opponent })
        };
        let agents = (0..rules.seats()).map(agent).collect();
        Box::new(SeatedJudge { playback: self, conditions, agents })
    }
}

struct SeatedJudge<'a> {
    playback: &'a dyn Playback,
    conditions: TrialConditions<'a>,
    /// One for each seat.
    agents: Vec<Box<dyn AnyAgent>>,
}

impl SeatedJudge<'_> {
    /// One of a step's random streams. The first is for advice, and each trial has two more.
    fn stream(&self, step: usize, number: u64) -> Rng {
        Rng::from_seed(self.conditions.seed ^ (step as u64) << 32 ^ number)
    }

    fn position(&self, step: usize) -> (Box<dyn AnyState>, Seat) {
        let state = self.playback.state(step);
        let seat = state.turn().expect("a seat is to move");
        (state, seat)
    }

    fn proof(&self, state: &dyn AnyState) -> Option<bool> {
        if self.conditions.uses_proofs { state.can_survive() } else { None }
    }

    /// The judge's move, unless that is proved fatal and another is not.
    fn corrected(&self, step: usize, state: &dyn AnyState, advice: u64) -> u64 {
        let proof_after = |code| {
            let mut after = state.duplicate();
            after.play_code(code, &mut self.stream(step, 0))?;
            self.proof(&*after)
        };
        if !self.conditions.uses_proofs || proof_after(advice) == Some(true) {
            return advice;
        }

        // Of equally good moves the last is taken.
        let moves = state.legal_codes().into_iter().filter(|&code| code != advice).chain([advice]);
        let promise =
            |&code: &u64| proof_after(code).map_or(0, |survives| if survives { 1 } else { -1 });
        moves.max_by_key(promise).unwrap_or(advice)
    }
}

impl Takeover for SeatedJudge<'_> {
    fn advise(&mut self, step: usize) -> Result<u64, Fault> {
        let (state, seat) = self.position(step);
        let mut rng = self.stream(step, 0);
        let mut context = Context::new(&mut rng, self.conditions.cancel);

        let judge = &mut self.agents[seat];
        judge.start(seat, &mut context)?;
        let choice = judge.choose(&*state, seat, &mut context)?;
        judge.finish(state.outcome(seat));
        Ok(self.corrected(step, &*state, choice.code))
    }

    fn try_move(&mut self, step: usize, first: u64, trial: u64) -> Result<Trial, Fault> {
        let (mut state, seat) = self.position(step);
        let mut world = self.stream(step, 2 * trial + 1);
        let mut rng = self.stream(step, 2 * trial + 2);
        let mut context = Context::new(&mut rng, self.conditions.cancel);
        state.redraw(seat, &mut world);
        state.play_code(first, &mut world).expect("a redraw keeps the seat's moves");
        if let Some(survives) = self.proof(&*state) {
            let ending = (!survives).then_some(Ending::LOSS);
            return Ok(Trial { ending, random: world.was_used() });
        }

        for (seat, agent) in self.agents.iter_mut().enumerate() {
            agent.start(seat, &mut context)?;
        }
        for _ in step + 1..self.conditions.last_step {
            let Some(mover) = state.turn().filter(|_| !context.cancelled()) else { break };
            self.agents[mover].take_turn(&mut *state, mover, &mut world, &mut context)?;
        }
        if context.cancelled() {
            return Err(Fault::cancelled());
        }

        for (seat, agent) in self.agents.iter_mut().enumerate() {
            agent.finish(state.outcome(seat));
        }
        let ending = state.turn().is_none().then(|| state.outcome(seat).ending);
        Ok(Trial { ending, random: world.was_used() || rng.was_used() })
    }
}
