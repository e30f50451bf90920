//! Singling out one of a cell's games.

use std::collections::BTreeMap;

use arena_core::model::{Ending, Error, Outcome, Record, Team};

use super::Results;

/// A way to single out one of a cell's games. Among equals, the earliest is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The quickest of the wins with the highest score.
    Best,
    /// The middle one, from best to worst.
    Median,
    /// The lowest score, among losses if there are any.
    Worst,
    /// The first game that was lost, or not completed.
    FirstLoss,
}

impl Pick {
    /// All of them, in the order of `--help`.
    pub const ALL: [Self; 4] = [Self::Best, Self::Median, Self::Worst, Self::FirstLoss];

    /// The one with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pick| pick.name().eq_ignore_ascii_case(name))
    }

    /// What a user calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Median => "median",
            Self::Worst => "worst",
            Self::FirstLoss => "first-loss",
        }
    }

    /// One line for `--help`.
    pub fn description(self) -> &'static str {
        match self {
            Self::Best => "The quickest of the wins with the highest score",
            Self::Median => "The middle one, from best to worst",
            Self::Worst => "The lowest score, among losses if there are any",
            Self::FirstLoss => "The first game that was lost, or not completed",
        }
    }
}

/// Orders games from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    won: bool,
    score: i64,
    /// Higher for a quick win, and for a late loss.
    tempo: i64,
}

impl Merit {
    fn of(outcome: &Outcome) -> Self {
        let won = outcome.ending == Ending::WIN;
        let steps = i64::from(outcome.steps);
        Self { won, score: outcome.score, tempo: if won { -steps } else { steps } }
    }
}

/// The games of one merit.
struct Tie {
    first_run: u64,
    count: u64,
}

impl Results {
    /// The number of the game that each pick means, if there is one.
    pub fn pick<const N: usize>(
        &self,
        cell: usize,
        picks: [Pick; N],
    ) -> Result<[Option<u64>; N], Error> {
        self.pick_for(Team::Agent, cell, picks)
    }

    /// The same, as one of the teams sees the games.
    pub fn pick_for<const N: usize>(
        &self,
        team: Team,
        cell: usize,
        picks: [Pick; N],
    ) -> Result<[Option<u64>; N], Error> {
        let mut ties = BTreeMap::new();
        let mut first_loss = None;
        self.for_each_game(cell, &mut |run, record, _| {
            let outcome = self.outcome_for(team, record);
            let tie = ties.entry(Merit::of(&outcome));
            tie.or_insert(Tie { first_run: run, count: 0 }).count += 1;

            if first_loss.is_none() && self.plan.is_loss(outcome.ending) {
                first_loss = Some(run);
            }
            Ok(())
        })?;

        let first_run = |tie: &Tie| tie.first_run;
        Ok(picks.map(|pick| match pick {
            Pick::Best => ties.values().next_back().map(first_run),
            Pick::Median => median(&ties, self.cells[cell].tally.games).map(first_run),
            Pick::Worst => ties.values().next().map(first_run),
            Pick::FirstLoss => first_loss,
        }))
    }

    /// How a game ended for one of the teams.
    pub fn outcome_for(&self, team: Team, record: &Record) -> Outcome {
        match team {
            Team::Agent => record.outcome,
            Team::Opponent => self.plan.scoring.mirror(record.outcome),
        }
    }
}

fn median(ties: &BTreeMap<Merit, Tie>, games: u64) -> Option<&Tie> {
    let mut seen = 0;
    for tie in ties.values() {
        seen += tie.count;
        if seen >= games.div_ceil(2) {
            return Some(tie);
        }
    }
    None
}
