//! The cell that a host has loaded.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_agents::process::Retries;
use arena_core::catalogue::{AnyMeasurer, Catalogue, MeasureSource, PreparedAgent, Rules};
use arena_core::model::Error;
use arena_core::play::Conditions;
use arena_core::text::paths;
use serde::Deserialize;

use crate::host::messages::{CellDescription, Event, Pace, TeamDescription, VERSION};
use crate::host::ring::EventWriter;

/// Nothing is cancelled in a host, as the runner kills it.
pub(super) static NEVER: AtomicBool = AtomicBool::new(false);

/// The host's side of a request to load.
#[derive(Deserialize)]
struct Load {
    version: String,
    ring: String,
    cell: serde_json::Value,
}

/// The rules and the built-in agents of a cell, and the way back to the runner.
pub struct HostedCell {
    pub(super) rules: Arc<dyn Rules>,
    pub(super) conditions: Conditions,
    pub(super) has_python_game: bool,
    /// By team.
    pub(super) retries: Vec<Retries>,
    pub(super) measurer: RefCell<Box<dyn AnyMeasurer>>,
    teams: Vec<TeamDescription>,
    built_in: OnceCell<[Option<PreparedAgent>; 2]>,
    events: EventWriter,
}

impl HostedCell {
    /// Reads the runner's request to load a cell.
    pub fn load(catalogue: &Catalogue, request: &str) -> Result<Self, Error> {
        let unreadable = |error| Error::Failed(format!("cannot read the request: {error}"));
        let Load { version, ring, cell } = serde_json::from_str(request).map_err(unreadable)?;
        if version != VERSION {
            let message = format!("the package is version {VERSION}, and the command {version}");
            return Err(Error::Failed(message));
        }

        let CellDescription { game, setup, conditions, teams, mut measures, .. } =
            serde_json::from_value(cell).map_err(unreadable)?;
        let game = catalogue.game(&game)?;
        for team in teams.iter().filter(|team| team.guest.is_none()) {
            game.info().agent(&team.kind)?;
        }
        for (_, source) in &mut measures.sources {
            if let MeasureSource::Function(function) = source {
                let known = catalogue.measure_function(&function.version);
                function.code = known.and_then(|known| known.code.clone());
            }
        }

        let rules = game.rules(&setup.to_params()).map_err(|it| Error::Usage(it.message))?;
        Ok(Self {
            measurer: RefCell::new(rules.clone().measurer(&measures, conditions)),
            rules,
            conditions,
            has_python_game: game.info().facts.python_code.is_some(),
            retries: teams.iter().map(|team| Retries::of(&team.params.to_params())).collect(),
            teams,
            built_in: OnceCell::new(),
            events: EventWriter::open(Path::new(&paths::from_text(&ring)))?,
        })
    }

    /// How many games share a deal.
    pub fn games_per_deal(&self) -> u64 {
        self.conditions.seating.games_per_deal()
    }

    /// Whether a seat's view leaves out something that another seat holds.
    pub fn has_hidden_information(&self) -> bool {
        self.rules.has_hidden_information()
    }

    /// Whether the cost of each move is measured.
    pub fn is_timed(&self) -> bool {
        self.conditions.timed
    }

    /// Notes that the Python agents are loaded.
    pub fn note_loaded(&self, pace: Pace) {
        self.note(&Event::Loaded(pace));
    }

    /// Notes that a request is finished.
    pub fn note_done(&self) {
        self.note(&Event::Done);
    }

    /// Notes why the game's rules cannot go on. The host must then end.
    pub fn note_broken_rules(&self, message: &str) {
        self.note(&Event::BrokenRules(message.into()));
    }

    /// Notes that the event loop is free, and has been `idle` for so long since the last note.
    pub fn note_tick(&self, idle: Duration) {
        self.note(&Event::Tick(idle));
    }

    #[inline(always)]
    pub(super) fn note(&self, event: &Event) {
        self.events.write(event);
    }

    /// They are prepared for the first game, as that must not count against `start_timeout`.
    pub(super) fn built_in_agents(&self) -> Result<&[Option<PreparedAgent>; 2], Error> {
        if let Some(agents) = self.built_in.get() {
            return Ok(agents);
        }

        let mut agents = [None, None];
        for (team, agent) in self.teams.iter().zip(&mut agents) {
            if team.guest.is_none() {
                let mut prepare = self.rules.clone().preparer(&team.kind, &team.params.to_params());
                let prepared = prepare(None, &NEVER, &mut ());
                *agent = Some(prepared.map_err(|fault| Error::Failed(fault.to_string()))?);
            }
        }
        Ok(self.built_in.get_or_init(|| agents))
    }
}
