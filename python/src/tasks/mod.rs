//! The library's tasks and their results, as Python calls them.

mod chart;
mod grade;
mod keywords;
mod options;
mod replay;
mod rows;
mod run;
mod spec;
mod table;
mod train;
mod tune;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena::tasks::TaskContext;
use arena::{Catalogue, Error, Listener};
use arena_core::text::words::printable;
use pyo3::prelude::*;

use crate::interrupt::interruptible_with;
use keywords::exception;

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(grade::grade, module)?)?;
    module.add_function(wrap_pyfunction!(train::train, module)?)?;
    module.add_function(wrap_pyfunction!(train::write_policy, module)?)?;
    module.add_function(wrap_pyfunction!(tune::tune, module)?)?;
    module.add_class::<chart::Chart>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<options::RowOptions>()?;
    module.add_class::<options::OutputOptions>()?;
    module.add_class::<options::ReplayOptions>()?;
    module.add_class::<replay::Replay>()?;
    module.add_class::<rows::Rows>()?;
    module.add_class::<run::Run>()
}

/// Does work that has nothing to tell, and that Ctrl-C can stop.
fn run_quietly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Arc<AtomicBool>) -> Result<T, Error> + Send,
) -> PyResult<T> {
    interruptible_with(py, || Ok(()), work)?.map_err(exception)
}

/// Does a task that Ctrl-C can stop. On this thread, `console` is told its notes and warnings by
/// `say`, and how far it is by `progress`. The task also gets the context's `cancel`, as a flag
/// that it can hand on.
fn run_task<T: Send>(
    catalogue: &Catalogue,
    threads: usize,
    console: &Bound<'_, PyAny>,
    task: impl FnOnce(&mut TaskContext, &Arc<AtomicBool>) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let queue = EventQueue::default();
    let result = interruptible_with(
        console.py(),
        || queue.flush(console),
        |cancel| {
            task(&mut TaskContext { catalogue, cancel, listener: &mut &queue, threads }, cancel)
        },
    );

    queue.flush(console)?;
    result?.map_err(exception)
}

/// Carries what a task tells its listener from the task's thread to Python's.
#[derive(Default)]
struct EventQueue(Mutex<Events>);

#[derive(Default)]
struct Events {
    messages: Vec<Message>,
    /// Only the latest counts.
    progress: Option<Progress>,
}

struct Message {
    kind: &'static str,
    text: String,
}

struct Progress {
    done: u64,
    total: u64,
    task: String,
}

impl EventQueue {
    fn events(&self) -> MutexGuard<'_, Events> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn flush(&self, console: &Bound<'_, PyAny>) -> PyResult<()> {
        let events = std::mem::take(&mut *self.events());
        for Message { kind, text } in events.messages {
            console.call_method1("say", (kind, printable(&keywords::in_note(&text))))?;
        }
        if let Some(Progress { done, total, task }) = events.progress {
            console.call_method1("progress", (done, total, task))?;
        }
        Ok(())
    }
}

impl Listener for &EventQueue {
    fn note(&mut self, note: &str) {
        self.events().messages.push(Message { kind: "note", text: note.to_owned() });
    }

    fn warn(&mut self, warning: &str) {
        self.events().messages.push(Message { kind: "warning", text: warning.to_owned() });
    }

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.events().progress = Some(Progress { done, total, task: task.to_owned() });
    }
}
