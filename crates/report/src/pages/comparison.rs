//! The page of a comparison: its verdicts, then the differences behind them.

use arena_core::model::Error;
use arena_lab::store::Results;
use arena_lab::table::Wording;
use arena_lab::tasks::Compared;
use itertools::Itertools;
use maud::html;

use super::Page;
use super::parts::{headline, table, worded};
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

    // The verdicts lead the page, in place of following the table.
    let verdicts = &compared.verdicts;
    let mut sections = compared.report.sections.clone();
    for section in &mut sections {
        section.notes.retain(|note| !verdicts.contains(note));
    }

    let content = html! {
        (headline(title, &subtitle))
        @if let Some(requirement) = compared.requirement {
            @if compared.shortfalls.is_empty() {
                p { strong { "The requirement “" (requirement.name()) "” is met." } }
            } @else {
                p.bad { "The requirement “" (requirement.name()) "” is not met: " (compared.shortfalls.join("; ")) "." }
            }
        }
        ul.verdicts { @for verdict in verdicts { li { (verdict) } } }
        @for section in &sections { (table(&worded(section, wording))?) }
    };
    Ok(Page::new(title, content, &Resources::default()))
}
