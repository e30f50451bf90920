//! Turns arrow keys into the moves of a game that runs on by itself.

use std::collections::VecDeque;

use arena_core::catalogue::Session;
use arena_core::model::{Arrow, Gesture};
use arena_core::text::InputError;

/// How many turns may be pressed ahead: enough for a U-turn between two steps.
const MAX_QUEUED_TURNS: usize = 2;

/// Where a person is steering.
#[derive(Default)]
pub(super) struct Steering {
    heading: Option<Arrow>,
    queued_turns: VecDeque<Arrow>,
}

impl Steering {
    /// Whether a first step has been taken.
    pub fn has_heading(&self) -> bool {
        self.heading.is_some()
    }

    pub fn queue_turn(&mut self, direction: Arrow) {
        if self.queued_turns.len() == MAX_QUEUED_TURNS {
            self.queued_turns.pop_back();
        }
        if self.queued_turns.back() != Some(&direction) {
            self.queued_turns.push_back(direction);
        }
    }

    /// Takes the next turn, or else goes straight on. While the game `is_running`, the last turn
    /// is kept until it is possible, as in an arcade.
    pub fn step(&mut self, game: &mut Session, is_running: bool) -> Result<(), InputError> {
        while let Some(direction) = self.queued_turns.pop_front() {
            match game.act(Gesture::Arrow(direction)) {
                Ok(()) => {
                    self.heading = Some(direction);
                    return Ok(());
                }
                Err(refusal) if !is_running => return Err(refusal),
                Err(_) if self.queued_turns.is_empty() => {
                    self.queued_turns.push_back(direction);
                    break;
                }
                Err(_) => {}
            }
        }
        self.go_straight(game)
    }

    /// A blocked player stops, where the rules allow it.
    fn go_straight(&mut self, game: &mut Session) -> Result<(), InputError> {
        if let Some(heading) = self.heading
            && let Err(refusal) = game.act(Gesture::Arrow(heading))
            && game.act(Gesture::Text("stop")).is_err()
        {
            self.queued_turns.clear();
            return Err(refusal);
        }
        Ok(())
    }
}
