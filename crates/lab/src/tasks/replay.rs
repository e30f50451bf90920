//! The `replay` task: one game of a run, to watch or to export.

use arena_core::model::Error;
use arena_core::text::words;

use super::{CellChoice, ReviewOptions, ReviewedGame, TaskContext, review};
use crate::playback::{self, ReplayedGame};
use crate::store::{Pick, Results};

/// Which game to bring back, and where to start showing it.
#[derive(Clone, Debug)]
pub struct ReplayOptions {
    /// Whose game it is.
    pub cell: CellChoice,
    /// Which of its games.
    pub game: GameChoice,
    /// Where to start.
    pub start: ReplayStart,
}

/// One of a cell's games.
#[derive(Clone, Copy, Debug)]
pub enum GameChoice {
    /// The game with this number.
    Run(u64),
    /// The game that its result singles out.
    Pick(Pick),
}

/// Where a replay starts.
#[derive(Clone, Copy, Debug)]
pub enum ReplayStart {
    /// Before the first move.
    Deal,
    /// After this many moves.
    Step(usize),
    /// Where [`review`] finds that the game turned, with the moves marked. The listener is told
    /// the verdict.
    TurningPoint,
}

/// Brings one game back, and checks it against its saved result.
pub fn replay(
    results: &Results,
    options: &ReplayOptions,
    context: &mut TaskContext,
) -> Result<ReplayedGame, Error> {
    let cell = results.plan.find_cell(&options.cell)?;
    let run = match options.game {
        GameChoice::Run(run) => run,
        GameChoice::Pick(pick) => picked_run(results, cell, pick)?,
    };
    let mut game = playback::replay_game(context.catalogue, results, cell, run, context.cancel)?;

    match options.start {
        ReplayStart::Deal => {}
        ReplayStart::Step(step) => game.step = Some(step),
        ReplayStart::TurningPoint => review_one(results, cell, run, context)?.annotate(&mut game),
    }
    let last = game.playback.move_count();
    if let Some(step) = game.step.filter(|&step| step > last) {
        let message = format!("run {run} has no step {step}; its steps are 0 to {last}");
        return Err(Error::Usage(message));
    }
    Ok(game)
}

fn picked_run(results: &Results, cell: usize, pick: Pick) -> Result<u64, Error> {
    let games = playback::cell_progress(results, cell)?.tally.games;
    if let [Some(run)] = results.pick(cell, [pick])? {
        return Ok(run);
    }

    let message = if games == 0 {
        format!("cell {cell} has no games in this folder; --resume plays what is missing")
    } else {
        let games = words::counted(games, "game");
        format!("cell {cell} has no loss in its {games}; try --pick worst")
    };
    Err(Error::Usage(message))
}

fn review_one(
    results: &Results,
    cell: usize,
    run: u64,
    context: &mut TaskContext,
) -> Result<ReviewedGame, Error> {
    let options = ReviewOptions { cell: cell.into(), runs: vec![run], ..ReviewOptions::default() };
    let game = review(results, &options, context)?.games.pop().ok_or(Error::Interrupted)?;
    let place = game.step.map(|step| format!(" at step {step}")).unwrap_or_default();
    context.listener.note(&format!("{}{place}: {}", game.verdict.name(), game.sentence()));
    Ok(game)
}
