//! A player with the best, median and worst game of each cell, as far as the budget goes.

use std::collections::BTreeMap;
use std::time::Instant;

use arena_core::model::Team;
use arena_core::text::words;
use arena_lab::analysis::pool::Member;
use arena_lab::playback::ReplayedGame;
use arena_lab::spec::{Cell, Plan};
use arena_lab::store::{Pick, Results};
use arena_lab::table::number;
use itertools::Itertools;
use maud::{Markup, html};

use super::note;
use crate::frames::{self, GameFrames};
use crate::pages::player::{Clip, MenuEntry, PlayerGame, Resources, player};
use crate::pages::replayer::{Omission, ReplayBudget, Replayer, replay_cost};

/// Each with the value of its button in the player.
const PICKS: [(Pick, &str); 3] =
    [(Pick::Best, "best"), (Pick::Median, "median"), (Pick::Worst, "worst")];

/// A cell as a page presents it.
pub struct ShownCell {
    /// Its number, and from whose side its games are told.
    pub member: Member,
    /// A copy with the names that the agents have here.
    pub cell: Cell,
    pub title: String,
}

impl ShownCell {
    /// These cells of a plan, as they are.
    pub fn all(plan: &Plan, cells: &[usize]) -> Vec<Self> {
        let titles = plan.titles();
        let show = |&number: &usize| Self {
            member: Member::of_agent(number),
            cell: plan.cells[number].clone(),
            title: titles[number].clone(),
        };
        cells.iter().map(show).collect()
    }
}

/// The player, and notes on what it lacks. `runs_left` runs, this one included, share what is left
/// of the budget.
pub fn replays(
    results: &Results,
    cells: &[ShownCell],
    budget: &mut ReplayBudget,
    runs_left: usize,
    resources: &mut Resources,
) -> Markup {
    let start = Instant::now();
    let bytes = budget.bytes / runs_left;
    let mut collector = GameCollector {
        results,
        replayer: budget.replayer,
        resources,
        deadline: start + budget.time / runs_left as u32,
        bytes_left: bytes,
        games: BTreeMap::new(),
    };
    let mut omissions: BTreeMap<Omission, Vec<usize>> = BTreeMap::new();
    for shown in cells.iter().sorted_by_key(|shown| replay_cost(results, shown.member.cell)) {
        if let Err(reason) = collector.add_cell(shown) {
            omissions.entry(reason).or_default().push(shown.member.cell);
        }
    }
    budget.spend_time_since(start);
    budget.bytes -= bytes - collector.bytes_left;

    let mut menu = Vec::new();
    for ShownCell { member, title, .. } in cells {
        let cell = member.cell;
        if let Some(games) = collector.games.remove(&cell) {
            menu.push(MenuEntry { number: cell, label: format!("{cell}: {title}"), games });
        }
    }
    html! {
        h2 { "Replays" }
        (player(&menu))
        @for (reason, cells) in omissions {
            @let cells = words::numbered("cell", &cells.into_iter().sorted().collect_vec());
            (note(&format!("Games of {cells} are left out: {reason}.")))
        }
    }
}

/// Collects games until one run's share of the budget is spent.
struct GameCollector<'a> {
    results: &'a Results,
    replayer: &'a Replayer<'a>,
    resources: &'a mut Resources,
    deadline: Instant,
    bytes_left: usize,
    /// By cell.
    games: BTreeMap<usize, Vec<PlayerGame>>,
}

impl GameCollector<'_> {
    /// Adds as many of a cell's games as it can, and fails with the first reason to omit one.
    fn add_cell(&mut self, shown: &ShownCell) -> Result<(), Omission> {
        self.check_budget()?;
        let team = shown.member.map_team(Team::Agent);
        let picked_runs =
            self.results.pick_for(team, shown.member.cell, PICKS.map(|(pick, _)| pick))?;
        let mut result = Ok(());
        for run in picked_runs.into_iter().flatten().unique() {
            let picks = PICKS.iter().zip(picked_runs).filter(|(_, picked)| *picked == Some(run));
            let picks = picks.map(|((_, name), _)| *name).collect();
            let added = self.add_game(shown, run, picks);
            result = result.and(added);
        }
        result
    }

    fn add_game(
        &mut self,
        shown: &ShownCell,
        run: u64,
        picks: Vec<&'static str>,
    ) -> Result<(), Omission> {
        self.check_budget()?;
        let cell = shown.member.cell;
        let mut game = self.replayer.replay(self.results, cell, run, self.deadline)?;
        let clip = Clip::new(&GameFrames::with_names_of(&game, &shown.cell), 0, self.resources);
        game.record.outcome =
            self.results.outcome_for(shown.member.map_team(Team::Agent), &game.record);
        let game = PlayerGame { clip, picks, description: describe(&game) };
        self.bytes_left = self.bytes_left.saturating_sub(game.bytes());
        self.games.entry(cell).or_default().push(game);
        Ok(())
    }

    fn check_budget(&self) -> Result<(), Omission> {
        if self.bytes_left == 0 {
            Err(Omission::OutOfRoom)
        } else if Instant::now() >= self.deadline {
            Err(Omission::OutOfTime)
        } else {
            Ok(())
        }
    }
}

fn describe(game: &ReplayedGame) -> String {
    let mut result = frames::outcome_in_words(game).replace('_', " ");
    if let Some(role) = frames::role(game) {
        result += &format!(" as {role}");
    }
    let score = number::grouped(game.plan.scoring.score(game.record.outcome));
    format!("Run {}: {result}, score {score}, {}", game.run, frames::length_in_words(game))
}
