//! Giving Python's global generator another state.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

/// The Mersenne Twister's words, and its place among them.
const STATE_BYTES: usize = 625 * size_of::<u32>();
const HEADER_BYTES: usize = size_of::<pyo3::ffi::PyObject>();

/// Saves the state of `generator` in `old`, and gives it that of `new`.
#[pyfunction]
pub fn switch_generator(
    generator: &Bound<'_, PyAny>,
    old: &Bound<'_, PyAny>,
    new: &Bound<'_, PyAny>,
) -> PyResult<()> {
    copy(generator, old)?;
    copy(new, generator)
}

/// Does what `target.setstate(source.getstate())` does, in a hundredth of the time. Seats that share
/// a worker need it at every move, which would otherwise take five times as long.
fn copy(source: &Bound<'_, PyAny>, target: &Bound<'_, PyAny>) -> PyResult<()> {
    static RANDOM: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static HAS_ONLY_STATE: PyOnceLock<bool> = PyOnceLock::new();
    let py = source.py();
    let random = RANDOM.import(py, "random", "Random")?;
    if !source.is_exact_instance(random) || !target.is_exact_instance(random) {
        return Err(PyTypeError::new_err("a generator must be a `random.Random`"));
    }

    let has_only_state = HAS_ONLY_STATE.get_or_try_init(py, || {
        let base = py.import("_random")?.getattr("Random")?;
        let size: usize = base.getattr("__basicsize__")?.extract()?;
        let expected = (HEADER_BYTES + STATE_BYTES).next_multiple_of(align_of::<usize>());
        PyResult::Ok(size == expected && random.is_subclass(&base)?)
    })?;
    if !has_only_state {
        return target.call_method1("setstate", (source.call_method0("getstate")?,)).map(drop);
    }

    let state = |object: &Bound<'_, PyAny>| object.as_ptr().cast::<u8>().wrapping_add(HEADER_BYTES);
    // SAFETY: both are instances of a type whose base has room for just these plain numbers after
    // its header, and no other thread can use them while this one holds the GIL.
    unsafe { std::ptr::copy(state(source), state(target), STATE_BYTES) };
    let spare_normal = intern!(py, "gauss_next");
    target.setattr(spare_normal, source.getattr(spare_normal)?)
}
