//! The saved games of one cell.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arena_core::catalogue::{AnyPlayers, Catalogue, Playback, PreparedCell, Rules};
use arena_core::model::move_codes::MoveCodes;
use arena_core::model::{Error, Record};
use arena_core::play::{Conditions, Halt};
use rayon::prelude::*;

use super::ReplayedGame;
use crate::runner::{self, CellProgress};
use crate::store::Results;

/// Games come back in groups, which end once they have this many games or moves.
const GROUP_GAMES: usize = 1024;
const GROUP_MOVES: usize = 1 << 18;

/// Is given a game's number, its record and its moves.
type VisitGame<'a> = dyn FnMut(u64, &Record, &dyn Playback) -> Result<(), Error> + 'a;

/// A game as the journal holds it.
pub struct SavedGame {
    /// The game's number.
    pub run: u64,
    /// How it ended.
    pub record: Record,
    /// Its moves, if the cell keeps them.
    pub moves: MoveCodes,
}

impl SavedGame {
    /// Fails if the cell does not have that game.
    pub fn find(results: &Results, index: usize, run: u64) -> Result<Self, Error> {
        let window = &cell_progress(results, index)?.window;
        if let Some((record, moves)) = results.game(index, run)? {
            return Ok(Self { run, record, moves });
        }

        let message = if window.contains(&run) || window.is_empty() {
            format!("run {run} of cell {index} has not been played; --resume plays what is missing")
        } else {
            let last = window.end - 1;
            format!("cell {index} has no run {run}; its runs are {} to {last}", window.start)
        };
        Err(Error::Usage(message))
    }
}

/// One cell of a run, ready to bring back any of its games.
pub struct SavedCell<'a> {
    results: &'a Results,
    pub(crate) replayer: CellReplayer,
}

/// Turns a cell's saved games into playbacks, on any thread.
pub(crate) struct CellReplayer {
    pub index: usize,
    pub rules: Arc<dyn Rules>,
    pub conditions: Conditions,
    in_python: bool,
    /// The agents, if they have to play again because their moves were not kept.
    agents: Option<Arc<PreparedCell>>,
}

impl<'a> SavedCell<'a> {
    /// Prepares the cell's agents too, if their moves were not kept.
    pub fn open(
        catalogue: &Catalogue,
        results: &'a Results,
        index: usize,
        cancel: &AtomicBool,
    ) -> Result<Self, Error> {
        let has_games = cell_progress(results, index)?.tally.games > 0;
        // Loading the files copies the whole plan, which a page would do for each of its games.
        let is_loaded = results.plan.cells[index].attachments().all(|file| !file.text.is_empty());
        let plan = if is_loaded { results.plan.clone() } else { results.playable_plan()? };
        let cell = &plan.cells[index];
        let subject = format!("cell {index}");
        let game = plan.find_game(catalogue).map_err(|cause| {
            if plan.in_python { cause.into() } else { failed(&subject, &cause) }
        })?;
        let rules = game.rules(&cell.setup).map_err(|cause| failed(&subject, &cause))?;

        let conditions = plan.conditions(cell);
        let agents = if has_games && !conditions.keep_moves {
            let agents = results.preparations.prepare(&*game, &plan, index, cancel, &mut ());
            Some(agents.map_err(|halt| halted(&subject, halt))?)
        } else {
            None
        };
        let replayer = CellReplayer { index, rules, conditions, in_python: plan.in_python, agents };
        Ok(Self { results, replayer })
    }

    /// Brings one game back.
    pub fn game(&self, run: u64, cancel: &AtomicBool) -> Result<ReplayedGame, Error> {
        let cell = self.replayer.index;
        let saved = SavedGame::find(self.results, cell, run)?;
        let playback = self.replayer.playback(&mut None, &saved, cancel)?;
        Ok(ReplayedGame::new(self.results, cell, saved, playback))
    }

    /// Visits the games in order, each checked against its saved result. `threads` bring them
    /// back, and 0 means one for each core.
    pub fn for_each_game(
        &self,
        threads: usize,
        cancel: &AtomicBool,
        visit: &mut VisitGame,
    ) -> Result<(), Error> {
        let pool = runner::thread_pool(threads)?;
        let replayer = &self.replayer;
        self.for_each_group(pool.current_num_threads(), &|_, _| true, &mut |group| {
            let playbacks: Vec<_> = pool.install(|| {
                let bring_back = |players: &mut _, game| replayer.playback(players, game, cancel);
                group.par_iter().map_init(|| None, bring_back).collect()
            });
            for (game, playback) in group.iter().zip(playbacks) {
                visit(game.run, &game.record, &*playback?)?;
            }
            Ok(())
        })
    }

    /// Visits the games that are `wanted`, in groups of bounded size. The first has
    /// `first_size` games and each next one twice as many, so that slow games give an early answer.
    pub(crate) fn for_each_group(
        &self,
        first_size: usize,
        wanted: &dyn Fn(u64, &Record) -> bool,
        visit: &mut dyn FnMut(&[SavedGame]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut group = Vec::new();
        let mut size = first_size;
        let mut steps = 0;
        self.results.for_each_game(self.replayer.index, &mut |run, record, moves| {
            if !wanted(run, record) {
                return Ok(());
            }

            group.push(SavedGame { run, record: record.clone(), moves: moves.clone() });
            steps += record.outcome.steps as usize;
            if group.len() >= size || steps >= GROUP_MOVES && group.len() >= first_size {
                visit(&group)?;
                group.clear();
                size = (2 * size).min(GROUP_GAMES.max(first_size));
                steps = 0;
            }
            Ok(())
        })?;

        visit(&group)
    }
}

impl CellReplayer {
    /// One game. `players` are seated when they are first needed, and can serve the next game.
    pub fn playback(
        &self,
        players: &mut Option<Box<dyn AnyPlayers>>,
        game: &SavedGame,
        cancel: &AtomicBool,
    ) -> Result<Box<dyn Playback>, Error> {
        if cancel.load(Relaxed) {
            return Err(Error::Interrupted);
        }

        let subject = || format!("cell {}, run {}", self.index, game.run);
        let mut moves = &game.moves;
        if let Some(agents) = &self.agents {
            let conditions = Conditions { keep_moves: true, ..self.conditions };
            let players = players.get_or_insert_with(|| agents.clone().players(conditions));
            players.play(game.run, cancel).map_err(|halt| halted(&subject(), halt))?;
            moves = players.moves();
        }

        let playback = self.rules.clone().playback(self.conditions, game.run, moves, &game.record);
        playback.map_err(|cause| {
            if self.in_python { differs(&subject(), &cause) } else { failed(&subject(), &cause) }
        })
    }
}

/// Fails if the run has no such cell.
pub(crate) fn cell_progress(results: &Results, index: usize) -> Result<&CellProgress, Error> {
    Ok(&results.cells[results.plan.find_cell(&index.into())?])
}

fn failed(subject: &str, cause: &dyn Display) -> Error {
    Error::Failed(format!(
        "{subject} does not replay: {cause}; run the spec again with this version of arena"
    ))
}

fn differs(subject: &str, cause: &dyn Display) -> Error {
    Error::Failed(format!(
        "{subject} does not replay: {cause}; a game must take all its chance from `rng`, and sort a \
         set of texts before it uses their order"
    ))
}

fn halted(subject: &str, halt: Halt) -> Error {
    match halt {
        Halt::Cancelled => Error::Interrupted,
        Halt::Unusable { fault, .. } => failed(subject, &fault),
    }
}
