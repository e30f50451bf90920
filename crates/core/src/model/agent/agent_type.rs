//! A kind of agent as the catalogue lists it: its name, its parameters and how to build one.

use std::sync::Arc;

use crate::model::{
    Agent, BoxedAgent, Fault, FaultKind, Game, Lookup, Param, Params, Preparation, Problem,
    Trained, Value,
};

/// The part of an [`AgentType`] that does not depend on the game.
#[derive(Clone, Debug, Default)]
pub struct AgentInfo {
    /// What `type = "..."` names in a spec.
    pub name: String,
    /// One line for `arena list`.
    pub help: String,
    /// See [`AgentType::revision`].
    pub revision: u32,
    /// What stands for the code of a user's agent that declares no revision.
    pub build: Option<String>,
    /// The keys that a spec may give it.
    pub params: Vec<Param>,
    /// See [`AgentType::counters`].
    pub counters: Vec<String>,
    /// See [`AgentType::memoryless`].
    pub memoryless: bool,
    /// See [`AgentType::keeps_moves`].
    pub keeps_moves: bool,
    /// See [`AgentType::outside`].
    pub outside: bool,
    /// See [`AgentType::unseeded`].
    pub unseeded: bool,
    /// See [`AgentType::optimal`].
    pub optimal: bool,
    /// The parameter whose values one preparation passes through.
    pub staged_by: Option<String>,
    /// If `arena train` can train it, the settings that this takes besides the agent's parameters.
    pub training: Option<Vec<Param>>,
}

/// Builds the copies of a prepared agent: one for each seat on each thread.
pub type AgentFactory<G> = Box<dyn Fn(&G) -> BoxedAgent<G> + Send + Sync>;

/// Takes a preparation on to a stage, and builds the agents as they are there.
pub(crate) type StagedPreparation<G> =
    Box<dyn FnMut(&G, u64, &Preparation) -> Result<AgentFactory<G>, Fault> + Send>;

type Resolve<G> = dyn Fn(&G, &mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync;
type Prepare<G> = dyn Fn(&G, &Params, &Preparation) -> Result<AgentFactory<G>, Fault> + Send + Sync;
type BeginStages<G> = dyn Fn(&G, &Params) -> Result<StagedPreparation<G>, Fault> + Send + Sync;
type Train<G> = dyn Fn(&G, &Params, &Preparation) -> Result<Trained, Fault> + Send + Sync;

/// A kind of agent: what `type = "..."` names in a spec.
pub struct AgentType<G: Game> {
    info: AgentInfo,
    declares_revision: bool,
    resolve: Arc<Resolve<G>>,
    prepare: Arc<Prepare<G>>,
    pub(crate) begin_stages: Option<Arc<BeginStages<G>>>,
    train: Option<Arc<Train<G>>>,
}

/// An agent type that is another with one parameter filled in, as a notebook's class is a
/// `python`.
#[derive(Clone, Debug)]
pub struct Preset {
    /// Its own name.
    pub name: String,
    /// The type that it is made from.
    pub base: &'static str,
    /// The parameter that is filled in. It gets no column.
    pub key: &'static str,
    /// Its value, which may name a temporary file.
    pub value: Value,
    /// Tells, in place of the value, whether saved games are this agent's.
    pub version: String,
}

impl<G: Game> AgentType<G> {
    /// An agent that `make` builds for each seat on each thread.
    pub fn new<A: Agent<G> + 'static>(
        name: &str,
        help: &str,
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
        name: &str,
        help: &str,
        prepare: impl Fn(&G, &Params, &Preparation) -> Result<M, Fault> + Send + Sync + 'static,
    ) -> Self
    where
        A: Agent<G> + 'static,
        M: Fn(&G) -> A + Send + Sync + 'static,
    {
        Self::from_parts(name, help, move |game, params, preparation| {
            prepare(game, params, preparation).map(factory)
        })
    }

    /// A learner that trains once for a whole sweep over the whole-number parameter `key`.
    ///
    /// `begin` returns a function that is called with rising values of `key`. Each time it trains
    /// on up to that value, and returns what builds agents from a snapshot. A snapshot must not
    /// depend on which earlier ones were taken, and `begin` must not read `key`.
    pub fn prepared_in_stages<A, M, T>(
        name: &str,
        help: &str,
        key: &'static str,
        begin: impl Fn(&G, &Params) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Self
    where
        A: Agent<G> + 'static,
        M: Fn(&G) -> A + Send + Sync + 'static,
        T: FnMut(&G, u64, &Preparation) -> Result<M, Fault> + Send + 'static,
    {
        let begin: Arc<BeginStages<G>> = Arc::new(move |game, params| {
            let mut train = begin(game, params)?;
            Ok(Box::new(move |game, stage, preparation| {
                train(game, stage, preparation).map(factory)
            }))
        });

        let begin_stages = Some(begin.clone());
        let mut agent = Self::from_parts(name, help, move |game, params, preparation| {
            let mut advance = begin(game, params)?;
            advance(game, params.stage(Some(key)), preparation)
        });
        agent.begin_stages = begin_stages;
        agent.info.staged_by = Some(key.to_owned());
        agent
    }

    /// The agent `random`, which plays any game.
    pub fn random() -> Self {
        let help = "Picks uniformly among the legal moves";
        Self::from_parts("random", help, |_, _, _| Ok(Box::new(|_| BoxedAgent::RANDOM)))
    }

    fn from_parts(
        name: &str,
        help: &str,
        prepare: impl Fn(&G, &Params, &Preparation) -> Result<AgentFactory<G>, Fault>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self {
            info: AgentInfo {
                name: name.into(),
                help: help.into(),
                revision: 1,
                ..AgentInfo::default()
            },
            declares_revision: false,
            resolve: Arc::new(|_, _, _| Ok(())),
            prepare: Arc::new(prepare),
            begin_stages: None,
            train: None,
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
        self,
        resolve: impl Fn(&G, &mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Self {
        Self { resolve: Arc::new(resolve), ..self }
    }

    /// Adds a check of the game, which follows what [`AgentType::resolve`] has set.
    pub fn requiring(self, check: fn(&G, &Params) -> Result<(), Problem>) -> Self {
        let resolve = self.resolve.clone();
        self.resolve(move |game, params, lookup| {
            resolve(game, params, lookup)?;
            check(game, params)
        })
    }

    /// Lets `arena train` make a file that the agent plays from. `train` gets the agent's resolved
    /// parameters together with these `settings`.
    pub fn trained_by(
        mut self,
        settings: impl IntoIterator<Item = Param>,
        train: impl Fn(&G, &Params, &Preparation) -> Result<Trained, Fault> + Send + Sync + 'static,
    ) -> Self {
        self.info.training = Some(settings.into_iter().collect());
        self.train = Some(Arc::new(train));
        self
    }

    /// Names the work counters. `nodes` becomes the column `avg_nodes`.
    pub fn counters(mut self, names: &[&str]) -> Self {
        self.info.counters = names.iter().map(|&name| name.to_owned()).collect();
        self
    }

    /// Sets the revision, and promises to raise it when the agent's play changes, so that saved
    /// games are played anew. Without one, that happens whenever the program changes.
    pub fn revision(mut self, revision: u32) -> Self {
        self.info.revision = revision;
        self.declares_revision = true;
        self
    }

    /// Ties its saved games to one `build` of the program, unless it declares a revision.
    #[doc(hidden)]
    pub fn in_build(mut self, build: &str) -> Self {
        // Like a preset's version, it may stand in place of the agent's name.
        let version = format!("{} in {build}", self.info.name);
        self.info.build = (!self.declares_revision).then_some(version);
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

    /// Its name, its parameters and its promises.
    pub fn info(&self) -> &AgentInfo {
        &self.info
    }

    /// Completes and checks parameters, as [`AgentType::resolve`] has set.
    pub fn resolve_params(
        &self,
        game: &G,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem> {
        (self.resolve)(game, params, lookup)
    }

    /// Does the work that the agent's copies share, and returns what builds them.
    pub fn prepare(
        &self,
        game: &G,
        params: &Params,
        preparation: &Preparation,
    ) -> Result<AgentFactory<G>, Fault> {
        (self.prepare)(game, params, preparation)
    }

    pub(crate) fn train(
        &self,
        game: &G,
        params: &Params,
        preparation: &Preparation,
    ) -> Result<Trained, Fault> {
        let (Some(train), Some(settings)) = (&self.train, &self.info.training) else {
            let message = format!("`{}` has nothing to learn", self.info.name);
            return Err(Fault::new(FaultKind::Unusable, message));
        };
        train(game, &params.completed(settings), preparation)
    }

    /// This type under the preset's name, with the preset's value filled in.
    pub(crate) fn with_preset(&self, preset: &Preset) -> Self {
        let mut agent = self.clone();
        agent.info.name.clone_from(&preset.name);
        for param in agent.info.params.iter_mut().filter(|param| param.name == preset.key) {
            param.required = false;
            param.cosmetic = true;
            param.default = Some(preset.value.clone());
        }

        let Preset { name, version, .. } = preset.clone();
        let resolve = self.resolve.clone();
        agent.resolve(move |game, params, lookup| {
            params.watch(&name, version.clone());
            resolve(game, params, lookup)
        })
    }
}

// Deriving it would ask `G` to be `Clone`.
impl<G: Game> Clone for AgentType<G> {
    fn clone(&self) -> Self {
        Self {
            info: self.info.clone(),
            declares_revision: self.declares_revision,
            resolve: self.resolve.clone(),
            prepare: self.prepare.clone(),
            begin_stages: self.begin_stages.clone(),
            train: self.train.clone(),
        }
    }
}

fn factory<G: Game, A: Agent<G> + 'static>(
    make: impl Fn(&G) -> A + Send + Sync + 'static,
) -> AgentFactory<G> {
    Box::new(move |game| BoxedAgent::new(make(game)))
}
