//! `--pivot`: one figure as a grid over two columns.

use std::collections::HashMap;

use arena_core::model::Error;
use itertools::Itertools;

use super::LABEL_WIDTH;
use crate::analysis::summary::{Joined, JoinedRow};
use crate::analysis::{AnalysisError, RowOptions, Summary, find_column};
use crate::table::text::{self, shorten_apart};
use crate::table::{Column, Datum, Report, Section, Table, TextColumn, group_in_order};

/// One row of a summary.
struct Entry {
    /// Its value in each label column.
    labels: Vec<Datum>,
    value: Datum,
    /// The value as people get it.
    text: String,
}

impl Entry {
    fn key(&self, places: &[usize]) -> Vec<&Datum> {
        places.iter().map(|&place| &self.labels[place]).collect()
    }
}

/// The rows of some summaries, and the places of the label columns that arrange them.
struct Pivot {
    labels: Vec<Column>,
    figure: Column,
    entries: Vec<Entry>,
    down: usize,
    across: usize,
}

/// For people a grid for each setting of the other swept columns, and for programs one table in
/// which those columns lead.
pub fn report(summaries: &[Summary], options: &RowOptions) -> Result<Report<'static>, Error> {
    Ok(Pivot::new(summaries, options)?.report())
}

impl Pivot {
    fn new(summaries: &[Summary], options: &RowOptions) -> Result<Self, AnalysisError> {
        let spec = (summaries.len() > 1).then(Column::spec);
        let labels = spec.into_iter().chain(summaries.iter().flat_map(Summary::label_columns));
        let labels = labels.unique_by(|column| column.name.clone());
        let mut labels = labels.map(Column::headed_by_name).collect_vec();

        let axes: Vec<_> = options
            .pivot
            .iter()
            .map(|typed| find_column("--pivot", typed, &labels))
            .try_collect()?;
        let (down, across) = match axes[..] {
            [down, across] if down != across => (down, across),
            _ => return Err(AnalysisError::PivotAxes),
        };

        let joined = Joined::new(summaries);
        let figure = find_column("--value", options.figure(), &joined.columns)?;
        let places = labels.iter().map(|column| joined.position(&column.name)).collect_vec();
        let entry = |row: &JoinedRow| Entry {
            labels: places.iter().map(|&place| row.values[place?].clone()).collect(),
            value: row.values[figure].clone(),
            text: joined.readable(row, figure),
        };
        let entries = joined.rows.iter().map(entry).collect();

        let mut figure = joined.columns[figure].clone().headed_by_name();
        for summary in summaries {
            for column in labels.iter_mut().chain([&mut figure]) {
                summary.wording().head(column);
            }
        }
        Ok(Self { labels, figure, entries, down, across })
    }

    fn report(&self) -> Report<'static> {
        let varying = self.other_varying_labels();
        let splitting = varying.iter().copied().filter(|&place| self.splits(place)).collect_vec();
        let of_line = [&splitting[..], &[self.down]].concat();
        let mut leading = varying;
        leading.retain(|&place| self.follows(place, &of_line));
        leading.push(self.down);

        let all = self.entries.iter().collect_vec();
        let across_values = group_by(&all, &[self.across]);
        let across_values =
            across_values.iter().map(|same| &same[0].labels[self.across]).collect_vec();
        let value_columns =
            across_values.iter().map(|value| self.value_column(value)).collect_vec();

        let mut rows = Vec::new();
        let mut sections = Vec::new();
        for block in group_by(&all, &splitting) {
            let lines = group_by(&block, &[self.down]);
            let grid = lines.iter().map(|line| self.arrange(line, &across_values)).collect_vec();
            for (line, entries) in lines.iter().zip(&grid) {
                let labels = leading.iter().map(|&place| &line[0].labels[place]);
                let values = entries.iter().map(|&entry| entry?.value.clone());
                rows.push(labels.cloned().chain(values).collect());
            }

            let title = self.title(block[0], &splitting);
            let key = vec![self.line_names(&lines)];
            sections.push(Section::from_columns(&title, key, text_columns(&value_columns, &grid)));
        }

        let leading = leading.iter().map(|&place| self.labels[place].clone());
        Report { data: Table::from_rows(leading.chain(value_columns).collect(), rows), sections }
    }

    fn other_varying_labels(&self) -> Vec<usize> {
        let varies =
            |place: usize| !self.entries.iter().map(|entry| &entry.labels[place]).all_equal();
        let others =
            (0..self.labels.len()).filter(|&place| place != self.down && place != self.across);
        others.filter(|&place| varies(place)).collect()
    }

    /// Whether a label needs a grid for each value. What the names already tell, such as each
    /// student's `command`, does not.
    fn splits(&self, place: usize) -> bool {
        let mut names = self.labels.iter().positions(Column::is_name).collect_vec();
        if self.labels[place].is_name() {
            names.retain(|&name| name == self.down || name == self.across);
        }
        !self.follows(place, &names)
    }

    /// Whether entries that agree in the `given` labels always agree in the one at `place`.
    fn follows(&self, place: usize, given: &[usize]) -> bool {
        let mut seen = HashMap::new();
        self.entries.iter().all(|entry| {
            let value = &entry.labels[place];
            *seen.entry(entry.key(given)).or_insert(value) == value
        })
    }

    /// The figure's column for one value of the label across.
    fn value_column(&self, value: &Datum) -> Column {
        let across = &self.labels[self.across];
        let describe = |across: &str| match value {
            Some(_) => format!("{across}={}", text::plain(value)),
            None => format!("no {across}"),
        };
        let column = Column::new(describe(&across.name), self.figure.kind);
        Column {
            has_own_heading: across.has_own_heading,
            ..column.headed(describe(&across.heading))
        }
    }

    /// A line's entry for each value across, if it has one.
    fn arrange<'a>(&self, line: &[&'a Entry], across_values: &[&Datum]) -> Vec<Option<&'a Entry>> {
        let entry = |across: &Datum| line.iter().find(|entry| entry.labels[self.across] == *across);
        across_values.iter().map(|across| entry(across).copied()).collect()
    }

    fn title(&self, entry: &Entry, splitting: &[usize]) -> String {
        let mut title = self.figure.heading.clone();
        for &place in splitting {
            if let Some(value) = &entry.labels[place] {
                title += &format!(", {}={value}", self.labels[place].heading);
            }
        }
        title
    }

    fn line_names(&self, lines: &[Vec<&Entry>]) -> TextColumn {
        let name = |line: &Vec<&Entry>| match &line[0].labels[self.down] {
            None => "none".to_owned(),
            value => text::plain(value),
        };
        TextColumn::new(self.labels[self.down].clone(), lines.iter().map(name))
            .shortened(LABEL_WIDTH)
    }
}

/// The columns of a grid for people, each a group of its own.
fn text_columns(columns: &[Column], grid: &[Vec<Option<&Entry>>]) -> Vec<Vec<TextColumn>> {
    let headings = columns.iter().map(|column| column.heading.clone()).collect_vec();
    let mut groups = Vec::new();
    for (place, heading) in shorten_apart(&headings, LABEL_WIDTH).into_iter().enumerate() {
        let column = &columns[place];
        let texts =
            grid.iter().map(|line| line[place].map_or(String::new(), |entry| entry.text.clone()));
        groups.push(vec![TextColumn::new(column.clone().headed(heading), texts)]);
    }
    groups
}

/// The entries by their labels at some places, in the order of first appearance.
fn group_by<'a>(entries: &[&'a Entry], places: &[usize]) -> Vec<Vec<&'a Entry>> {
    group_in_order(entries.iter().copied(), |&entry| entry.key(places))
}
