//! Copying the state of one of Python's generators into another.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

/// The Mersenne Twister's words, and its place among them.
const STATE_BYTES: usize = 625 * size_of::<u32>();
const HEADER_BYTES: usize = size_of::<pyo3::ffi::PyObject>();

/// Does what `target.setstate(source.getstate())` does to the Mersenne Twister, in a hundredth of
/// the time. Seats that share a worker need it at every move, which would take five times as long.
#[pyfunction]
pub fn copy_generator(source: &Bound<'_, PyAny>, target: &Bound<'_, PyAny>) -> PyResult<()> {
    static GENERATOR: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static HAS_ONLY_STATE: PyOnceLock<bool> = PyOnceLock::new();
    let py = source.py();
    let generator = GENERATOR.import(py, "_random", "Random")?;
    if !source.get_type().is_subclass(generator)? || !target.get_type().is_subclass(generator)? {
        return Err(PyTypeError::new_err("both must be a `random.Random`"));
    }

    let has_only_state = HAS_ONLY_STATE.get_or_try_init(py, || {
        let size: usize = generator.getattr("__basicsize__")?.extract()?;
        PyResult::Ok(size == (HEADER_BYTES + STATE_BYTES).next_multiple_of(align_of::<usize>()))
    })?;
    if !has_only_state {
        let state = generator.call_method1("getstate", (source,))?;
        return generator.call_method1("setstate", PyTuple::new(py, [target, &state])?).map(drop);
    }

    let state_of =
        |object: &Bound<'_, PyAny>| object.as_ptr().cast::<u8>().wrapping_add(HEADER_BYTES);
    // SAFETY: both are instances of a type that has room for just these plain numbers after its
    // header, and no other thread can use them while this one holds the GIL.
    unsafe { std::ptr::copy(state_of(source), state_of(target), STATE_BYTES) };
    Ok(())
}
