//! Known values, and seeded simulations of what the intervals and tests promise.

mod coverage;
mod fastchess;

use arena_core::model::{Ending, Outcome, Record, Rng, Side, Team};

use super::interval::distribution::{sign_test, t_test, t95};
use super::*;
use crate::spec::{Figure, Measure, MeasurePlace, Scoring, Sprt, Stop};

impl Measure {
    fn estimator(self, scoring: &Scoring) -> Estimator {
        Figure::unlisted(self, scoring).estimator(scoring)
    }
}

fn scoring(is_match: bool) -> Scoring {
    if is_match {
        Scoring::for_points(["first", "second"])
    } else {
        Scoring::solo(&["completed", "died"])
    }
}

fn solo(won: bool, score: i32) -> Record {
    let outcome = Outcome::solo(if won { Ending::WIN } else { Ending::LOSS }, score, 10);
    Record { outcome, random: true, ..Record::default() }
}

fn tally_of<const N: usize>(deals: impl IntoIterator<Item = [Record; N]>) -> Tally {
    let mut tally = Tally::default();
    for deal in deals {
        tally.add(&deal);
    }
    tally
}

/// A pair of games worth `score` on average. A fifth are drawn, and the opening favours one side
/// by up to `bias`, so the two games are not independent.
fn pair(rng: &mut Rng, score: f64, bias: f64) -> [Record; 2] {
    let tilt = bias * (2.0 * rng.unit() - 1.0);
    [(0, tilt), (1, -tilt)].map(|(role, tilt)| {
        let winner = match rng.unit() {
            draw if draw < 0.2 => None,
            luck if luck < 0.1 + score + tilt => Some(Side::First),
            _ => Some(Side::Second),
        };
        let mut outcome = Outcome::duel(winner, 5 + rng.below(5));
        outcome.role = role;
        Record { outcome, random: true, ..Record::default() }
    })
}

fn published_rate(tally: &Tally, rate: f64, runs: Option<u64>) -> Verdict {
    let wins = Measure::Rate(Ending::WIN);
    compare_with_published(tally, &tally.ratio(wins), wins.estimator(&scoring(false)), rate, runs)
}

#[track_caller]
fn assert_close(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() - expected).abs() < 5e-5, "{found:?} is not {expected}");
}

/// Checks that about 95% of 2,000 intervals hold the truth.
#[track_caller]
fn assert_covers(truth: f64, mut estimate: impl FnMut(&mut Rng) -> Estimate) {
    let mut rng = Rng::from_seed(11);
    let hits = (0..2000)
        .map(|_| estimate(&mut rng))
        .filter(|found| found.lo.unwrap() <= truth && truth <= found.hi.unwrap());
    let share = hits.count() as f64 / 2000.0;
    assert!((0.93..=0.985).contains(&share), "{share} of the intervals hold {truth}");
}

#[test]
fn quantiles_and_tails_match_the_tables() {
    for (freedom, quantile) in
        [(1.0, 12.7062), (9.0, 2.26216), (499.0, 1.96473), (500.0, 1.96472), (1e9, 1.95996)]
    {
        assert_close(Some(t95(freedom)), quantile);
        assert_close(Some(t_test(quantile, freedom)), 0.05);
    }
    assert_close(Some(sign_test(9, 1)), 22.0 / 1024.0);
}

#[test]
fn wilson_intervals_match_newcombes_examples() {
    for (wins, games, lo, hi) in [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0.0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ] {
        let rate = tally_of((0..games).map(|game| [solo(game < wins, 0)]))
            .ratio(Measure::Rate(Ending::WIN))
            .rate(1.0);
        assert_close(rate.lo, lo);
        assert_close(rate.hi, hi);
    }
}

#[test]
fn a_t_interval_is_exact_even_far_from_zero() {
    for offset in [0, 2_000_000_000] {
        let mean = tally_of([1, 2, 3, 4, 5].map(|score| [solo(true, offset + score)]))
            .ratio(Measure::Score)
            .mean();
        assert_close(mean.hi.map(|hi| hi - f64::from(offset)), 4.96324);
    }
}

#[test]
fn sums_of_squares_beyond_128_bits_still_give_the_interval() {
    let repeats = 1_000_000_000_i128;
    let mut ratio = Ratio::default();
    for score in [1, 2, 3, 4, 5] {
        ratio.add(score * 100_000_000_000 * repeats, repeats);
    }
    assert_close(ratio.mean().hi.map(|hi| hi / 1e11), 4.96324);
}

#[test]
fn games_without_spread_claim_no_certainty() {
    for games in [1, 50] {
        let tally = tally_of((0..games).map(|_| [solo(true, 100)]));
        assert_eq!(tally.ratio(Measure::Score).mean(), Estimate::point(Some(100.0)));
        assert!(tally.ratio(Measure::Rate(Ending::WIN)).rate(1.0).lo.unwrap() < 0.95);
    }
}

#[test]
fn the_tally_equals_observing_each_deal() {
    let mut rng = Rng::from_seed(2);
    let deals: Vec<_> = (0..500).map(|_| pair(&mut rng, 0.6, 0.3)).collect();
    let mut tally = tally_of(deals[200..].iter().cloned());
    tally.merge(&tally_of(deals[..200].iter().cloned()));

    for measure in Figure::measured(&scoring(true)).iter().filter_map(Figure::measure) {
        let mut ratio = Ratio::default();
        for deal in &deals {
            let amounts: Vec<_> =
                deal.iter().filter_map(|record| measure.observe(&record.outcome, 1)).collect();
            ratio.add(amounts.iter().sum::<i64>(), amounts.len() as i64);
        }
        assert_eq!(tally.ratio(measure), ratio, "{measure:?}");
    }
}

#[test]
fn a_t_interval_covers_a_mean() {
    assert_covers(49.5, |rng| {
        tally_of((0..12).map(|_| [solo(true, rng.below(100) as i32)])).ratio(Measure::Score).mean()
    });
}

#[test]
fn one_decisive_pair_does_not_collapse_the_interval() {
    for (double_wins, lo, hi) in [(0, 0.4617, 0.5383), (1, 0.4716, 0.5483)] {
        let mut ratio = Ratio::default();
        for deal in 0..50 {
            ratio.add(1 + i64::from(deal < double_wins), 2);
        }
        let found = ratio.rate(1.0);
        assert!(
            (found.lo.unwrap() - lo).abs() < 1e-3 && (found.hi.unwrap() - hi).abs() < 1e-3,
            "{found:?}"
        );
    }
}

#[test]
fn paired_differences_cover_and_keep_their_level() {
    let compare = |rng: &mut Rng, gain: f64| {
        let mut sums = Differences::default();
        for _ in 0..100 {
            let hardness = rng.unit();
            let wins = [gain, 0.0].map(|gain| rng.unit() < 0.1 + 0.7 * hardness + gain);
            sums.add(PairedDeal::new(wins.map(|won| (won, 1))));
        }
        sums.difference(ALPHA, Some(1.0), false)
    };

    assert_covers(0.1, |rng| compare(rng, 0.1).estimate);
    let mut rng = Rng::from_seed(4);
    let alarms = (0..2000).filter(|_| compare(&mut rng, 0.0).p_value.unwrap() < 0.05).count();
    assert!((30..=120).contains(&alarms), "{alarms} false alarms in 2,000");
}

#[test]
fn a_difference_in_points_covers_even_if_it_is_seldom_seen() {
    let mut rng = Rng::from_seed(5);
    let covers = |_: &u32| {
        let mut sums = Differences::default();
        for _ in 0..10 {
            sums.add(PairedDeal::new([(4, 2), (4 - 2 * i64::from(rng.unit() < 0.16), 2)]));
        }
        let found = sums.difference(ALPHA, Some(2.0), false).estimate;
        found.lo.unwrap() <= 0.16 && 0.16 <= found.hi.unwrap()
    };
    assert!((0..1000).filter(covers).count() >= 950);
}

#[test]
fn an_interval_leaves_out_zero_just_if_its_p_value_is_below_its_level() {
    let mut rng = Rng::from_seed(8);
    for case in 0..3000 {
        let mut sums =
            if rng.below(2) == 0 { Differences::default() } else { Differences::pooled() };
        let sizes = 1 + rng.below(3);
        let mut sample = Sample::default();
        for _ in 0..1 + rng.below(8) {
            let mut of_value = Ratio::default();
            for _ in 0..1 + rng.below(4) {
                let first = i64::from(rng.below(sizes + 1));
                let second = i64::from(rng.below(4) == 0);
                sums.add(PairedDeal::new([(first, 1), (second, 1)]));
                of_value.add(first - second, 1);
            }
            sample.add(&of_value);
        }
        if rng.below(2) == 0 {
            sums.add_samples(&[sample]);
        }

        let alpha = rng.pick(&[0.05, 0.01]);
        let max = rng.pick(&[None, Some(3.0)]);
        let found = sums.difference(alpha, max, rng.below(4) == 0);
        let Estimate { lo, hi, .. } = found.estimate;
        let leaves_out_zero = lo.is_some_and(|lo| lo > 0.0) || hi.is_some_and(|hi| hi < 0.0);
        assert_eq!(leaves_out_zero, found.p_value.unwrap() < alpha, "case {case}: {found:?}");
    }
}

#[test]
fn holm_steps_down() {
    let adjusted = holm(&[Some(0.04), None, Some(0.01), Some(0.03)]);
    assert_eq!(adjusted, [Some(0.06), None, Some(0.03), Some(0.06)]);
}

#[test]
fn sprt_keeps_its_error_rates() {
    let stop = Stop::Sprt(Sprt { elo0: 0.0, elo1: 25.0, alpha: 0.05, beta: 0.1 });
    let mut rng = Rng::from_seed(6);
    for (elo, error, allowed) in [(0.0, Decision::H1, 0.05), (25.0, Decision::H0, 0.1)] {
        let mut decision = || {
            let mut tally = Tally::default();
            loop {
                let deals = (next_checkpoint(tally.games, 2) - tally.games) / 2;
                tally.merge(&tally_of((0..deals).map(|_| pair(&mut rng, elo::to_score(elo), 0.3))));
                if let Some(decision) = decide(&stop, &tally, &scoring(true), |_| None) {
                    return decision;
                }
            }
        };
        let rate = (0..2000).filter(|_| decision() == error).count() as f64 / 2000.0;

        assert!(
            rate <= allowed && rate > allowed / 4.0,
            "{error:?} was wrongly accepted in {rate}"
        );
    }
}

#[test]
fn intervals_still_cover_when_their_width_stops_the_run() {
    let stop = Stop::Width { figure: "completion_rate".to_owned(), width: 0.12 };
    assert_covers(0.8, |rng| {
        let mut tally = Tally::default();
        let rate = |tally: &Tally| tally.ratio(Measure::Rate(Ending::WIN)).rate(1.0);
        while decide(&stop, &tally, &scoring(false), |_| Some(rate(&tally))).is_none() {
            let games = next_checkpoint(tally.games, 1) - tally.games;
            tally.merge(&tally_of((0..games).map(|_| [solo(rng.unit() < 0.8, 0)])));
        }
        rate(&tally)
    });
}

#[test]
fn ratings_recover_the_true_strengths() {
    let truth = [200.0, -50.0, -150.0];
    let pairing = |players: [usize; 2]| {
        let wins = (1e7 * elo::to_score(truth[players[0]] - truth[players[1]])) as i128;
        let points = Ratio::balanced(10_000_000, 1, wins, wins);
        Pairing { players, points, max_points: 1.0, games_per_deal: 1, exact: false }
    };

    let pairings = [[0, 1], [0, 2], [1, 2]].map(pairing);
    let found = Ratings::fit(3, &pairings).values().to_vec();
    assert!(
        found.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 0.01),
        "{found:?}"
    );
    assert_close(elo::from_score(0.75), 190.8485);
}

#[test]
fn a_published_figure_gets_the_noise_of_its_own_sample() {
    let tally = tally_of((0..10_000).map(|game| [solo(game < 7000, 0)]));
    let verdict = |rate, runs| published_rate(&tally, rate, runs);

    // The standard error of the gap is 0.0152 against 1,000 games, and 0.0046 against none.
    assert_eq!(verdict(0.655, Some(1000)), Verdict::Agrees);
    assert!(matches!(verdict(0.654, Some(1000)), Verdict::Differs(_)));
    assert!(matches!(verdict(0.68, None), Verdict::Differs(_)));

    let few = |wins, games| {
        let tally = tally_of((0..games).map(|game| [solo(game < wins, 0)]));
        let verdict = |rate| published_rate(&tally, rate, Some(1000));
        [verdict(0.671), verdict(0.978)]
    };
    assert_eq!(few(1, 3), [Verdict::Unknown; 2]);
    assert!(matches!(few(40, 40), [Verdict::Differs(_), Verdict::Agrees]));
    assert!(matches!(few(2, 20), [Verdict::Differs(_), Verdict::Differs(_)]));
}

#[test]
fn a_reported_measure_has_the_sums_of_its_games_in_any_order() {
    let mut rng = Rng::from_seed(3);
    // The larger size needs more than 128 bits for its squares.
    for size in [10.0, 1e9] {
        let mut deals: Vec<_> = (0..500).map(|_| pair(&mut rng, 0.5, 0.0)).collect();
        for record in deals.as_flattened_mut() {
            let measures = serde_json::json!({ "x": size * (rng.unit() - 0.3) });
            match rng.below(4) {
                0 => record.measures.report_mut(Team::Agent).is_lost = true,
                1 => {}
                _ => record.measures.add_reported(Team::Agent, &measures),
            }
        }

        let place = MeasurePlace::Name("x");
        let mut expected = Ratio::default();
        for deal in &deals {
            let amounts = || deal.iter().filter_map(|record| place.amount(record, Team::Agent));
            expected.add(amounts().sum::<i64>(), amounts().count() as i64);
        }
        let whole = tally_of(deals.clone());
        let found = whole.measure_ratio(Team::Agent, place);
        assert_eq!(found.value(), expected.value());
        assert_close(
            Some(found.standard_error().unwrap() / expected.standard_error().unwrap()),
            1.0,
        );

        let mut merged = tally_of(deals.split_off(123).into_iter().rev());
        merged.merge(&tally_of(deals));
        assert_eq!(merged, whole);
    }
}
