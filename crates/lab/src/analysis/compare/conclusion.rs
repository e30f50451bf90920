//! What a difference shows, and the sentence that says so.

use arena_core::model::Ending;
use arena_core::text::words;

use super::{Comparison, Contender, Finding};
use crate::spec::{Figure, Measure};
use crate::stats::{Difference, Differences};
use crate::table::Better;

/// The chance that any of a table's "better" verdicts is a false alarm.
const ALPHA: f64 = 0.05;

/// What a comparison in one figure shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// No deal counts for the figure on both sides.
    NoGames,
    /// The two means are the same.
    Level,
    /// The side at this place is ahead, by more than luck explains.
    Leads(usize),
    /// It is unclear, and more games would only repeat these.
    NeedsOpenings,
    /// It is unclear.
    NeedsMore {
        /// The sampled column that needs more values. Without one, it takes more runs.
        sampled: Option<String>,
        /// About how many would tell, if that can be said.
        needed: Option<u64>,
    },
}

impl Conclusion {
    /// The conclusion, if more games would not be needed for one.
    pub(super) fn settled(
        figure: &Figure,
        difference: &Difference,
        adjusted_p: Option<f64>,
    ) -> Option<Self> {
        let Some(gap) = difference.estimate.value else { return Some(Self::NoGames) };
        if gap == 0.0 {
            return Some(Self::Level);
        }

        let first_leads =
            if figure.column.better == Some(Better::Lower) { gap < 0.0 } else { gap > 0.0 };
        let leader = if first_leads { 0 } else { 1 };
        adjusted_p.is_some_and(|p| p < ALPHA).then_some(Self::Leads(leader))
    }

    /// What it would take to tell two sides apart.
    pub(super) fn open(sides: &Comparison, sums: &Differences, test_count: usize) -> Self {
        let repeats = |side: &Contender| {
            side.group.members.iter().all(|member| member.cycle(side.results).is_some())
        };
        if sides.iter().any(repeats) {
            return Self::NeedsOpenings;
        }

        let splits = sides.iter().flat_map(|side| &side.group.splits);
        let smallest = splits.min_by_key(|split| split.parts.len());
        let count = smallest.map_or_else(|| fewest_games(sides), |split| split.parts.len() as u64);
        let growth = sums.growth_needed(ALPHA / test_count as f64);
        Self::NeedsMore {
            sampled: smallest.map(|split| split.column.clone()),
            needed: growth.map(|growth| round_up_to_two_digits(count as f64 * growth.max(2.0))),
        }
    }
}

impl Finding {
    /// Its conclusion as a sentence.
    pub fn verdict(&self) -> String {
        let figure = self.figure.column.name_in_words();
        let unclear = |remedy: &str| format!("No clear difference in {figure}; {remedy}.");
        match &self.conclusion {
            Conclusion::NoGames => format!("No game of both sides counts for {figure}."),
            Conclusion::Level => {
                let games = words::counted(self.difference.games, "game");
                format!("The two are level in {figure} over these {games}.")
            }
            Conclusion::Leads(side) => {
                format!("{} {}.", self.sides[*side].name, lead(&self.figure))
            }
            Conclusion::NeedsOpenings => unclear("it takes more openings, as the games repeat"),
            Conclusion::NeedsMore { sampled, needed } => {
                let noun = match sampled {
                    Some(column) => format!("values of {column}"),
                    None => "runs".to_owned(),
                };
                unclear(&match needed {
                    Some(needed) => format!("about {} {noun} would tell", words::grouped(*needed)),
                    None => format!("it takes more {noun} to say how many would tell"),
                })
            }
        }
    }
}

/// What is said of the side that leads in a figure. Only some figures make it better.
fn lead(figure: &Figure) -> String {
    let name = figure.column.name_in_words();
    let direction = if figure.column.better == Some(Better::Lower) { "lower" } else { "higher" };
    match figure.measure() {
        None => format!("has the {direction} {name}"),
        Some(Measure::Steps) => "has the shorter games".to_owned(),
        Some(Measure::Rate(Ending::DRAW)) => "draws more often".to_owned(),
        Some(Measure::StepsIfWon) => {
            "is better, with fewer steps in the games that both completed".to_owned()
        }
        Some(_) => format!("is better, with the {direction} {name}"),
    }
}

/// The games of the shortest cell that has any.
fn fewest_games(sides: &Comparison) -> u64 {
    let games = sides
        .iter()
        .flat_map(|side| side.group.members.iter().map(|member| member.games(side.results)));
    games.filter(|&games| games > 0).min().unwrap_or(0)
}

fn round_up_to_two_digits(number: f64) -> u64 {
    let whole = number.ceil().min(1e18) as u64;
    whole.next_multiple_of(10_u64.pow(whole.max(1).ilog10().saturating_sub(1)))
}
