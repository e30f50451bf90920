//! Values and errors between Rust and Python.

use arena::Error;
use arena::model::{Json, Position};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

/// Deeper than any spec or view, so it only stops a value that holds itself.
const MAX_DEPTH: usize = 32;

/// The exception that Python's conventions give to an error.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Usage(message) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Output(error) => error.into(),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

/// A whole number that must not be negative, such as a seed or a seat.
pub fn whole<T: TryFrom<i128>>(name: &str, value: i128) -> PyResult<T> {
    let fault = if value < 0 { "must not be negative" } else { "is too large" };
    value.try_into().map_err(|_| PyValueError::new_err(format!("`{name}` {fault}: {value}")))
}

#[inline]
pub fn to_json(value: &Bound<'_, PyAny>) -> PyResult<Json> {
    nested_json(value, MAX_DEPTH, to_builtin)
}

/// Gives a built-in value for one of another type.
type Simplify = for<'py> fn(&Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>;

/// The same, with one's own way to `simplify` what JSON has no type for.
pub fn to_json_with(value: &Bound<'_, PyAny>, simplify: Simplify) -> PyResult<Json> {
    nested_json(value, MAX_DEPTH, simplify)
}

pub fn to_position(keys: &Bound<'_, PyDict>) -> PyResult<Position> {
    entries(keys, MAX_DEPTH, to_builtin)
}

fn entries(keys: &Bound<'_, PyDict>, depth: usize, simplify: Simplify) -> PyResult<Position> {
    let mut position = Position::new();
    // A list of the items, as converting one may change the dict.
    for item in keys.items() {
        let (key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
        position.insert(key.str()?.to_string(), nested_json(&value, depth, simplify)?);
    }
    Ok(position)
}

fn nested_json(value: &Bound<'_, PyAny>, depth: usize, simplify: Simplify) -> PyResult<Json> {
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| PyValueError::new_err("a value is nested too deeply"))?;
    let item = |item: Bound<'_, PyAny>| nested_json(&item, depth, simplify);

    if value.is_exact_instance_of::<PyInt>() {
        // What is too large for a spec stays text, and is refused there by its key.
        Ok(value.extract::<i64>().map_or_else(|_| value.to_string().into(), Json::from))
    } else if let Ok(list) = value.cast::<PyList>() {
        list.iter().map(item).collect()
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_str()?.into())
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        tuple.iter().map(item).collect()
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        let number = number.value();
        Ok(if number.is_finite() { number.into() } else { number.to_string().into() })
    } else if let Ok(keys) = value.cast::<PyDict>() {
        entries(keys, depth, simplify).map(Json::Object)
    } else if value.is_none() {
        Ok(Json::Null)
    } else {
        item(simplify(value)?)
    }
}

/// The built-in value that stands for one of numpy's, a path, a range or a kind of number.
#[cold]
fn to_builtin<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    for method in ["tolist", "__fspath__", "__index__"] {
        if value.hasattr(method)? {
            return value.call_method0(method);
        }
    }
    if value.is_instance(&value.py().import("builtins")?.getattr("range")?)? {
        return value.py().get_type::<PyList>().call1((value,));
    }

    let message = format!("{} is not a number, text, flag, list or dict", value.repr()?);
    Err(PyTypeError::new_err(message))
}

pub fn from_json<'py>(py: Python<'py>, json: &Json) -> PyResult<Bound<'py, PyAny>> {
    match json {
        Json::Null => Ok(py.None().into_bound(py)),
        Json::Bool(flag) => flag.into_bound_py_any(py),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Json::String(text) => text.into_bound_py_any(py),
        Json::Array(items) => from_items(py, items),
        Json::Object(keys) => {
            let dict = PyDict::new(py);
            for (key, value) in keys {
                dict.set_item(key, from_json(py, value)?)?;
            }
            Ok(dict.into_any())
        }
    }
}

pub fn from_items<'py>(py: Python<'py>, items: &[Json]) -> PyResult<Bound<'py, PyAny>> {
    struct Item<'a>(&'a Json);
    impl<'py> IntoPyObject<'py> for Item<'_> {
        type Target = PyAny;
        type Output = Bound<'py, PyAny>;
        type Error = PyErr;

        fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
            from_json(py, self.0)
        }
    }
    Ok(PyList::new(py, items.iter().map(Item))?.into_any())
}

/// A spec's text. `None` leaves a key out.
pub fn to_spec(keys: &Bound<'_, PyDict>) -> PyResult<String> {
    toml::to_string(&to_toml(to_position(keys)?.into())?)
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

/// `KEY=VALUE` for each key that is not `None`.
pub fn to_settings(keys: &Bound<'_, PyDict>) -> PyResult<Vec<String>> {
    let given = to_position(keys)?.into_iter().filter(|(_, value)| !value.is_null());
    given.map(|(key, value)| Ok(format!("{key}={}", to_toml(value)?))).collect()
}

fn to_toml(json: Json) -> PyResult<toml::Value> {
    match json {
        Json::Object(keys) => {
            let mut table = toml::Table::new();
            for (key, value) in keys.into_iter().filter(|(_, value)| !value.is_null()) {
                table.insert(key, to_toml(value)?);
            }
            Ok(table.into())
        }
        Json::Array(items) => {
            items.into_iter().map(to_toml).collect::<PyResult<_>>().map(toml::Value::Array)
        }
        other => toml::Value::try_from(other)
            .map_err(|_| PyValueError::new_err("a list cannot hold None")),
    }
}
