//! The user's own measures: those that a spec declares, and where a cell's records hold them.

use arena_agents::process::Counter;
use arena_core::catalogue::{FinalMeasures, MeasureSource};
use arena_core::model::{Json, Record, Team};
use serde::{Deserialize, Serialize};

use super::{AgentConfig, Cell, Plan};
use crate::table::Better;

/// A measure that a spec names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeclaredMeasure {
    /// Its column among the games.
    pub name: String,
    /// How it follows from the final position. Without one, the agents report it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<MeasureSource>,
    /// Which way it is better, if the spec says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub better: Option<Better>,
}

/// Where a record holds a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasurePlace<'a> {
    /// Among those that are declared.
    Position(usize),
    /// In a team's report.
    Name(&'a str),
}

impl MeasurePlace<'_> {
    /// A team's amount in a game, unless that is unknown.
    pub fn amount(self, record: &Record, team: Team) -> Option<i64> {
        match self {
            Self::Position(position) => Some(record.measures.get(team, position)),
            Self::Name(_) if record.lacks_report(team) => None,
            Self::Name(name) => {
                let report = record.measures.reports().map(|reports| &reports[team.index()]);
                Some(report.and_then(|report| report.amounts.get(name)).copied().unwrap_or(0))
            }
        }
    }
}

impl Plan {
    /// The measure of this name, if the spec declares it.
    pub fn measure(&self, name: &str) -> Option<&DeclaredMeasure> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    /// What is measured at the end of each of a cell's games.
    pub fn final_measures(&self, cell: &Cell) -> FinalMeasures {
        let sources = self.measure_sources().map(|(name, source)| (name.clone(), source.clone()));
        FinalMeasures { first_position: first_position(cell), sources: sources.collect() }
    }

    /// Where a cell's records hold a measure.
    pub fn measure_place<'a>(&self, cell: &Cell, name: &'a str) -> MeasurePlace<'a> {
        match self.measure_sources().position(|(own, _)| own == name) {
            Some(index) => MeasurePlace::Position(first_position(cell) + index),
            None => MeasurePlace::Name(name),
        }
    }

    /// All that decides what a cell's records hold of the final position, if they hold anything.
    pub(crate) fn measure_identity(&self, cell: &Cell) -> Option<Json> {
        let sources: Vec<_> = self.measure_sources().map(|(_, source)| source).collect();
        (!sources.is_empty()).then(|| serde_json::json!([first_position(cell), sources]))
    }

    /// The measures of the final position, in the order in which records hold them.
    pub fn measure_sources(&self) -> impl Iterator<Item = (&String, &MeasureSource)> {
        self.measures.iter().filter_map(|measure| Some((&measure.name, measure.source.as_ref()?)))
    }
}

/// A spec's measures come after the counters of both agents.
fn first_position(cell: &Cell) -> usize {
    let places =
        |agent: &AgentConfig| if agent.outside { Counter::PLACES } else { agent.counters.len() };
    cell.agents().map(places).max().unwrap_or(0)
}
