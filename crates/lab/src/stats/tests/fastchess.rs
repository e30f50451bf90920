//! The sequential test and the ratings, against another tool's figures.
//!
//! The counts and the expected values are those of `app/tests/sprt_test.cpp` and `elo_test.cpp` in
//! fastchess (<https://github.com/Disservin/fastchess>, MIT licence, commit 74deac2). Its methods
//! differ from ours a little, as each test says.

use arena_core::model::{Outcome, Record, Side};

use super::scoring;
use crate::spec::{Measure, Sprt};
use crate::stats::{Estimate, Pairing, Ratings, Tally, log_likelihood_ratio};

const WIN: Option<Side> = Some(Side::First);
const LOSS: Option<Side> = Some(Side::Second);
const DRAW: Option<Side> = None;

/// A match, as each kind of deal and how often it came up.
struct Match(Vec<(Vec<Option<Side>>, u64)>);

impl Match {
    fn of_games(wins: u64, losses: u64, draws: u64) -> Self {
        Self(vec![(vec![WIN], wins), (vec![LOSS], losses), (vec![DRAW], draws)])
    }

    /// The counts are in the order of fastchess.
    fn of_pairs(counts: [u64; 6]) -> Self {
        let pairs =
            [[LOSS, LOSS], [LOSS, DRAW], [WIN, LOSS], [DRAW, DRAW], [WIN, DRAW], [WIN, WIN]];
        Self(pairs.into_iter().map(Vec::from).zip(counts).collect())
    }

    fn for_each_deal(&self, mut visit: impl FnMut(&[Record])) {
        let record = |&winner| Record {
            outcome: Outcome::duel(winner, 1),
            random: true,
            ..Record::default()
        };
        for (winners, count) in &self.0 {
            let deal: Vec<_> = winners.iter().map(record).collect();
            for _ in 0..*count {
                visit(&deal);
            }
        }
    }

    fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.for_each_deal(|deal| tally.add(deal));
        tally
    }

    /// The rating of the first player in a league of these two.
    fn rating(&self) -> Estimate {
        let games_per_deal = self.0[0].0.len() as u64;
        let points = self.tally().ratio(Measure::Score);
        let pairings =
            [Pairing { players: [0, 1], points, max_points: 2.0, games_per_deal, exact: false }];

        let mut ratings = Ratings::fit(2, &pairings);
        self.for_each_deal(|deal| {
            let points: i64 = deal.iter().map(|record| record.outcome.score).sum();
            let mut residuals = [0.0; 2];
            ratings.add_residuals(&mut residuals, 0, points, deal.len() as i64);
            ratings.add_deal(&residuals);
        });
        ratings.estimates()[0]
    }
}

/// Each match with its Elo difference, and half the width of its interval.
fn elo_cases() -> [(Match, f64, f64); 4] {
    [
        (Match::of_games(136, 96, 111), 40.70, 30.43),
        (Match::of_pairs([34, 54, 31, 32, 64, 75]), 55.58, 27.65),
        (Match::of_pairs([332, 433, 457, 41, 333, 334]), -8.64, 10.33),
        (Match::of_pairs([7895, 8757, 5485, 200, 568, 9999]), -21.04, 2.95),
    ]
}

#[track_caller]
fn assert_within(found: Option<f64>, expected: f64, tolerance: f64) {
    assert!((found.unwrap() - expected).abs() <= tolerance.abs(), "{found:?} is not {expected}");
}

/// Its "logistic" model maximises the likelihood, where we use the normal approximation.
#[test]
fn the_log_likelihood_ratio_is_that_of_its_logistic_model() {
    for (games, elo0, elo1, expected) in [
        (Match::of_games(21404, 21184, 40708), 0.5, 2.5, -1.57),
        (Match::of_games(57433, 57030, 106_593), 0.0, 2.0, -2.59),
        (Match::of_pairs([223, 9863, 20279, 1000, 10037, 246]), 0.5, 2.5, -3.07),
        (Match::of_pairs([871, 26175, 55003, 980, 26678, 821]), 0.0, 2.0, -4.98),
    ] {
        let test = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 };
        assert_within(log_likelihood_ratio(&test, &games.tally(), &scoring(true)), expected, 0.01);
    }
}

/// It uses the normal quantile, where we use Student's.
#[test]
fn the_elo_of_a_cell_is_the_same() {
    for (games, elo, margin) in elo_cases() {
        let ratio = games.tally().ratio(Measure::Score);
        let found = Measure::Score.estimator(&scoring(true)).estimate(&ratio, false).to_elo();
        assert_within(found.value, elo, 0.005);
        assert_within(found.width(), 2.0 * margin, 0.02 * margin);
    }
}

/// It adds no drawn game. Two ratings with a mean of 0 are each half of the difference.
#[test]
fn the_ratings_of_two_players_are_that_far_apart() {
    for (games, elo, margin) in elo_cases() {
        let found = games.rating();
        assert_within(found.value, elo / 2.0, 0.005 * elo / 2.0);
        assert_within(found.width(), margin, 0.01 * margin);
    }
}
