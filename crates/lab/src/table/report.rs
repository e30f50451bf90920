//! Tables with two faces: one flat sheet for programs, and sections for people to read.

use std::io::Write;

use arena_core::model::Error;

use super::{Section, Sheet};

/// Tables ready to be written in any format.
pub struct Report<'a> {
    pub data: Sheet<'a>,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Report<'a> {
    /// A report whose two faces are the same.
    pub fn of_sheet(title: &str, sheet: Sheet<'a>) -> Self {
        Self { sections: vec![Section::new(title, sheet.clone())], data: sheet }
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
