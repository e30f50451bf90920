//! Which candidates play, and for how long. It knows nothing of games.
//!
//! This is an evolutionary search. Many candidates play a few deals each, and the better ones are
//! the parents of the next round. Each figure is noisy, but the population moves to where the
//! figures are good. A play-off ends the search.

use arena_core::model::{Error, Rng, Value};
use itertools::Itertools;

use super::candidates::{self, Point};
use super::importance::{self, Measurement};
use crate::spec::TunedKey;

/// So many candidates meet the same deals. If a whole round did, it would overfit to those few.
const GROUP_SIZE: usize = 8;
const DEFAULT_SCHEDULE: Schedule = Schedule { rounds: 16, population_factor: 3.0 };
/// For candidates that each need a training, or a program of their own.
const SMALL_SCHEDULE: Schedule = Schedule { rounds: 8, population_factor: 1.2 };
const MAX_POPULATION: f64 = 500.0;
/// The last round's candidates, as a share of the first's. They play that much longer.
const LAST_POPULATION_SHARE: f64 = 0.2;
/// The share of the budget that the play-off gets.
const PLAY_OFF_SHARE: f64 = 0.25;
/// How many candidates take part in each stage of the play-off.
const PLAY_OFF_SIZES: [usize; 2] = [3, 2];

/// A value for every key.
pub(super) type Candidate = Vec<Value>;
/// Candidates that meet the same new deals.
pub(super) type Group = Vec<Candidate>;
/// For each candidate of a group, its figure, of which more is better. It has none if it cannot
/// play.
pub(super) type Figures = Vec<Option<f64>>;
/// Lets each group play so many deals.
pub(super) type Evaluate<'a> = dyn FnMut(&[Group], u64) -> Result<Vec<Figures>, Error> + 'a;

struct Schedule {
    rounds: u64,
    /// The first round's candidates, as a multiple of the square root of the budget.
    population_factor: f64,
}

/// What to search.
pub(super) struct SearchOptions<'a> {
    pub keys: &'a [TunedKey],
    pub start: Option<Candidate>,
    /// The most deals to spend, counted for each candidate that meets them.
    pub budget: u64,
    pub is_slow_to_start: bool,
    pub seed: u64,
}

/// What a search found. Its figures are biased by selection, and only show its history.
pub(super) struct SearchResult {
    pub winner: Candidate,
    pub spent: u64,
    pub history: Vec<GroupMean>,
    /// For each key, how much is lost in the worst part of its range.
    pub losses: Vec<f64>,
}

/// How one group of a round did.
pub(super) struct GroupMean {
    /// The deals spent by the end of its round.
    pub spent: u64,
    pub figure: f64,
}

struct Finalist {
    candidate: Candidate,
    /// The sum of its figure over its deals.
    total: f64,
}

struct Search<'a, 'e> {
    keys: &'a [TunedKey],
    evaluate: &'a mut Evaluate<'e>,
    rng: Rng,
    spent: u64,
    measurements: Vec<Measurement>,
    history: Vec<GroupMean>,
}

pub(super) fn search(
    options: SearchOptions,
    evaluate: &mut Evaluate,
) -> Result<SearchResult, Error> {
    let SearchOptions { keys, start, budget, is_slow_to_start, seed } = options;
    let rng = Rng::from_seed(seed);
    let mut search =
        Search { keys, evaluate, rng, spent: 0, measurements: Vec::new(), history: Vec::new() };

    let least_for_play_off = (PLAY_OFF_SIZES[0] * PLAY_OFF_SIZES.len()) as u64;
    let for_rounds = budget - least_for_play_off.max((PLAY_OFF_SHARE * budget as f64) as u64);
    let schedule = if is_slow_to_start { SMALL_SCHEDULE } else { DEFAULT_SCHEDULE };
    let population = schedule.population_factor * (budget as f64).sqrt();
    let population = population.min(for_rounds as f64 / 4.0).min(MAX_POPULATION);

    // A start outside the ranges takes no part.
    let start_point = start.as_ref().and_then(|start| search.point_of(start));
    let start = start.filter(|_| start_point.is_some());
    let ranked = search.rounds(start_point, schedule.rounds, population, for_rounds)?;

    let centre = candidates::centre(keys, &ranked);
    let others = std::iter::once(&centre).chain(&ranked).map(|point| search.candidate_at(point));
    let finalists = start.into_iter().chain(others).unique().collect();
    let winner = search.play_off(finalists, budget)?;

    let winning_point = search.point_of(&winner).unwrap_or(centre);
    let losses = importance::worst_losses(&winning_point, keys, &search.measurements);
    Ok(SearchResult { winner, spent: search.spent, history: search.history, losses })
}

impl Search<'_, '_> {
    /// Returns the last round's candidates, the best first.
    fn rounds(
        &mut self,
        start: Option<Point>,
        rounds: u64,
        first_population: f64,
        budget: u64,
    ) -> Result<Vec<Point>, Error> {
        let mut ranked = Vec::new();
        for round in 0..rounds {
            let share = libm::pow(LAST_POPULATION_SHARE, round as f64 / (rounds - 1) as f64);
            let count = ((first_population * share).ceil() as usize).next_multiple_of(GROUP_SIZE);
            let deals_left = (budget - self.spent) / count as u64;
            if deals_left == 0 {
                break;
            }

            let points = if round == 0 {
                candidates::first_round(self.keys, start.as_ref(), count, &mut self.rng)
            } else {
                candidates::next_round(self.keys, &ranked, count, &mut self.rng)
            };
            let rounds_left = rounds - round;
            let deals = ((deals_left + rounds_left / 2) / rounds_left).max(1);
            ranked = self.round(points, deals)?;
        }

        Ok(ranked)
    }

    /// Returns the candidates, the best first.
    fn round(&mut self, mut points: Vec<Point>, deals: u64) -> Result<Vec<Point>, Error> {
        self.rng.shuffle(&mut points);
        let candidates: Vec<_> = points.iter().map(|point| self.candidate_at(point)).collect();
        let groups: Vec<_> = candidates.chunks(GROUP_SIZE).collect();
        let figures = self.play(&groups, deals)?;
        for (group, figures) in groups.iter().zip(&figures) {
            self.record(group, figures, deals);
        }

        let mut rated: Vec<_> = without_deal_effects(&figures).into_iter().zip(points).collect();
        rated.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        Ok(rated.into_iter().map(|(_, point)| point).collect())
    }

    fn record(&mut self, candidates: &[Candidate], figures: &Figures, deals: u64) {
        let Some(figure) = mean(&known(figures)) else { return };
        let group = self.history.len();
        self.history.push(GroupMean { spent: self.spent, figure });

        for (candidate, &figure) in candidates.iter().zip(figures) {
            if let (Some(point), Some(figure)) = (self.point_of(candidate), figure) {
                self.measurements.push(Measurement { point, group, deals, figure });
            }
        }
    }

    /// Spends what is left of `budget`, and returns the winner.
    fn play_off(&mut self, candidates: Group, budget: u64) -> Result<Candidate, Error> {
        let mut finalists: Vec<_> =
            candidates.into_iter().map(|candidate| Finalist { candidate, total: 0.0 }).collect();
        for (stage, size) in PLAY_OFF_SIZES.into_iter().enumerate() {
            finalists.truncate(size);
            let stages_left = PLAY_OFF_SIZES.len() - stage;
            let deals = (budget - self.spent) / (stages_left * finalists.len()) as u64;
            let group: Group = finalists.iter().map(|one| one.candidate.clone()).collect();

            let figures = self.play(&[&group], deals)?.remove(0);
            for (finalist, figure) in finalists.iter_mut().zip(figures) {
                finalist.total += deals as f64 * figure.unwrap_or(f64::NEG_INFINITY);
            }
            // Among equals the earlier leads, so the start keeps its place.
            finalists.sort_by(|one, other| other.total.total_cmp(&one.total));
        }

        Ok(finalists.remove(0).candidate)
    }

    /// Equal candidates of one group share their games.
    fn play(&mut self, groups: &[&[Candidate]], deals: u64) -> Result<Vec<Figures>, Error> {
        let played: Vec<Group> =
            groups.iter().map(|group| group.iter().unique().cloned().collect()).collect();
        let figures = (self.evaluate)(&played, deals)?;
        self.spent += deals * played.iter().map(Vec::len).sum::<usize>() as u64;

        let mut all = Vec::new();
        for ((group, played), figures) in groups.iter().zip(&played).zip(&figures) {
            let figure = |candidate| figures[played.iter().position(|one| one == candidate)?];
            all.push(group.iter().map(figure).collect());
        }
        Ok(all)
    }

    fn candidate_at(&self, point: &Point) -> Candidate {
        self.keys.iter().zip(point).map(|(key, &position)| key.value_at(position)).collect()
    }

    fn point_of(&self, candidate: &[Value]) -> Option<Point> {
        self.keys.iter().zip(candidate).map(|(key, value)| key.position_of(value)).collect()
    }
}

/// Each figure less the effect of its group's deals. One that cannot play is the worst.
///
/// A group's mean is also high when it has good candidates. So only as much of it is put down to
/// the deals as the means vary more than the figures within a group would explain.
fn without_deal_effects(groups: &[Figures]) -> Vec<f64> {
    let means: Figures = groups.iter().map(|group| mean(&known(group))).collect();
    let variances: Vec<_> = groups.iter().filter_map(|group| variance(&known(group))).collect();
    let explained = match (mean(&variances), variance(&known(&means))) {
        (Some(within), Some(between)) if between > 0.0 => within / GROUP_SIZE as f64 / between,
        _ => 0.0,
    };
    let deal_share = (1.0 - explained).max(0.0);

    let mut adjusted = Vec::new();
    for (group, mean) in groups.iter().zip(means) {
        for figure in group {
            adjusted.push(match (figure, mean) {
                (Some(figure), Some(mean)) => figure - deal_share * mean,
                _ => f64::NEG_INFINITY,
            });
        }
    }
    adjusted
}

fn known(figures: &Figures) -> Vec<f64> {
    figures.iter().flatten().copied().collect()
}

fn mean(numbers: &[f64]) -> Option<f64> {
    let sum = numbers.iter().fold(0.0, |sum, number| sum + number);
    (!numbers.is_empty()).then(|| sum / numbers.len() as f64)
}

fn variance(numbers: &[f64]) -> Option<f64> {
    let mean = mean(numbers).filter(|_| numbers.len() > 1)?;
    let squares: f64 = numbers.iter().map(|number| (number - mean) * (number - mean)).sum();
    Some(squares / (numbers.len() - 1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_loses_the_effect_of_its_deals_but_not_that_of_its_candidates() {
        let lucky =
            without_deal_effects(&[vec![Some(1.0), Some(2.0)], vec![Some(100.0), Some(103.0)]]);
        assert!(lucky[2] < lucky[0] && lucky[1] < lucky[3], "{lucky:?}");

        let even =
            without_deal_effects(&[vec![Some(0.0), Some(9.0)], vec![Some(1.0), Some(10.0), None]]);
        assert_eq!(even, [0.0, 9.0, 1.0, 10.0, f64::NEG_INFINITY]);
    }
}
