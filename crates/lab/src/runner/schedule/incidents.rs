//! Which incidents are passed on, and when they add up to a cell's failure.

use std::collections::BTreeMap;

use arena_core::model::Value;

use super::Schedule;
use crate::runner::{Failure, FailureKind, Incident};

/// After this many panics the fault is not in one game.
const MAX_PANICS: u32 = 10;
/// How many of a cell's forfeits are reported one by one.
const MAX_REPORTED_FORFEITS: usize = 20;
/// A cell is given up on once it has so many games, all lost on time.
const GIVE_UP_GAMES: u64 = 10;
/// The same for an agent that has been given up on against another opponent.
const GIVE_UP_GAMES_AGAIN: u64 = 2;

/// An agent that has been given up on under one set-up.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SlowAgent {
    label: String,
    params: BTreeMap<String, Value>,
    setup: BTreeMap<String, Value>,
}

impl Schedule {
    /// How many of a cell's next `forfeits` are to be reported.
    pub fn admit_forfeits(&mut self, cell: usize, forfeits: usize) -> usize {
        let queue = &mut self.queues[cell];
        let room = MAX_REPORTED_FORFEITS - queue.reported_forfeits;
        let admitted = if queue.has_failed() { 0 } else { forfeits.min(room) };
        queue.reported_forfeits += admitted;
        admitted
    }

    /// Notes an incident and passes it on, unless the cell has failed already.
    pub(super) fn report(&mut self, cell: usize, incident: Incident) {
        if self.queues[cell].has_failed() {
            return;
        }

        self.update(cell, |queue| match &incident {
            Incident::Panic { .. } => queue.panics += 1,
            Incident::Failure { failure, .. } => queue.progress.fail(failure.clone()),
            Incident::Unrepeatable { .. } => queue.progress.unrepeatable = true,
            Incident::Forfeit(_)
            | Incident::Postponed { .. }
            | Incident::Warning(_)
            | Incident::Stalled => {}
        });
        self.incidents.push((cell, incident));

        if self.queues[cell].panics == MAX_PANICS {
            let failure = Failure::of_game(format!("{MAX_PANICS} of its games panicked"));
            self.report(cell, failure.into());
        }
    }

    /// Whether a cell's open games must end before it gets more. Among games that are played at
    /// once, those that run out of time may well end first.
    pub(super) fn is_on_probation(&self, cell: usize) -> bool {
        let queue = &self.queues[cell];
        queue.is_concurrent() && queue.workers > 0 && queue.team_that_always_times_out().is_some()
    }

    pub(super) fn give_up_if_too_slow(&mut self, index: usize) {
        let cell = &self.plan.cells[index];
        let queue = &self.queues[index];
        let Some(team) = queue.team_that_always_times_out() else { return };
        let Some(agent) = cell.agent_of(team) else { return };
        if self.is_on_probation(index) {
            return;
        }

        let identity = SlowAgent {
            label: agent.label.clone(),
            params: agent.params.values.clone(),
            setup: cell.setup.values.clone(),
        };
        let is_known = self.given_up.contains(&identity);
        let games = queue.progress.tally.games;
        let enough = if is_known { GIVE_UP_GAMES_AGAIN } else { GIVE_UP_GAMES };
        if games >= enough {
            let message = format!(
                "it was given up on, as its first {games} games all ran out of time; make it \
                 faster, or raise its limits"
            );
            self.given_up.insert(identity);
            self.report(index, Failure::of_team(team, FailureKind::GivenUp, message).into());
        }
    }
}
