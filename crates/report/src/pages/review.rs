//! A review as a page, whose player opens each game at its turning point.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::playback::SavedCell;
use arena_lab::table::Wording;
use arena_lab::tasks::Review;
use maud::html;

use super::Page;
use super::parts::{headline, note, table, worded};
use super::player::{Clip, MAX_PAGE_BYTES, MenuEntry, PlayerGame, Resources, player};
use crate::frames::GameFrames;

/// More games than this would not be watched.
const MAX_GAMES: usize = 200;

/// The player, then the table of the games.
pub fn review_page(
    review: &Review,
    catalogue: &Catalogue,
    wording: &Wording,
) -> Result<Page, Error> {
    let name = wording.title_or(&review.results.plan.name);
    let mut resources = Resources::default();
    let menu = menu(review, catalogue, &mut resources)?;
    let left_out = (review.games.len() - menu.len()) as u64;

    let content = html! {
        (headline(name, "Where the games that were not won turned"))
        (player(&menu))
        @if left_out > 0 {
            (note(&format!("The player has no room for the last {}.", words::counted(left_out, "game"))))
        }
        @for section in &review.report().sections { (table(&worded(section, wording))?) }
    };
    Ok(Page::new(name, content, &resources))
}

/// An entry for each of the first games, as far as they fit a page.
fn menu(
    review: &Review,
    catalogue: &Catalogue,
    resources: &mut Resources,
) -> Result<Vec<MenuEntry>, Error> {
    let never_cancelled = AtomicBool::new(false);
    let cell = SavedCell::open(catalogue, review.results, review.cell, &never_cancelled)?;
    let mut menu = Vec::new();
    let mut bytes = 0;
    for (number, reviewed) in review.games.iter().take(MAX_GAMES).enumerate() {
        let replayed = cell.game(reviewed.run, &never_cancelled)?;
        let clip = Clip::new(&GameFrames::new(&replayed), reviewed.step.unwrap_or(0), resources);
        let game = PlayerGame { clip, picks: Vec::new(), description: reviewed.sentence() };
        bytes += game.bytes();

        let label = format!("Run {}: {}", reviewed.run, reviewed.verdict.name());
        menu.push(MenuEntry { number, label, games: vec![game] });
        if bytes >= MAX_PAGE_BYTES {
            break;
        }
    }
    Ok(menu)
}
