//! Which candidates play, and for how long. It knows nothing of games.
//!
//! Each round, a surrogate of all trials so far proposes candidates. They meet the same new deals,
//! and only the better ones play on. A play-off among the best, and the start, ends the search.

use crate::model::{Error, Rng, Value};
use crate::spec::TunedKey;
use crate::stats::{Point, Shape, Surrogate, Trial};

const ROUNDS: u64 = 12;
const CANDIDATES: u64 = 16;
/// The first round has this many times the candidates, spread over all the ranges.
const FIRST_ROUND_SIZE: u64 = 2;
/// One in this many plays on in a round's second heat, on this many times the deals.
const SURVIVORS_ONE_IN: usize = 4;
const SECOND_HEAT_LENGTH: u64 = 2;
/// The share of the budget that the play-off gets, and how many take part in each of its heats.
const PLAY_OFF_SHARE: f64 = 0.2;
const PLAY_OFF: [usize; 3] = [8, 4, 2];
/// What uncertainty is worth in the first round of proposals, and in the last.
const DARING: [f64; 2] = [2.0, 1.0];
/// Proposals are picked from changes to the best few, made in a few generations.
const PARENTS: usize = 6;
const GENERATIONS: usize = 4;
const CHILDREN: usize = 80;
/// How far a change may go, as shares of a range.
const STRIDES: [f64; 4] = [0.04, 0.15, 0.4, 1.0];
/// Fitting the surrogate's shape costs the cube of the trials. It is done with care while they are
/// few, and then only when they have grown by this factor.
const FEW_TRIALS: usize = 80;
const REFIT_GROWTH: f64 = 1.4;
/// The positions at which a key is tried, to see how much it matters.
const PROBES: u32 = 24;

/// Plays candidates on the same new deals, and gives each one's figure, of which more is better.
/// A candidate that cannot play has none.
pub(super) type Play<'a> = dyn FnMut(&[&[Value]], u64) -> Result<Vec<Option<f64>>, Error> + 'a;

/// What a search found. Its figures flatter the winner, so they serve only to show its course.
pub(super) struct Findings {
    pub winner: Vec<Value>,
    /// For each trial: the deals that had been spent in all, and its figure.
    pub course: Vec<(u64, f64)>,
    /// For each key, how much the surrogate expects to lose at its worst value.
    pub stakes: Vec<f64>,
}

struct Search<'a, 'p> {
    keys: &'a [TunedKey],
    play: &'a mut Play<'p>,
    rng: Rng,
    values: Vec<Vec<Value>>,
    points: Vec<Point>,
    refused: Vec<usize>,
    trials: Vec<Trial>,
    course: Vec<(u64, f64)>,
    shape: Shape,
    /// How many trials there were when the shape was last fitted.
    fitted_to: usize,
    /// The deals of a round's first heat.
    usual_deals: u64,
    heats: usize,
    spent: u64,
}

/// Spends at most `budget` deals, counted for each candidate that meets them.
pub(super) fn search(
    keys: &[TunedKey],
    start: Option<Vec<Value>>,
    budget: u64,
    seed: u64,
    play: &mut Play,
) -> Result<Findings, Error> {
    let for_rounds = (budget as f64 * (1.0 - PLAY_OFF_SHARE)) as u64;
    let heats_per_round = 1.0 + SECOND_HEAT_LENGTH as f64 / SURVIVORS_ONE_IN as f64;
    let entries = (for_rounds as f64 / heats_per_round) as u64;
    let count = (entries / 6).clamp(4, CANDIDATES);
    let usual_deals = (entries / (count * (ROUNDS + FIRST_ROUND_SIZE - 1))).max(1);

    let mut search = Search {
        keys,
        play,
        rng: Rng::from_seed(seed),
        values: Vec::new(),
        points: Vec::new(),
        refused: Vec::new(),
        trials: Vec::new(),
        course: Vec::new(),
        shape: Shape::new(keys.iter().map(TunedKey::is_choice).collect()),
        fitted_to: 0,
        usual_deals,
        heats: 0,
        spent: 0,
    };
    let start = start.and_then(|values| search.enter(values));

    let spread = search.spread_out((count * FIRST_ROUND_SIZE) as usize - start.iter().len());
    search.round(start.into_iter().chain(spread).collect())?;
    let round_cost = (heats_per_round * (count * usual_deals) as f64) as u64;
    while search.spent + round_cost <= for_rounds {
        let progress = search.spent as f64 / for_rounds as f64;
        let daring = DARING[0] + (DARING[1] - DARING[0]) * progress;
        let proposed = search.propose(count as usize, daring);
        search.round(proposed)?;
    }

    let winner = search.play_off(start, budget)?;
    Ok(search.findings(winner))
}

impl Search<'_, '_> {
    /// The number of the candidate with these values, unless they lie outside the ranges.
    fn enter(&mut self, values: Vec<Value>) -> Option<usize> {
        let positions = self.keys.iter().zip(&values).map(|(key, value)| key.position_of(value));
        let point: Point = positions.collect::<Option<_>>()?;

        let known = self.points.iter().position(|known| *known == point);
        Some(known.unwrap_or_else(|| {
            self.values.push(values);
            self.points.push(point);
            self.points.len() - 1
        }))
    }

    fn enter_at(&mut self, point: &Point) -> Option<usize> {
        let known = self.points.iter().position(|known| known == point);
        let values = self.keys.iter().zip(point).map(|(key, &at)| key.value_at(at));
        known.or_else(|| self.enter(values.collect()))
    }

    /// A Latin hypercube: each key's range is cut into `count` parts, and each part is used once.
    fn spread_out(&mut self, count: usize) -> Vec<usize> {
        let mut points = vec![Point::new(); count];
        for _ in self.keys {
            let mut parts: Vec<_> = (0..count).collect();
            self.rng.shuffle(&mut parts);
            for (point, part) in points.iter_mut().zip(parts) {
                point.push((part as f64 + self.rng.unit()) / count as f64);
            }
        }

        points.iter().filter_map(|point| self.enter_at(point)).collect()
    }

    fn round(&mut self, mut entrants: Vec<usize>) -> Result<(), Error> {
        let seats = entrants.len() as u64;
        entrants.sort_unstable();
        entrants.dedup();

        // Where there are few values to choose from, each gets more deals.
        let deals = self.usual_deals * seats / entrants.len() as u64;
        self.heat(&entrants, deals)?;
        if self.trials.len() as f64 >= REFIT_GROWTH * self.fitted_to as f64 {
            let is_cheap = self.trials.len() <= FEW_TRIALS;
            for &step in if is_cheap { &[1.0, 1.0, 0.5][..] } else { &[0.6] } {
                self.shape.improve(&self.points, &self.trials, step);
            }
            self.fitted_to = self.trials.len();
        }

        let survivors = entrants.len() / SURVIVORS_ONE_IN;
        if survivors < 2 {
            return Ok(());
        }
        self.heat(&self.best_of(entrants, survivors), deals * SECOND_HEAT_LENGTH)
    }

    fn heat(&mut self, entrants: &[usize], deals: u64) -> Result<(), Error> {
        let values: Vec<_> = entrants.iter().map(|&entrant| &self.values[entrant][..]).collect();
        let figures = (self.play)(&values, deals)?;
        self.spent += deals * entrants.len() as u64;
        self.heats += 1;

        // One that cannot play counts as the worst so far, which steers the search away from it.
        let known = self.trials.iter().map(|trial| trial.figure);
        let worst = known.chain(figures.iter().flatten().copied()).reduce(f64::min).unwrap_or(0.0);
        let weight = deals as f64 / self.usual_deals as f64;
        for (&candidate, figure) in entrants.iter().zip(figures) {
            self.refused.extend(figure.is_none().then_some(candidate));
            self.course.extend(figure.map(|figure| (self.spent, figure)));
            let figure = figure.unwrap_or(worst);
            self.trials.push(Trial { candidate, heat: self.heats, weight, figure });
        }
        Ok(())
    }

    fn surrogate(&self) -> Surrogate<'_> {
        Surrogate::new(&self.shape, &self.points, &self.trials)
    }

    /// The best first. Among equals the earliest leads, so the start keeps its place.
    fn best_of(&self, candidates: Vec<usize>, count: usize) -> Vec<usize> {
        let surrogate = self.surrogate();
        let merit = |candidate: usize| match self.refused.contains(&candidate) {
            true => f64::NEG_INFINITY,
            false => surrogate.merit(&self.points[candidate]),
        };

        let mut ranked: Vec<_> = candidates.into_iter().map(|one| (merit(one), one)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().take(count).map(|(_, candidate)| candidate).collect()
    }

    /// The point that looks best, and others that may turn out better.
    fn propose(&mut self, count: usize, daring: f64) -> Vec<usize> {
        let leaders = self.best_of((0..self.points.len()).collect(), PARENTS);
        let surrogate = Surrogate::new(&self.shape, &self.points, &self.trials);
        let rate = |point: Point| (surrogate.merit(&point), point);
        let mut offers: Vec<_> =
            leaders.iter().map(|&one| rate(self.points[one].clone())).collect();

        for _ in 0..GENERATIONS {
            let parents = offers.len().min(PARENTS) as u32;
            for _ in 0..CHILDREN {
                let parent = &offers[self.rng.below(parents) as usize].1;
                let child = changed(self.keys, parent, &mut self.rng);
                if offers.iter().all(|offer| offer.1 != child) {
                    offers.push(rate(child));
                }
            }
            offers.sort_by(|a, b| b.0.total_cmp(&a.0));
        }

        let offers: Vec<_> = offers.into_iter().map(|offer| offer.1).collect();
        let chosen = surrogate.choose(&offers, count, daring);
        chosen.into_iter().filter_map(|index| self.enter_at(&offers[index])).collect()
    }

    /// Spends what is left of `budget`, and returns the winner.
    fn play_off(&mut self, start: Option<usize>, budget: u64) -> Result<usize, Error> {
        let mut field = self.propose(PLAY_OFF[0] - 1, DARING[1] / 2.0);
        field.extend(start.filter(|start| !field.contains(start)));

        for (heat, size) in PLAY_OFF.into_iter().enumerate() {
            field = self.best_of(field, size);
            let share = budget.saturating_sub(self.spent) / (PLAY_OFF.len() - heat) as u64;
            if let deals @ 1.. = share / field.len() as u64 {
                self.heat(&field, deals)?;
            }
        }

        let tried = self.trials.iter().map(|trial| trial.candidate).collect();
        Ok(self.best_of(tried, 1)[0])
    }

    fn findings(self, winner: usize) -> Findings {
        let (surrogate, best) = (self.surrogate(), &self.points[winner]);
        let stake = |(index, key): (usize, &TunedKey)| {
            let figure_at = |probe: u32| {
                let mut point = best.clone();
                point[index] = snapped(key, f64::from(probe) / f64::from(PROBES));
                surrogate.figure(&point)
            };
            let worst = (0..=PROBES).map(figure_at).fold(f64::INFINITY, f64::min);
            (surrogate.figure(best) - worst).max(0.0)
        };

        let stakes = self.keys.iter().enumerate().map(stake).collect();
        Findings { winner: self.values[winner].clone(), stakes, course: self.course }
    }
}

/// A point near `parent`, with one key changed or several.
fn changed(keys: &[TunedKey], parent: &Point, rng: &mut Rng) -> Point {
    let (stride, share) = (rng.pick(&STRIDES), rng.pick(&[0.0, 0.3, 1.0]));
    let surely = rng.below(keys.len() as u32) as usize;

    let mut child = parent.clone();
    for (index, (key, position)) in keys.iter().zip(&mut child).enumerate() {
        if index == surely || rng.unit() < share {
            let moved = match key.is_choice() && (index == surely || rng.unit() < stride) {
                true => rng.unit(),
                false if key.is_choice() => *position,
                false => *position + stride * (2.0 * rng.unit() - 1.0),
            };
            *position = snapped(key, moved.clamp(0.0, 1.0));
        }
    }

    child
}

/// The position of the value that `position` stands for.
fn snapped(key: &TunedKey, position: f64) -> f64 {
    key.position_of(&key.value_at(position)).unwrap_or(position)
}
