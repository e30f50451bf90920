//! The rows of a table as an iterator of dicts.
//!
//! A table hands its rows to a visitor, so a thread walks it, and stays a few batches ahead.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};

use arena::Error;
use arena::model::{Json, STACK_BYTES, Value, rules_failure};
use arena_lab::table::{Datum, Table};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::keywords::exception;
use crate::convert::from_json;
use crate::interrupt::{POLL_TIME, panicked};

const BATCH_ROWS: usize = 64;

enum Message {
    Columns(Vec<String>),
    Rows(Vec<Vec<Json>>),
    End(Result<(), Error>),
}

/// Sends a table to its [`Rows`].
pub struct RowSender(SyncSender<Message>);

impl RowSender {
    pub fn send_table(&self, table: &Table) -> Result<(), Error> {
        let names = table.columns().iter().map(|column| column.name.clone());
        self.send(Message::Columns(names.collect()))?;

        let mut batch = Vec::new();
        table.for_each_row(&mut |row| {
            batch.push(row.iter().map(to_json).collect());
            if batch.len() == BATCH_ROWS {
                self.send(Message::Rows(std::mem::take(&mut batch)))?;
            }
            Ok(())
        })?;
        self.send(Message::Rows(batch))
    }

    /// Fails once nobody wants more rows.
    fn send(&self, message: Message) -> Result<(), Error> {
        self.0.send(message).map_err(|_| Error::Interrupted)
    }
}

fn to_json(datum: &Datum) -> Json {
    match datum {
        Some(Value::Json(text)) => text.parse().expect("arena wrote this JSON"),
        other => serde_json::json!(other),
    }
}

#[pyclass(module = "arena._arena")]
pub struct Rows {
    /// The lock only makes it `Sync`. It is `None` after the last row.
    receiver: Option<Mutex<Receiver<Message>>>,
    cancel: Arc<AtomicBool>,
    columns: Vec<Py<PyString>>,
    batch: std::vec::IntoIter<Vec<Json>>,
}

impl Rows {
    /// Starts `produce` on a thread. Its flag is set once the rows are no longer wanted.
    pub fn spawn(
        produce: impl FnOnce(&RowSender, &Arc<AtomicBool>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let cancel = Arc::new(AtomicBool::new(false));
        let flag = cancel.clone();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let sender = RowSender(sender);
            let result = rules_failure::catch(|| produce(&sender, &flag)).flatten();
            let _ = sender.send(Message::End(result));
        })?;

        let receiver = Some(Mutex::new(receiver));
        Ok(Self { receiver, cancel, columns: Vec::new(), batch: Vec::new().into_iter() })
    }

    /// The next row's values, unless the last has been given.
    fn next_values(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Json>>> {
        loop {
            if let Some(values) = self.batch.next() {
                return Ok(Some(values));
            }
            let Some(receiver) = &self.receiver else { return Ok(None) };

            py.check_signals()?;
            let receive =
                || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL_TIME);
            match py.detach(receive) {
                Ok(Message::Columns(names)) => {
                    let intern = |name: &String| PyString::intern(py, name).unbind();
                    self.columns = names.iter().map(intern).collect();
                }
                Ok(Message::Rows(rows)) => self.batch = rows.into_iter(),
                Ok(Message::End(result)) => {
                    self.receiver = None;
                    result.map_err(exception)?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(panicked()),
            }
        }
    }
}

#[pymethods]
impl Rows {
    fn __iter__(rows: PyRef<'_, Self>) -> PyRef<'_, Self> {
        rows
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(values) = self.next_values(py)? else { return Ok(None) };
        let row = PyDict::new(py);
        for (column, value) in self.columns.iter().zip(&values) {
            row.set_item(column, from_json(py, value)?)?;
        }
        Ok(Some(row))
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        self.cancel.store(true, SeqCst);
    }
}
