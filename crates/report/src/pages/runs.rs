//! The page of one or more runs: tables, charts, distributions, replays, heat maps and the spec.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::tables::{cross, pivot, ranking, summary};
use arena_lab::analysis::{RowOptions, Summary, arrange};
use arena_lab::spec::Plan;
use arena_lab::store::Results;
use maud::{Markup, html};

use super::parts::{self, code, cross_table, headline, note, table, warning, worded};
use super::player::Resources;
use super::replayer::ReplayBudget;
use super::{Page, Replayer};
use crate::chart;

/// The most cells of one run that get distributions and replays.
const MAX_DETAILED_CELLS: usize = 500;
/// A page can scroll, so its tables cut only labels that are very long.
const LABEL_WIDTH: usize = 100;
/// A longer table is no answer at a glance, so the charts come before it.
const MAX_LEADING_ROWS: usize = 12;

/// The page of some runs, one after the other.
pub fn runs_page(
    runs: &[Results],
    options: &RowOptions,
    replayer: &Replayer,
) -> Result<Page, Error> {
    let summaries = arrange::summaries(runs, options)?;
    let main_figure = chart::main_figure(&summaries, options)?;
    let names: Vec<&str> = runs.iter().map(|results| title(&results.plan)).collect();
    let mut budget = ReplayBudget::new(replayer);
    let mut resources = Resources::default();

    let content = html! {
        @if runs.len() > 1 {
            nav {
                @for (index, name) in names.iter().enumerate() {
                    a href={ "#run-" (index) } { (name) }
                }
            }
        }
        @for (index, summary) in summaries.into_iter().enumerate() {
            @let results = summary.results;
            @let cells = played_cells(&summary);
            article id={ "run-" (index) } {
                (tables_and_charts(summary, options, &main_figure)?)
                @if !cells.is_empty() {
                    (cell_details(results, &cells, &mut budget, runs.len() - index, &mut resources)?)
                }
                (spec(&results.plan))
            }
        }
    };
    Ok(Page::new(&names.join(", "), content, &resources))
}

fn title(plan: &Plan) -> &str {
    plan.wording.title_or(&plan.name)
}

/// The cells of a summary's rows that have games.
fn played_cells(summary: &Summary) -> Vec<usize> {
    let mut cells: Vec<_> = summary.rows.iter().flat_map(|row| row.group.cells()).collect();
    if summary.is_pooled() {
        cells.sort();
        cells.dedup();
    }
    cells.retain(|&cell| summary.results.cells[cell].tally.games > 0);
    cells
}

/// The headline, then what answers the run's question, then the tables of detail.
fn tables_and_charts(
    summary: Summary,
    options: &RowOptions,
    main_figure: &str,
) -> Result<Markup, Error> {
    let results = summary.results;
    let wording = summary.wording();
    let unpooled = summary.is_pooled().then(|| summary.unpooled());
    // Of several runs, some may lack the grid's columns.
    let grids = pivot::report(std::slice::from_ref(&summary), options);
    let grids = grids.map(|report| report.sections).unwrap_or_default();

    let lead = html! {
        (headline(title(&results.plan), &summary.subtitle()))
        @for (cell, progress) in results.cells.iter().enumerate() {
            @if let Some(failure) = progress.failure() {
                (warning(&format!("Cell {cell} failed: {}", failure.describe(&results.plan.cells[cell]))))
            }
        }
        @for section in &grids { (table(&worded(section, wording))?) }
        @for section in &ranking::sections(&summary, LABEL_WIDTH) { (cross_table(&worded(section, wording))?) }
    };
    let published = summary::published(unpooled.as_ref().unwrap_or(&summary), LABEL_WIDTH);
    let rows = html! {
        (main_table(if summary.is_pooled() { "Pooled results" } else { "Results" }, &summary)?)
        @if let Some(section) = &published { (table(&worded(section, wording))?) }
    };
    let details = html! {
        @if let Some(section) = &cross::section(&summary) { (cross_table(&worded(section, wording))?) }
        @if let Some(unpooled) = &unpooled { (main_table("Results by cell", unpooled)?) }
    };

    let is_long = summary.rows.len() > MAX_LEADING_ROWS;
    let charts = parts::charts("Charts", &chart::page_charts(summary, options, main_figure)?);
    Ok(html! {
        (lead)
        @if is_long { (charts) (rows) } @else { (rows) (charts) }
        (details)
    })
}

fn main_table(title: &str, summary: &Summary) -> Result<Markup, Error> {
    let mut section = summary::main_table(summary, LABEL_WIDTH);
    title.clone_into(&mut section.title);
    table(&worded(&section, summary.wording()))
}

/// Distributions, replays and heat maps. `runs_left` runs, this one included, share the budget.
fn cell_details(
    results: &Results,
    cells: &[usize],
    budget: &mut ReplayBudget,
    runs_left: usize,
    resources: &mut Resources,
) -> Result<Markup, Error> {
    let (cells, left_out) = cells.split_at(cells.len().min(MAX_DETAILED_CELLS));
    Ok(html! {
        (parts::distributions(results, cells)?)
        @if !left_out.is_empty() {
            (note(&format!("Left out to keep the page small: {}.", words::numbered("cell", left_out))))
        }
        (parts::replays(results, &parts::ShownCell::all(&results.plan, cells), budget, runs_left, resources))
        (parts::heat_maps(results, cells, budget, runs_left)?)
    })
}

fn spec(plan: &Plan) -> Markup {
    html! {
        (code("Spec", &plan.text))
        @if !plan.overrides.is_empty() {
            (note(&format!("Changed on the command line: {}", plan.overrides.join("; "))))
        }
    }
}
