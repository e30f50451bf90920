//! A game as arrays and numbered actions, for environments and policies.

use std::collections::HashMap;

use arena::model::{self, Encoding, Game, InputError, Layer, Seat, Spaces};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::moves::Move;
use super::rules::{View, bad_value};
use super::{Position, PythonGame, failure};

/// What follows from a game's `actions` and `observation`.
pub(super) struct Arrays {
    shape: Vec<usize>,
    /// By action.
    moves: Vec<Move>,
    actions: HashMap<Move, usize>,
}

impl PythonGame {
    fn try_arrays(&self) -> Result<&Arrays, InputError> {
        Python::attach(|py| {
            let arrays = self.arrays.get_or_try_init(py, || {
                let declared = self.helper.bind(py).call_method0("spaces")?;
                let (shape, listed): (_, Vec<Bound<'_, PyAny>>) = declared.extract()?;
                let moves: Vec<_> =
                    listed.iter().map(|mv| self.moves.add(mv)).collect::<PyResult<_>>()?;
                let actions = moves.iter().copied().zip(0..).collect();
                Ok(Arrays { shape, moves, actions })
            });
            arrays.map_err(|error| failure::explain(py, error).into())
        })
    }

    fn arrays(&self) -> &Arrays {
        self.try_arrays().unwrap_or_else(|error| failure::refuse(error))
    }
}

impl Encoding for PythonGame {
    fn layers(&self) -> Vec<Layer> {
        Vec::new()
    }

    fn layer_shape(&self) -> Vec<usize> {
        Vec::new()
    }

    fn spaces(&self) -> Result<Spaces, InputError> {
        let Arrays { shape, moves, .. } = self.try_arrays()?;
        Ok(Spaces::of_floats(self.seats(), moves.len(), shape.clone()))
    }

    fn observe(&self, View { position, .. }: View<'_>, seat: Seat, observation: &mut [u8]) {
        Python::attach(|py| {
            let bytes = self.ask_helper(py, "observe", position, seat);
            match bytes.cast::<PyBytes>().map(|bytes| bytes.as_bytes()) {
                Ok(bytes) if bytes.len() == observation.len() => observation.copy_from_slice(bytes),
                _ => {
                    let problem = format!("its shape is no longer {:?}", self.arrays().shape);
                    self.checked(&position.history, bad_value("observation", problem))
                }
            }
        });
    }

    fn action_count(&self) -> usize {
        self.arrays().moves.len()
    }

    fn action(&self, View { position, .. }: View<'_>, mv: Move) -> usize {
        self.arrays().actions.get(&mv).copied().unwrap_or_else(|| {
            let problem = format!("it lists {}, which `actions` lacks", self.move_json(mv));
            self.checked(&position.history, bad_value("legal", problem))
        })
    }

    fn action_move(&self, _: View<'_>, action: usize) -> Move {
        self.arrays().moves[action]
    }

    fn mask(&self, view: View<'_>, mask: &mut [u8]) {
        let mut moves = Vec::new();
        self.legal_moves(view, &mut moves);
        for mv in moves {
            mask[self.action(view, mv)] = 1;
        }
    }

    fn read_view(&self, view: &model::Position) -> Result<Position, InputError> {
        self.read_message(view)
    }

    fn beyond_view(&self, position: &Position) -> model::Position {
        self.whole_position(position)
    }

    /// A guess is told by what its seat sees, and any other position by what all seats see.
    fn identify(&self, position: &Position, bytes: &mut Vec<u8>) {
        let is_known = |seat: &Seat| position.guesser().is_none_or(|guesser| guesser == *seat);
        Python::attach(|py| {
            bytes.extend(format!("{:?}", position.seat()).bytes());
            for seat in (0..self.seats()).filter(is_known) {
                bytes.extend(self.view_value(py, View { position, seat }).to_string().bytes());
            }
        });
    }
}
