//! The best, median and worst game of each cell, as far as the page's budget goes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena_core::catalogue::Playback;
use arena_core::model::{Error, Record};
use arena_core::text::words;
use arena_lab::analysis::per_game::outcome_name;
use arena_lab::spec::Plan;
use arena_lab::store::{Pick, Results};
use arena_lab::table::{distinct, number};

use super::Page;
use crate::draw::escape;
use crate::replay::clip::{self, Drawings};
use crate::replay::{Replay, game_length};

const PICKS: [(Pick, &str); 3] =
    [(Pick::Best, "best"), (Pick::Median, "median"), (Pick::Worst, "worst")];
/// What all the clips of a page may take.
pub(super) const PAGE_BYTES: usize = 1_500_000;
/// A longer game would take too much memory and time to follow.
const MAX_STEPS: u32 = 2_000_000;

/// Plays game `run` of a cell again. It gives up with [`Error::Interrupted`] after the time given.
type PlayAgain<'a> =
    dyn Fn(&Results, usize, u64, Duration) -> Result<Box<dyn Playback>, Error> + 'a;

/// How a page gets its games.
pub struct Replayer<'a> {
    pub replay: &'a PlayAgain<'a>,
    /// What all of them together may take.
    pub time: Duration,
}

/// What is left for a page's replays and heat maps.
pub(super) struct Budget<'a> {
    replay: &'a PlayAgain<'a>,
    pub time: Duration,
    bytes: usize,
}

impl<'a> Budget<'a> {
    pub fn new(replayer: &Replayer<'a>) -> Self {
        Self { replay: replayer.replay, time: replayer.time, bytes: PAGE_BYTES }
    }

    /// Plays a game again, unless it is too long or the time is up.
    pub fn play(
        &self,
        results: &Results,
        cell: usize,
        run: u64,
        deadline: Instant,
    ) -> Result<Box<dyn Playback>, Error> {
        let time = deadline.checked_duration_since(Instant::now()).ok_or(Error::Interrupted)?;
        if results.game(cell, run)?.is_some_and(|(record, _)| record.outcome.steps > MAX_STEPS) {
            return Err(Error::Failed(format!(
                "they take over {} steps",
                words::grouped(MAX_STEPS.into())
            )));
        }
        (self.replay)(results, cell, run, time)
    }
}

/// One run's share of the budget, and the games that it has paid for.
struct ReplayPicker<'a> {
    results: &'a Results,
    named: &'a Plan,
    budget: &'a Budget<'a>,
    drawings: &'a mut Drawings,
    deadline: Instant,
    bytes: usize,
    /// The markup of the games, by cell.
    games: BTreeMap<usize, String>,
}

/// Adds the player and its games, with the names in `named`. `sharers` runs, this one included, share the budget.
pub(super) fn add(
    results: &Results,
    cells: &[usize],
    named: &Plan,
    budget: &mut Budget,
    sharers: usize,
    page: &mut Page,
) {
    let start = Instant::now();
    let bytes = budget.bytes / sharers;
    let deadline = start + budget.time / sharers as u32;
    let drawings = &mut page.drawings;
    let mut picker =
        ReplayPicker { results, named, budget, drawings, deadline, bytes, games: BTreeMap::new() };
    // One slow agent must not use up the time of all the quick ones.
    let mut queue = cells.to_vec();
    queue.sort_by_key(|&cell| effort(results, cell));
    let mut omissions: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for cell in queue {
        if let Err(reason) = picker.add_cell(cell) {
            omissions.entry(reason).or_default().push(cell);
        }
    }
    let ReplayPicker { games, bytes: left, .. } = picker;
    budget.time = budget.time.saturating_sub(start.elapsed());
    budget.bytes -= bytes - left;

    page.heading("Replays");
    if !games.is_empty() {
        let titles = named.titles();
        let shown = cells.iter().filter(|cell| games.contains_key(cell));
        let option = |&cell: &usize| {
            format!("<option value=\"{cell}\">{cell}: {}</option>", escape(&titles[cell]))
        };
        let options: String = shown.map(option).collect();
        let games: String = games.into_values().collect();
        page.markup(&format!(
            include_str!("assets/player.html"),
            hidden = "",
            options = options,
            games = games
        ));
    }
    for (reason, mut cells) in omissions {
        cells.sort();
        let cells = words::numbered("cell", &cells);
        page.note(&format!("Games of {cells} are left out: {reason}."));
    }
}

impl Page {
    /// A page with a player for one game, which opens after `start` moves.
    pub fn of_game(name: &str, title: &str, replay: &Replay, start: usize) -> Result<Self, Error> {
        let mut page = Self::new(name);
        let game = game_markup(0, "", &clip::of(replay, start, &mut page.drawings)?, "");
        page.headline(name, title);
        let player = format!(
            include_str!("assets/player.html"),
            hidden = " hidden",
            options = "<option>0</option>",
            games = game
        );
        page.markup(&player);
        Ok(page)
    }
}

pub(super) fn game_markup(cell: usize, picks: &str, clip: &str, about: &str) -> String {
    format!(
        "<data data-cell=\"{cell}\" data-picks=\"{picks}\" value=\"{clip}\">{}</data>\n",
        escape(about)
    )
}

/// The work that playing one of a cell's games again takes, as its agents count it.
pub(super) fn effort(results: &Results, cell: usize) -> u128 {
    let plan = &results.plan;
    let tally = &results.cells[cell].tally;
    if plan.conditions(&plan.cells[cell]).keep_moves {
        0
    } else {
        tally.counters.as_flattened().iter().sum::<u128>() / u128::from(tally.games.max(1))
    }
}

impl ReplayPicker<'_> {
    /// Fails with the reason why any of the cell's games is left out.
    fn add_cell(&mut self, cell: usize) -> Result<(), String> {
        self.check_budget()?;
        let runs = self.results.pick(cell, PICKS.map(|pick| pick.0)).map_err(in_words)?;
        let mut outcome = Ok(());
        for run in distinct(runs.into_iter().flatten()) {
            let picks = PICKS.iter().zip(runs).filter(|pick| pick.1 == Some(run));
            let picks: Vec<_> = picks.map(|((_, name), _)| *name).collect();
            outcome = outcome.and(self.add_game(cell, run, &picks.join(" ")));
        }

        outcome
    }

    fn add_game(&mut self, cell: usize, run: u64, picks: &str) -> Result<(), String> {
        self.check_budget()?;
        let Some((record, _)) = self.results.game(cell, run).map_err(in_words)? else {
            return Ok(());
        };

        let playback =
            self.budget.play(self.results, cell, run, self.deadline).map_err(in_words)?;
        let replay = Replay::new(&*playback, &self.named.cells[cell], run, &record);
        let clip = clip::of(&replay, 0, self.drawings).map_err(|error| error.to_string())?;
        let game = game_markup(cell, picks, &clip, &self.describe(run, &record, &*playback));
        self.bytes = self.bytes.saturating_sub(game.len());
        *self.games.entry(cell).or_default() += &game;
        Ok(())
    }

    /// Fails once the bytes or the time are spent.
    fn check_budget(&self) -> Result<(), String> {
        if self.bytes == 0 {
            return Err("they would make the page too large".to_owned());
        }
        if Instant::now() < self.deadline { Ok(()) } else { Err(in_words(Error::Interrupted)) }
    }

    fn describe(&self, run: u64, record: &Record, playback: &dyn Playback) -> String {
        let plan = &self.results.plan;
        let outcome = record.outcome;
        let ending = outcome_name(plan, record).replace('_', " ");
        let roles = plan.scoring.roles.iter();
        let role: String =
            roles.map(|roles| format!(" as {}", roles[usize::from(outcome.role & 1)])).collect();
        let fault =
            if record.forfeit.is_some() && plan.scoring.is_match() { " by forfeit" } else { "" };
        let score = number::grouped(plan.scoring.score(outcome));
        let steps = game_length(record, playback);
        format!("Run {run}: {ending}{fault}{role}, score {score}, {steps}")
    }
}

fn in_words(error: Error) -> String {
    match error {
        Error::Interrupted => "playing them again would take too long".to_owned(),
        other => other.to_string(),
    }
}
