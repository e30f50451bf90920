//! Standard error: notes, warnings and the progress bar.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use arena_core::model::Listener;
use arena_core::text::words;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::python;

const BAR: &str = "{bar:25} {human_pos}/{human_len} games, {rate}/s, {time} left {wide_msg}";
/// How many similar notes are shown before the rest are only counted.
const MAX_SIMILAR_NOTES: u64 = 3;

/// Whether a stream may carry colours.
pub(super) fn has_colour(stream: &impl IsTerminal) -> bool {
    let forbidden = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let term = std::env::var_os("TERM");
    stream.is_terminal() && !forbidden && supports_colour(term.as_deref(), console_supports_colour)
}

/// Windows' consoles set no `TERM`, so they are asked instead.
fn supports_colour(term: Option<&OsStr>, ask_console: fn() -> bool) -> bool {
    term.map_or_else(ask_console, |term| term != "dumb")
}

fn console_supports_colour() -> bool {
    // This also switches escape sequences on.
    #[cfg(windows)]
    return crossterm::ansi_support::supports_ansi();
    #[cfg(not(windows))]
    false
}

/// Writes `kind: message`, unless it was written before the command was handed over to Python.
pub(super) fn say(kind: &str, message: &str) {
    if !python::is_news(message) {
        return;
    }

    let mut stderr = std::io::stderr();
    let label =
        if has_colour(&stderr) { format!("\x1b[1m{kind}:\x1b[0m") } else { format!("{kind}:") };
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(stderr, "{label} {}", words::printable(message.trim_end()));
}

/// Shows a task's notes and progress.
pub(super) struct Console {
    quiet: bool,
    bar: Option<ProgressBar>,
    /// See [`Listener::time_left`].
    timed_seconds_left: Arc<AtomicU64>,
    /// By their wording, the notes that have come since they were last counted.
    notes: BTreeMap<String, SimilarNotes>,
}

#[derive(Default)]
struct SimilarNotes {
    count: u64,
    latest: String,
}

impl Console {
    /// A quiet console shows only warnings.
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bar: None, timed_seconds_left: Arc::default(), notes: BTreeMap::new() }
    }

    /// Takes the bar off the screen, and counts the notes that were not shown.
    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        self.timed_seconds_left.store(0, Relaxed);
        self.count_hidden_notes();
    }

    fn count_hidden_notes(&mut self) {
        for SimilarNotes { count, latest } in std::mem::take(&mut self.notes).into_values() {
            match count.saturating_sub(MAX_SIMILAR_NOTES) {
                0 => {}
                1 => self.say("note", &latest),
                more => self.say("note", &format!("{latest} (and {} more like it)", more - 1)),
            }
        }
    }

    fn say(&self, kind: &str, message: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| say(kind, message)),
            None => say(kind, message),
        }
    }
}

impl Listener for Console {
    fn note(&mut self, note: &str) {
        if self.quiet {
            return;
        }

        let similar = self.notes.entry(wording(note)).or_default();
        similar.count += 1;
        note.clone_into(&mut similar.latest);
        if similar.count <= MAX_SIMILAR_NOTES {
            self.say("note", note);
        }
    }

    fn warn(&mut self, warning: &str) {
        self.say("warning", warning);
    }

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        if self.quiet {
            return;
        }

        self.count_hidden_notes();
        let bar =
            self.bar.get_or_insert_with(|| new_bar(done, total, self.timed_seconds_left.clone()));
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(task.to_owned());
    }

    fn time_left(&mut self, time: Duration) {
        self.timed_seconds_left.store(time.as_secs(), Relaxed);
    }

    fn progress_ended(&mut self) {
        self.clear();
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A note without its quotations, paths and numbers.
fn wording(note: &str) -> String {
    let words = note.split('`').step_by(2).flat_map(str::split_whitespace);
    words.filter(|word| word.chars().all(char::is_alphabetic)).collect()
}

/// indicatif draws nothing unless standard error is a terminal.
fn new_bar(done: u64, total: u64, timed_seconds_left: Arc<AtomicU64>) -> ProgressBar {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = match state.per_sec() {
            rate if rate < 10.0 => write!(out, "{rate:.1}"),
            rate => out.write_str(&words::grouped(rate as u64)),
        };
    };

    // The rate so far misses that cheap cells come first, and the cells' timings miss trainings.
    let time = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let timed = Duration::from_secs(timed_seconds_left.load(Relaxed));
        let _ = write!(out, "{:#}", HumanDuration(state.eta().max(timed)));
    };

    let style = ProgressStyle::with_template(BAR).expect("the template is valid");
    let style = style.with_key("rate", rate).with_key("time", time);
    let bar = ProgressBar::new(total).with_style(style).with_position(done);

    // Games from before a resume must not count towards the rate.
    bar.reset_eta();
    bar
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_term_the_console_decides_on_colour() {
        assert!(supports_colour(None, || true) && !supports_colour(None, || false));
        assert!(supports_colour(Some("xterm".as_ref()), || false));
        assert!(!supports_colour(Some("dumb".as_ref()), || true));
    }
}
