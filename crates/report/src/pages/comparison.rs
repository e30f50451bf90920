//! The page of a comparison: its verdicts, then the differences behind them.

use arena_core::model::Error;
use arena_lab::store::Results;
use arena_lab::table::Wording;
use arena_lab::tasks::Compared;
use itertools::Itertools;
use maud::html;

use super::Page;
use super::parts::{answer_and_tables, headline};
use super::player::Resources;

/// What came of comparing the rows of `runs`.
pub fn comparison_page(
    compared: &Compared,
    runs: &[Results],
    wording: &Wording,
) -> Result<Page, Error> {
    let names = runs.iter().map(|run| &run.plan.name).dedup().join(" and ");
    let title = wording.title_or(&names);
    let subtitle = format!("A comparison in {}", runs[0].plan.game);

    let content = html! {
        (headline(title, &subtitle))
        @if let Some(requirement) = compared.requirement {
            @if compared.shortfalls.is_empty() {
                p { strong { "The requirement “" (requirement.name()) "” is met." } }
            } @else {
                p.bad { "The requirement “" (requirement.name()) "” is not met: " (compared.shortfalls.join("; ")) "." }
            }
        }
        (answer_and_tables(&compared.verdicts, &compared.report.sections, wording)?)
    };
    Ok(Page::new(title, content, &Resources::default()))
}
