//! Strength against cost, for runs with `--cost`.

use arena_core::text::words;
use arena_lab::analysis::tables::summary;
use arena_lab::analysis::{Summary, cost};
use arena_lab::stats::FigureKind;
use arena_lab::table::{self, distinct};

use super::custom::Series;
use super::sweep::Labels;
use super::{Chart, MAX_POINTS, Point, in_words};

impl Chart {
    /// A figure over the time of a move, with a point for each row and a line for each agent's
    /// settings under one set-up and opponent. A run that was not measured has no such chart.
    pub(super) fn against_cost(summary: &Summary, labels: &Labels, name: &str) -> Option<Self> {
        let model = summary.rows.first()?;
        let kind = model.figure(name).map(|it| it.kind).filter(|&it| it != FigureKind::Cost)?;
        model.figure(cost::TIME)?;

        let plan = &summary.results.plan;
        let is_setting = |column: &str| {
            let key = column.strip_prefix("agent_").unwrap_or(column);
            let is_of_setup = plan.shown.setup.iter().any(|own| own == column);
            plan.shown.agent.iter().any(|own| own == key) && !is_of_setup
        };
        // The row's values in the columns that vary: the agent's settings, or all the others.
        let describe = |row: usize, settings: bool| {
            let columns = summary.label_columns.iter().zip(&summary.rows[row].labels).enumerate();
            let shown = columns.filter(|(index, (column, value))| {
                let varies = summary.varying[*index] || *column == "agent";
                varies && value.is_some() && is_setting(column) == settings
            });
            let words = shown.map(|(_, (column, value))| match &**column {
                "agent" => table::text(value),
                "opponent" => format!("vs {}", table::text(value)),
                _ => format!("{column} {}", table::text(value)),
            });
            words.collect::<Vec<_>>().join(", ")
        };

        let placed = |row: usize| {
            let own = &summary.rows[row];
            let point = Point::new(&labels.name(row), own.figure(name)?.estimate);
            Some((
                own.figure(cost::TIME)?.estimate.value?,
                Point { label: describe(row, true), ..point },
            ))
        };
        let rows = 0..summary.rows.len().min(MAX_POINTS);
        let series = |name: String| {
            let own = rows.clone().filter(|&row| describe(row, false) == name);
            let points: Vec<_> = own.filter_map(placed).collect();
            (!points.is_empty()).then_some(Series { joined: points.len() > 1, points, name })
        };
        let names = distinct(rows.clone().map(|row| describe(row, false)));
        let series: Vec<_> = names.into_iter().filter_map(series).collect();
        if series.is_empty() {
            return None;
        }

        let marks = distinct(series.iter().map(|it| if it.joined { "Bands" } else { "Bars" }));
        let mut notes: Vec<_> = marks.iter().map(|it| format!("{it} are 95% intervals.")).collect();
        notes.push("Times are by the clock.".to_owned());
        let hidden = (summary.rows.len() - rows.len()) as u64;
        notes.extend((hidden > 0).then(|| {
            format!("There is no room for {}; --by pools them.", words::counted(hidden, "more row"))
        }));
        notes.extend(summary.caveats());

        let figure = in_words(name, plan.scoring.is_match());
        let chart = Self::curves(&figure, kind, ("milliseconds a move", FigureKind::Cost), series);
        Some(Self { caption: summary::title(summary), notes, ..chart })
    }
}
