//! Naming the two sides of a comparison by what differs, and saying the rest once.

use std::fmt;

use itertools::Itertools;

use crate::table::Title;

/// A row's title, with its run if two are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowName {
    pub(super) title: Title,
    pub(super) run: Option<RunName>,
}

/// What tells two runs apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RunName {
    /// Its folder, or its spec's name.
    Location(String),
    /// `old` or `new`.
    Order(&'static str),
}

impl RowName {
    /// Without what it shares with `other`. An opponent that differs keeps its agent, as by itself
    /// it would read as the side that is judged.
    pub fn without(&self, other: &Self) -> String {
        let Title { names, values } = &self.title;
        let shared = self.shared_names(other);
        let title = Title {
            names: names[..names.len() - shared.len()].to_vec(),
            values: values.iter().filter(|it| !other.title.values.contains(it)).cloned().collect(),
        };
        let rest = Self { title, run: self.run.clone() }.to_string();
        if rest.is_empty() { self.to_string() } else { rest }
    }

    /// What it shares with `other`.
    pub fn shared_with(&self, other: &Self) -> String {
        let shared = self.shared_names(other);
        let has_own_agent = shared.len() < self.title.names.len();
        let names = shared.join(" vs ");
        let names = if has_own_agent { format!("vs {names}") } else { names };
        let values = self.title.values.iter().filter(|it| other.title.values.contains(it));
        (!shared.is_empty()).then_some(&names).into_iter().chain(values).join(", ")
    }

    /// The last of its names, as far as they are the other's too.
    fn shared_names(&self, other: &Self) -> &[String] {
        let names = &self.title.names;
        let pairs = names.iter().rev().zip(other.title.names.iter().rev());
        &names[names.len() - pairs.take_while(|(a, b)| a == b).count()..]
    }
}

impl fmt::Display for RowName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let title = self.title.to_string();
        match &self.run {
            None => write!(out, "{title}"),
            Some(RunName::Location(run)) if title.is_empty() => write!(out, "{run}"),
            Some(RunName::Order(run)) if title.is_empty() => write!(out, "the {run} run"),
            Some(RunName::Location(run)) => write!(out, "{title} in {run}"),
            Some(RunName::Order(run)) => write!(out, "{title} ({run})"),
        }
    }
}
