//! A review as a table.

use arena_core::model::{ShownMove, Value};
use arena_core::text::{shell, words};
use itertools::Itertools;

use super::trials::Trials;
use super::{Review, ReviewedGame, Verdict};
use crate::analysis::outcome_name;
use crate::table::{Column, Datum, Report, Table};

fn columns() -> Vec<Column> {
    vec![
        Column::label("run"),
        Column::number("step"),
        Column::json("move"),
        Column::json("better_move").headed("better move"),
        Column::text("outcome"),
        Column::text("verdict"),
        Column::number("move_wins").headed("move wins"),
        Column::number("better_wins").headed("better wins"),
        Column::number("trials"),
    ]
}

impl Review<'_> {
    /// What the losses have in common, then one row a game, and how to see a turning point.
    pub fn report(&self) -> Report<'static> {
        let rows = self.games.iter().map(|game| self.row(game)).collect();
        let mut report = Report::from_table(&self.title(), Table::from_rows(columns(), rows));
        report.sections[0].lead = self.summary();
        report.add_notes(self.meanings());
        report.add_advice(self.example());
        report
    }

    /// Whose games they are, and who judged them.
    pub fn title(&self) -> String {
        let Self { results, cell, judge, .. } = self;
        format!("Cell {cell} ({}), judged by {judge}", results.plan.titles()[*cell])
    }

    /// What the mistakes have in common, and then how many games got each verdict.
    pub fn summary(&self) -> Vec<String> {
        if self.games.is_empty() {
            return Vec::new();
        }

        let mut counts =
            self.verdict_counts().map(|(verdict, count)| verdict.counted(count)).collect_vec();
        if let [_, .., last] = &mut counts[..] {
            last.insert_str(0, "and ");
        }
        let counts = counts.join(", ");
        let games = words::counted(self.games.len() as u64, "game");
        let tally = format!("Of {games} reviewed, {counts}.");
        self.patterns.iter().cloned().chain([tally]).collect()
    }

    /// A note on each verdict that was given.
    pub fn meanings(&self) -> Vec<String> {
        let note = |(verdict, count): (Verdict, u64)| {
            let games = words::counted(count, "game");
            format!("{}, {games}: {}.", verdict.name(), verdict.meaning())
        };
        self.verdict_counts().map(note).collect()
    }

    fn verdict_counts(&self) -> impl Iterator<Item = (Verdict, u64)> {
        let count = |verdict| self.games.iter().filter(|game| game.verdict == verdict).count();
        let counts = Verdict::ALL.map(|verdict| (verdict, count(verdict) as u64));
        counts.into_iter().filter(|&(_, count)| count > 0)
    }

    fn row(&self, game: &ReviewedGame) -> Vec<Datum> {
        let count = Some(game.trial_count()).filter(|&count| count > 0);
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

    /// One turning point in words, which is a mistake if there is any, and how to see it.
    fn example(&self) -> Vec<String> {
        let with_step = self.games.iter().filter_map(|game| Some((game, game.step?)));
        let Some((game, step)) = with_step.min_by_key(|(game, _)| !game.verdict.is_mistake())
        else {
            return Vec::new();
        };

        let run = game.run;
        let mut notes = vec![format!("Run {run}, step {step}: {}", game.sentence())];
        if let Some(folder) = &self.results.folder {
            let folder = folder.to_string_lossy();
            let folder = shell::quote(&folder);
            let cell = self.cell;
            let start = if self.is_judged_by_default {
                "--review".to_owned()
            } else {
                format!("--step {step}")
            };
            notes.push(format!(
                "To see it: arena replay {folder} --cell {cell} --run {run} {start}"
            ));
        }
        notes
    }
}

/// A move that is a word goes without its quotes.
fn move_value(ShownMove { json, .. }: &ShownMove) -> Value {
    json.as_str().map_or_else(|| Value::Json(json.to_string()), Value::from)
}
