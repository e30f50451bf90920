//! What a training leaves: the file to play from, and a table.

use arena_core::model::{Statistic, Trained, Value};

use crate::table::{Column, Report, Section, Table};

/// What an agent has learned.
pub struct TrainedAgent(pub(super) Trained);

impl TrainedAgent {
    /// The text of the file that it plays from.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// What it has learned as a table, if its type has one.
    pub fn report(&self) -> Option<Report<'static>> {
        let summary = self.0.summary.as_ref()?;
        let first_row = summary.rows.first()?;
        let columns: Vec<_> = std::iter::zip(&summary.columns, first_row).map(column).collect();
        let table = |value: fn(&Statistic) -> Value| {
            let rows = summary.rows.iter().map(|row| row.iter().map(value).map(Some).collect());
            Table::from_rows(columns.clone(), rows.collect())
        };

        let mut section = Section::new(&summary.title, table(readable_value));
        section.notes.clone_from(&summary.notes);
        Some(Report { data: table(exact_value), sections: vec![section] })
    }
}

fn column((&name, example): (&&str, &Statistic)) -> Column {
    match example {
        Statistic::Label(_) => Column::text(name),
        Statistic::Count(_) | Statistic::Weight(_) | Statistic::Chance(_) => Column::number(name),
        Statistic::Flag(_) => Column::flag(name),
    }
}

fn exact_value(statistic: &Statistic) -> Value {
    match *statistic {
        Statistic::Label(ref label) => label.as_str().into(),
        Statistic::Count(count) => Value::Int(count as i64),
        Statistic::Weight(number) | Statistic::Chance(number) => Value::Float(number),
        Statistic::Flag(flag) => Value::Bool(flag),
    }
}

fn readable_value(statistic: &Statistic) -> Value {
    match *statistic {
        Statistic::Weight(weight) => format!("{weight:.2}").into(),
        Statistic::Chance(chance) => format!("{:.2}%", 100.0 * chance).into(),
        Statistic::Flag(flag) => if flag { "yes" } else { "no" }.into(),
        Statistic::Label(_) | Statistic::Count(_) => exact_value(statistic),
    }
}
