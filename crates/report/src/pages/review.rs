//! A review as a page, whose player opens each game at its turning point.

use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::playback::SavedCell;
use arena_lab::table::{Column, Section, TextColumn, Wording};
use arena_lab::tasks::{Review, ReviewedGame};
use maud::html;

use super::Page;
use super::parts::{answer, headline, note, table, warning, worded};
use super::player::{Clip, MAX_PAGE_BYTES, MenuEntry, PlayerGame, Resources, player};
use crate::frames::GameFrames;

/// More games than this would not be watched.
const MAX_GAMES: usize = 200;

/// What the losses have in common, then the player, and a table whose rows choose its game.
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
        (headline(name, &review.title()))
        div.review {
            @if review.was_cancelled {
                (warning("The review was interrupted, so games may be missing."))
            }
            @if !review.games.is_empty() {
                (answer(&review.summary()))
                (player(&menu))
                @if left_out > 0 {
                    (note(&format!("The player has no room for the last {}.", words::counted(left_out, "game"))))
                }
                (table(&worded(&turning_points(review), wording))?)
            } @else if !review.was_cancelled {
                (answer(&["There is no game to review, as none was lost or drawn.".to_owned()]))
            }
        }
    };
    Ok(Page::new(name, content, &resources))
}

/// A row for each game. `player.js` finds the game by the first field.
fn turning_points(review: &Review) -> Section<'static> {
    let column = |column, text: fn(&ReviewedGame) -> String| {
        TextColumn::new(column, review.games.iter().map(text))
    };
    let run = column(Column::number("run").headed("Run"), |game| game.run.to_string());
    let others = vec![
        column(Column::number("step").headed("Step"), |game| {
            game.step.map(|it| it.to_string()).unwrap_or_default()
        }),
        column(Column::text("verdict").headed("Verdict"), |game| game.verdict.name().to_owned()),
        column(Column::text("move").headed("What happened"), ReviewedGame::sentence),
    ];

    let mut section = Section::from_columns("Turning points", vec![run], vec![others]);
    section.notes = review.meanings();
    section
}

/// An entry for each of the first games, as far as they fit a page.
fn menu(
    review: &Review,
    catalogue: &Catalogue,
    resources: &mut Resources,
) -> Result<Vec<MenuEntry>, Error> {
    let never_cancelled = AtomicBool::new(false);
    let cell = SavedCell::open(catalogue, &review.results, review.cell, &never_cancelled)?;
    let mut menu = Vec::new();
    let mut bytes = 0;
    for reviewed in review.games.iter().take(MAX_GAMES) {
        let mut replayed = cell.game(reviewed.run, &never_cancelled)?;
        reviewed.annotate(&mut replayed);
        let clip = Clip::new(&GameFrames::new(&replayed), reviewed.step.unwrap_or(0), resources);
        let game = PlayerGame { clip, picks: Vec::new(), description: reviewed.sentence() };
        bytes += game.bytes();

        let label = format!("Run {}: {}", reviewed.run, reviewed.verdict.name());
        menu.push(MenuEntry { number: reviewed.run as usize, label, games: vec![game] });
        if bytes >= MAX_PAGE_BYTES {
            break;
        }
    }
    Ok(menu)
}
