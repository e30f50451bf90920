//! One game of a run.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use arena::Error;
use arena_lab::playback::ReplayedGame;
use arena_report::output::GameOutput;
use arena_report::replay::{self, Format, ReplayStyle};
use pyo3::prelude::*;

use super::options::ReplayOptions;
use super::run_quietly;
use crate::convert::from_items;

/// What `arena.Replay` wraps.
#[pyclass(frozen, module = "arena._arena")]
pub struct Replay {
    /// The lock only makes it `Sync`.
    game: Mutex<ReplayedGame>,
    format: Option<&'static Format>,
    style: ReplayStyle,
}

impl Replay {
    pub fn new(game: ReplayedGame, options: &ReplayOptions) -> Self {
        Self { game: Mutex::new(game), format: options.format, style: options.style.clone() }
    }

    /// Does `work`, which Ctrl-C can stop.
    fn with_game<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&ReplayedGame, &Arc<AtomicBool>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        run_quietly(py, |cancel| {
            work(&self.game.lock().unwrap_or_else(PoisonError::into_inner), cancel)
        })
    }

    fn render(&self, py: Python<'_>, format: &Format) -> PyResult<String> {
        let mut bytes = Vec::new();
        self.with_game(py, |game, _| format.write(game, &self.style, &mut bytes))?;
        Ok(String::from_utf8(bytes)?)
    }
}

#[pymethods]
impl Replay {
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let moves: Vec<_> = self.with_game(py, |game, _| {
            let steps = 0..game.playback.move_count();
            Ok(steps.map(|step| game.playback.move_json(step)).collect())
        })?;
        from_items(py, &moves)
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, &replay::TEXT)
    }

    fn page(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Format::named("html").expect("a game comes as a page"))
    }

    fn write(&self, py: Python<'_>, path: PathBuf, font: Option<PathBuf>) -> PyResult<()> {
        self.with_game(py, |game, cancel| {
            let output = GameOutput::open(Some(&path), self.format)?.with_font(font.as_deref())?;
            output.cancel_on(cancel).write(game, &self.style)
        })
    }
}
