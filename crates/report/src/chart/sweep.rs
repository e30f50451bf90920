//! Finding the swept number of a run, and sorting its rows into curves and panels.

use std::collections::{BTreeSet, HashMap, HashSet};

use arena_core::model::Value;
use arena_core::text::names;
use arena_lab::analysis::Summary;
use arena_lab::table::{self, distinct};

use super::scale::Scale;

/// A further column splits the curves if that leaves at most so many, and else the panels.
const FEW_SERIES: usize = 4;
const MAX_SERIES: usize = 24;
const MAX_PANELS: usize = 12;

/// What each row is, in the columns that tell rows apart.
pub(super) struct Labels {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<String>>>,
    /// The same, where a value is a number.
    pub numbers: Vec<Vec<Option<f64>>>,
}

/// Rows arranged over a swept number.
#[derive(Clone)]
pub(super) struct Sweep {
    pub column: String,
    pub scale: Scale,
    /// Each row's swept number. A row without one, such as a baseline, is a level line.
    pub places: Vec<Option<f64>>,
    /// The names in the legend.
    pub series: Vec<String>,
    /// The series whose points no line joins.
    pub scattered: Vec<usize>,
    pub panels: Vec<Panel>,
    /// How many rows found no room.
    pub hidden: usize,
}

#[derive(Clone)]
pub(super) struct Panel {
    pub title: String,
    /// For each series, its rows from left to right.
    pub curves: Vec<Vec<usize>>,
}

type Key<'a> = Vec<Option<&'a str>>;

impl Labels {
    pub fn of(summary: &Summary) -> Self {
        let rows = &summary.rows;
        let is_kept = |&column: &usize| {
            let mut values = rows.iter().filter_map(|row| row.labels[column].as_ref());
            let first = values.next();
            is_name(&summary.label_columns[column]) || values.any(|value| Some(value) != first)
        };

        let kept: Vec<_> = (0..summary.label_columns.len()).filter(is_kept).collect();
        let data = || rows.iter().map(|row| kept.iter().map(|&column| &row.labels[column]));
        let text = |datum: &Option<Value>| datum.is_some().then(|| table::text(datum));
        Self {
            columns: kept.iter().map(|&column| summary.label_columns[column].clone()).collect(),
            rows: data().map(|row| row.map(text).collect()).collect(),
            numbers: data()
                .map(|row| row.map(|datum| datum.as_ref()?.as_number()).collect())
                .collect(),
        }
    }

    /// A row's full name, such as `alphabeta vs pattern, depth=4`.
    pub fn name(&self, row: usize) -> String {
        let all: Vec<_> = (0..self.columns.len()).collect();
        self.describe(&all, &self.key(row, &all))
    }

    fn describe(&self, columns: &[usize], key: &Key) -> String {
        let mut name = String::new();
        for (&column, value) in columns.iter().zip(key) {
            let Some(value) = value else { continue };
            let comma = if name.is_empty() { "" } else { ", " };
            name += &match &*self.columns[column] {
                "agent" => format!("{comma}{value}"),
                "opponent" => format!(" vs {value}"),
                column => format!("{comma}{column}={value}"),
            };
        }

        name.trim_start().to_owned()
    }

    fn key(&self, row: usize, columns: &[usize]) -> Key<'_> {
        columns.iter().map(|&column| self.rows[row][column].as_deref()).collect()
    }

    fn keys(&self, columns: &[usize]) -> impl Iterator<Item = Key<'_>> {
        (0..self.rows.len()).map(move |row| self.key(row, columns))
    }

    fn others(&self, column: usize) -> Vec<usize> {
        (0..self.columns.len()).filter(|&other| other != column).collect()
    }

    /// The most points that a curve over a column would have.
    fn longest_curve(&self, column: usize) -> usize {
        let mut lengths = HashMap::new();
        for (key, numbers) in self.keys(&self.others(column)).zip(&self.numbers) {
            *lengths.entry(key).or_default() += usize::from(numbers[column].is_some());
        }
        lengths.into_values().max().unwrap_or(0)
    }

    /// The column with the longest curves. Seeds have no order, so a line through them would lie.
    fn swept_column(&self) -> Option<usize> {
        let suits = |&column: &usize| {
            let placed = self.numbers.iter().filter(|row| row[column].is_some()).count();
            !self.columns[column].ends_with("seed") && 2 * placed >= self.rows.len()
        };
        (0..self.columns.len()).filter(suits).max_by_key(|&column| self.longest_curve(column))
    }

    /// The columns that tell curves apart, and those that tell panels apart.
    fn split(&self, swept: usize) -> [Vec<usize>; 2] {
        let count = |columns: &[usize]| self.keys(columns).collect::<HashSet<_>>().len();
        let mut series = Vec::new();
        let mut panels = Vec::new();
        for column in self.others(swept) {
            let before = count(&series);
            let after = count(&[&series[..], &[column]].concat());
            let fits = before == 1 || after <= before.max(FEW_SERIES);
            if fits { &mut series } else { &mut panels }.push(column);
        }

        [series, panels]
    }
}

impl Sweep {
    /// Curves over the `wanted` column, or else over the one that suits best, if there is one.
    pub fn find(labels: &Labels, wanted: Option<&str>) -> Option<Self> {
        let swept = match wanted.map(names::fold) {
            Some(wanted) => labels.columns.iter().position(|name| names::fold(name) == wanted),
            None => labels.swept_column(),
        };
        let swept = swept.filter(|&column| labels.longest_curve(column) > 1)?;
        let places: Vec<_> = labels.numbers.iter().map(|row| row[swept]).collect();
        let [by_series, by_panel] = labels.split(swept);
        let mut series = distinct(labels.keys(&by_series));
        series.truncate(MAX_SERIES);

        // An agent that lacks a panel's parameter is drawn in every panel, and needs no own one.
        let all = distinct(labels.keys(&by_panel));
        let is_needed = |key: &&Key| !all.iter().any(|other| other != *key && belongs(key, other));
        let mut shown = BTreeSet::new();
        let panel = |key: &Key| {
            let mut curves = vec![Vec::new(); series.len()];
            for row in (0..places.len()).filter(|&row| belongs(&labels.key(row, &by_panel), key)) {
                let own = labels.key(row, &by_series);
                if let Some(index) = series.iter().position(|known| *known == own) {
                    curves[index].push(row);
                    shown.insert(row);
                }
            }
            let place = |row: usize| places[row].unwrap_or(f64::NEG_INFINITY);
            curves.iter_mut().for_each(|rows| rows.sort_by(|&a, &b| place(a).total_cmp(&place(b))));
            Panel { title: labels.describe(&by_panel, key), curves }
        };

        let panels = all.iter().filter(is_needed).take(MAX_PANELS).map(panel).collect();
        Some(Self {
            column: labels.columns[swept].replace('_', " "),
            scale: Scale::of_sweep(places.iter().flatten().copied().collect()),
            series: series.iter().map(|key| labels.describe(&by_series, key)).collect(),
            scattered: Vec::new(),
            panels,
            hidden: places.len() - shown.len(),
            places,
        })
    }
}

fn is_name(column: &str) -> bool {
    ["agent", "opponent"].contains(&column)
}

/// Whether a row's values are those of a panel, as far as the row has any.
fn belongs(row: &Key, panel: &Key) -> bool {
    row.iter().zip(panel).all(|(own, wanted)| own.is_none() || own == wanted)
}
