//! The names of a run's columns, among which each measure needs columns of its own.

use std::collections::{BTreeSet, HashMap};

use arena_core::model::{MAX_MEASURES, Team};
use arena_core::text::names;

use super::{Figure, Plan};
use crate::table::{Column, prefixed};

/// The columns of a summary that are neither figures nor parameters.
pub(crate) const OWN_COLUMNS: [&str; 16] = [
    "spec",
    "cell",
    "rank",
    "game",
    "agent",
    "opponent",
    "runs",
    "points",
    "exact",
    "status",
    "repeatable",
    "stopped_by",
    "llr",
    "distinct",
    "samples",
    "caveats",
];

/// Those that only `--per-game` has.
const GAME_COLUMNS: [&str; 6] = ["run", "outcome", "score", "steps", "role", "fault"];

/// The columns of a plan's summary and of its games.
#[derive(Clone)]
pub(crate) struct ColumnNames {
    /// Each by its [folded](names::fold) name, as flags take any spelling.
    taken: HashMap<String, String>,
    teams: Vec<Team>,
    /// The measures whose columns agents may fill.
    reported: BTreeSet<String>,
}

impl Plan {
    /// The columns of its figures and their bounds, with those that only `--cost` would add.
    pub(crate) fn possible_figure_columns(&self) -> Vec<Column> {
        let figures = Plan { cost: true, ..self.clone() }.figures();
        figures.iter().flat_map(|figure| figure.column.with_bounds()).collect()
    }
}

impl ColumnNames {
    pub fn of(plan: &Plan) -> Self {
        let columns = plan
            .possible_figure_columns()
            .into_iter()
            .chain(plan.label_schema())
            .map(|column| column.name);
        let mut columns: Vec<_> = columns.collect();
        columns.extend(OWN_COLUMNS.into_iter().chain(GAME_COLUMNS).map(str::to_owned));

        let teams: Vec<_> = plan.teams().collect();
        columns.extend(plan.measures.iter().flat_map(|measure| columns_of(&measure.name, &teams)));
        let reported = plan.measures.iter().filter(|measure| measure.source.is_none());
        Self {
            taken: columns.into_iter().map(|name| (names::fold(&name), name)).collect(),
            teams,
            reported: reported.map(|measure| measure.name.clone()).collect(),
        }
    }

    pub fn into_names(self) -> impl Iterator<Item = String> {
        self.taken.into_values()
    }

    /// Whether `typed` is a column's name, or a slip of the finger away from one.
    pub fn has_similar(&self, typed: &str) -> bool {
        self.taken.values().any(|name| names::is_misspelling(typed, name))
    }

    /// Gives a new measure its columns, or says which one is taken.
    pub fn add_measure(&mut self, name: &str) -> Result<(), String> {
        let columns = columns_of(name, &self.teams);
        if let Some(taken) = columns.iter().find_map(|own| self.taken.get(&names::fold(own))) {
            return Err(format!(
                "the measure `{name}` clashes with the column `{taken}`; rename it"
            ));
        }
        self.taken.extend(columns.into_iter().map(|name| (names::fold(&name), name)));
        Ok(())
    }

    /// The same for one that an agent reports, which need not be new.
    pub fn add_reported(&mut self, name: &str) -> Result<(), String> {
        if self.reported.contains(name) {
            return Ok(());
        }
        if self.reported.len() >= MAX_MEASURES {
            return Err(format!(
                "the measure `{name}` is over the limit of {MAX_MEASURES} names; report the same \
                 ones in every game"
            ));
        }
        self.add_measure(name)?;
        self.reported.insert(name.to_owned());
        Ok(())
    }
}

fn columns_of(measure: &str, teams: &[Team]) -> Vec<String> {
    let mut columns = Vec::new();
    for &team in teams {
        columns.push(prefixed(team, measure));
        let mean = Figure::of_measure(team, measure, None).column.with_bounds();
        columns.extend(mean.into_iter().map(|column| column.name));
    }
    columns
}
