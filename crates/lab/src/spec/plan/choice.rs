//! Choosing a cell by its number or by its agent's name.

use std::convert::Infallible;
use std::str::FromStr;

use arena_core::model::Error;
use arena_core::text::names;
use itertools::Itertools;

use super::Plan;

/// The most cells or names that an error lists.
const MAX_LISTED: usize = 12;

/// A cell, or a pooled row, as a user names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellChoice {
    /// Its number.
    Number(usize),
    /// Its agent's name, or its whole title, such as `alphabeta vs random, depth=2`.
    Name(String),
}

impl From<usize> for CellChoice {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl FromStr for CellChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.trim().parse().map_or_else(|_| Self::Name(text.to_owned()), Self::Number))
    }
}

impl CellChoice {
    /// The places of the rows that `typed` means, given each row's agent and title. Fails if there
    /// is none.
    pub(crate) fn places(
        typed: &str,
        agents: &[&str],
        titles: &[String],
    ) -> Result<Vec<usize>, Error> {
        let known = || agents.iter().copied().chain(titles.iter().map(String::as_str));
        let exact = known().find(|&name| name == typed);
        let Some(name) = exact.or_else(|| names::find(typed, known())) else {
            let valid = agents.iter().copied().unique().collect_vec();
            let advice = match names::nearest(typed, &valid) {
                Some(nearest) if valid.len() > MAX_LISTED => format!("did you mean `{nearest}`?"),
                _ => names::advice(typed, &valid[..valid.len().min(MAX_LISTED)]),
            };
            return Err(Error::Usage(format!("no row's agent is called `{typed}`; {advice}")));
        };
        Ok((0..agents.len()).filter(|&at| agents[at] == name || titles[at] == name).collect())
    }
}

impl Plan {
    /// The number of a cell. Fails unless the choice fits just one.
    pub fn find_cell(&self, choice: &CellChoice) -> Result<usize, Error> {
        let typed = match choice {
            CellChoice::Name(typed) => typed,
            &CellChoice::Number(number) if number < self.cells.len() => return Ok(number),
            CellChoice::Number(number) => {
                let last = self.cells.len() - 1;
                let message = format!("there is no cell {number}; the cells are 0 to {last}");
                return Err(Error::Usage(message));
            }
        };

        let agents = self.cells.iter().map(|cell| &*cell.agent.label).collect_vec();
        let titles = self.titles();
        let cells = CellChoice::places(typed, &agents, &titles)?;
        if let [cell] = cells[..] {
            return Ok(cell);
        }

        let listed = cells.iter().take(MAX_LISTED).map(|&at| format!("{at} is `{}`", titles[at]));
        Err(Error::Usage(format!(
            "`{typed}` plays in {} cells; give the number or the title of one: {}",
            cells.len(),
            listed.format(", ")
        )))
    }
}
