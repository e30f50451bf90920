//! Prepares each distinct agent of a plan once, however many cells it plays in.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use arena_core::catalogue::{AnyGame, PreparedAgent, PreparedCell, Preparer, Rules};
use arena_core::model::{Fault, Listener, Params, Team, Value};
use arena_core::play::Halt;

use super::lock;
use crate::spec::{AgentConfig, Cell, Plan};

/// What took less than this is made again for a replay, so that memory follows the work.
const MIN_TIME_TO_KEEP: Duration = Duration::from_millis(20);

/// The prepared agents of one plan.
#[derive(Default)]
pub struct Preparations {
    table: OnceLock<SlotTable>,
}

struct SlotTable {
    /// By cell: that of its agent, and then of its opponent.
    keys: Vec<Vec<StageKey>>,
    slots: Vec<Mutex<Slot>>,
}

/// Where a prepared agent is kept.
#[derive(Clone, Copy)]
struct StageKey {
    slot: usize,
    stage: u64,
}

/// One agent under one set-up, at each stage of its training that some cell plays.
#[derive(Default)]
struct Slot {
    stages: BTreeMap<u64, Stage>,
    paused: Option<PausedPreparation>,
    time_spent: Duration,
}

/// A preparation that can go on to later stages.
struct PausedPreparation {
    preparer: Preparer,
    stage: u64,
}

#[derive(Default)]
struct Stage {
    /// How many of the cells' agents still need it.
    users: usize,
    prepared: Option<Result<PreparedAgent, Fault>>,
}

impl Preparations {
    /// Builds what the games of cell `index` share. `plan` is the same in every call.
    pub fn prepare(
        &self,
        game: &dyn AnyGame,
        plan: &Plan,
        index: usize,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Arc<PreparedCell>, Halt> {
        let rules = game
            .rules(&plan.cells[index].setup)
            .map_err(|problem| Halt::Unusable { team: Team::Agent, fault: problem.into() })?;
        self.prepare_under(rules, game, plan, index, cancel, listener).map(Arc::new)
    }

    /// The same, given the cell's rules.
    pub(super) fn prepare_under(
        &self,
        rules: Arc<dyn Rules>,
        game: &dyn AnyGame,
        plan: &Plan,
        index: usize,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<PreparedCell, Halt> {
        let table = self.table(game, plan);
        let configs = plan.cells[index].agents().zip(Team::BOTH);
        let mut agents = Vec::new();
        for ((config, team), key) in configs.zip(&table.keys[index]) {
            let mut slot = lock(&table.slots[key.slot]);
            let prepared = slot.prepare(key.stage, &rules, config, cancel, listener);
            agents.push(prepared.map_err(|fault| Halt::unprepared(fault, team, cancel))?);
        }

        Ok(PreparedCell { rules, agents, measures: Default::default() })
    }

    /// For each cell, the numbers of the preparations that it needs.
    pub(super) fn slots_by_cell(&self, game: &dyn AnyGame, plan: &Plan) -> Vec<Vec<usize>> {
        let slots = |keys: &Vec<StageKey>| keys.iter().map(|key| key.slot).collect();
        self.table(game, plan).keys.iter().map(slots).collect()
    }

    /// Frees what only a finished cell still needed. With `for_replays`, slow work is kept.
    pub(super) fn release(&self, cell: usize, for_replays: bool) {
        let Some(table) = self.table.get() else { return };
        for key in &table.keys[cell] {
            // A slot that is busy with a later stage keeps this one until the run ends.
            let Ok(mut slot) = table.slots[key.slot].try_lock() else { continue };
            if !(for_replays && slot.time_spent >= MIN_TIME_TO_KEEP) {
                slot.release(key.stage);
            }
        }
    }

    fn table(&self, game: &dyn AnyGame, plan: &Plan) -> &SlotTable {
        self.table.get_or_init(|| SlotTable::new(game, plan))
    }
}

impl SlotTable {
    fn new(game: &dyn AnyGame, plan: &Plan) -> Self {
        let mut slots: Vec<Slot> = Vec::new();
        let mut slots_by_identity = HashMap::new();
        let mut register = |cell: &Cell, agent: &AgentConfig| {
            let info = game.info().agent(&agent.kind).ok();
            let staged_by = info.and_then(|info| info.staged_by.as_deref());

            // The copies of an outside program are checked cell by cell, so they share nothing.
            let mut slot = slots.len();
            if !agent.outside {
                slot = *slots_by_identity.entry(identity(cell, agent, staged_by)).or_insert(slot);
            }
            if slot == slots.len() {
                slots.push(Slot::default());
            }

            let stage = agent.params.stage(staged_by);
            slots[slot].stages.entry(stage).or_default().users += 1;
            StageKey { slot, stage }
        };

        let mut keys = Vec::new();
        for cell in &plan.cells {
            keys.push(cell.agents().map(|agent| register(cell, agent)).collect());
        }
        Self { keys, slots: slots.into_iter().map(Mutex::new).collect() }
    }
}

/// All that a preparation can depend on, but for its stage.
fn identity(cell: &Cell, agent: &AgentConfig, staged_by: Option<&str>) -> String {
    let without = |params: &Params, left_out: Option<&str>| {
        let values = params.values.iter().filter(|(key, _)| Some(key.as_str()) != left_out);
        let values: Vec<(&String, &Value)> = values.collect();
        serde_json::json!([values, params.attachments])
    };

    let setup = without(&cell.setup, Some("seat"));
    let params = without(&agent.params, staged_by);
    format!("{} {setup} {params}", agent.kind)
}

impl Slot {
    /// The agent at `wanted`. Earlier stages that cells will ask for are kept on the way.
    fn prepare(
        &mut self,
        wanted: u64,
        rules: &Arc<dyn Rules>,
        agent: &AgentConfig,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<PreparedAgent, Fault> {
        if let Some(prepared) = &self.stages.entry(wanted).or_default().prepared {
            return prepared.clone();
        }

        let start = Instant::now();
        let (mut preparer, first) = match self.paused.take() {
            Some(paused) if paused.stage < wanted => (paused.preparer, paused.stage + 1),
            _ => (rules.clone().preparer(&agent.kind, &agent.params), 0),
        };

        let mut latest: Option<Result<PreparedAgent, Fault>> = None;
        for (&number, stage) in self.stages.range_mut(first..=wanted) {
            // Training that failed on the way to one stage would fail on the way to any later.
            if !matches!(latest, Some(Err(_))) {
                latest = Some(preparer(Some(number), cancel, listener));
            }
            if cancel.load(Relaxed) {
                return Err(Fault::cancelled());
            }
            stage.prepared.clone_from(&latest);
        }

        let prepared = latest.expect("the wanted stage is in the range");
        let goes_on = prepared.is_ok() && self.stages.range(wanted..).nth(1).is_some();
        self.paused = goes_on.then_some(PausedPreparation { preparer, stage: wanted });
        self.time_spent += start.elapsed();
        prepared
    }

    fn release(&mut self, number: u64) {
        let Some(stage) = self.stages.get_mut(&number) else { return };
        stage.users = stage.users.saturating_sub(1);
        if stage.users == 0 {
            self.stages.remove(&number);
        }
    }
}
