//! A kind of agent as the catalogue lists it: its name, its parameters and how to build one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Agent, Fault, Game, Lookup, MAX_COUNTERS, Param, Params, Problem, Value};

/// The part of an [`AgentType`] that does not depend on the game.
#[derive(Clone, Debug, Default)]
pub struct AgentInfo {
    pub name: &'static str,
    pub help: &'static str,
    pub revision: u32,
    pub params: Vec<Param>,
    pub counters: &'static [&'static str],
    pub memoryless: bool,
    pub keeps_moves: bool,
    pub outside: bool,
    pub unseeded: bool,
    pub optimal: bool,
    /// The parameter whose values one preparation passes through.
    pub staged_by: Option<&'static str>,
}

/// Builds a cell's agents. `None` is the uniformly random player, whom the play loop inlines.
pub type Maker<G> = Box<dyn Fn(&G) -> Option<Box<dyn Agent<G>>> + Send + Sync>;

type Prepare<G> = dyn Fn(&G, &Params, &Preparation) -> Result<Maker<G>, Fault> + Send + Sync;
/// Takes a preparation on to a stage, and builds the agents as they are there.
pub type Advance<G> = Box<dyn FnMut(&G, u64, &Preparation) -> Result<Maker<G>, Fault> + Send>;
type Begin<G> = dyn Fn(&G, &Params) -> Result<Advance<G>, Fault> + Send + Sync;
type Resolve<G> = dyn Fn(&G, &mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync;

/// A kind of agent: what `type = "..."` names in a spec.
pub struct AgentType<G: Game> {
    pub info: AgentInfo,
    pub resolve: Arc<Resolve<G>>,
    pub prepare: Arc<Prepare<G>>,
    pub begin_stages: Option<Arc<Begin<G>>>,
}

impl<G: Game> AgentType<G> {
    /// An agent that `make` builds for each seat on each thread.
    pub fn new<A: Agent<G> + 'static>(
        name: &'static str,
        help: &'static str,
        make: impl Fn(&G, &Params) -> A + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::prepared(name, help, move |_, params, _| {
            let make = make.clone();
            let params = params.clone();
            Ok(move |game: &G| make(game, &params))
        })
    }

    /// An agent whose copies share something costly, such as a trained policy. `prepare` runs
    /// once for all cells with the same set-up and parameters, and returns the function that
    /// builds each copy.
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

    /// A learner that trains once for a whole sweep over the whole-number parameter `key`.
    ///
    /// `begin` returns a function that is called with rising values of `key`. Each time it trains
    /// on up to that value, and returns what builds agents from a snapshot. A snapshot must not
    /// depend on which earlier ones were taken, and `begin` must not read `key`.
    pub fn prepared_in_stages<A, M, T>(
        name: &'static str,
        help: &'static str,
        key: &'static str,
        begin: impl Fn(&G, &Params) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Self
    where
        A: Agent<G> + 'static,
        M: Fn(&G) -> A + Send + Sync + 'static,
        T: FnMut(&G, u64, &Preparation) -> Result<M, Fault> + Send + 'static,
    {
        let begin: Arc<Begin<G>> = Arc::new(move |game, params| {
            let mut train = begin(game, params)?;
            Ok(Box::new(move |game, stage, preparation| {
                let make = train(game, stage, preparation)?;
                Ok(Box::new(move |game| Some(Box::new(make(game)))))
            }))
        });

        let begin_stages = Some(begin.clone());
        let in_one_stage: Box<Prepare<G>> = Box::new(move |game, params, preparation| {
            begin(game, params)?(game, params.stage(Some(key)), preparation)
        });
        let mut agent = Self { begin_stages, ..Self::from_parts(name, help, in_one_stage) };
        agent.info.staged_by = Some(key);
        agent
    }

    pub fn random() -> Self {
        let help = "Picks uniformly among the legal moves";
        Self::from_parts("random", help, Box::new(|_, _, _| Ok(Box::new(|_| None))))
    }

    fn from_parts(name: &'static str, help: &'static str, prepare: Box<Prepare<G>>) -> Self {
        let info = AgentInfo { name, help, revision: 1, ..AgentInfo::default() };
        Self {
            info,
            resolve: Arc::new(|_, _, _| Ok(())),
            prepare: prepare.into(),
            begin_stages: None,
        }
    }

    /// This type under the preset's name, with the preset's value filled in.
    pub(crate) fn with_preset(&self, preset: &Preset) -> Self {
        let mut info = AgentInfo { name: preset.name, ..self.info.clone() };
        for param in info.params.iter_mut().filter(|param| param.name == preset.key) {
            param.required = false;
            param.cosmetic = true;
            param.default = Some(preset.value.clone());
        }

        let Preset { name, version, .. } = preset.clone();
        let resolve = self.resolve.clone();
        Self {
            info,
            resolve: Arc::new(move |game, params, lookup| {
                params.watch(name, version.clone());
                resolve(game, params, lookup)
            }),
            prepare: self.prepare.clone(),
            begin_stages: self.begin_stages.clone(),
        }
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
        self.resolve = Arc::new(resolve);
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

    /// Declares that its play depends on more than the seed, such as a generator of its own or
    /// earlier games. Its cells are marked as not repeatable, and its moves are saved.
    pub fn unseeded(mut self) -> Self {
        self.info.unseeded = true;
        self.keeps_moves()
    }

    /// Promises that in a match without chance it always keeps the best result that the position
    /// allows. As the judge of `arena review`, its games against itself then count as proofs.
    pub fn optimal(mut self) -> Self {
        self.info.optimal = true;
        self
    }

    /// Marks an agent that runs another program.
    pub fn outside(mut self) -> Self {
        self.info.outside = true;
        self.keeps_moves()
    }
}

/// An agent type that is another with one parameter filled in, as a Python class is a `command`.
#[derive(Clone, Debug)]
pub struct Preset {
    /// Its own name.
    pub name: &'static str,
    /// The type that it is made from.
    pub base: &'static str,
    /// The parameter that is filled in. It gets no column.
    pub key: &'static str,
    /// Its value, which may name a temporary file.
    pub value: Value,
    /// Tells, in place of the value, whether saved games are this agent's.
    pub version: String,
}

/// What a long preparation, such as training, uses to report progress and to stop early.
pub struct Preparation<'a> {
    /// The cell's resolved set-up, which outside programs are told.
    pub setup: &'a Params,
    pub cancel: &'a AtomicBool,
    pub report: &'a dyn Fn(&str, u64, u64),
}

impl Preparation<'_> {
    /// Shows that `done` of `total` units of `task` are done. It fails once the run is cancelled.
    pub fn progress(&self, task: &str, done: u64, total: u64) -> Result<(), Fault> {
        (self.report)(task, done, total);
        if self.cancel.load(Ordering::Relaxed) { Err(Fault::cancelled()) } else { Ok(()) }
    }
}
