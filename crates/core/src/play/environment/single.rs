//! One environment: its deals, the learner's moves, and their rewards.

use std::sync::atomic::AtomicBool;

use super::opponent::Opponent;
use super::table::Table;
use super::{Autoreset, Progress, Schedule, Step};
use crate::model::{AgentFactory, Contest, Error, Game, Outcome, Rng, Seat};
use crate::play::{Conditions, Seating, TypedRules};

/// How many games in a row may end before the learner has a move.
const MAX_SKIPPED_GAMES: usize = 1000;

pub(super) struct Environment<G: Game> {
    pub table: Table<G>,
    /// The learner's seat to move, until the game has ended.
    pub turn: Option<Seat>,
    /// A solo game's score when the last reward was paid.
    paid: i64,
    pub run: u64,
    pub schedule: Schedule,
    opponent: Option<Box<Opponent<G>>>,
}

impl<G: Game> Environment<G> {
    pub fn new(
        rules: &TypedRules<G>,
        opponent: Option<&AgentFactory<G>>,
        conditions: &Conditions,
    ) -> Self {
        let (state, world) = rules.deal(conditions, 0);
        Self {
            table: Table { state, world },
            turn: None,
            paid: 0,
            run: 0,
            schedule: Schedule::default(),
            opponent: opponent.map(|make| Box::new(Opponent::new(&rules.game, make))),
        }
    }

    /// Deals the next game in which the learner has a move.
    pub fn deal(
        &mut self,
        rules: &TypedRules<G>,
        seating: Seating,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let conditions = &Conditions::new(self.schedule.seed, seating);
        for _ in 0..MAX_SKIPPED_GAMES {
            self.run = self.schedule.next_run;
            self.schedule.next_run += self.schedule.stride;
            self.table.deal(rules, conditions, self.run);
            self.paid = rules.game.outcome(&self.table.state).score;
            if let Some(opponent) = &mut self.opponent {
                opponent.actions.clear();
                opponent.start(&rules.game, conditions, self.run, cancel)?;
                opponent.answer(rules, &mut self.table, cancel)?;
            }

            self.turn = rules.game.turn(&self.table.state);
            if self.turn.is_some() {
                return Ok(());
            }
        }

        let message = "the games end before the learner has a move; change the set-up or `seat`";
        Err(Error::Usage(message.to_owned()))
    }

    /// Makes the learner's move, which loses if it is not legal, and lets the opponent answer.
    #[inline]
    pub fn play(
        &mut self,
        rules: &TypedRules<G>,
        seat: Seat,
        action: usize,
        step: &mut Step,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        let Some(mv) = self.table.legal_move(rules, seat, action) else {
            step.illegal = true;
            self.end(rules, seat, step);
            return Ok(());
        };

        self.table.play(game, mv);
        if let Some(opponent) = &mut self.opponent {
            opponent.actions.push(action as u32);
            opponent.answer(rules, &mut self.table, cancel)?;
        }

        self.turn = game.turn(&self.table.state);
        if self.turn.is_none() {
            self.end(rules, seat, step);
        } else if rules.contest == Contest::Solo {
            let outcome = game.outcome(&self.table.state);
            step.reward = self.reward(rules, outcome);
            self.paid = outcome.score;
        }
        Ok(())
    }

    #[inline]
    pub fn mask(&self, rules: &TypedRules<G>, autoreset: Autoreset, mask: &mut [u8]) {
        match self.turn {
            Some(seat) => (rules.encoding().mask)(&rules.game, &self.table.state, seat, mask),
            None => mask.fill(u8::from(autoreset == Autoreset::NextStep)),
        }
    }

    pub fn progress(&self, rules: &TypedRules<G>) -> Progress {
        let actions = self.opponent.as_ref().map(|opponent| opponent.actions.clone());
        Progress {
            schedule: self.schedule,
            run: self.run,
            position: actions.is_none().then(|| self.table.save(rules)),
            actions: actions.unwrap_or_default(),
            is_playing: self.turn.is_some(),
        }
    }

    /// Brings a game back. The opponent is asked for each of its moves, so that it remembers and
    /// draws as it did. One that now chooses otherwise starts afresh in the saved position.
    pub fn restore(
        &mut self,
        rules: &TypedRules<G>,
        seating: Seating,
        progress: &Progress,
        cancel: &AtomicBool,
    ) -> Result<(), Error> {
        let game = &rules.game;
        let conditions = &Conditions::new(progress.schedule.seed, seating);
        self.schedule = progress.schedule;
        self.run = progress.run;
        self.table.deal(rules, conditions, self.run);
        if let Some((position, world)) = &progress.position {
            let state = (rules.encoding().read_view)(game, position);
            self.table.state = state.map_err(|_| Progress::misfit())?;
            self.table.world = Rng::at_mark(*world);
        }
        if let Some(opponent) = &mut self.opponent {
            opponent.actions.clone_from(&progress.actions);
        }

        let mut opponent = self.opponent.as_mut().filter(|_| progress.is_playing);
        if let Some(opponent) = &mut opponent {
            opponent.start(game, conditions, self.run, cancel)?;
        }

        let action_count = (rules.encoding().action_count)(game);
        let mut has_diverged = false;
        for action in progress.actions.iter().map(|&action| action as usize) {
            let seat = game.turn(&self.table.state).filter(|_| action < action_count);
            let mv = seat.and_then(|seat| self.table.legal_move(rules, seat, action));
            let mv = mv.ok_or_else(Progress::misfit)?;
            if !has_diverged && let Some(opponent) = &mut opponent {
                let choice = opponent.choose(game, &self.table.state, cancel)?;
                has_diverged = choice.is_some_and(|(_, chosen)| chosen != mv);
            }
            self.table.play(game, mv);
        }
        if has_diverged && let Some(opponent) = opponent {
            opponent.start(game, conditions, self.run, cancel)?;
        }

        self.paid = game.outcome(&self.table.state).score;
        self.turn = game.turn(&self.table.state).filter(|_| progress.is_playing);
        Ok(())
    }

    /// A match for points pays 1, 0 or -1. A solo game pays what it has not paid yet.
    #[inline]
    fn reward(&self, rules: &TypedRules<G>, outcome: Outcome) -> f32 {
        let units = match rules.contest {
            Contest::Points => return (outcome.score - 1) as f32,
            Contest::Stakes => outcome.score,
            Contest::Solo => outcome.score - self.paid,
        };
        units as f32 / rules.definition.facts.scoring.denominator() as f32
    }

    /// Reports a game that has ended after a move of `mover`.
    fn end(&mut self, rules: &TypedRules<G>, mover: Seat, step: &mut Step) {
        let game = &rules.game;
        let state = &self.table.state;
        let forfeiter = step.illegal.then_some(mover);
        let of_seat = |seat| rules.result(state, seat, forfeiter);

        // With three seats or more, who would have been the offender's partner may still be open.
        let blames_mover = step.illegal && self.opponent.is_none() && game.seats() > 2;
        for (seat, reward) in step.rewards.iter_mut().enumerate() {
            *reward =
                if blames_mover && seat != mover { 0.0 } else { self.reward(rules, of_seat(seat)) };
        }
        step.outcome = match &self.opponent {
            Some(opponent) => rules.agents_result(state, opponent.lineup, forfeiter),
            None => of_seat(mover),
        };
        step.reward = self.reward(rules, step.outcome);
        step.truncated = rules.encoding().cut_short.contains(&step.outcome.ending);
        step.terminated = !step.truncated;
        self.turn = None;

        if let Some(opponent) = &mut self.opponent {
            opponent.finish(game, of_seat);
        }
    }
}
