//! What a difference shows, and the sentence that says so.

use arena_core::model::{Ending, Error};
use arena_core::text::words;
use itertools::Itertools;

use super::{Case, Comparison, Contender, Finding, by_pair, luck};
use crate::spec::{Figure, Measure, SAMPLE_SIZE};
use crate::stats::{ALPHA, Difference};
use crate::table::Better;

/// What a comparison in one figure shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// No deal counts for the figure on both sides.
    NoGames,
    /// The two means are the same.
    Level,
    /// The side at this place is ahead, by more than luck explains.
    Leads(usize),
    /// The side at this place takes fewer steps, which may be because it wins fewer games.
    QuickerButWinsLess(usize),
    /// A learner was trained just once, which says nothing certain of its method.
    NeedsTrainings,
    /// The same for an agent whose labels give the seed of its training.
    NeedsLabelledTrainings,
    /// It is unclear, and more games would only come from the same openings.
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
    /// `adjusted_p` is corrected for `test_count` comparisons.
    pub(super) fn new(
        case: &Case,
        difference: &Difference,
        adjusted_p: Option<f64>,
        test_count: usize,
    ) -> Result<Self, Error> {
        let Some(gap) = difference.estimate.value else { return Ok(Self::NoGames) };
        if gap == 0.0 {
            return Ok(Self::Level);
        }
        match case.trained_once {
            Some(agent) if agent.learner_seed().is_some() => return Ok(Self::NeedsTrainings),
            Some(_) => return Ok(Self::NeedsLabelledTrainings),
            None => {}
        }
        if adjusted_p.is_none_or(|p| p >= ALPHA) {
            return Ok(Self::open(case, test_count));
        }

        let is_lower_better = case.figure.column.better == Some(Better::Lower);
        let leader = if is_lower_better == (gap < 0.0) { 0 } else { 1 };
        let counts_steps =
            matches!(case.figure.measure(), Some(Measure::Steps | Measure::StepsIfWon));
        if counts_steps && case.wins_less(leader)? {
            return Ok(Self::QuickerButWinsLess(leader));
        }
        Ok(Self::Leads(leader))
    }

    /// What it would take to tell two sides apart.
    fn open(case: &Case, test_count: usize) -> Self {
        let sides = case.sides;
        let is_deterministic = luck::is_deterministic(sides);
        let repeats = |side: &Contender| {
            side.group.members.iter().all(|&member| luck::repetition(side, member).is_some())
        };
        if !is_deterministic && sides.iter().any(repeats) {
            return Self::NeedsOpenings;
        }

        // One deal shows nothing of the luck of deals, however large the sample is.
        let has_one_deal = !is_deterministic && case.sums.ratio().standard_error().is_none();
        let splits = sides.iter().flat_map(|side| &side.group.splits);
        let smallest = splits.min_by_key(|split| split.parts.len()).filter(|_| !has_one_deal);
        let count = smallest.map_or_else(|| fewest_games(sides), |split| split.parts.len() as u64);
        let growth = case.sums.growth_needed(ALPHA / test_count as f64);
        Self::NeedsMore {
            sampled: smallest.map(|split| split.column.clone()),
            needed: growth.map(|growth| round_up_to_two_digits(count as f64 * growth.max(2.0))),
        }
    }
}

impl Finding {
    /// Its conclusion as a sentence.
    pub fn verdict(&self) -> String {
        self.verdict_on(&self.sides.each_ref().map(|side| side.name.to_string()))
    }

    /// Its two sides, each without what it shares with the other.
    pub fn short_names(&self) -> [String; 2] {
        let [a, b] = self.sides.each_ref().map(|side| &side.name);
        [a.without(b), b.without(a)]
    }

    /// The side that it shows to be the better, with the reason.
    fn advantage(&self) -> Option<(usize, String)> {
        let Conclusion::Leads(side) = self.conclusion else { return None };
        Some((side, advantage(&self.figure)?))
    }

    fn verdict_on(&self, names: &[String; 2]) -> String {
        let figure = self.figure.column.name_in_words();
        let unclear = |remedy: &str| format!("No clear difference in {figure}; {remedy}.");
        match &self.conclusion {
            Conclusion::NoGames => format!("No game of both sides counts for {figure}."),
            Conclusion::Level => {
                let games = words::counted(self.difference.games, "game");
                format!("The two are level in {figure} over these {games}.")
            }
            Conclusion::Leads(side) => format!("{} {}.", names[*side], lead(&self.figure)),
            Conclusion::QuickerButWinsLess(side) => format!(
                "{} takes fewer steps, but wins or completes fewer games, so it is not the better.",
                names[*side]
            ),
            Conclusion::NeedsTrainings => format!(
                "No verdict on {figure} from one training, which may be a lucky one; sweep the \
                 learner's seed, as in training_seed = {{ from = 1, to = {SAMPLE_SIZE} }}."
            ),
            Conclusion::NeedsLabelledTrainings => format!(
                "No verdict on {figure} from one training, which may be a lucky one; add agents of \
                 the same name from other seeds, or leave the seed out of `labels`."
            ),
            Conclusion::NeedsOpenings => unclear("it takes more openings, as they repeat"),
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

/// A line for each pair of rows. It names them by what differs, and says once what they share.
pub fn sentences(findings: &[Finding]) -> Vec<String> {
    by_pair(findings).map(verdicts).collect()
}

/// The verdicts on one pair, with all that makes one side the better in one sentence.
fn verdicts(of_pair: &[Finding]) -> String {
    let names = of_pair[0].short_names();
    let [a, b] = &of_pair[0].sides;
    let shared = a.name.shared_with(&b.name);
    let context = if shared.is_empty() { shared } else { format!(" ({shared})") };

    let mut sentences = Vec::new();
    for (side, name) in names.iter().enumerate() {
        let advantages = of_pair.iter().filter_map(Finding::advantage);
        let reasons = advantages.filter(|(leader, _)| *leader == side).map(|(_, reason)| reason);
        let reasons = reasons.collect_vec().join(" and ");
        if !reasons.is_empty() {
            let other = &names[1 - side];
            sentences.push(format!("{name} is better than {other}{context}, with {reasons}."));
        }
    }
    if sentences.is_empty() {
        sentences.push(format!("{}{context}:", names.join(" against ")));
    }

    let others = of_pair.iter().filter(|finding| finding.advantage().is_none());
    sentences.extend(others.map(|finding| finding.verdict_on(&names)));
    sentences.join(" ")
}

/// What is said of the side that leads in a figure.
fn lead(figure: &Figure) -> String {
    match (advantage(figure), figure.measure()) {
        (Some(reason), _) => format!("is better, with {reason}"),
        (None, Some(Measure::Steps)) => "has the shorter games".to_owned(),
        (None, Some(Measure::Rate(Ending::DRAW))) => "draws more often".to_owned(),
        (None, _) => format!("has {}", better_value(figure)),
    }
}

/// Why the side that leads in a figure is the better. Only some figures make it so.
pub(super) fn advantage(figure: &Figure) -> Option<String> {
    match figure.measure()? {
        Measure::Steps | Measure::Rate(Ending::DRAW) => None,
        Measure::StepsIfWon => Some("fewer steps in the games that both completed".to_owned()),
        _ => Some(better_value(figure)),
    }
}

fn better_value(figure: &Figure) -> String {
    let direction = if figure.column.better == Some(Better::Lower) { "lower" } else { "higher" };
    format!("the {direction} {}", figure.column.name_in_words())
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
