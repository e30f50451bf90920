//! `--per-game`: one row a game, streamed from the journal.

use arena_core::model::{MEASURE_DENOMINATOR, Record, Team, Value};
use itertools::Itertools;

use crate::analysis::cost::CostReader;
use crate::spec::{Figure, FigureSource, ForfeitKind, Plan};
use crate::store::Results;
use crate::table::number::rounded;
use crate::table::{self, Column, Datum, Table, prefixed};

/// The name of the way in which a game ended. In a solo game a fault is an ending of its own.
pub fn outcome_name<'a>(plan: &'a Plan, record: &Record) -> &'a str {
    if let Some(forfeit) = record.forfeit
        && !plan.scoring.is_match()
    {
        return ForfeitKind::of(forfeit.kind).name;
    }
    plan.scoring.endings.get(usize::from(record.outcome.ending.0)).map_or("", String::as_str)
}

/// A game's score in the game's own unit.
pub fn score(plan: &Plan, record: &Record) -> Value {
    if plan.scoring.denominator() == 1 {
        Value::Int(record.outcome.score)
    } else {
        Value::Float(plan.scoring.score(record.outcome))
    }
}

/// The columns that say which cell of some plans a row belongs to. `spec` leads them if there are
/// several plans.
pub struct CellColumns {
    columns: Vec<Column>,
    has_spec: bool,
}

impl CellColumns {
    /// Every such column that any of the plans has.
    pub fn new<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        let plans = plans.into_iter().collect_vec();
        let has_spec = plans.len() > 1;
        let all = plans.iter().flat_map(|plan| Self::of_plan(plan, has_spec)).collect_vec();
        Self { columns: table::merge_columns(&all), has_spec }
    }

    fn of_plan(plan: &Plan, has_spec: bool) -> Vec<Column> {
        let mut columns = Vec::new();
        if has_spec {
            columns.push(Column::spec());
        }
        columns.push(Column::cell());
        columns.push(Column::game());
        columns.extend(plan.label_schema().into_iter().map(Column::headed_by_name));
        columns
    }

    /// The columns, and then a table's `own`. One whose name that takes is called `cell_NAME`, as
    /// the set-up's `seat` is among moves.
    pub fn followed_by(&self, own: Vec<Column>) -> Vec<Column> {
        let mut columns = self.columns.clone();
        for label in &mut columns {
            if own.iter().any(|column| column.name == label.name) {
                *label = Column::label(format!("cell_{}", label.name));
            }
        }
        columns.extend(own);
        columns
    }

    /// A cell's values in them.
    pub fn values(&self, plan: &Plan, cell: usize) -> Vec<Datum> {
        let mut values = Vec::new();
        if self.has_spec {
            values.push(Some(plan.name.as_str().into()));
        }
        values.push(Some(Value::Int(cell as i64)));
        values.push(Some(plan.game.as_str().into()));
        values.extend(plan.labels(&plan.cells[cell]));

        let own = Self::of_plan(plan, self.has_spec);
        let value = |column: &Column| {
            values[own.iter().position(|other| other.name == column.name)?].clone()
        };
        self.columns.iter().map(value).collect()
    }
}

/// A column that is read from a game's record.
struct GameColumn {
    column: Column,
    value: fn(&Plan, u64, &Record) -> Datum,
}

fn game_columns(runs: &[Results]) -> Vec<GameColumn> {
    let mut columns = Vec::new();
    let mut add = |column, value| columns.push(GameColumn { column, value });
    add(Column::label("run"), |_, run, _| Some(Value::Int(run as i64)));
    add(Column::text("outcome"), |plan, _, record| Some(outcome_name(plan, record).into()));
    add(Column::number("score"), |plan, _, record| Some(score(plan, record)));
    add(Column::number("steps"), |_, _, record| Some(Value::Int(record.outcome.steps.into())));
    if runs.iter().any(|results| results.plan.scoring.is_match()) {
        add(Column::text("role"), |plan, _, record| role(plan, record));
    }
    if runs.iter().any(may_have_faults) {
        add(Column::text("fault"), |_, _, record| fault(record));
    }
    columns
}

/// Whether a run's tables have columns for faults: it had one, or has an agent that could.
pub(crate) fn may_have_faults(results: &Results) -> bool {
    results.cells.iter().any(|progress| progress.tally.fault_count() > 0)
        || results.plan.cells.iter().any(|cell| cell.is_outside())
}

/// One row for each game of the runs.
pub fn table(runs: &[Results]) -> Table<'_> {
    let labels = CellColumns::new(runs.iter().map(|results| &*results.plan));
    let of_record = game_columns(runs);
    let costs = runs.iter().flat_map(|results| results.plan.cost_figures());
    let costs: Vec<Figure> = costs.unique_by(|figure| figure.column.clone()).collect();
    let measures = measures(runs);

    let mut own = of_record.iter().map(|own| own.column.clone()).collect_vec();
    own.extend(measures.iter().map(|(team, name)| Column::number(prefixed(*team, name))));
    let mut columns = labels.followed_by(own);
    columns.extend(costs.iter().map(|figure| Column::number(figure.name())));
    let width = columns.len();

    Table::from_stream(columns, move |visit| {
        for results in runs {
            let plan = &*results.plan;
            for cell in 0..plan.cells.len() {
                let mut row = labels.values(plan, cell);
                let places = measures
                    .iter()
                    .map(|(team, name)| Some((*team, results.measure_place(cell, *team, name)?)));
                let places = places.collect_vec();
                let mut reader = CostReader::new(results, cell);
                results.for_each_game(cell, &mut |run, record, _| {
                    row.truncate(labels.columns.len());
                    row.extend(of_record.iter().map(|own| (own.value)(plan, run, record)));
                    row.extend(places.iter().map(|&place| {
                        let (team, place) = place?;
                        place.amount(record, team).map(measure_value)
                    }));
                    if plan.cost {
                        let game = reader.game(run)?;
                        let values = costs.iter().map(|figure| game.value(figure));
                        row.extend(values.map(|value| Some(rounded(value?).into())));
                    }
                    row.resize(width, None);
                    visit(&row)
                })?;
            }
        }
        Ok(())
    })
}

/// The team and the name of each of the user's measures in any of the runs.
fn measures(runs: &[Results]) -> Vec<(Team, String)> {
    let measure = |figure: Figure| match &figure.source {
        FigureSource::UserMeasure(name) => Some((figure.team(), name.clone())),
        _ => None,
    };
    runs.iter().flat_map(Results::measure_figures).filter_map(measure).unique().collect()
}

/// A whole number goes without decimals.
fn measure_value(units: i64) -> Value {
    let denominator = MEASURE_DENOMINATOR as i64;
    if units % denominator == 0 {
        Value::Int(units / denominator)
    } else {
        Value::Float(units as f64 / MEASURE_DENOMINATOR)
    }
}

fn role(plan: &Plan, record: &Record) -> Datum {
    let roles = plan.scoring.roles.as_ref()?;
    Some(roles[usize::from(record.outcome.role & 1)].as_str().into())
}

fn fault(record: &Record) -> Datum {
    let forfeit = record.forfeit?;
    Some(prefixed(forfeit.team, ForfeitKind::of(forfeit.kind).name).into())
}
