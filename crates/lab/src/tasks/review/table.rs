//! A review as a table.

use arena_core::model::Value;
use arena_core::text::words;

use super::search::Trials;
use super::verdict::move_value;
use super::{Review, ReviewedGame, Verdict};
use crate::analysis::outcome_name;
use crate::table::{Column, Datum, Report, Table};

fn columns() -> Vec<Column> {
    vec![
        Column::label("run"),
        Column::number("step"),
        Column::json("move"),
        Column::json("better_move"),
        Column::text("outcome"),
        Column::text("verdict"),
        Column::number("move_wins"),
        Column::number("better_wins"),
        Column::number("trials"),
    ]
}

impl Review<'_> {
    /// One row a game, with notes on what the verdicts mean and how to see a turning point.
    pub fn report(&self) -> Report<'static> {
        let Self { results, cell, judge, .. } = self;
        let title = format!("Cell {cell} ({}), judged by {judge}", results.plan.titles()[*cell]);
        let rows = self.games.iter().map(|game| self.row(game)).collect();

        let mut report = Report::from_table(&title, Table::from_rows(columns(), rows));
        report.add_notes(self.notes());
        report
    }

    fn row(&self, game: &ReviewedGame) -> Vec<Datum> {
        let most_trials = game.played_trials.count.max(game.better_trials.count);
        let count = (most_trials > 0).then_some(most_trials);
        let wins = |trials: Trials| Some(Value::Int(trials.wins_in(count?)?.into()));

        vec![
            Some(Value::Int(game.run as i64)),
            game.step.map(|step| Value::Int(step as i64)),
            game.played.as_ref().map(move_value),
            game.better.as_ref().map(move_value),
            Some(outcome_name(&self.results.plan, &game.record).into()),
            Some(game.verdict.name().into()),
            wins(game.played_trials),
            game.better.as_ref().and(wins(game.better_trials)),
            count.map(|count| Value::Int(count.into())),
        ]
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for verdict in Verdict::ALL {
            let count = self.games.iter().filter(|game| game.verdict == verdict).count();
            if count > 0 {
                let games = words::counted(count as u64, "game");
                notes.push(format!("{}, {games}: {}.", verdict.name(), verdict.meaning()));
            }
        }

        let example = self.games.iter().find_map(|game| Some((game.run, game.step?)));
        if let (Some((run, step)), Some(folder)) = (example, &self.results.folder) {
            let folder = folder.to_string_lossy();
            let folder = shell_words::quote(&folder);
            let cell = self.cell;
            notes.push(format!(
                "To see one: arena replay {folder} --cell {cell} --run {run} --step {step}"
            ));
        }
        notes
    }
}
