//! Watching a finished game.

use std::convert::Infallible;
use std::sync::atomic::AtomicBool;

use arena_core::model::{Controls, Error};
use arena_report::replay::Replay;
use crossterm::event::KeyCode;

use super::Leave;
use super::pace::Pace;
use super::screen::{Input, Page, Screen};

const KEYS: &str = "q quit  space pause  ←→ step  ↑↓ speed  PgUp PgDn jump  Home End";

/// Plays a game on the screen until the person leaves. `speed` is in moves a second. With a
/// `step` it starts there, paused.
pub(crate) fn replay(
    game: &Replay,
    title: &str,
    speed: Option<f64>,
    step: Option<usize>,
    interrupt: &'static AtomicBool,
) -> Result<(), Error> {
    let screen = Screen::open(game.playback.controls(), false, interrupt)?;
    let usual = if game.playback.controls() == Controls::Arrows { 12.0 } else { 1.0 };
    let pace = Pace(speed.unwrap_or(usual));
    let player =
        Player { at: step.unwrap_or(0), last: game.move_count(), paused: step.is_some(), pace };
    let Err(leave) = watch(&screen, game, title, player);
    leave.into_result()
}

fn watch(
    screen: &Screen,
    game: &Replay,
    title: &str,
    mut player: Player,
) -> Result<Infallible, Leave> {
    loop {
        let due = player.is_running().then(|| player.pace.after(player.pace.stride()));
        let frame = &game.frame(player.at);
        let status = &player.status();
        screen.show(&Page { title, frame, legend: &game.key, cursor: None, status, keys: KEYS })?;
        match screen.wait(due)? {
            Input::Key(key) => player.press(key),
            Input::Timeout => player.at = player.ahead(player.pace.stride()),
            Input::Resize => {}
        }
    }
}

/// The place in the game, and how it moves on.
struct Player {
    at: usize,
    last: usize,
    paused: bool,
    pace: Pace,
}

impl Player {
    fn is_running(&self) -> bool {
        !self.paused && self.at < self.last
    }

    fn ahead(&self, moves: usize) -> usize {
        (self.at + moves).min(self.last)
    }

    fn press(&mut self, key: KeyCode) {
        let jump = self.last.div_ceil(10);
        match key {
            KeyCode::Char(' ') if self.at == self.last => (self.at, self.paused) = (0, false),
            KeyCode::Char(' ') => self.paused = !self.paused,
            KeyCode::Up | KeyCode::Char('+') => self.pace = self.pace.faster(),
            KeyCode::Down | KeyCode::Char('-') => self.pace = self.pace.slower(),
            KeyCode::Right | KeyCode::Char('.') => self.stop_at(self.ahead(1)),
            KeyCode::Left | KeyCode::Char(',') => self.stop_at(self.at.saturating_sub(1)),
            KeyCode::PageDown => self.stop_at(self.ahead(jump)),
            KeyCode::PageUp => self.stop_at(self.at.saturating_sub(jump)),
            KeyCode::Home => self.stop_at(0),
            KeyCode::End => self.stop_at(self.last),
            _ => {}
        }
    }

    fn stop_at(&mut self, at: usize) {
        self.at = at;
        self.paused = true;
    }

    fn status(&self) -> String {
        let state = match self.paused {
            _ if self.at == self.last => "the end",
            true => "paused",
            false => "playing",
        };
        format!("Move {} of {}, {state}, {}", self.at, self.last, self.pace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_step_pause_and_change_speed_within_the_game() {
        let mut player = Player { at: 0, last: 25, paused: false, pace: Pace(10.0) };
        for (key, status) in [
            (KeyCode::Left, "Move 0 of 25, paused, 10 moves a second"),
            (KeyCode::Right, "Move 1 of 25, paused, 10 moves a second"),
            (KeyCode::PageDown, "Move 4 of 25, paused, 10 moves a second"),
            (KeyCode::Up, "Move 4 of 25, paused, 12 moves a second"),
            (KeyCode::Char(' '), "Move 4 of 25, playing, 12 moves a second"),
            (KeyCode::Down, "Move 4 of 25, playing, 8 moves a second"),
            (KeyCode::End, "Move 25 of 25, the end, 8 moves a second"),
            (KeyCode::Right, "Move 25 of 25, the end, 8 moves a second"),
            (KeyCode::Char(' '), "Move 0 of 25, playing, 8 moves a second"),
        ] {
            player.press(key);
            assert_eq!(player.status(), status);
        }
    }
}
