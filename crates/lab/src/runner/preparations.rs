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
use crate::spec::{Cell, Entrant, Plan};

/// What took less than this is made again for a replay, so that memory follows the work.
const WORTH_KEEPING: Duration = Duration::from_millis(20);

/// The prepared agents of one plan.
#[derive(Default)]
pub struct Preparations {
    index: OnceLock<Index>,
}

struct Index {
    /// By cell: what its agent needs, and then its opponent.
    needs: Vec<Vec<Need>>,
    slots: Vec<Mutex<Slot>>,
}

#[derive(Clone, Copy)]
struct Need {
    slot: usize,
    stage: u64,
}

/// One agent under one set-up, at each stage of its training that some cell plays.
#[derive(Default)]
struct Slot {
    stages: BTreeMap<u64, Stage>,
    /// The preparation so far, and the stage that it has reached.
    begun: Option<(Preparer, u64)>,
    spent: Duration,
}

#[derive(Default)]
struct Stage {
    /// The entrants that are not through with it.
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
        let known = self.index(game, plan);
        let cell = &plan.cells[index];
        let rules = game
            .rules(&cell.setup)
            .map_err(|problem| Halt::Unusable { team: Team::Agent, fault: problem.into() })?;

        let mut agents = Vec::new();
        for ((entrant, need), team) in cell.entrants().zip(&known.needs[index]).zip(Team::BOTH) {
            let mut slot = lock(&known.slots[need.slot]);
            let prepared = slot.reach(need.stage, &rules, entrant, cancel, listener);
            agents.push(prepared.map_err(|fault| Halt::unprepared(fault, team, cancel))?);
        }

        Ok(Arc::new(PreparedCell { rules, agents }))
    }

    /// For each cell, the numbers of the preparations that it needs.
    pub(super) fn slots_by_cell(&self, game: &dyn AnyGame, plan: &Plan) -> Vec<Vec<usize>> {
        let needs = self.index(game, plan).needs.iter();
        needs.map(|needs| needs.iter().map(|need| need.slot).collect()).collect()
    }

    /// Frees what only a finished cell still needed. With `for_replays`, slow work is kept.
    pub(super) fn release(&self, cell: usize, for_replays: bool) {
        let Some(known) = self.index.get() else { return };
        for need in &known.needs[cell] {
            // A slot that is busy with a later stage keeps this one until the run ends.
            let Ok(mut slot) = known.slots[need.slot].try_lock() else { continue };
            if !(for_replays && slot.spent >= WORTH_KEEPING) {
                slot.release(need.stage);
            }
        }
    }

    fn index(&self, game: &dyn AnyGame, plan: &Plan) -> &Index {
        self.index.get_or_init(|| Index::new(game, plan))
    }
}

impl Index {
    fn new(game: &dyn AnyGame, plan: &Plan) -> Self {
        let mut slots: Vec<Slot> = Vec::new();
        let mut numbers = HashMap::new();
        let mut need = |cell: &Cell, entrant: &Entrant| {
            let staged_by =
                game.info().agent(&entrant.kind).ok().and_then(|info| info.staged_by.as_deref());
            let stage = entrant.params.stage(staged_by);

            // The copies of an outside program are judged cell by cell, so they share nothing.
            let fresh = slots.len();
            let slot = if entrant.outside {
                fresh
            } else {
                *numbers.entry(identity(cell, entrant, staged_by)).or_insert(fresh)
            };
            slots.resize_with(slots.len().max(slot + 1), Slot::default);
            slots[slot].stages.entry(stage).or_default().users += 1;
            Need { slot, stage }
        };

        let cells = plan.cells.iter();
        let needs = cells.map(|cell| cell.entrants().map(|agent| need(cell, agent)).collect());
        Self { needs: needs.collect(), slots: slots.into_iter().map(Mutex::new).collect() }
    }
}

/// All that a preparation can depend on, but for its stage.
fn identity(cell: &Cell, entrant: &Entrant, staged_by: Option<&str>) -> String {
    let without = |params: &Params, left_out: Option<&str>| {
        let values = params.values.iter().filter(|(key, _)| Some(key.as_str()) != left_out);
        let values: Vec<(&String, &Value)> = values.collect();
        serde_json::json!([values, params.attachments])
    };

    let setup = without(&cell.setup, Some("seat"));
    let agent = without(&entrant.params, staged_by);
    format!("{} {setup} {agent}", entrant.kind)
}

impl Slot {
    /// The agent at `wanted`. Earlier stages that cells will ask for are kept on the way.
    fn reach(
        &mut self,
        wanted: u64,
        rules: &Arc<dyn Rules>,
        entrant: &Entrant,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<PreparedAgent, Fault> {
        if let Some(prepared) = &self.stages.entry(wanted).or_default().prepared {
            return prepared.clone();
        }

        let start = Instant::now();
        let (mut preparer, first) = match self.begun.take() {
            Some((preparer, reached)) if reached < wanted => (preparer, reached + 1),
            _ => (rules.clone().preparer(&entrant.kind, &entrant.params), 0),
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
        self.begun = goes_on.then_some((preparer, wanted));
        self.spent += start.elapsed();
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
