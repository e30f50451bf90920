//! What a host is given for a cell, and which cells it can play.

use std::path::PathBuf;
use std::time::Duration;

use arena_agents::process::{Program, TimeLimit, python_code, seconds, start_message};
use arena_core::catalogue::{GameInfo, MeasureSource};
use arena_core::model::{Fault, Params, Value};
use arena_core::text::paths;
use itertools::Itertools;

use super::Pace;
use super::messages::{CellDescription, FullParams, Guest, TeamDescription};
use crate::spec::{AgentConfig, Cell, Plan};

/// Whether a cell has Python code that may share a process. A learner has to keep one process,
/// which no other agent may bring down. A host knows the seed and reports the results, so an agent
/// that needs a sandbox is never one.
pub(crate) fn can_be_hosted(plan: &Plan, cell: &Cell) -> bool {
    let homes = cell.agents().filter(|agent| agent.is_python()).map(Home::of).collect_vec();
    let has_python = plan.in_python || !homes.is_empty();
    has_python && homes.iter().all_equal() && !cell.is_sandboxed() && !cell.is_sequential()
}

/// Where a Python agent comes from. One process holds only agents from one home, which are taken to
/// be one person's.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Home {
    /// The folder of its code, or for a submission the file itself.
    path: PathBuf,
    dir: Option<Value>,
}

impl Home {
    fn of(agent: &AgentConfig) -> Self {
        let mut path = PathBuf::from(paths::from_text(agent.params.text(python_code::KEY)));
        if agent.params.submission.is_none() {
            path.pop();
        }
        Self { path, dir: agent.params.get("dir").cloned() }
    }
}

/// A Python agent's time limits.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub start: TimeLimit,
    pub per_move: TimeLimit,
    pub per_game: Option<TimeLimit>,
}

impl Limits {
    fn of(params: &Params) -> Option<Self> {
        let limit = |key| seconds(params, key).map(|value| TimeLimit { key, value });
        Some(Self {
            start: limit("start_timeout")?,
            per_move: limit("move_timeout")?,
            per_game: limit("game_timeout"),
        })
    }

    /// How often the calls must be looked at, to be timed well.
    fn resolution(self) -> Duration {
        let per_call = self.start.value.min(self.per_move.value) / 20;
        self.per_game.map_or(per_call, |limit| per_call.min(limit.value / 100))
    }
}

const GAME_LOAD_TIME: Duration = Duration::from_secs(60);
const SHORTEST_POLL: Duration = Duration::from_millis(1);
const LONGEST_POLL: Duration = Duration::from_millis(20);

pub(super) struct Job {
    /// Starts a host.
    pub program: Program,
    pub home: Home,
    pub description: CellDescription,
    /// By team.
    pub limits: [Option<Limits>; 2],
    has_other_program: bool,
    has_trained_agent: bool,
    pub has_python_game: bool,
}

impl Job {
    /// For a cell that [`can_be_hosted`].
    pub fn new(plan: &Plan, cell: &Cell, game: &GameInfo) -> Result<Self, Fault> {
        let mut host = None;
        let mut teams = Vec::new();
        let mut limits = [None; 2];
        for (agent, limits) in cell.agents().zip(&mut limits) {
            let params = &agent.params;
            let mut guest = None;
            if agent.is_python() {
                let (program, _) = host.insert((Program::new(params)?, Home::of(agent)));
                guest = Some(Guest {
                    arguments: program.split_off(python_code::worker().len()),
                    start_message: start_message(&game.facts, &cell.setup, params),
                    concurrency: params.get("concurrency").map(|_| params.int("concurrency")),
                });
                *limits = Limits::of(params);
            }
            let params = FullParams::new(params);
            teams.push(TeamDescription { kind: agent.kind.clone(), params, guest });
        }

        let is_trained = |agent: &AgentConfig| {
            game.agent(&agent.kind).is_ok_and(|info| info.staged_by.is_some())
        };
        let (program, home) = match host {
            Some(host) => host,
            None => (bare_worker(game, cell)?, Home::default()),
        };
        Ok(Self {
            program,
            home,
            description: CellDescription {
                game: game.facts.python_code.clone().unwrap_or_else(|| plan.game.clone()),
                setup: FullParams::new(&cell.setup),
                conditions: plan.conditions(cell),
                teams,
                measures: plan.final_measures(cell),
                functions: plan.measure_sources().filter_map(|(_, it)| function_file(it)).collect(),
            },
            limits,
            has_other_program: cell.agents().any(|agent| agent.outside && !agent.is_python()),
            has_trained_agent: cell.agents().any(is_trained),
            has_python_game: plan.in_python,
        })
    }

    /// Whether a host gains more than it costs at this pace. It would run another program once for
    /// each open game, and each host would train a built-in learner again.
    pub fn is_worthwhile(&self, pace: Pace) -> bool {
        match pace {
            Pace::OneByOne => !self.has_other_program && !self.has_trained_agent,
            Pace::Batched(_) => !self.has_other_program,
            Pace::Concurrent(_) => true,
        }
    }

    /// The time that a host has to load the game and the agents, one after the other.
    pub fn load_limit(&self) -> TimeLimit {
        let of_agents = self.limits.iter().flatten().map(|limits| limits.start.value);
        let value = of_agents.chain(self.has_python_game.then_some(GAME_LOAD_TIME)).sum();
        TimeLimit { key: "start_timeout", value }
    }

    /// How long the runner may look away from a host.
    pub fn poll_interval(&self) -> Duration {
        let needed = self.limits.iter().flatten().map(|limits| limits.resolution()).min();
        needed.unwrap_or(LONGEST_POLL).clamp(SHORTEST_POLL, LONGEST_POLL)
    }
}

/// The program of a host that holds only the game.
fn bare_worker(game: &GameInfo, cell: &Cell) -> Result<Program, Fault> {
    let declared = &game.agent(python_code::TYPE).expect("every game has Python agents").params;
    let mut params = Params::defaults(declared).with(python_code::KEY, "");
    params.folder.clone_from(&cell.setup.folder);

    let mut program = Program::new(&params)?;
    program.split_off(python_code::worker().len());
    Ok(program)
}

/// The version and the file of a measure's function.
fn function_file(source: &MeasureSource) -> Option<(String, String)> {
    let MeasureSource::Function(function) = source else { return None };
    Some((function.version.clone(), function.code.as_ref()?.path().to_owned()))
}
