//! A kind of agent as the catalogue lists it: its name, its parameters and how to build one.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Agent, Fault, Game, Lookup, MAX_COUNTERS, Param, Params, Problem};

/// The part of an [`AgentType`] that does not depend on the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgentInfo {
    pub name: &'static str,
    pub help: &'static str,
    pub revision: u32,
    pub params: Vec<Param>,
    pub counters: &'static [&'static str],
    pub memoryless: bool,
    pub keeps_moves: bool,
    pub outside: bool,
}

/// Builds a cell's agents. `None` is the uniformly random player, whom the play loop inlines.
pub(crate) type Maker<G> = Box<dyn Fn(&G) -> Option<Box<dyn Agent<G>>> + Send + Sync>;

type Prepare<G> = dyn Fn(&G, &Params, &Preparation) -> Result<Maker<G>, Fault> + Send + Sync;
type Resolve<G> = dyn Fn(&G, &mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync;

/// A kind of agent: what `type = "..."` names in a spec.
pub struct AgentType<G: Game> {
    pub(crate) info: AgentInfo,
    pub(crate) resolve: Box<Resolve<G>>,
    pub(crate) prepare: Box<Prepare<G>>,
}

impl<G: Game> AgentType<G> {
    /// An agent that `make` builds for each seat on each thread.
    pub fn new<A: Agent<G> + 'static>(
        name: &'static str,
        help: &'static str,
        make: impl Fn(&G, &Params) -> A + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::prepared(name, help, move |_, params, _| {
            let (make, params) = (make.clone(), params.clone());
            Ok(move |game: &G| make(game, &params))
        })
    }

    /// An agent whose copies share something costly, such as a trained policy. `prepare` runs
    /// once a cell, and returns the function that builds each copy.
    pub fn prepared<A, M>(
        name: &'static str,
        help: &'static str,
        prepare: impl Fn(&G, &Params, &Preparation) -> Result<M, Fault> + Send + Sync + 'static,
    ) -> Self
    where
        A: Agent<G> + 'static,
        M: Fn(&G) -> A + Send + Sync + 'static,
    {
        Self::from_parts(
            name,
            help,
            Box::new(move |game, params, preparation| {
                let make = prepare(game, params, preparation)?;
                Ok(Box::new(move |game| Some(Box::new(make(game)))))
            }),
        )
    }

    pub(crate) fn random() -> Self {
        let help = "Picks uniformly among the legal moves";
        Self::from_parts("random", help, Box::new(|_, _, _| Ok(Box::new(|_| None))))
    }

    fn from_parts(name: &'static str, help: &'static str, prepare: Box<Prepare<G>>) -> Self {
        let info = AgentInfo { name, help, revision: 1, ..AgentInfo::default() };
        Self { info, resolve: Box::new(|_, _, _| Ok(())), prepare }
    }

    /// Declares parameters.
    pub fn params(mut self, params: impl IntoIterator<Item = Param>) -> Self {
        self.info.params.extend(params);
        self
    }

    /// Sets what runs before any game to complete and check the parameters: presets, values that
    /// depend on each other, files that must parse, and set-ups that the agent cannot play.
    pub fn resolve(
        mut self,
        resolve: impl Fn(&G, &mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Self {
        self.resolve = Box::new(resolve);
        self
    }

    /// Names the work counters. `nodes` becomes the column `avg_nodes`.
    pub fn counters(mut self, names: &'static [&'static str]) -> Self {
        assert!(names.len() <= MAX_COUNTERS, "an agent has at most {MAX_COUNTERS} counters");
        self.info.counters = names;
        self
    }

    /// Sets the revision, 1 by default. Raise it when the agent's play changes, so that saved
    /// games are played anew.
    pub fn revision(mut self, revision: u32) -> Self {
        self.info.revision = revision;
        self
    }

    /// Promises that the move depends on the position alone, so that loops can be detected.
    pub fn memoryless(mut self) -> Self {
        self.info.memoryless = true;
        self
    }

    /// Saves the moves of its games, so that they replay even after its play has changed.
    pub fn keeps_moves(mut self) -> Self {
        self.info.keeps_moves = true;
        self
    }

    /// Marks an agent that runs another program.
    pub(crate) fn outside(mut self) -> Self {
        self.info.outside = true;
        self.keeps_moves()
    }
}

/// What a long preparation, such as training, uses to report progress and to stop early.
pub struct Preparation<'a> {
    /// The cell's resolved set-up, which outside programs are told.
    pub(crate) setup: &'a Params,
    pub(crate) cancel: &'a AtomicBool,
    pub(crate) report: &'a dyn Fn(&str, u64, u64),
}

impl Preparation<'_> {
    /// Shows that `done` of `total` units of `task` are done. It fails once the run is cancelled.
    pub fn progress(&self, task: &str, done: u64, total: u64) -> Result<(), Fault> {
        (self.report)(task, done, total);
        if self.cancel.load(Ordering::Relaxed) { Err(Fault::cancelled()) } else { Ok(()) }
    }
}
