//! Opens a game by name, to be stepped through by its caller.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use arena_core::catalogue::{AnyGame, Catalogue, PreparedCell};
use arena_core::model::{Contest, Error, Facts, Position};
use arena_core::play::{Conditions, Seating};
use arena_core::stepwise::{Autoreset, Environments, Player, Spaces, State};

use crate::spec::{AdHocCell, Override};

/// A game under one set-up, with its types hidden.
///
/// ```
/// use arena::Catalogue;
/// use arena::stepwise::Rules;
///
/// let rules = Rules::open(&Catalogue::standard(), "gomoku", &["size=9"])?;
/// let mut state = rules.deal(1, 0);
/// state.play(&state.legal()[0])?;
/// assert_eq!(state.seat(), Some(1));
/// # Ok::<(), arena::Error>(())
/// ```
pub struct Rules {
    game: Arc<dyn AnyGame>,
    facts: Facts,
    /// The set-up's keys as they were given.
    overrides: Vec<Override>,
    setup: Position,
    notes: Vec<String>,
    seating: Seating,
    cell: Arc<PreparedCell>,
    spaces: OnceLock<Spaces>,
}

impl Rules {
    /// Each of `setup` is `KEY=VALUE`, with a key of a spec's `[setup]`.
    pub fn open(catalogue: &Catalogue, game: &str, setup: &[&str]) -> Result<Self, Error> {
        let game = catalogue.game(game)?;
        let overrides = parse_overrides("setup", setup)?;
        let mut single = AdHocCell::resolve(&*game, &[], None, &overrides, false)?;

        let notes = std::mem::take(&mut single.notes);
        let seating = single.rules.seating();
        let values = single.setup.values.iter();
        let setup = values.map(|(key, value)| (key.clone(), serde_json::json!(value))).collect();
        let cell = single.prepare(&AtomicBool::new(false), &mut ())?;
        let facts = game.info().facts.clone();
        Ok(Self { game, facts, overrides, setup, notes, seating, cell, spaces: OnceLock::new() })
    }

    /// The game's name and kind.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The set-up, with its defaults.
    pub fn setup(&self) -> &Position {
        &self.setup
    }

    /// What a run would tell the user about the set-up, such as that a maze is a stand-in.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many seats agents hold.
    pub fn seats(&self) -> usize {
        self.cell.rules.seats()
    }

    /// The sizes of its observations and masks, if it has such arrays.
    pub fn spaces(&self) -> Result<&Spaces, Error> {
        if let Some(spaces) = self.spaces.get() {
            return Ok(spaces);
        }
        let spaces = self.cell.rules.spaces()?;
        Ok(self.spaces.get_or_init(|| spaces))
    }

    /// The game that `arena run` deals as number `run` under `seed`.
    pub fn deal(&self, seed: u64, run: u64) -> State {
        let conditions = Conditions::new(seed, self.seating);
        let (position, world) = self.cell.rules.clone().deal(conditions, run);
        State::real(position, world)
    }

    /// The state that a seat imagines from the view of a `move` message. If `before` is its
    /// previous state after its move, what only a player's memory holds is kept.
    pub fn imagine(
        &self,
        view: &Position,
        seed: u64,
        before: Option<&State>,
    ) -> Result<State, Error> {
        State::from_view(self.cell.rules.clone(), view, seed, before)
    }

    /// Reads what [`State::save`] wrote under this set-up.
    pub fn load(&self, saved: &str) -> Result<State, Error> {
        State::load(self.cell.rules.clone(), saved)
    }

    /// Prepares an agent, which may take long. Each of `params` is `KEY=VALUE`.
    pub fn player(
        &self,
        agent: &str,
        params: &[&str],
        cancel: &AtomicBool,
    ) -> Result<Player, Error> {
        let cell = self.with_agent(agent, params, cancel)?;
        Ok(Player::new(cell.rules.clone(), &cell.agents[0]))
    }

    /// Makes `count` environments. Without an opponent, the caller plays every seat. Until a
    /// reset names a seed, they play under `seed`.
    pub fn environments(
        &self,
        options: &EnvironmentOptions,
        cancel: &AtomicBool,
    ) -> Result<Environments, Error> {
        let &EnvironmentOptions { count, threads, autoreset, seed, opponent } = options;
        let (cell, seating) = match (opponent, self.facts.scoring.contest()) {
            (None, _) => (self.cell.clone(), Seating::First),
            (Some(_), Contest::Solo) => {
                let name = &self.facts.name;
                return Err(Error::Usage(format!("{name} is played alone; leave `opponent` out")));
            }
            (Some((agent, params)), _) => (self.with_agent(agent, params, cancel)?, self.seating),
        };
        Environments::new(cell, Conditions::new(seed, seating), count, threads, autoreset)
    }

    fn with_agent(
        &self,
        agent: &str,
        params: &[&str],
        cancel: &AtomicBool,
    ) -> Result<Arc<PreparedCell>, Error> {
        let overrides = [self.overrides.clone(), parse_overrides("agent", params)?].concat();
        AdHocCell::resolve(&*self.game, &[], Some(agent), &overrides, false)?
            .prepare(cancel, &mut ())
    }
}

/// What [`Rules::environments`] makes.
#[derive(Clone, Copy, Debug)]
pub struct EnvironmentOptions<'a> {
    /// How many environments there are.
    pub count: usize,
    /// How many threads step them.
    pub threads: usize,
    /// What follows the end of a game.
    pub autoreset: Autoreset,
    /// The seed until a reset names one.
    pub seed: u64,
    /// The type of the agent on the other side, with its parameters as `KEY=VALUE`.
    pub opponent: Option<(&'a str, &'a [&'a str])>,
}

fn parse_overrides(scope: &str, settings: &[&str]) -> Result<Vec<Override>, Error> {
    settings.iter().map(|text| Override::from_flag(text, &format!("{scope}.{text}"))).collect()
}
