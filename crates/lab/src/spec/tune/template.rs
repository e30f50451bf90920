//! The tuned agent with other values. Planning the whole spec for each candidate would cost more
//! than its few games.

use std::path::PathBuf;
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, GameInfo, Rules};
use arena_core::model::Lookup;

use super::MAY_SWEEP;
use crate::spec::checked::{CheckedAgent, CheckedSpec, TOP_KEYS};
use crate::spec::error::Checked;
use crate::spec::node::{Entry, Keys, Node};
use crate::spec::overrides::{self, Override, Scope};
use crate::spec::{Cell, Source, planner};

/// The spec's first agent as it is written, before any of its values are computed.
pub(super) struct Template<'a> {
    agent: CheckedAgent<'a>,
    folder: PathBuf,
    /// For each cell of the start.
    rules: Vec<Arc<dyn Rules>>,
}

impl<'a> Template<'a> {
    /// `start` has been planned from `source` and `changes`.
    pub fn read(
        game: &dyn AnyGame,
        info: &'a GameInfo,
        source: &Source,
        changes: &[Override],
        start: &[Cell],
    ) -> Checked<Self> {
        let mut entries = Node::parse(&source.text)?.table("the spec")?.to_vec();
        overrides::in_scope(changes, Scope::Top)
            .for_each(|entry| overrides::apply(&mut entries, entry));

        let folder = source.folder();
        let top = Keys::check(&entries, TOP_KEYS, "a spec")?;
        let mut spec = CheckedSpec::read(info, &top, changes, folder)?;
        changes.iter().try_for_each(|change| spec.change(change).map(drop))?;

        let rules = start.iter().map(|cell| game.rules(&cell.setup));
        let rules =
            rules.collect::<Result<_, _>>().map_err(|fault| spec.setups[0].locate(fault))?;
        Ok(Self { agent: spec.agents.remove(0), folder: folder.to_owned(), rules })
    }

    /// The cells of `start`, with `changes` to the agent.
    pub fn cells(&self, start: &[Cell], changes: &[Override], label: &str) -> Checked<Vec<Cell>> {
        let mut agent = self.agent.clone();
        let mut lookup = Lookup::default();
        for change in changes {
            agent.section.change(&change.entry)?;
        }

        let mut cells = start.to_vec();
        for (cell, rules) in cells.iter_mut().zip(&self.rules) {
            if let Some(seed) = cell.agent.params.get(MAY_SWEEP) {
                let place = agent.section.place.clone();
                let node = Node::scalar(seed.clone(), &place);
                agent.section.change(&Entry { key: MAY_SWEEP.to_owned(), place, node })?;
            }

            let agents = std::slice::from_ref(&agent);
            cell.agent = planner::entrants(agents, &**rules, &self.folder, &mut lookup)?.remove(0);
            cell.agent.label = label.to_owned();
        }
        Ok(cells)
    }
}
