//! `copy.deepcopy`, many times faster for the lists and dicts of which most games are made.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

/// A copy that shares nothing that can change.
pub(super) fn deep_copy<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    deep_copy_by(value, &by_python)
}

/// Copies any other value than a list or a dict, given the `memo` of `copy.deepcopy`. That keeps two
/// references to one object so in the copy.
type Fallback<'a, 'py> =
    &'a dyn Fn(&Bound<'py, PyAny>, &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>>;

/// The same, with a fallback of one's own.
#[inline]
pub(super) fn deep_copy_by<'py>(
    value: &Bound<'py, PyAny>,
    fallback: Fallback<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    if is_atom(value) {
        return Ok(value.clone());
    }
    if let Ok(list) = value.cast_exact::<PyList>()
        && list.iter().all(|item| is_atom(&item))
    {
        return Ok(list.get_slice(0, list.len()).into_any());
    }
    copy_with(value, &PyDict::new(value.py()), fallback)
}

fn by_python<'py>(
    value: &Bound<'py, PyAny>,
    memo: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    static DEEPCOPY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    DEEPCOPY.import(value.py(), "copy", "deepcopy")?.call1((value, memo))
}

/// The same for an object that is all in its `__dict__`.
pub(super) fn copy_plain_object<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = object.py();
    let class = object.get_type();
    let twin = class.call_method1(intern!(py, "__new__"), (&class,))?;
    let memo = PyDict::new(py);
    memo.set_item(id(object), &twin)?;

    let attributes = intern!(py, "__dict__");
    twin.setattr(attributes, copy_with(&object.getattr(attributes)?, &memo, &by_python)?)?;
    Ok(twin)
}

fn copy_with<'py>(
    value: &Bound<'py, PyAny>,
    memo: &Bound<'py, PyDict>,
    fallback: Fallback<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = value.py();
    if is_atom(value) {
        return Ok(value.clone());
    }
    if let Some(copy) = memo.get_item(id(value))? {
        return Ok(copy);
    }

    if let Ok(list) = value.cast_exact::<PyList>() {
        let copy = list.get_slice(0, list.len());
        memo.set_item(id(value), &copy)?;
        for (index, item) in list.iter().enumerate().filter(|(_, item)| !is_atom(item)) {
            copy.set_item(index, copy_with(&item, memo, fallback)?)?;
        }
        return Ok(copy.into_any());
    }
    if let Ok(dict) = value.cast_exact::<PyDict>() {
        let copy = PyDict::new(py);
        memo.set_item(id(value), &copy)?;
        for (key, item) in dict {
            copy.set_item(copy_with(&key, memo, fallback)?, copy_with(&item, memo, fallback)?)?;
        }
        return Ok(copy.into_any());
    }
    fallback(value, memo)
}

#[inline]
fn is_atom(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>()
        || value.is_none()
        || value.is_exact_instance_of::<PyString>()
        || value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyBool>()
        || value.cast_exact::<PyTuple>().is_ok_and(|tuple| tuple.iter().all(|item| is_atom(&item)))
}

fn id(value: &Bound<'_, PyAny>) -> usize {
    value.as_ptr().addr()
}
