//! What is kept of one game.

use serde::{Deserialize, Serialize};

use super::{FaultKind, Json, MeasureError, Outcome, Report};

/// One of the two agents of a cell, on whichever [`Side`](super::Side) it sits in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    /// The one that the figures are about.
    Agent,
    /// The one that it plays against in a match.
    Opponent,
}

impl Team {
    /// Both, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::Agent, Self::Opponent];

    /// 0 for the agent, and 1 for the opponent.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The team that this one plays against.
    pub fn other(self) -> Self {
        if self == Self::Agent { Self::Opponent } else { Self::Agent }
    }
}

/// A game that was lost through a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// What went wrong.
    pub kind: FaultKind,
    /// Who lost by it.
    pub team: Team,
}

/// The numbers that each team adds up in a game, such as nodes searched. Those that are declared
/// are known by position, and those that are only reported by name. One that was never added to is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measures {
    /// The teams alternate. The list never ends in 0, so equal measures have equal lists.
    amounts: Vec<i64>,
    /// Boxed, as few runs have any, and records come millions of times a second.
    named: Option<Box<NamedMeasures>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct NamedMeasures {
    /// By team.
    reports: [Report; 2],
    /// The first.
    error: Option<MeasureError>,
}

impl Measures {
    /// A team's measure.
    #[inline]
    pub fn get(&self, team: Team, measure: usize) -> i64 {
        self.amounts.get(Self::slot(team, measure)).copied().unwrap_or(0)
    }

    /// Adds to a team's measure.
    #[inline]
    pub fn add(&mut self, team: Team, measure: usize, amount: i64) {
        let slot = Self::slot(team, measure);
        if slot >= self.amounts.len() {
            self.amounts.resize(slot + 1, 0);
        }
        self.amounts[slot] = self.amounts[slot].saturating_add(amount);
        self.trim();
    }

    /// Makes both teams' measures 0 from this position on.
    pub(crate) fn truncate(&mut self, position: usize) {
        self.amounts.truncate(Self::slot(Team::Agent, position));
        self.trim();
    }

    #[inline]
    fn trim(&mut self) {
        while self.amounts.last() == Some(&0) {
            self.amounts.pop();
        }
    }

    /// Adds what a team's agent reports: a JSON object of numbers. Anything else is an
    /// [error](Self::error).
    pub fn add_reported(&mut self, team: Team, measures: &Json) {
        if measures.as_object().is_some_and(|measures| measures.is_empty()) {
            return;
        }
        if let Err(message) = self.report_mut(team).add(measures) {
            self.fail(MeasureError { team: Some(team), message });
        }
    }

    /// What each team has reported, if either has.
    #[inline]
    pub fn reports(&self) -> Option<&[Report; 2]> {
        Some(&self.named.as_ref()?.reports)
    }

    /// A team's report, to be changed.
    pub fn report_mut(&mut self, team: Team) -> &mut Report {
        &mut self.named.get_or_insert_default().reports[team.index()]
    }

    /// Why the measures cannot be counted.
    #[inline]
    pub fn error(&self) -> Option<&MeasureError> {
        self.named.as_ref()?.error.as_ref()
    }

    #[cold]
    pub(crate) fn fail(&mut self, error: MeasureError) {
        self.named.get_or_insert_default().error.get_or_insert(error);
    }

    /// The position from which every measure of both teams is 0.
    #[inline]
    pub fn len(&self) -> usize {
        self.amounts.len().div_ceil(2)
    }

    /// Whether every measure is 0, and nothing is reported.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.amounts.is_empty() && self.named.is_none()
    }

    /// Makes every measure 0, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.amounts.clear();
        self.named = None;
    }

    #[inline]
    fn slot(team: Team, measure: usize) -> usize {
        2 * measure + team.index()
    }
}

/// What is kept of one game, from the side of the cell's agent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// How it ended.
    pub outcome: Outcome,
    /// The fault that ended it, if one did.
    pub forfeit: Option<Forfeit>,
    /// Whether the game drew any randomness.
    pub random: bool,
    /// What the agent and the opponent counted.
    pub measures: Measures,
}

impl Record {
    /// Whether what a team would have reported is unknown, as its agent failed first.
    pub fn lacks_report(&self, team: Team) -> bool {
        let report = self.measures.reports().map(|reports| &reports[team.index()]);
        let has_forfeited = self.forfeit.is_some_and(|forfeit| forfeit.team == team);
        report.is_some_and(|report| report.is_lost)
            || has_forfeited && report.is_none_or(|report| report.amounts.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_are_equal_whatever_was_added_on_the_way() {
        let mut direct = Measures::default();
        direct.add(Team::Opponent, 1, 5);

        let mut roundabout = Measures::default();
        roundabout.add(Team::Agent, 40, 3);
        roundabout.add(Team::Opponent, 1, 5);
        assert_eq!(roundabout.len(), 41);
        roundabout.add(Team::Agent, 40, -3);

        assert_eq!(direct, roundabout);
        assert_eq!(direct.get(Team::Opponent, 1), 5);
        assert_eq!(direct.get(Team::Agent, 1), 0);
        assert_eq!(direct.get(Team::Agent, 99), 0);
    }
}
