//! `--per-game`: one row a game, streamed from the journal.

use arena_core::model::{Record, Value};

use super::cost::{self, GameCosts};
use crate::spec::{Cell, Plan};
use crate::stats::FAULT_KINDS;
use crate::store::Results;
use crate::table::{Datum, Field, Sheet, distinct, in_order, lookup};

/// The name of the way in which a game ended. In a solo game a fault is an ending of its own.
pub fn outcome_name<'a>(plan: &'a Plan, record: &Record) -> &'a str {
    match record.forfeit {
        Some(forfeit) if !plan.scoring.is_match() => FAULT_KINDS[forfeit.kind.index()].1,
        _ => plan
            .scoring
            .endings
            .get(usize::from(record.outcome.ending.0))
            .map_or("", String::as_str),
    }
}

/// A game's score in the game's own unit.
pub fn score(plan: &Plan, record: &Record) -> Value {
    if plan.scoring.points {
        Value::Float(plan.scoring.score(record.outcome))
    } else {
        Value::Int(record.outcome.score.into())
    }
}

/// The columns that say which cell of several runs a row belongs to.
pub struct CellColumns {
    pub names: Vec<String>,
    with_spec: bool,
}

impl CellColumns {
    pub fn of(runs: &[Results]) -> Self {
        let with_spec = runs.len() > 1;
        let fields = runs.iter().flat_map(|results| cell_fields(&results.plan, 0, with_spec));
        Self { names: in_order(distinct(fields.map(|field| field.0))), with_spec }
    }

    pub fn values(&self, plan: &Plan, index: usize) -> Vec<Datum> {
        let fields = cell_fields(plan, index, self.with_spec);
        self.names.iter().map(|name| lookup(&fields, name)).collect()
    }
}

pub fn sheet(runs: &[Results]) -> Sheet<'_> {
    let plans = || runs.iter().map(|results| &results.plan);
    let labels = CellColumns::of(runs);
    let has_roles = plans().any(|plan| plan.scoring.is_match());
    let faulted = runs
        .iter()
        .flat_map(|results| &results.cells)
        .any(|progress| progress.tally.fault_count() > 0);

    let has_faults = faulted || plans().any(|plan| plan.cells.iter().any(Cell::is_outside));
    let mut columns = labels.names.clone();
    columns.extend(["run", "outcome", "score", "steps"].map(str::to_owned));
    columns.extend(has_roles.then(|| "role".to_owned()));
    columns.extend(has_faults.then(|| "fault".to_owned()));
    columns.extend(distinct(plans().flat_map(|plan| cost::columns(plan))));
    let width = columns.len();

    Sheet::streamed(columns, move |visit| {
        for results in runs {
            let plan = &*results.plan;
            for index in 0..plan.cells.len() {
                let mut row = labels.values(plan, index);
                let mut costs = GameCosts::new(results, index);
                results.for_each_game(index, &mut |run, record, _| {
                    let outcome = record.outcome;
                    let score = score(plan, record);
                    let ending = Value::from(outcome_name(plan, record));
                    row.truncate(labels.names.len());
                    row.extend(
                        [Value::Int(run as i64), ending, score, Value::Int(outcome.steps.into())]
                            .map(Some),
                    );
                    row.extend(has_roles.then(|| role(plan, record)));
                    row.extend(has_faults.then(|| fault(record)));
                    row.extend(costs.of(run)?);
                    row.resize(width, None);
                    visit(&row)
                })?;
            }
        }
        Ok(())
    })
}

/// The columns that say what a cell is, led by `spec` where there are several specs.
pub fn cell_fields(plan: &Plan, index: usize, with_spec: bool) -> Vec<Field> {
    let own = [
        ("spec", Value::from(&*plan.name)),
        ("cell", Value::Int(index as i64)),
        ("game", Value::from(&*plan.game)),
    ];
    let own = own
        .map(|(name, value)| (name.to_owned(), Some(value)))
        .into_iter()
        .skip(usize::from(!with_spec));
    own.chain(plan.label_columns().into_iter().zip(plan.labels(&plan.cells[index]))).collect()
}

fn role(plan: &Plan, record: &Record) -> Datum {
    Some(Value::from(&*plan.scoring.roles.as_ref()?[usize::from(record.outcome.role & 1)]))
}

fn fault(record: &Record) -> Datum {
    let forfeit = record.forfeit?;
    let prefix = if forfeit.team == arena_core::model::Team::Opponent { "opponent_" } else { "" };
    Some(format!("{prefix}{}", FAULT_KINDS[forfeit.kind.index()].1).into())
}
