//! Choosing a cell by its number or by its agent's name.

use std::convert::Infallible;
use std::str::FromStr;

use arena_core::model::Error;
use arena_core::text::names;
use itertools::Itertools;

use super::{Cell, Plan};

/// The most cells or names that an error lists.
const MAX_LISTED: usize = 12;

/// A cell, or a pooled row, as a user names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellChoice {
    /// Its number.
    Number(usize),
    /// Its agent's name, or its whole title, such as `alphabeta vs random, depth=2`.
    Name(String),
    /// Digits on a command line: its number, unless an agent has them as its name.
    Digits(String),
}

impl From<usize> for CellChoice {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl FromStr for CellChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let number = text.strip_prefix("cell=").and_then(|digits| digits.parse().ok());
        Ok(if let Some(number) = number {
            Self::Number(number)
        } else if text.trim().parse::<usize>().is_ok() {
            Self::Digits(text.trim().to_owned())
        } else {
            Self::Name(text.strip_prefix("agent=").unwrap_or(text).to_owned())
        })
    }
}

/// A choice that is known to be a number, or a name.
pub(crate) enum Chosen<'a> {
    Number(usize),
    Name(&'a str),
}

impl CellChoice {
    /// The name among `agents` and `titles` that `typed` means. Fails unless there is just one.
    pub(crate) fn find_name<'a>(
        typed: &str,
        agents: &[&'a str],
        titles: &'a [String],
    ) -> Result<&'a str, Error> {
        let known = agents.iter().copied().chain(titles.iter().map(String::as_str));
        let folded = names::fold(typed);
        let similar = known.filter(|name| names::fold(name) == folded).unique().collect_vec();
        if let Some(exact) = similar.iter().find(|&&name| name == typed) {
            return Ok(exact);
        }

        let valid = agents.iter().copied().unique().collect_vec();
        let message = match similar[..] {
            [name] => return Ok(name),
            [] => {
                let advice = match names::nearest(typed, &valid) {
                    Some(nearest) if valid.len() > MAX_LISTED => {
                        format!("did you mean `{nearest}`?")
                    }
                    _ => names::advice(typed, &valid[..valid.len().min(MAX_LISTED)]),
                };
                format!("no row's agent is called `{typed}`; {advice}")
            }
            [first, second, ..] => {
                format!("`{typed}` may be `{first}` or `{second}`; spell it as the spec does")
            }
        };
        Err(Error::Usage(message))
    }
}

impl Plan {
    /// The number of a cell. Fails unless the choice fits just one.
    pub fn find_cell(&self, choice: &CellChoice) -> Result<usize, Error> {
        match self.read_choice(choice)? {
            Chosen::Name(typed) => self.cell_named(typed),
            Chosen::Number(number) if number < self.cells.len() => Ok(number),
            Chosen::Number(number) => {
                let last = self.cells.len() - 1;
                Err(Error::Usage(format!("there is no cell {number}; the cells are 0 to {last}")))
            }
        }
    }

    /// Fails for digits that are one cell's number and the name of another's agent.
    pub(crate) fn read_choice<'a>(&self, choice: &'a CellChoice) -> Result<Chosen<'a>, Error> {
        let digits = match choice {
            &CellChoice::Number(number) => return Ok(Chosen::Number(number)),
            CellChoice::Name(name) => return Ok(Chosen::Name(name)),
            CellChoice::Digits(digits) => digits,
        };
        let Ok(number) = digits.parse() else { return Ok(Chosen::Name(digits)) };

        let named = self.cells_of_agent(digits);
        if named.is_empty() || named == [number] {
            Ok(Chosen::Number(number))
        } else if number >= self.cells.len() {
            Ok(Chosen::Name(digits))
        } else {
            Err(Error::Usage(format!(
                "`{digits}` is both a cell's number and an agent's name; write cell={number} or \
                 agent={digits}"
            )))
        }
    }

    fn cell_named(&self, typed: &str) -> Result<usize, Error> {
        let agents = self.cells.iter().flat_map(|cell| self.agent_names(cell)).collect_vec();
        let titles = self.titles();
        let name = CellChoice::find_name(typed, &agents, &titles)?;
        let mut cells = self.cells_of_agent(name);
        if cells.is_empty() {
            cells.extend(titles.iter().positions(|title| title == name));
        }

        let place = match cells[..] {
            [cell] if titles[cell] == name || self.cells[cell].agent.label == name => {
                return Ok(cell);
            }
            [_] => "only as the opponent".to_owned(),
            _ => format!("in {} cells", cells.len()),
        };
        let listed = cells.iter().take(MAX_LISTED).map(|&at| format!("{at} is `{}`", titles[at]));
        Err(Error::Usage(format!(
            "`{typed}` plays {place}; give the number or the title of a cell: {}",
            listed.format(", ")
        )))
    }

    fn cells_of_agent(&self, name: &str) -> Vec<usize> {
        self.cells.iter().positions(|cell| self.agent_names(cell).contains(&name)).collect()
    }

    /// In a round robin, a cell's opponent is one of the spec's agents too.
    fn agent_names<'a>(&self, cell: &'a Cell) -> Vec<&'a str> {
        if self.round_robin { cell.names() } else { vec![&cell.agent.label] }
    }
}
