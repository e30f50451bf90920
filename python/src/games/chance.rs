//! The generator that a game is handed. It draws from the world's stream, and notes each word so
//! that the game can be played again.

use std::cell::{Cell, RefCell};

use arena::model::Rng;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

enum Source {
    /// No call that may draw is running.
    None,
    Stream {
        rng: Box<Rng>,
        drawn: Vec<u32>,
    },
    Recorded(std::vec::IntoIter<u32>),
}

thread_local! {
    static SOURCE: RefCell<Source> = const { RefCell::new(Source::None) };
    /// Room for a stream, which spares an allocation at each move.
    static SPARE: Cell<Option<Box<Rng>>> = const { Cell::new(None) };
    static DRAW_COUNT: Cell<u64> = const { Cell::new(0) };
}

/// Does `work` with chance from `world`, and returns the words that it drew.
#[inline]
pub(super) fn drawing<T>(world: &mut Rng, work: impl FnOnce() -> T) -> (T, Vec<u32>) {
    let mut rng = SPARE.take().unwrap_or_else(|| Box::new(Rng::from_seed(0)));
    std::mem::swap(&mut *rng, world);
    let outer = SOURCE.replace(Source::Stream { rng, drawn: Vec::new() });
    let result = work();

    let Source::Stream { mut rng, drawn } = SOURCE.replace(outer) else {
        unreachable!("an inner call puts the source back")
    };
    std::mem::swap(&mut *rng, world);
    SPARE.set(Some(rng));
    (result, drawn)
}

/// Does `work` again with the words that it drew before.
pub(super) fn repeating<T>(words: &[u32], work: impl FnOnce() -> T) -> T {
    let outer = SOURCE.replace(Source::Recorded(Vec::from(words).into_iter()));
    let result = work();
    SOURCE.set(outer);
    result
}

/// How many words this thread has drawn.
#[pyfunction]
pub fn draw_count() -> u64 {
    DRAW_COUNT.get()
}

fn draw_word() -> PyResult<u32> {
    DRAW_COUNT.set(DRAW_COUNT.get() + 1);
    SOURCE.with_borrow_mut(|source| match source {
        Source::Stream { rng, drawn } => {
            let word = rng.next_u32();
            drawn.push(word);
            Ok(word)
        }
        Source::Recorded(words) => words.next().ok_or_else(|| {
            PyRuntimeError::new_err("the same moves drew more from `rng` than they did before")
        }),
        Source::None => {
            Err(PyRuntimeError::new_err("only `__init__`, `play` and `redraw` may draw from `rng`"))
        }
    })
}

/// As `random.random`.
#[pyfunction]
pub fn draw_unit() -> PyResult<f64> {
    let bits = u64::from(draw_word()?) << 32 | u64::from(draw_word()?);
    Ok((bits >> 11) as f64 / (1_u64 << 53) as f64)
}

/// As `random.getrandbits`.
#[pyfunction]
pub fn draw_bits(py: Python<'_>, count: u32) -> PyResult<Bound<'_, PyAny>> {
    let first_bits = count % u32::BITS;
    let first = if first_bits == 0 { 0 } else { draw_word()? >> (u32::BITS - first_bits) };
    let mut number = first.into_pyobject(py)?.into_any();
    for _ in 0..count / u32::BITS {
        number = number.lshift(u32::BITS)?.bitor(draw_word()?)?;
    }
    Ok(number)
}
