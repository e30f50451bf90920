//! Finding the swept number of a run, and sorting its rows into curves and panels.

use arena_core::text::names;
use itertools::Itertools;

use super::labels::{Key, Labels};
use super::scale::Scale;

/// A further column splits the curves if that leaves at most so many, and else the panels.
const FEW_SERIES: usize = 4;
const MAX_SERIES: usize = 24;
const MAX_PANELS: usize = 12;

/// Rows arranged over a swept number.
#[derive(Clone)]
pub(super) struct Sweep {
    /// The swept number in words.
    pub title: String,
    pub scale: Scale,
    /// Each row's swept number. A row without one, such as a baseline, is a level line.
    pub x_values: Vec<Option<f64>>,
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

/// The places of the columns besides the swept one, by what they tell apart.
#[derive(Default)]
struct Facets {
    series: Vec<usize>,
    panels: Vec<usize>,
}

impl Sweep {
    /// Curves over the `wanted` column, or else over the one that suits best, if there is one.
    pub fn find(labels: &Labels, wanted: Option<&str>) -> Option<Self> {
        let swept = match wanted.map(names::fold) {
            Some(wanted) => {
                labels.columns.iter().position(|own| names::fold(&own.name) == wanted)?
            }
            None => best_column(labels)?,
        };
        if longest_curve(labels, swept) < 2 {
            return None;
        }

        let x_values = labels.numbers(swept).collect_vec();
        let x = |row: usize| x_values[row].unwrap_or(f64::NEG_INFINITY);
        let facets = Facets::new(labels, swept);
        let series = labels.keys(&facets.series).unique().take(MAX_SERIES).collect_vec();
        let panel = |key: &Key| {
            let mut curves = vec![Vec::new(); series.len()];
            for row in (0..x_values.len()).sorted_by(|&a, &b| x(a).total_cmp(&x(b))) {
                let own = labels.key(row, &facets.series);
                if belongs(&labels.key(row, &facets.panels), key)
                    && let Some(index) = series.iter().position(|known| *known == own)
                {
                    curves[index].push(row);
                }
            }
            Panel { title: labels.describe(&facets.panels, key), curves }
        };

        // An agent that lacks a panel's parameter is drawn in every panel, and needs no own one.
        let keys = labels.keys(&facets.panels).unique().collect_vec();
        let is_needed = |key: &&Key| !keys.iter().any(|other| other != *key && belongs(key, other));
        let panels = keys.iter().filter(is_needed).take(MAX_PANELS).map(panel).collect_vec();
        let shown = panels.iter().flat_map(|panel| panel.curves.iter().flatten()).unique().count();
        let axis = &labels.columns[swept];
        Some(Self {
            title: if axis.has_own_heading { axis.heading.clone() } else { axis.name_in_words() },
            scale: Scale::of_sweep(x_values.iter().flatten().copied().collect()),
            series: series.iter().map(|key| labels.describe(&facets.series, key)).collect(),
            scattered: Vec::new(),
            panels,
            hidden: x_values.len() - shown,
            x_values,
        })
    }
}

impl Facets {
    fn new(labels: &Labels, swept: usize) -> Self {
        let count = |places: &[usize]| labels.keys(places).unique().count();
        let mut facets = Self::default();
        for place in labels.others(swept) {
            let before = count(&facets.series);
            let after = count(&[&facets.series[..], &[place]].concat());
            if before == 1 || after <= before.max(FEW_SERIES) {
                facets.series.push(place);
            } else {
                facets.panels.push(place);
            }
        }
        facets
    }
}

/// The column with the longest curves. Seeds have no order, so a line through them would mislead.
fn best_column(labels: &Labels) -> Option<usize> {
    let suits = |&place: &usize| {
        let with_number = labels.numbers(place).flatten().count();
        !labels.columns[place].name.ends_with("seed") && 2 * with_number >= labels.rows.len()
    };
    (0..labels.columns.len()).filter(suits).max_by_key(|&place| longest_curve(labels, place))
}

/// The most points that a curve over a column would have.
fn longest_curve(labels: &Labels, place: usize) -> usize {
    let others = labels.others(place);
    let points = labels.keys(&others).zip(labels.numbers(place));
    let lengths = points.filter(|(_, number)| number.is_some()).counts_by(|(key, _)| key);
    lengths.into_values().max().unwrap_or(0)
}

/// Whether a row's values are those of a panel, as far as the row has any.
fn belongs(row: &Key, panel: &Key) -> bool {
    row.iter().zip(panel).all(|(own, wanted)| own.is_none() || own == wanted)
}
