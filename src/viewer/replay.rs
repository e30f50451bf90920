//! Watching a finished game.

use std::convert::Infallible;
use std::sync::atomic::AtomicBool;

use arena_core::model::{Controls, Error};
use arena_lab::playback::ReplayedGame;
use arena_report::frames::GameFrames;
use arena_report::frames::text::TextOptions;
use arena_report::replay::ReplayStyle;
use crossterm::event::KeyCode;

use super::Exit;
use super::input::{Input, Inputs, Letters};
use super::layout::Content;
use super::screen::Screen;
use super::speed::Speed;

const HELP: &str = "q quit  space pause  ←→ step  ↑↓ speed  PgUp PgDn jump  Home End";
const REVIEW_HELP: &str =
    "q quit  t turning point  space pause  ←→ step  ↑↓ speed  PgUp PgDn Home End";

/// Plays a game on the screen until the person quits. A game with a step starts there, paused.
pub(crate) fn replay(
    game: &ReplayedGame,
    style: &ReplayStyle,
    interrupt: &'static AtomicBool,
) -> Result<(), Error> {
    let frames = GameFrames::new(game);
    let default_speed = if frames.controls() == Controls::Arrows { 12.0 } else { 1.0 };
    let player = Player {
        index: game.step.unwrap_or(0),
        last: frames.move_count(),
        turning_point: frames.turning_point(),
        is_paused: game.step.is_some() || frames.sentence().is_some(),
        speed: Speed(style.speed.unwrap_or(default_speed)),
    };
    let Err(exit) = watch(&frames, &style.title(game), player, interrupt);
    exit.into_result()
}

fn watch(
    game: &GameFrames,
    title: &str,
    mut player: Player,
    interrupt: &'static AtomicBool,
) -> Result<Infallible, Exit> {
    let screen = Screen::open(TextOptions::of_replay(game))?;
    let start = player.index;
    let inputs = Inputs::start(Letters::Commands, interrupt);
    loop {
        let stride = player.speed.stride();
        let next_frame = player.is_running().then(|| player.speed.deadline_after(stride));
        let mut frame = game.frame(player.index);
        if let Some(sentence) = game.sentence().filter(|_| player.index == start) {
            sentence.clone_into(&mut frame.caption);
        }
        screen.show(&Content {
            title,
            frame: &frame,
            marks: game.marks(player.index),
            cursor: None,
            legend: game.key(),
            status: &player.status(),
            help: if player.turning_point.is_some() { REVIEW_HELP } else { HELP },
        })?;
        match inputs.wait(next_frame)? {
            Input::Key(key) => player.press(key),
            Input::Timeout => player.index = player.index_after(stride),
            Input::Resize => {}
        }
    }
}

/// The place in the game, and how it moves on.
struct Player {
    /// The frame that is shown.
    index: usize,
    /// The index of the last frame.
    last: usize,
    /// The frame that a review points at.
    turning_point: Option<usize>,
    is_paused: bool,
    speed: Speed,
}

impl Player {
    fn is_running(&self) -> bool {
        !self.is_paused && self.index < self.last
    }

    fn index_after(&self, moves: usize) -> usize {
        (self.index + moves).min(self.last)
    }

    fn press(&mut self, key: KeyCode) {
        let jump = self.last.div_ceil(10);
        match key {
            KeyCode::Char(' ') if self.index == self.last => {
                self.index = 0;
                self.is_paused = false;
            }
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Up | KeyCode::Char('+') => self.speed = self.speed.faster(),
            KeyCode::Down | KeyCode::Char('-') => self.speed = self.speed.slower(),
            KeyCode::Right | KeyCode::Char('.') => self.pause_at(self.index_after(1)),
            KeyCode::Left | KeyCode::Char(',') => self.pause_at(self.index.saturating_sub(1)),
            KeyCode::PageDown => self.pause_at(self.index_after(jump)),
            KeyCode::PageUp => self.pause_at(self.index.saturating_sub(jump)),
            KeyCode::Home => self.pause_at(0),
            KeyCode::End => self.pause_at(self.last),
            KeyCode::Char('t') => {
                if let Some(index) = self.turning_point {
                    self.pause_at(index);
                }
            }
            _ => {}
        }
    }

    fn pause_at(&mut self, index: usize) {
        self.index = index;
        self.is_paused = true;
    }

    fn status(&self) -> String {
        let state = if self.index == self.last {
            "the end"
        } else if self.is_paused {
            "paused"
        } else {
            "playing"
        };
        format!("Move {} of {}, {state}, {}", self.index, self.last, self.speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_step_pause_and_change_speed_within_the_game() {
        let mut player = Player {
            index: 0,
            last: 25,
            turning_point: Some(7),
            is_paused: false,
            speed: Speed(10.0),
        };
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
            (KeyCode::Char('t'), "Move 7 of 25, paused, 8 moves a second"),
        ] {
            player.press(key);
            assert_eq!(player.status(), status);
        }
    }
}
