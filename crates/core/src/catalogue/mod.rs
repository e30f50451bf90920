//! The list of games and agents that specs may name.

mod playback;
mod rules;
mod session;
pub mod stepwise;
mod takeover;
mod typed;

use std::any::Any;
use std::sync::Arc;

pub use playback::Playback;
pub use rules::{AnyPlayers, PreparedAgent, PreparedCell, Preparer, Rules};
pub use session::{Actor, Session};
pub use takeover::{Choice, Takeover, Terms};
use typed::RulesOf;

use crate::model::{
    AgentInfo, AgentType, Facts, Game, Lookup, Param, Params, Position, Preset, Problem, TermInfo,
    Value,
};
use crate::text::names;

/// The games and agents that specs may name.
#[derive(Clone, Default)]
pub struct Catalogue {
    games: Vec<Arc<dyn AnyGame>>,
    encoders: Vec<stepwise::Encoder>,
}

impl Catalogue {
    pub fn empty() -> Self {
        Self { games: Vec::new(), encoders: Vec::new() }
    }

    /// Adds a game with its own agents, `random` and `command`. It replaces a game of that name.
    pub fn with_game<G: Game>(self, command: AgentType<G>) -> Self {
        let mut agents = G::agents();
        agents.extend([AgentType::random(), command]);
        self.with_entry(Entry::new(agents.into_iter().map(Arc::new).collect()))
    }

    /// Adds an agent to a game, and the game if need be. It replaces an agent of that name.
    pub fn with_agent<G: Game>(self, agent: AgentType<G>) -> Self {
        let entry = self.games.iter().find_map(|game| (&**game as &dyn Any).downcast_ref());
        let Some(Entry::<G> { agents, .. }) = entry else {
            return self;
        };

        let mut agents = agents.clone();
        agents.retain(|known| known.info.name != agent.info.name);
        agents.push(Arc::new(agent));
        self.with_entry(Entry::new(agents))
    }

    /// Adds a preset to every game that has its base.
    pub fn with_preset(mut self, preset: &Preset) -> Self {
        self.games = self.games.iter().map(|game| game.with_preset(preset)).collect();
        self
    }

    fn with_entry<G: Game>(mut self, entry: Entry<G>) -> Self {
        match self.games.iter().position(|game| game.info().facts.name == G::FACTS.name) {
            Some(index) => self.games[index] = Arc::new(entry),
            None => self.games.push(Arc::new(entry)),
        }
        self
    }

    pub fn games(&self) -> impl Iterator<Item = &GameInfo> {
        self.games.iter().map(|game| game.info())
    }

    /// The game of a name, in any letter case.
    pub fn game(&self, typed: &str) -> Result<Arc<dyn AnyGame>, String> {
        let names: Vec<_> = self.games().map(|game| game.facts.name).collect();
        let found = names.iter().position(|name| names::fold(name) == names::fold(typed));
        found
            .map(|index| self.games[index].clone())
            .ok_or_else(|| format!("unknown game `{typed}`; {}", names::advice(typed, &names)))
    }
}

/// What a game and its agents declare.
pub struct GameInfo {
    pub facts: Facts,
    pub setup: Vec<Param>,
    pub position_keys: &'static [&'static str],
    pub agents: Vec<AgentInfo>,
    pub terms: Vec<TermInfo>,
}

impl GameInfo {
    /// The agent of a name, in any letter case. A class name such as `AlphaBetaAgent` works too.
    pub fn agent(&self, typed: &str) -> Result<&AgentInfo, String> {
        let folded = names::fold(typed);
        let named = |name: &str| self.agents.iter().find(|agent| names::fold(agent.name) == name);
        named(&folded).or_else(|| named(folded.strip_suffix("agent")?)).ok_or_else(|| {
            let names: Vec<_> = self.agents.iter().map(|agent| agent.name).collect();
            format!("{} has no agent `{typed}`; {}", self.facts.name, names::advice(typed, &names))
        })
    }
}

/// A [`Game`] type without its types, for the code that serves every game.
pub trait AnyGame: Any + Send + Sync {
    fn info(&self) -> &GameInfo;
    fn resolve(&self, setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem>;
    fn rules(&self, setup: &Params) -> Result<Arc<dyn Rules>, Problem>;

    fn with_preset(&self, preset: &Preset) -> Arc<dyn AnyGame>;
    fn implied_setup(&self, position: &Position) -> Vec<(&'static str, Value)>;
    fn read_records(&self, text: &str) -> Option<Result<Vec<Position>, String>>;
}

struct Entry<G: Game> {
    info: GameInfo,
    agents: Vec<Arc<AgentType<G>>>,
}

impl<G: Game> Entry<G> {
    fn new(agents: Vec<Arc<AgentType<G>>>) -> Self {
        let mut setup = G::setup_params();
        if G::FACTS.contest.is_match() {
            let help = "The agent's side; `both` plays each deal twice, with the sides swapped";
            setup.push(Param::choice("seat", &["both", "first", "second"], help).default("both"));
        }
        let infos = agents.iter().map(|agent| agent.info.clone()).collect();
        let terms = G::terms().iter().map(|term| term.info).collect();
        Self {
            info: GameInfo {
                facts: G::FACTS,
                position_keys: G::POSITION_KEYS,
                setup,
                agents: infos,
                terms,
            },
            agents,
        }
    }
}

impl<G: Game> AnyGame for Entry<G> {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn resolve(&self, setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
        G::resolve(setup, lookup)
    }

    fn with_preset(&self, preset: &Preset) -> Arc<dyn AnyGame> {
        let base = self.agents.iter().find(|agent| agent.info.name == preset.base);
        let added = base.map(|base| Arc::new(base.with_preset(preset)));
        Arc::new(Self::new(self.agents.iter().cloned().chain(added).collect()))
    }

    fn rules(&self, setup: &Params) -> Result<Arc<dyn Rules>, Problem> {
        let setup = setup.completed(&self.info.setup);
        Ok(Arc::new(RulesOf { game: G::new(&setup)?, setup, agents: self.agents.clone() }))
    }

    fn implied_setup(&self, position: &Position) -> Vec<(&'static str, Value)> {
        G::implied_setup(position)
    }

    fn read_records(&self, text: &str) -> Option<Result<Vec<Position>, String>> {
        G::read_records(text)
    }
}
