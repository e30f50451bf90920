//! A player for chosen games, each of which opens at a move of its own.

use arena_core::model::Error;

use super::Page;
use super::replays::{PAGE_BYTES, game_markup};
use crate::draw::escape;
use crate::replay::{Replay, clip};

/// The games of such a player, as far as they fit a page.
#[derive(Default)]
pub struct MarkedGames {
    options: String,
    games: String,
    count: usize,
}

impl MarkedGames {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_full(&self) -> bool {
        self.games.len() >= PAGE_BYTES
    }

    /// Adds a game that is listed as `name`, and opens under `about` after `start` moves.
    pub fn add(
        &mut self,
        page: &mut Page,
        [name, about]: [&str; 2],
        replay: &Replay,
        start: usize,
    ) -> Result<(), Error> {
        let clip = clip::of(replay, start, &mut page.drawings)?;
        self.options += &format!("<option value=\"{}\">{}</option>", self.count, escape(name));
        self.games += &game_markup(self.count, "", &clip, about);
        self.count += 1;
        Ok(())
    }

    pub fn put_on(self, page: &mut Page) {
        let Self { options, games, count } = self;
        if count > 0 {
            page.markup(&format!(
                include_str!("assets/player.html"),
                hidden = "",
                options = options,
                games = games
            ));
        }
    }
}
