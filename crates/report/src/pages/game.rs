//! The page of one game.

use maud::html;

use super::Page;
use super::parts::headline;
use super::player::{Clip, Resources, single_game_player};
use crate::frames::GameFrames;

/// A player that opens after `start` moves, under the name of the game's run and its own title.
pub fn game_page(name: &str, title: &str, game: &GameFrames, start: usize) -> Page {
    let mut resources = Resources::default();
    let clip = Clip::new(game, start, &mut resources);
    let content = html! {
        (headline(name, title))
        div.review { (single_game_player(clip, game.sentence().unwrap_or_default())) }
    };
    Page::new(name, content, &resources)
}
