//! The page of one game.

use maud::html;

use super::Page;
use super::parts::headline;
use super::player::{Clip, Resources, single_game_player};
use crate::frames::GameFrames;

/// A player that opens after `start` moves.
pub fn game_page(title: &str, subtitle: &str, game: &GameFrames, start: usize) -> Page {
    let mut resources = Resources::default();
    let clip = Clip::new(game, start, &mut resources);
    let content = html! {
        (headline(title, subtitle))
        div.review { (single_game_player(clip, game.sentence().unwrap_or_default())) }
    };
    Page::new(title, content, &resources)
}
