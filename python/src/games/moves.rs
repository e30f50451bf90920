//! A game's moves as numbers, which searches can copy and the journal can hold.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arena::model::{Json, digest};
use pyo3::prelude::*;
use pyo3::types::PyInt;

use super::copying::deep_copy;
use crate::convert::to_json;

/// A move's code. A whole number from 0 is doubled, and any other move is an odd hash of its JSON.
/// Saved games hold these, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub u64);

impl Move {
    pub(super) fn of(json: &Json) -> Self {
        let json = canonical(json);
        match json.as_u64().and_then(|number| number.checked_mul(2)) {
            Some(code) => Self(code),
            None => Self(hash_of(&json) | 1),
        }
    }

    #[inline]
    fn number(self) -> Option<u64> {
        self.0.is_multiple_of(2).then_some(self.0 / 2)
    }
}

/// The same in every release.
pub(super) fn hash_of(json: &Json) -> u64 {
    let digest = digest(json.to_string().as_bytes());
    u64::from_str_radix(&digest, 16).expect("a digest is 64 bits in hexadecimal")
}

/// What Python takes as equal becomes the same: 1, 1.0 and `True`.
fn canonical(json: &Json) -> Json {
    match json {
        Json::Bool(flag) => u8::from(*flag).into(),
        Json::Number(number) if number.is_f64() => {
            let real = number.as_f64().unwrap_or_default();
            if real == (real as i64) as f64 { (real as i64).into() } else { json.clone() }
        }
        Json::Array(items) => items.iter().map(canonical).collect(),
        _ => json.clone(),
    }
}

/// The moves that have come up so far, other than whole numbers.
#[derive(Default)]
pub(super) struct MoveTable(Mutex<HashMap<Move, KnownMove>>);

struct KnownMove {
    json: Json,
    /// As the game writes it.
    object: Py<PyAny>,
}

impl MoveTable {
    /// The code of one of the game's own moves.
    #[inline]
    pub fn add(&self, object: &Bound<'_, PyAny>) -> PyResult<Move> {
        if object.is_exact_instance_of::<PyInt>()
            && let Ok(number) = object.extract::<u32>()
        {
            return Ok(Move(2 * u64::from(number)));
        }

        let json = to_json(object)?;
        let mv = Move::of(&json);
        if !self.has(mv) {
            let known = KnownMove { json, object: deep_copy(object)?.unbind() };
            self.lock().entry(mv).or_insert(known);
        }
        Ok(mv)
    }

    #[inline]
    pub fn has(&self, mv: Move) -> bool {
        mv.number().is_some() || self.lock().contains_key(&mv)
    }

    pub fn json(&self, mv: Move) -> Json {
        mv.number().map_or_else(|| self.lock()[&mv].json.clone(), Json::from)
    }

    /// Something that is equal to the game's own move.
    #[inline]
    pub fn object<'py>(&self, py: Python<'py>, mv: Move) -> Bound<'py, PyAny> {
        match mv.number() {
            Some(number) => PyInt::new(py, number).into_any(),
            None => self.lock()[&mv].object.bind(py).clone(),
        }
    }

    /// No Python code runs under the lock, as that could let another thread take the GIL.
    fn lock(&self) -> MutexGuard<'_, HashMap<Move, KnownMove>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
