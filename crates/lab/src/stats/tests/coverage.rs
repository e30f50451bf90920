//! One seeded simulation of every kind of interval. `../README.md` shows its table.

use arena_core::model::Rng;

use crate::spec::{Measure, Scoring};
use crate::stats::interval::distribution::normal_quantile;
use crate::stats::interval::proportion::wilson;
use crate::stats::*;

/// So many true rates lie evenly from 1% to 99%. Coverage jumps from rate to rate, so the mean of
/// a few would depend on which they are.
const RATES: u32 = 480;
/// Each number of deals, with the trials at each rate.
const DEALS: [(usize, u32); 7] =
    [(2, 20), (3, 20), (5, 20), (10, 20), (30, 20), (100, 20), (1000, 15)];
/// Luck comes in so many equally likely levels.
const LEVELS: usize = 32;

/// One simulated run: each interval with its true value.
type Trial = Box<dyn Fn(&mut Rng, usize) -> Vec<Found>>;

struct Found {
    estimate: Estimate,
    truth: f64,
    /// The width of the interval that takes the measured variance as it is, if there is one.
    plain_width: Option<f64>,
}

fn found(estimate: Estimate, truth: f64) -> Vec<Found> {
    vec![Found { estimate, truth, plain_width: None }]
}

/// The width that takes the measured variance of a share as it is. With `as_points` it is that of
/// a t interval, and else of Wilson's.
fn plain_width(ratio: &Ratio, max: f64, as_points: bool) -> Option<f64> {
    let share = ratio.value()? / max;
    let error = ratio.standard_error().unwrap_or(0.0) / max;
    if as_points && error > 0.0 {
        return ratio.mean().map(|value| Some(value / max)).clamp(0.0, 1.0).width();
    }

    let is_measured = error > 0.0 && ratio.y > ratio.deals;
    let size =
        if is_measured { share * (1.0 - share) / (error * error) } else { ratio.deals as f64 };
    wilson(share, size).width()
}

fn uniform(rng: &mut Rng) -> f64 {
    f64::from(rng.next_u32()) / 2_f64.powi(32)
}

fn wins(rng: &mut Rng, chance: f64, games: i64) -> i64 {
    (0..games).map(|_| i64::from(uniform(rng) < chance)).sum()
}

/// The wins of a pair of games, given its `luck`. With `split` 0 they are independent, and with 1
/// they split as often as the rate allows.
fn pair(luck: f64, rate: f64, split: f64) -> i64 {
    let splits = 2.0 * ((1.0 - split) * rate * (1.0 - rate) + split * rate.min(1.0 - rate));
    i64::from(luck < rate + splits / 2.0) + i64::from(luck < rate - splits / 2.0)
}

/// The chance to win by the luck of the seed and of the deal, which are normal in the log of the
/// odds with these standard deviations. Its mean is `rate`.
fn chances(rate: f64, seed_luck: f64, deal_luck: f64) -> Vec<[f64; LEVELS]> {
    let luck: [f64; LEVELS] =
        std::array::from_fn(|at| normal_quantile((at as f64 + 0.5) / LEVELS as f64));
    let table = |centre: f64| -> Vec<_> {
        let chance =
            |seed, deal| 1.0 / (1.0 + libm::exp(-centre - seed * seed_luck - deal * deal_luck));
        luck.iter().map(|&seed| luck.map(|deal| chance(seed, deal))).collect()
    };

    let mut low = -20.0;
    let mut high = 20.0;
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        let mean = table(middle).as_flattened().iter().sum::<f64>() / (LEVELS * LEVELS) as f64;
        if mean < rate {
            low = middle;
        } else {
            high = middle;
        }
    }
    table(low)
}

fn level(rng: &mut Rng) -> usize {
    rng.below(LEVELS as u32) as usize
}

/// The win rate of deals of `games` games, or with `as_score` the score.
fn cell(rate: f64, games: i64, as_score: bool, deal: impl Fn(&mut Rng) -> i64 + 'static) -> Trial {
    let max = if as_score { 2 } else { 1 };
    Box::new(move |rng, deals| {
        let mut ratio = Ratio::default();
        for _ in 0..deals {
            ratio.add(max * deal(rng), games);
        }
        let estimate = if as_score { ratio.points(2.0) } else { ratio.rate(1.0) };
        vec![Found {
            estimate,
            truth: rate,
            plain_width: plain_width(&ratio, max as f64, as_score),
        }]
    })
}

fn single(rate: f64, as_score: bool) -> Trial {
    cell(rate, 1, as_score, move |rng| wins(rng, rate, 1))
}

fn paired(rate: f64, split: f64, as_score: bool) -> Trial {
    cell(rate, 2, as_score, move |rng| pair(uniform(rng), rate, split))
}

fn pooled(rate: f64, deal_luck: f64) -> Trial {
    let chances = chances(rate, 0.0, deal_luck)[0];
    cell(rate, 12, false, move |rng| {
        let chance = chances[level(rng)];
        wins(rng, chance, 12)
    })
}

fn pooled_pairs(rate: f64) -> Trial {
    cell(rate, 12, true, move |rng| (0..6).map(|_| pair(uniform(rng), rate, 0.98)).sum())
}

/// The wins of each of `seeds` trained agents in each deal.
fn trained(
    rng: &mut Rng,
    chances: &[[f64; LEVELS]],
    seeds: usize,
    deals: &[usize],
) -> Vec<Vec<i64>> {
    let agent = |_| {
        let own = chances[level(rng)];
        deals.iter().map(|&deal| wins(rng, own[deal], 1)).collect()
    };
    (0..seeds).map(agent).collect()
}

fn sample_of(agents: &[Vec<i64>]) -> Sample {
    let mut sample = Sample::default();
    for agent in agents {
        let mut ratio = Ratio::default();
        for &won in agent {
            ratio.add(won, 1);
        }
        sample.add(&ratio);
    }
    sample
}

fn total(agents: &[Vec<i64>], deal: usize) -> (i64, i64) {
    (agents.iter().map(|agent| agent[deal]).sum(), agents.len() as i64)
}

fn over(rate: f64, seeds: usize, seed_luck: f64, deal_luck: f64) -> Trial {
    let chances = chances(rate, seed_luck, deal_luck);
    let scoring = Scoring::solo(&["completed", "died"]);
    Box::new(move |rng, deals| {
        let luck: Vec<_> = (0..deals).map(|_| level(rng)).collect();
        let agents = trained(rng, &chances, seeds, &luck);
        let mut whole = Ratio::default();
        for deal in 0..deals {
            let (won, games) = total(&agents, deal);
            whole.add(won, games);
        }

        let measure = Measure::Rate(arena_core::model::Ending::WIN);
        found(measure.estimator(&scoring).estimate_over(&whole, &[sample_of(&agents)], false), rate)
    })
}

/// The rate of the other side of a comparison, a little nearer to a half.
fn rival(rate: f64) -> f64 {
    0.9 * rate + 0.05
}

fn difference_of_pairs(rate: f64, split: f64) -> Trial {
    Box::new(move |rng, deals| {
        let mut sums = Differences::default();
        for _ in 0..deals {
            sums.add(PairedDeal::new(
                [rate, rival(rate)].map(|rate| (pair(uniform(rng), rate, split), 2)),
            ));
        }
        found(sums.difference(ALPHA, Some(1.0), false).estimate, rate - rival(rate))
    })
}

/// Each side has `cells` cells, which are a sample of seeds if these have any luck.
fn difference(rate: f64, cells: usize, seed_luck: f64) -> Trial {
    let chances = [rate, rival(rate)].map(|rate| chances(rate, seed_luck, 1.0));
    Box::new(move |rng, deals| {
        let luck: Vec<_> = (0..deals).map(|_| level(rng)).collect();
        let sides = chances.each_ref().map(|chances| trained(rng, chances, cells, &luck));
        let mut sums = if cells > 1 { Differences::pooled() } else { Differences::default() };
        for deal in 0..deals {
            sums.add(PairedDeal::new(sides.each_ref().map(|side| total(side, deal))));
        }

        if seed_luck > 0.0 {
            sums.add_samples(&sides.each_ref().map(|side| sample_of(side)));
        }
        found(sums.difference(ALPHA, Some(1.0), false).estimate, rate - rival(rate))
    })
}

/// Three players, of which the first scores `rate` against the two others. In a share of the
/// deals, all pairings have the same luck.
fn rating(rate: f64, split: f64, shared: f64) -> Trial {
    let lead = elo::from_score(rate).unwrap();
    let truths = [2.0 * lead / 3.0, -lead / 3.0, -lead / 3.0];
    let cells = [([0, 1], rate), ([0, 2], rate), ([1, 2], 0.5)];
    Box::new(move |rng, deals| {
        let deal = |_| {
            let common = (uniform(rng) < shared).then(|| uniform(rng));
            cells.map(|(_, rate)| pair(common.unwrap_or_else(|| uniform(rng)), rate, split))
        };
        let played: Vec<_> = (0..deals).map(deal).collect();
        let pairings = [0, 1, 2].map(|cell| {
            let mut points = Ratio::default();
            for deal in &played {
                points.add(deal[cell], 2);
            }
            Pairing {
                players: cells[cell].0,
                points,
                max_points: 1.0,
                games_per_deal: 2,
                exact: false,
            }
        });

        let mut ratings = Ratings::fit(3, &pairings);
        for deal in &played {
            let mut residuals = [0.0; 3];
            for (cell, &points) in deal.iter().enumerate() {
                ratings.add_residuals(&mut residuals, cell, points, 2);
            }
            ratings.add_deal(&residuals);
        }
        ratings
            .estimates()
            .into_iter()
            .zip(truths)
            .flat_map(|(it, truth)| found(it, truth))
            .collect()
    })
}

type Kind = (&'static str, fn(f64) -> Trial);

const KINDS: &[Kind] = &[
    ("Single games, rate", |rate| single(rate, false)),
    ("Single games, score", |rate| single(rate, true)),
    ("Pairs, rate, independent", |rate| paired(rate, 0.0, false)),
    ("Pairs, rate, mostly split", |rate| paired(rate, 0.8, false)),
    ("Pairs, rate, nearly always split", |rate| paired(rate, 0.98, false)),
    ("Pairs, score, independent", |rate| paired(rate, 0.0, true)),
    ("Pairs, score, mostly split", |rate| paired(rate, 0.8, true)),
    ("Pairs, score, nearly always split", |rate| paired(rate, 0.98, true)),
    ("Pooled, 12 independent cells", |rate| pooled(rate, 0.0)),
    ("Pooled, 12 cells, deal luck 1", |rate| pooled(rate, 1.0)),
    ("Pooled, 6 cells, nearly always split", pooled_pairs),
    ("Over 2 seeds, seed luck 1", |rate| over(rate, 2, 1.0, 0.0)),
    ("Over 5 seeds, seed luck 1", |rate| over(rate, 5, 1.0, 0.0)),
    ("Over 5 seeds, seed luck ½, deal luck 1", |rate| over(rate, 5, 0.5, 1.0)),
    ("Difference, single games, deal luck 1", |rate| difference(rate, 1, 0.0)),
    ("Difference, independent pairs", |rate| difference_of_pairs(rate, 0.0)),
    ("Difference, nearly always split", |rate| difference_of_pairs(rate, 0.98)),
    ("Difference, 4 pooled cells, deal luck 1", |rate| difference(rate, 4, 0.0)),
    ("Difference, over 3 seeds, both lucks 1", |rate| difference(rate, 3, 1.0)),
    ("Rating, independent", |rate| rating(rate, 0.0, 0.0)),
    ("Rating, half the deals alike for all", |rate| rating(rate, 0.0, 0.5)),
    ("Rating, nearly always split", |rate| rating(rate, 0.98, 0.0)),
];

/// The share of intervals that hold the truth, and their width over that of the plain ones.
fn measure(scenarios: &[Trial], deals: usize, trials: u32, rng: &mut Rng) -> (f64, Option<f64>) {
    let mut hits = 0;
    let mut count = 0;
    let mut widths = 0.0;
    let mut plain_widths = 0.0;
    for scenario in scenarios {
        for Found { estimate, truth, plain_width } in (0..trials).flat_map(|_| scenario(rng, deals))
        {
            let lo = estimate.lo.unwrap();
            let hi = estimate.hi.unwrap();
            hits += u32::from(lo - 1e-9 <= truth && truth <= hi + 1e-9);
            count += 1;
            widths += hi - lo;
            plain_widths += plain_width.unwrap_or(0.0);
        }
    }

    (f64::from(hits) / f64::from(count), (plain_widths > 0.0).then(|| widths / plain_widths))
}

#[test]
#[ignore = "takes about 20 seconds"]
fn every_kind_of_interval_covers_the_truth() {
    let mut table = String::new();
    let mut failures = Vec::new();
    for (seed, (name, scenario)) in (0..).zip(KINDS) {
        let scenarios: Vec<_> = (0..RATES)
            .map(|at| scenario(0.01 + 0.98 * f64::from(at) / f64::from(RATES - 1)))
            .collect();
        let mut rng = Rng::from_seed(seed);
        let mut widest: Option<f64> = None;
        table += &format!("| {name} |");

        for (deals, trials) in DEALS {
            // Single games are cheap, so they get more trials.
            let trials =
                if name.starts_with("Single") && deals <= 100 { 5 * trials } else { trials };
            let (coverage, width) = measure(&scenarios, deals, trials, &mut rng);
            let width = width.filter(|_| deals >= 100);
            if coverage < 0.94 || width > Some(1.1) {
                failures.push(format!("{name}, {deals} deals: {coverage} at a width of {width:?}"));
            }
            widest = width.map(|width| width.max(widest.unwrap_or(0.0)));
            table += &format!(" {:.1} |", 100.0 * coverage);
        }
        table += &widest.map_or(" |\n".to_owned(), |width| format!(" {width:.2} |\n"));
    }

    println!("{table}");
    assert_eq!(failures, [""; 0]);
    let page = include_str!("../README.md");
    assert!(table.lines().all(|line| page.contains(line)), "the README needs this table");
}
