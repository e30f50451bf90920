//! The tables that were made last, shared by the plan, the threads and the games.
//!
//! A preparation would do for the threads. But the plan has none, and a run holds those of all its
//! cells at once, which over hundreds of mazes would fill the memory.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::pacman::Pacman;

const MAX_BYTES: usize = 400 << 20;
/// What an entry counts as at least, so that their number is bounded too.
const LEAST_BYTES: usize = 1 << 20;

/// Some tables and their size in bytes, once they are made.
type Slot = Arc<OnceLock<(Arc<dyn Any + Send + Sync>, usize)>>;

/// The latest first.
static SHELF: Mutex<Vec<(String, Slot)>> = Mutex::new(Vec::new());

/// What `make` returns beside its size in bytes. It must follow from the set-up and `name` alone.
pub fn shelved<T: Any + Send + Sync>(
    game: &Pacman,
    name: &str,
    make: impl FnOnce() -> (T, usize),
) -> Arc<T> {
    let slot = slot(game, name);
    let (tables, _) = slot.get_or_init(|| {
        let (tables, bytes) = make();
        (Arc::new(tables), bytes)
    });
    tables.clone().downcast().expect("a name stands for one type")
}

fn slot(game: &Pacman, name: &str) -> Slot {
    let Pacman { layout, maze, ghost_agent, max_steps, .. } = game;
    let ghosts = maze.ghosts.len();
    let key = format!("{name} {layout} {ghosts} {ghost_agent:?} {max_steps} {}", maze.text);

    let mut shelf = SHELF.lock().unwrap_or_else(PoisonError::into_inner);
    let known = shelf.iter().position(|(known, _)| *known == key);
    let slot = known.map(|index| shelf.remove(index).1).unwrap_or_default();

    let mut total = 0;
    shelf.retain(|(_, older)| {
        total += older.get().map_or(0, |&(_, bytes)| bytes).max(LEAST_BYTES);
        total <= MAX_BYTES
    });
    shelf.insert(0, (key, slot.clone()));
    slot
}
