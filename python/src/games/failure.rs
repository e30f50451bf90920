//! Rules that cannot go on, and who hears of it.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use arena::Error;
use arena::model::rules_failure;
use arena_lab::host::inside::HostedCell;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

use crate::convert;

pyo3::create_exception!(
    arena,
    RulesError,
    PyRuntimeError,
    "The rules of a game in Python are broken."
);

thread_local! {
    static HOST: RefCell<Option<Rc<HostedCell>>> = const { RefCell::new(None) };
}

/// Makes broken rules end this process, so that no agent can catch the error or be blamed for it.
pub fn end_host_on_failure(cell: Rc<HostedCell>) {
    HOST.set(Some(cell));
}

/// Does `work`, in which rules may fail.
#[inline]
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    rules_failure::catch(work).map_err(exception)?
}

/// The exception for what rules have raised.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Failed(message) => RulesError::new_err(message),
        other => convert::exception(other),
    }
}

/// Ends a host for this cause, and elsewhere raises `RulesError`.
#[pyfunction]
pub fn report_broken_rules(cause: &str) -> PyResult<()> {
    guarded(|| broken(cause))
}

#[cold]
pub(super) fn broken(cause: impl Display) -> ! {
    stop(format!("the rules are broken: {cause}"))
}

/// The same for an exception, which may be the `RulesError` of an inner call.
#[cold]
pub(super) fn broken_by(py: Python<'_>, error: PyErr) -> ! {
    if error.is_instance_of::<RulesError>(py) {
        stop(error.value(py).to_string())
    }
    broken(explain(py, error))
}

fn stop(message: String) -> ! {
    if let Some(host) = HOST.take() {
        host.note_broken_rules(&message);
        std::process::exit(1);
    }
    rules_failure::raise(Error::Failed(message))
}

/// Refuses what the rules cannot do, or must not show.
#[cold]
pub(super) fn refuse(message: impl Display) -> ! {
    rules_failure::raise(Error::Usage(message.to_string()))
}

/// An exception with its line. Ctrl-C is passed on instead.
#[cold]
pub(super) fn explain(py: Python<'_>, error: PyErr) -> String {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        rules_failure::raise(Error::Interrupted);
    }
    let text = error.to_string();
    let explain = py.import("arena._games.errors").and_then(|module| module.getattr("explain"));
    explain.and_then(|explain| explain.call1((error.into_value(py),))?.extract()).unwrap_or(text)
}
