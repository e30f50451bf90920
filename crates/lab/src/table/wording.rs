//! The user's own words for tables and charts: a title, headings, and whether there are notes.

use std::collections::BTreeMap;

use arena_core::model::Error;
use arena_core::text::names;
use serde::{Deserialize, Serialize};

use super::{Column, Report, Section};

/// The longest title or heading.
const MAX_CHARACTERS: usize = 500;

/// What people read in place of arena's own words. Programs still get each column by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wording {
    /// What stands above the first table, or the chart.
    pub title: Option<String>,
    /// Each heading by its column's name, in any spelling.
    pub headings: BTreeMap<String, String>,
    /// Whether the sentences below tables and charts are left out.
    #[serde(skip)]
    pub no_notes: bool,
}

impl Wording {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A title or a heading as it is shown, unless it is too long.
    pub fn parse_text(text: &str) -> Result<String, Error> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(Error::Usage(format!(
                "this text is over the limit of {MAX_CHARACTERS} characters; shorten it"
            )));
        }
        Ok(super::text::one_line(text).trim().to_owned())
    }

    /// Gives a column a heading, in place of any that it had.
    pub fn set_heading(&mut self, name: &str, heading: &str) {
        let folded = names::fold(name);
        self.headings.retain(|other, _| names::fold(other) != folded);
        self.headings.insert(name.to_owned(), heading.to_owned());
    }

    /// With all that `other` says in place of its own.
    pub fn overridden_by(&self, other: &Self) -> Self {
        let mut merged = self.clone();
        merged.title = other.title.clone().or(merged.title);
        merged.no_notes |= other.no_notes;
        for (name, heading) in &other.headings {
            merged.set_heading(name, heading);
        }
        merged
    }

    /// The title, for a page that cannot do without one.
    pub fn title_or<'a>(&'a self, default: &'a str) -> &'a str {
        self.title.as_deref().filter(|title| !title.is_empty()).unwrap_or(default)
    }

    /// For a table that the title is not about.
    pub fn without_title(&self) -> Self {
        Self { title: None, ..self.clone() }
    }

    /// The user's heading for the column of this name, if there is one.
    pub fn heading(&self, name: &str) -> Option<&str> {
        let key = names::find(name, self.headings.keys().map(String::as_str))?;
        Some(&self.headings[key])
    }

    /// What a legend or a sentence calls a column: the user's heading, or else its name.
    pub fn name<'a>(&'a self, column: &'a Column) -> &'a str {
        self.heading(&column.name).unwrap_or(&column.name)
    }

    /// Gives a column the user's heading, if there is one.
    pub fn head(&self, column: &mut Column) {
        if let Some(heading) = self.heading(&column.name) {
            heading.clone_into(&mut column.heading);
            column.has_own_heading = true;
        }
    }

    /// Rewords sections that belong together. The first gets the title.
    pub fn apply(&self, sections: &mut [Section]) {
        if let (Some(title), Some(first)) = (&self.title, sections.first_mut()) {
            first.set_own_title(title);
        }
        for section in sections {
            section.head_columns(self);
            if self.no_notes {
                section.remove_notes();
            }
        }
    }
}

impl Report<'_> {
    /// In the user's words.
    pub fn worded(mut self, wording: &Wording) -> Self {
        wording.apply(&mut self.sections);
        self.data.head_columns(wording);
        self
    }

    /// Every column that a heading could be meant for.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        let shown =
            self.sections.iter().flat_map(|it| it.table().columns().iter().chain(&it.figures));
        shown.chain(self.data.columns())
    }
}
