//! Positions as people and programs write them: a list of [`moves`], or the [`view`] that outside
//! agents get.

mod implied_setup;
pub(super) mod moves;
pub(super) mod view;

use arena_core::model::position::field;
use arena_core::model::{Analysis, Notation, Position, Value};
use arena_core::text::InputError;

use self::moves::Mover;
use super::{Pacman, State};

impl Notation for Pacman {
    const POSITION_KEYS: &[&str] = &["moves"];

    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        if !is_view(position) {
            return moves::analyze(&self.maze, position);
        }

        if field(position, "walls").is_some_and(|walls| !view::are_walls_of(&self.maze, walls)) {
            let fix = "leave `layout` out, or name the right one";
            return Err(format!("`walls` are not those of the maze; {fix}").into());
        }
        let state = view::read(self, position)?;
        Ok(Analysis { answer: moves::answer(&self.maze, &state, Mover::Pacman), state: Ok(state) })
    }

    fn implied_setup(position: &Position) -> Vec<(&'static str, Value)> {
        if is_view(position) { implied_setup::of_view(position) } else { Vec::new() }
    }
}

/// Beside `moves`, the keys of a view are only someone's notes.
fn is_view(position: &Position) -> bool {
    let has = |key| field(position, key).is_some();
    !has("moves") && (has("pacman") || has("walls"))
}
