//! `arena review`: the turning point of each game that a cell's agent did not win.

mod rows;
mod search;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;

use arena_core::catalogue::{AnyGame, Catalogue, Playback, PreparedAgent, Takeover, Terms};
use arena_core::model::{Ending, Error, Fault, Record, Side};
pub use rows::{Reviewed, sheet};
pub use search::Verdict;
use search::{Decision, Examined, Search};

use super::Listener;
use super::saved_cell::{SavedCell, SavedGame, Source};
use crate::runner;
use crate::spec::{self, Entrant, Override};
use crate::store::Results;

/// The judge, and the most trials for one game, unless the user says otherwise.
pub const JUDGE: &str = "expert";
pub const BUDGET: u32 = 400;
/// A judge that cannot win holds out if its game is this many moves longer than the real one.
const HOLD_OUT: usize = 8;

/// What to review, and how.
pub struct Review<'a> {
    pub catalogue: &'a Catalogue,
    pub results: &'a Results,
    pub cell: usize,
    /// The games to review, or none for all.
    pub runs: &'a [u64],
    /// The most games to review.
    pub limit: u64,
    /// The judge's type, and changes to its parameters.
    pub judge: (&'a str, &'a [Override]),
    /// The type that plays the other side, if not the usual one.
    pub opponent: Option<&'a str>,
    /// The most trials for one game.
    pub budget: u32,
    /// Counts a trial as won once it has gone on this many moves longer than the game did.
    pub survive: Option<usize>,
    /// 0 means one for each core.
    pub threads: usize,
    pub cancel: &'a AtomicBool,
}

/// The judge and the other side, ready on any thread.
struct Panel<'a> {
    agents: [PreparedAgent; 2],
    /// Whether both play optimally.
    is_optimal: bool,
    source: &'a Source,
    is_for_points: bool,
    budget: u32,
    survive: Option<usize>,
    cancel: &'a AtomicBool,
}

impl<'a> Review<'a> {
    /// A review of all of a cell's games, in the usual way.
    pub fn new(
        catalogue: &'a Catalogue,
        results: &'a Results,
        cell: usize,
        cancel: &'a AtomicBool,
    ) -> Self {
        let runs = &[];
        let limit = u64::MAX;
        let judge = (JUDGE, &[][..]);
        let budget = BUDGET;
        let (opponent, survive, threads) = Default::default();
        Self {
            catalogue,
            results,
            cell,
            runs,
            limit,
            judge,
            opponent,
            budget,
            survive,
            threads,
            cancel,
        }
    }

    /// The games in order. After an interrupt, those that were finished.
    pub fn run(&self, listener: &mut dyn Listener) -> Result<Vec<Reviewed>, Error> {
        let cell = SavedCell::open(self.catalogue, self.results, self.cell, self.cancel)?;
        let panel = self.panel(&cell.source, listener)?;
        let chosen = self.chosen_games()?;
        let pool = runner::thread_pool(self.threads)?;

        let mut reviewed = Vec::new();
        listener.progress(0, chosen.len() as u64, "");
        let is_chosen = |run, _: &Record| chosen.binary_search(&run).is_ok();
        let first_group = 16 * pool.current_num_threads();
        let ended = cell.for_each_group(first_group, &is_chosen, &mut |group| {
            pool.in_place_scope_fifo(|scope| {
                let (sender, receiver) = mpsc::channel();
                for game in group {
                    let sender = sender.clone();
                    let panel = &panel;
                    scope.spawn_fifo(move |_| drop(sender.send(panel.review(game))));
                }
                drop(sender);

                receiver.into_iter().try_for_each(|game| {
                    // One failure ends the review, so the other games need not finish.
                    reviewed.push(game.inspect_err(|_| self.cancel.store(true, Relaxed))?);
                    listener.progress(reviewed.len() as u64, chosen.len() as u64, "");
                    Ok(())
                })
            })
        });

        reviewed.sort_by_key(|game| game.run);
        match ended {
            Ok(()) | Err(Error::Interrupted) => Ok(reviewed),
            Err(error) => Err(error),
        }
    }

    /// The numbers of the games to review, in order.
    fn chosen_games(&self) -> Result<Vec<u64>, Error> {
        for &run in self.runs {
            if SavedGame::find(self.results, self.cell, run)?.record.outcome.ending == Ending::WIN {
                return Err(Error::Usage(format!(
                    "run {run} of cell {} was won, so it has no turning point; without --run, \
                     every game that was not won is reviewed",
                    self.cell
                )));
            }
        }

        let mut chosen = Vec::new();
        self.results.for_each_game(self.cell, &mut |run, record, _| {
            let is_asked = self.runs.is_empty() || self.runs.contains(&run);
            let has_room = (chosen.len() as u64) < self.limit;
            chosen.extend(
                (is_asked && has_room && record.outcome.ending != Ending::WIN).then_some(run),
            );
            Ok(())
        })?;
        Ok(chosen)
    }

    fn panel<'s>(
        &'s self,
        source: &'s Source,
        listener: &mut dyn Listener,
    ) -> Result<Panel<'s>, Error> {
        let plan = self.results.playable_plan()?;
        let game = self.catalogue.game(&plan.game)?;
        let is_match = plan.scoring.is_match();
        if self.opponent.is_some() && !is_match {
            return Err(Error::Usage(format!("{} has no opponent; remove --opponent", plan.game)));
        }

        let (kind, changes) = self.judge;
        let judge = spec::lone_agent(&*game, &*source.rules, kind, changes)?;
        let judge_is_optimal = is_optimal(&*game, &judge);
        let opponent = match (self.opponent, &plan.cells[self.cell].opponent) {
            (Some(kind), _)
                if game.info().agent(kind).is_ok_and(|info| info.name == judge.kind) =>
            {
                None
            }
            (Some(kind), _) => Some(spec::lone_agent(&*game, &*source.rules, kind, &[])?),
            // A saved run may come from anywhere, so its programs are never started.
            (None, Some(own)) if own.outside && !judge_is_optimal => {
                listener.note(&format!(
                    "{} is an outside program, so the judge plays its side too; --opponent names another",
                    own.label
                ));
                None
            }
            (None, own) => own.clone().filter(|_| !judge_is_optimal),
        };

        let prepare = |entrant: &Entrant| {
            let mut prepare = source.rules.clone().preparer(&entrant.kind, &entrant.params);
            prepare(None, self.cancel, &mut ()).map_err(|fault| {
                if self.cancel.load(Relaxed) {
                    Error::Interrupted
                } else {
                    Error::Failed(format!("{} cannot play: {fault}", entrant.label))
                }
            })
        };
        let prepared = prepare(&judge)?;
        let agents = [prepared.clone(), opponent.as_ref().map_or(Ok(prepared), prepare)?];

        let is_optimal =
            judge_is_optimal && opponent.is_none_or(|other| is_optimal(&*game, &other));
        let Self { budget, survive, cancel, .. } = *self;
        Ok(Panel {
            agents,
            is_optimal,
            source,
            is_for_points: plan.scoring.points,
            budget,
            survive,
            cancel,
        })
    }
}

fn is_optimal(game: &dyn AnyGame, entrant: &Entrant) -> bool {
    game.info().agent(&entrant.kind).is_ok_and(|info| info.optimal)
}

impl Panel<'_> {
    fn review(&self, game: &SavedGame) -> Result<Reviewed, Error> {
        let playback = self.source.playback(&mut None, game, self.cancel)?;
        let conditions = self.source.conditions;
        let terms = Terms {
            side: conditions.seating.side(game.run),
            seed: conditions.agents_stream(game.run).next_u64(),
            last_step: playback.move_count().saturating_add(self.survive.unwrap_or(usize::MAX)),
            cancel: self.cancel,
        };

        let reviewed = match game.record.forfeit {
            Some(_) => after_fault(
                game,
                &*playback,
                &mut *playback.takeover(&self.agents, terms),
                terms.side,
            ),
            None => self.search(game, &*playback, terms, &decisions(&*playback, terms.side)?),
        };

        if self.cancel.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        reviewed
            .map_err(|fault| Error::Failed(format!("run {}: a trial failed: {fault}", game.run)))
    }

    fn search(
        &self,
        game: &SavedGame,
        playback: &dyn Playback,
        terms: Terms,
        decisions: &[Decision],
    ) -> Result<Reviewed, Fault> {
        let draw_will_do = self.is_for_points && game.record.outcome.ending == Ending::LOSS;
        let judge = &mut *playback.takeover(&self.agents, terms);
        let mut search = Search { judge, decisions, draw_will_do, budget: self.budget };
        let (mut verdict, mut found) =
            if self.is_optimal { search.first_error() } else { search.last_chance() }?;

        // Against its equal the judge may win from nowhere, and yet a move can lose on the spot.
        let is_unexplained = matches!(verdict, Verdict::Unlucky | Verdict::NeverWinnable);
        if is_unexplained && draw_will_do && !self.is_optimal && self.survive.is_none() {
            let terms = Terms { last_step: playback.move_count() + HOLD_OUT, ..terms };
            let judge = &mut *playback.takeover(&self.agents, terms);
            let mut search = Search { judge, decisions, draw_will_do, budget: search.budget };
            if let (Verdict::Mistake, sooner) = search.last_chance()? {
                verdict = Verdict::LostSooner;
                found = sooner;
            }
        }

        let mut reviewed = Reviewed::new(game.run, game.record.clone(), verdict);
        if let Some(Examined { index, advice, advised, played }) = found {
            let decision = &decisions[index];
            reviewed.step = Some(decision.step);
            reviewed.played = Some(playback.move_json(decision.step));
            reviewed.better = (advice.code != decision.played).then_some(advice.json);
            reviewed.counts = [played, advised];
        }
        Ok(reviewed)
    }
}

/// A forfeited game turned at the move that was never made.
fn after_fault(
    game: &SavedGame,
    playback: &dyn Playback,
    judge: &mut dyn Takeover,
    side: Side,
) -> Result<Reviewed, Fault> {
    let step = playback.move_count();
    let is_own_turn = playback.turn(step).is_some_and(|seat| Side::of(seat) == side);
    let better = is_own_turn.then(|| judge.advise(step)).transpose()?.map(|advice| advice.json);
    Ok(Reviewed {
        step: Some(step),
        better,
        ..Reviewed::new(game.run, game.record.clone(), Verdict::Fault)
    })
}

/// The moves of `side` that were not forced. Of its seats, those that won are left out.
fn decisions(playback: &dyn Playback, side: Side) -> Result<Vec<Decision>, Error> {
    let is_reviewed =
        |seat| Side::of(seat) == side && playback.seat_outcome(seat).ending != Ending::WIN;
    let mut decisions = Vec::new();
    playback.for_each_moment(&mut |moment| {
        if moment.seat().is_some_and(is_reviewed) && moment.has_choice() {
            let step = moment.step();
            decisions.push(Decision { step, played: playback.move_code(step) });
        }
        Ok(())
    })?;
    Ok(decisions)
}
