//! What a game or an agent may tell the planner while its parameters are resolved.

use std::collections::HashMap;

use super::Attachment;

/// Collects notes and marks while a cell is planned.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    /// Whether a stand-in for a missing input is an error.
    pub strict: bool,
    /// See [`Lookup::note`].
    pub notes: Vec<String>,
    /// See [`Lookup::mark_stand_in`].
    pub stand_in: bool,
    /// See [`Lookup::mark_clocked`].
    pub clocked: bool,
    /// The files that have been read, by their names in the spec.
    pub files: HashMap<String, Attachment>,
}

impl Lookup {
    /// Tells the user something before the run. Equal notes are shown once.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Whether a stand-in for a missing input is an error.
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// Marks the cell as played on a stand-in, so that published figures are not compared.
    pub fn mark_stand_in(&mut self) {
        self.stand_in = true;
    }

    /// Marks the cell as limited by a clock, and so not repeatable. Its moves are kept.
    pub fn mark_clocked(&mut self) {
        self.clocked = true;
    }
}
