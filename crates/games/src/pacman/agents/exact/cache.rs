//! A least-recently-used cache of solved tables, shared by the whole process.
//!
//! An agent's preparation cannot hold them instead. Checking a spec needs them before there is one,
//! and a run keeps the preparations of all its cells, which over many mazes would fill the memory.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::pacman::Pacman;
use crate::pacman::rules::GhostAgent;

const MAX_BYTES: usize = 400 << 20;
/// An entry counts as at least this large, so that their number is bounded too.
const MIN_ENTRY_BYTES: usize = 1 << 20;

/// The most recently used first.
static CACHE: Mutex<Vec<(Key, Slot)>> = Mutex::new(Vec::new());

/// Tables whose size counts against the cache's limit.
pub trait MemorySize {
    /// About how much memory they take, once they are in use.
    fn bytes(&self) -> usize;
}

/// Whose tables they are, with the parameters that they depend on. Each variant has one type.
#[derive(PartialEq)]
pub enum Purpose {
    Solver,
    Expert { max_transitions: usize, step_price: f32, death_price: f32 },
}

#[derive(PartialEq)]
struct Key {
    purpose: Purpose,
    layout: String,
    maze: String,
    ghosts: usize,
    ghost_agent: GhostAgent,
    max_steps: u32,
}

/// It is filled outside the cache's lock, so that different tables are built in parallel.
type Slot = Arc<OnceLock<Entry>>;

struct Entry {
    tables: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

/// The tables that `build` returns, which must depend on the set-up and `purpose` alone.
pub fn cached<T: MemorySize + Any + Send + Sync>(
    game: &Pacman,
    purpose: Purpose,
    build: impl FnOnce() -> T,
) -> Arc<T> {
    let slot = slot(Key {
        purpose,
        layout: game.layout.clone(),
        maze: game.maze.text.clone(),
        ghosts: game.maze.ghosts.len(),
        ghost_agent: game.ghost_agent,
        max_steps: game.max_steps,
    });
    let entry = slot.get_or_init(|| {
        let tables = build();
        Entry { bytes: tables.bytes(), tables: Arc::new(tables) }
    });
    entry.tables.clone().downcast().expect("a purpose has one type")
}

/// Finds or adds a key's slot, moves it to the front, and evicts what no longer fits behind it.
fn slot(key: Key) -> Slot {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let slot = match cache.iter().position(|(known, _)| *known == key) {
        Some(index) => cache.remove(index).1,
        None => Slot::default(),
    };

    let mut total = 0;
    cache.retain(|(_, older)| {
        total += older.get().map_or(0, |entry| entry.bytes).max(MIN_ENTRY_BYTES);
        total <= MAX_BYTES
    });
    cache.insert(0, (key, slot.clone()));
    slot
}
