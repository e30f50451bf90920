//! Which candidates play, and for how long. It knows nothing of games.
//!
//! Many candidates play a few deals each, and the better ones breed the next round's. No one figure
//! says much, but the whole field moves to where the figures are good. A play-off ends the search.

use arena_core::model::{Error, Rng, Value};

use super::breeding::{self, Point};
use super::stakes::{self, Trial};
use crate::spec::TunedKey;

/// So many candidates meet the same deals. If a whole round did, it would be bred for those few.
const HEAT_SIZE: usize = 8;
const USUAL: Schedule = Schedule { rounds: 16, breadth: 3.0 };
/// For candidates that each need a training, or a program of their own.
const SPARING: Schedule = Schedule { rounds: 8, breadth: 1.2 };
const MAX_CANDIDATES: f64 = 500.0;
/// The last round's candidates, as a share of the first's. They play that much longer.
const NARROWING: f64 = 0.2;
/// The share of the budget that the play-off gets, and how many take part in each of its heats.
const PLAY_OFF_SHARE: f64 = 0.25;
const PLAY_OFF: [usize; 2] = [3, 2];

/// Candidates that meet the same new deals, each with a value for every key.
pub(super) type Heat = Vec<Vec<Value>>;
/// For each candidate of a heat, its figure, of which more is better. It has none if it cannot play.
pub(super) type Figures = Vec<Option<f64>>;
/// Plays heats of so many deals each.
pub(super) type Play<'a> = dyn FnMut(&[Heat], u64) -> Result<Vec<Figures>, Error> + 'a;

struct Schedule {
    rounds: u64,
    /// The first round's candidates, as a multiple of the square root of the budget.
    breadth: f64,
}

/// What to search.
pub(super) struct Task<'a> {
    pub keys: &'a [TunedKey],
    pub start: Option<Vec<Value>>,
    /// The most deals to spend, counted for each candidate that meets them.
    pub budget: u64,
    pub is_slow_to_start: bool,
    pub seed: u64,
}

/// What a search found. Its figures are no result, and serve only to show its course.
pub(super) struct Findings {
    pub winner: Vec<Value>,
    pub spent: u64,
    /// For each heat of the rounds: the deals spent by the end of its round, and its mean figure.
    pub course: Vec<(u64, f64)>,
    /// For each key, how much is lost in the worst part of its range.
    pub stakes: Vec<f64>,
}

struct Search<'a, 'p> {
    keys: &'a [TunedKey],
    play: &'a mut Play<'p>,
    rng: Rng,
    spent: u64,
    trials: Vec<Trial>,
    course: Vec<(u64, f64)>,
}

pub(super) fn search(task: Task, play: &mut Play) -> Result<Findings, Error> {
    let Task { keys, budget, .. } = task;
    let rng = Rng::from_seed(task.seed);
    let mut search = Search { keys, play, rng, spent: 0, trials: Vec::new(), course: Vec::new() };

    let least_for_play_off = (PLAY_OFF[0] * PLAY_OFF.len()) as u64;
    let for_rounds = budget - least_for_play_off.max((PLAY_OFF_SHARE * budget as f64) as u64);
    let Schedule { rounds, breadth } = if task.is_slow_to_start { SPARING } else { USUAL };
    let widest = (breadth * (budget as f64).sqrt()).min(for_rounds as f64 / 4.0);

    // A start outside the ranges takes no part.
    let start_point = task.start.as_ref().and_then(|values| search.point_of(values));
    let start = task.start.filter(|_| start_point.is_some());
    let ranked = search.rounds(start_point, rounds, widest.min(MAX_CANDIDATES), for_rounds)?;

    let centre = breeding::centre(keys, &ranked);
    let others = std::iter::once(&centre).chain(&ranked).map(|point| search.values_at(point));
    let finalists = distinct(start.into_iter().chain(others));
    let winner = search.play_off(finalists, budget)?;

    let stakes = stakes::at(&search.point_of(&winner).unwrap_or(centre), keys, &search.trials);
    Ok(Findings { winner, spent: search.spent, course: search.course, stakes })
}

impl Search<'_, '_> {
    /// Returns the last round's candidates, the best first.
    fn rounds(
        &mut self,
        start: Option<Point>,
        rounds: u64,
        widest: f64,
        budget: u64,
    ) -> Result<Vec<Point>, Error> {
        let mut ranked = Vec::new();
        for round in 0..rounds {
            let wanted = widest * libm::pow(NARROWING, round as f64 / (rounds - 1) as f64);
            let count = (wanted.ceil() as usize).next_multiple_of(HEAT_SIZE);
            let deals_left = (budget - self.spent) / count as u64;
            let rounds_left = rounds - round;
            if deals_left == 0 {
                break;
            }

            let points = match round {
                0 => breeding::first_round(self.keys, start.as_ref(), count, &mut self.rng),
                _ => breeding::next_round(self.keys, &ranked, count, &mut self.rng),
            };
            ranked = self.round(points, ((deals_left + rounds_left / 2) / rounds_left).max(1))?;
        }

        Ok(ranked)
    }

    /// Returns the candidates, the best first.
    fn round(&mut self, mut points: Vec<Point>, deals: u64) -> Result<Vec<Point>, Error> {
        self.rng.shuffle(&mut points);
        let values: Vec<_> = points.iter().map(|point| self.values_at(point)).collect();
        let heats: Vec<_> = values.chunks(HEAT_SIZE).collect();
        let figures = self.play(&heats, deals)?;

        for (values, figures) in heats.iter().zip(&figures) {
            let heat = self.course.len();
            self.course.extend(mean(figures.iter().flatten().copied()).map(|it| (self.spent, it)));
            for (values, &figure) in values.iter().zip(figures) {
                let trial = |(point, figure)| Trial { point, heat, deals, figure };
                self.trials.extend(self.point_of(values).zip(figure).map(trial));
            }
        }

        Ok(best_first(without_luck(&figures).into_iter().zip(points).collect()))
    }

    /// Spends what is left of `budget`, and returns the winner.
    fn play_off(&mut self, finalists: Heat, budget: u64) -> Result<Vec<Value>, Error> {
        let mut field: Vec<_> = finalists.into_iter().map(|values| (0.0, values)).collect();
        for (stage, size) in PLAY_OFF.into_iter().enumerate() {
            field.truncate(size);
            let deals = (budget - self.spent) / ((PLAY_OFF.len() - stage) * field.len()) as u64;
            let heat: Heat = field.iter().map(|entry| entry.1.clone()).collect();

            for (entry, figure) in field.iter_mut().zip(self.play(&[&heat], deals)?.remove(0)) {
                entry.0 += deals as f64 * figure.unwrap_or(f64::NEG_INFINITY);
            }
            // Among equals the earlier leads, so the start keeps its place.
            field.sort_by(|a, b| b.0.total_cmp(&a.0));
        }

        Ok(field.remove(0).1)
    }

    /// Candidates of one heat that are alike share their games.
    fn play(&mut self, heats: &[&[Vec<Value>]], deals: u64) -> Result<Vec<Figures>, Error> {
        let played: Vec<_> = heats.iter().map(|heat| distinct(heat.iter().cloned())).collect();
        let figures = (self.play)(&played, deals)?;
        self.spent += deals * played.iter().map(Vec::len).sum::<usize>() as u64;

        let of_heat = |index: usize| {
            let figure =
                |values| figures[index][played[index].iter().position(|it| it == values)?];
            heats[index].iter().map(figure).collect()
        };
        Ok((0..heats.len()).map(of_heat).collect())
    }

    fn values_at(&self, point: &Point) -> Vec<Value> {
        self.keys.iter().zip(point).map(|(key, &position)| key.value_at(position)).collect()
    }

    fn point_of(&self, values: &[Value]) -> Option<Point> {
        self.keys.iter().zip(values).map(|(key, value)| key.position_of(value)).collect()
    }
}

/// Each figure less the luck of its heat's deals. One that cannot play is the worst.
///
/// A heat's mean is also high when it has good candidates. So only as much of it counts as luck as
/// the means vary more than the figures within a heat would explain.
fn without_luck(heats: &[Figures]) -> Vec<f64> {
    let figures = |heat: &Figures| heat.iter().flatten().copied().collect::<Vec<_>>();
    let means: Vec<_> = heats.iter().map(|heat| mean(figures(heat))).collect();
    let within = mean(heats.iter().filter_map(|heat| variance(&figures(heat))));
    let between = variance(&figures(&means)).filter(|&between| between > 0.0);
    let explained =
        within.zip(between).map(|(within, between)| within / HEAT_SIZE as f64 / between);
    let luck_share = (1.0 - explained.unwrap_or(0.0)).max(0.0);

    let entries = heats.iter().zip(means).flat_map(|(heat, mean)| {
        heat.iter().map(move |&figure| Some(figure? - luck_share * mean?))
    });
    entries.map(|merit| merit.unwrap_or(f64::NEG_INFINITY)).collect()
}

fn best_first(mut rated: Vec<(f64, Point)>) -> Vec<Point> {
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().map(|(_, point)| point).collect()
}

fn distinct(candidates: impl Iterator<Item = Vec<Value>>) -> Heat {
    let mut heat = Heat::new();
    for values in candidates {
        if !heat.contains(&values) {
            heat.push(values);
        }
    }

    heat
}

fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn variance(numbers: &[f64]) -> Option<f64> {
    let mean = mean(numbers.iter().copied()).filter(|_| numbers.len() > 1)?;
    let squares: f64 = numbers.iter().map(|number| (number - mean) * (number - mean)).sum();
    Some(squares / (numbers.len() - 1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heat_loses_its_luck_but_not_its_merit() {
        let lucky = without_luck(&[vec![Some(1.0), Some(2.0)], vec![Some(100.0), Some(103.0)]]);
        assert!(lucky[2] < lucky[0] && lucky[1] < lucky[3], "{lucky:?}");

        let even = without_luck(&[vec![Some(0.0), Some(9.0)], vec![Some(1.0), Some(10.0), None]]);
        assert_eq!(even, [0.0, 9.0, 1.0, 10.0, f64::NEG_INFINITY]);
    }
}
