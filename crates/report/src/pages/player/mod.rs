//! The player of games on a page: its markup, which `player.js` brings to life, and its data.

mod clip;
mod resources;
mod slots;

pub use clip::Clip;
use maud::{Markup, html};
pub use resources::Resources;

/// What all the games of a page may take.
pub const MAX_PAGE_BYTES: usize = 1_500_000;
/// What a game's tag and attributes take, besides its clip and its description.
const MARKUP_BYTES: usize = 64;

/// One choice in the player's menu, such as a cell.
pub struct MenuEntry {
    /// Tells it from the others.
    pub number: usize,
    pub label: String,
    pub games: Vec<PlayerGame>,
}

/// One game that the player can show.
pub struct PlayerGame {
    pub clip: Clip,
    /// The buttons that choose it among the games of its entry.
    pub picks: Vec<&'static str>,
    /// The line above the board.
    pub description: String,
}

impl PlayerGame {
    /// What it adds to the page.
    pub fn bytes(&self) -> usize {
        self.clip.as_str().len() + self.description.len() + MARKUP_BYTES
    }
}

/// A player with a menu, or nothing if that is empty.
pub fn player(menu: &[MenuEntry]) -> Markup {
    if menu.is_empty() { Markup::default() } else { markup(menu, true) }
}

/// A player for just one game, below a description that may be empty.
pub fn single_game_player(clip: Clip, description: &str) -> Markup {
    let game = PlayerGame { clip, picks: Vec::new(), description: description.to_owned() };
    markup(&[MenuEntry { number: 0, label: String::new(), games: vec![game] }], false)
}

fn markup(menu: &[MenuEntry], shows_menu: bool) -> Markup {
    html! {
        div.player tabindex="0" role="group" aria-label="Replay" {
            div.row hidden[!shows_menu] {
                select.cell aria-label="What to show" autocomplete="off" {
                    @for entry in menu {
                        option value=(entry.number) { (entry.label) }
                    }
                }
                span.picks {
                    button value="best" { "Best" }
                    button value="median" { "Median" }
                    button value="worst" { "Worst" }
                }
            }
            p.about {}
            div.stage { canvas role="img" aria-label="The board" {} }
            p.caption { noscript { "The player needs JavaScript." } }
            p.key {}
            div.row {
                button.play { "Play" }
                button.back aria-label="One move back" { "‹" }
                button.forward aria-label="One move forward" { "›" }
                button.turning-point hidden title="Key: t" { "Turning point" }
                input.scrub type="range" min="0" max="0" value="0" aria-label="Move" autocomplete="off";
                output.position {}
                select.speed aria-label="Speed" autocomplete="off" {}
            }
            div hidden {
                @for entry in menu {
                    @for game in &entry.games {
                        data data-cell=(entry.number) data-picks=(game.picks.join(" "))
                            value=(game.clip.as_str()) { (game.description) }
                    }
                }
            }
        }
        p.note.keys {
            "Space plays and pauses, ← and → step, and ↑ and ↓ set the speed. "
            code { "arena replay" } " shows any other game."
        }
    }
}
