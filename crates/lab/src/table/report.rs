//! What a command has to show: one flat table for programs, and sections for people.

use std::io::Write;

use arena_core::model::Error;

use super::{Section, Table};

/// Tables ready to be written in any format.
#[derive(Clone)]
pub struct Report<'a> {
    /// What formats for programs write.
    pub data: Table<'a>,
    /// What formats for people write.
    pub sections: Vec<Section<'a>>,
}

impl<'a> Report<'a> {
    /// A report that shows people and programs the same table.
    pub fn from_table(title: &str, table: Table<'a>) -> Self {
        Self { sections: vec![Section::new(title, table.clone())], data: table }
    }

    /// Adds sentences below the last section.
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = String>) {
        if let Some(last) = self.sections.last_mut() {
            last.notes.extend(notes);
        }
    }

    /// The same for sentences that a paper leaves out.
    pub fn add_advice(&mut self, advice: impl IntoIterator<Item = String>) {
        if let Some(last) = self.sections.last_mut() {
            last.advice.extend(advice);
        }
    }

    /// Writes the sections, with an empty line between them.
    pub fn write_sections(
        &self,
        write_section: &dyn Fn(&Section, &mut dyn Write) -> Result<(), Error>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        for (index, section) in self.sections.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            write_section(section, out)?;
        }
        Ok(())
    }
}
