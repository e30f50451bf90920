//! Excel workbooks, and which sheets they have.

mod workbook;

use std::io::Write;

use arena_core::model::{Error, Value};
use arena_core::text::words;
use arena_lab::analysis::caveats::Sentences;
use arena_lab::analysis::tables::shared_wording;
use arena_lab::analysis::{RowOptions, arrange, caveats, per_game, summary};
use arena_lab::store::Results;
use arena_lab::table::{Column, Report, Table};
use itertools::Itertools;
use workbook::{MAX_ROWS, Sheet};

use super::exporter::{Exporter, RunsRequest, Writer};

/// An Excel workbook.
pub static XLSX: Exporter = Exporter {
    name: "xlsx",
    aliases: &[],
    endings: &["xlsx"],
    help: "An Excel workbook, with the games and the spec",
    is_binary: true,
    writer: Writer::Workbook {
        report: |report, _, out| {
            let titled = report.sections.first().filter(|section| section.has_own_title);
            let title = titled.map(|section| section.title.as_str());
            workbook::write(title, &[Sheet { name: "table", table: report.data.clone() }], out)
        },
        runs: write_runs,
        warning: row_limit_note,
    },
};

/// The summary, the games and the spec, each on its own sheet; then any ranking and notes.
fn write_runs(request: &RunsRequest, out: &mut dyn Write) -> Result<(), Error> {
    let RunsRequest { runs, options, .. } = *request;
    // With --per-game, the choice of rows and columns is about the games.
    let everything = RowOptions::default();
    let of_games = if options.per_game { options } else { &everything };
    let of_cells = if options.per_game { &everything } else { options };

    let games = Report::of_games(runs, per_game::table(runs), of_games)?.data;
    let mut sheets = vec![
        Sheet { name: "summary", table: Report::of_summaries(runs, of_cells)?.data },
        Sheet { name: "games", table: games },
        Sheet { name: "spec", table: spec_lines(runs) },
    ];

    let round_robins = runs.iter().filter(|results| results.plan.round_robin && !options.ranking);
    let rankings: Vec<_> = round_robins.map(arrange::ranking).try_collect()?;
    if !rankings.is_empty() {
        sheets.push(Sheet { name: "ranking", table: summary::table(&rankings, &everything) });
    }

    let wording = shared_wording(runs);
    let Sentences { notes, advice } =
        if wording.no_notes { Sentences::default() } else { caveats::of_runs(runs) };
    let notes = row_limit_note(runs).into_iter().chain(notes).chain(advice);
    let notes = notes.map(|note| vec![Some(note.into())]).collect_vec();
    if !notes.is_empty() {
        let table = Table::from_rows(vec![Column::text("note")], notes);
        sheets.push(Sheet { name: "notes", table });
    }
    workbook::write(wording.title.as_deref(), &sheets, out)
}

/// Says so if there are more games than a sheet has rows.
fn row_limit_note(runs: &[Results]) -> Option<String> {
    let games: u64 = runs.iter().map(Results::game_count).sum();
    (games > MAX_ROWS).then(|| {
        format!(
            "Excel's row limit cuts the games sheet to the first {} of {} games. The summary counts \
             them all, and --per-game -o games.csv lists them all.",
            words::grouped(MAX_ROWS),
            words::grouped(games)
        )
    })
}

/// The lines of each spec, and then the changes that the command line made to it.
fn spec_lines(runs: &[Results]) -> Table<'static> {
    let mut rows = Vec::new();
    for plan in runs.iter().map(|results| &results.plan) {
        let name = Some(Value::from(plan.name.as_str()));
        for (number, line) in (1..).zip(plan.text.lines()) {
            rows.push(vec![name.clone(), Some(Value::Int(number)), Some(line.into())]);
        }
        for change in &plan.overrides {
            rows.push(vec![name.clone(), None, Some(format!("--set {change}").into())]);
        }
    }

    Table::from_rows(vec![Column::spec(), Column::number("line"), Column::text("text")], rows)
}
