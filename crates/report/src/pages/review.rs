//! A review as a page, whose player opens each game at its turning point.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::playback::SavedCell;
use arena_lab::store::Results;
use arena_lab::table::Section;
use arena_lab::tasks::ReviewedGame;

use crate::pages::{MarkedGames, Page};
use crate::replay::Replay;

/// More games than this would not be watched.
const MOST_GAMES: usize = 200;

/// The player, then the `table` of the games.
pub fn page(
    catalogue: &Catalogue,
    results: &Results,
    cell: usize,
    games: &[ReviewedGame],
    table: &Section,
) -> Result<Page, Error> {
    let plan = &results.plan;
    let never = AtomicBool::new(false);
    let saved = SavedCell::open(catalogue, results, cell, &never)?;
    let mut page = Page::new(&plan.name);
    page.headline(&plan.name, "Where the games that were not won turned");

    let mut player = MarkedGames::default();
    for game in games.iter().take(MOST_GAMES) {
        if player.is_full() {
            break;
        }

        let playback = saved.game(game.run, &never)?.playback;
        let replay = Replay::new(&*playback, &plan.cells[cell], game.run, &game.record);
        let name = format!("Run {}: {}", game.run, game.verdict.name());
        player.add(&mut page, [&name, &game.sentence()], &replay, game.step.unwrap_or(0))?;
    }

    let left_out = (games.len() - player.count()) as u64;
    player.put_on(&mut page);
    if left_out > 0 {
        page.note(&format!(
            "The player has no room for the last {}.",
            words::counted(left_out, "game")
        ));
    }

    page.table(table)?;
    Ok(page)
}
