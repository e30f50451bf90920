//! Warnings about a program that cost it no game, such as a restart between two games.

use std::cell::RefCell;
use std::io::Write;

thread_local! {
    /// The warnings so far, on a thread that collects them.
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Passes a warning to the run that this thread works for, or else to stderr.
pub fn warn(warning: String) {
    COLLECTED.with_borrow_mut(|collected| match collected {
        Some(collected) => collected.push(warning),
        None => {
            // Unlike `eprintln!`, this does not panic if stderr is closed.
            let _ = writeln!(std::io::stderr(), "warning: {warning}");
        }
    });
}

/// Calls `work`, and returns the warnings that it gave as well.
pub fn collect_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    let result = work();
    (result, COLLECTED.replace(outer).unwrap_or_default())
}
