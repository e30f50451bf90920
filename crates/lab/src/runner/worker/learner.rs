//! Outside agents that learn: one process trains, and then plays the counted games in order.
//!
//! Such an agent's game depends on all those before it. So whoever wants game N of the cell, after
//! a resume say, gets it by training and playing up to N again.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::{AnyPlayers, PreparedCell};
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Fault, FaultKind, Listener, Record, Team};
use arena_core::play::{Conditions, Cost, Halt, TrainingPhase};

use crate::spec::Cell;

/// Training games are numbered from here, far beyond any counted game, so they share no deal.
const FIRST_TRAINING_GAME: u64 = 1 << 40;
/// A forfeit ends the process and so costs a whole training. After this many the cell fails.
const MAX_TRAININGS: u32 = 3;

/// The players of a cell in which the agent, the opponent or both learn.
pub(super) struct Learners<'a> {
    cell: &'a Cell,
    prepared: Arc<PreparedCell>,
    conditions: Conditions,
    listener: Box<dyn Listener + 'a>,
    players: Box<dyn AnyPlayers>,
    is_trained: bool,
    trainings: u32,
    /// The counted game that comes next.
    next: u64,
}

impl<'a> Learners<'a> {
    pub fn new(
        cell: &'a Cell,
        prepared: Arc<PreparedCell>,
        conditions: Conditions,
        listener: Box<dyn Listener + 'a>,
    ) -> Self {
        let players = prepared.clone().players(conditions);
        Self {
            cell,
            prepared,
            conditions,
            listener,
            players,
            is_trained: false,
            trainings: 0,
            next: cell.first_run(),
        }
    }

    /// Two learners train against each other, for as long as either wants.
    fn train(&mut self, cancel: &AtomicBool) -> Result<(), Halt> {
        let episodes = Team::BOTH.map(|team| self.episodes(team).unwrap_or(0));
        let total = episodes[0].max(episodes[1]);
        let seeds = self.cell.agents().filter_map(|agent| agent.training_seed());
        let seed = seeds.fold(0, |mixed: u64, seed| mixed.rotate_left(32) ^ seed);

        self.players = self.prepared.clone().players(self.conditions);
        self.trainings += 1;
        for episode in 0..total {
            self.listener.progress(episode, total, "training");
            self.players.set_phase(TrainingPhase {
                seed,
                training: episodes.map(|wanted| episode < wanted),
            });
            let record = self.players.play(FIRST_TRAINING_GAME + episode, cancel)?;
            if let Some(team) = self.forfeiting_learner(&record) {
                let when = format!("in training game {} of {total}", episode + 1);
                return Err(self.give_up(team, &when));
            }
        }

        self.players.set_phase(TrainingPhase { seed: self.conditions.seed, training: [false; 2] });
        self.is_trained = true;
        Ok(())
    }

    fn play_next(&mut self, cancel: &AtomicBool) -> Result<Record, Halt> {
        if !self.is_trained {
            self.train(cancel)?;
        }

        let record = self.players.play(self.next, cancel)?;
        self.next += 1;
        if let Some(team) = self.forfeiting_learner(&record) {
            self.is_trained = false;
            if self.trainings == MAX_TRAININGS {
                let when = format!("after each of {MAX_TRAININGS} trainings");
                return Err(self.give_up(team, &when));
            }
        }
        Ok(record)
    }

    fn episodes(&self, team: Team) -> Option<u64> {
        self.cell.agent_of(team)?.episodes()
    }

    /// The learner that lost the game by a fault, if one did.
    fn forfeiting_learner(&self, record: &Record) -> Option<Team> {
        let team = record.forfeit?.team;
        self.episodes(team).map(|_| team)
    }

    fn give_up(&mut self, team: Team, when: &str) -> Halt {
        let cause = self.players.take_fault().unwrap_or_else(|| Fault::new(FaultKind::Crash, ""));
        if cause.lacking().is_some() {
            return Halt::Unusable { team, fault: cause };
        }

        let mut fault = Fault::new(FaultKind::Unusable, format!("{when}, {cause}"))
            .with_full_text(format!("{when}, {}", cause.full_text()));
        if let Some(resource) = cause.suspected_shortage() {
            fault = fault.with_suspected_shortage(resource);
        }
        Halt::Unusable { team, fault }
    }
}

impl AnyPlayers for Learners<'_> {
    fn play(&mut self, run: u64, cancel: &AtomicBool) -> Result<Record, Halt> {
        if run < self.next {
            self.is_trained = false;
            self.trainings = 0;
            self.next = self.cell.first_run();
        }

        while self.next < run {
            self.listener.progress(self.next, run, "catching up");
            self.play_next(cancel)?;
        }
        let record = self.play_next(cancel);
        self.listener.progress_ended();
        record
    }

    fn set_phase(&mut self, phase: TrainingPhase) {
        self.players.set_phase(phase);
    }

    fn moves(&self) -> &MoveCodes {
        self.players.moves()
    }

    fn costs(&self) -> [Cost; 2] {
        self.players.costs()
    }

    fn take_fault(&mut self) -> Option<Fault> {
        self.players.take_fault()
    }
}
