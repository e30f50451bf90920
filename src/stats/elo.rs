//! Elo differences, and ratings for a round robin.

use super::Measure;
use crate::model::Ending;
use crate::spec::Scoring;

/// The measure that Elo rests on: points where there are points, and else wins.
pub(super) fn measure(scoring: &Scoring) -> Measure {
    if scoring.points { Measure::Score } else { Measure::Rate(Ending::WIN) }
}

/// The difference that a share of the points implies. It is unbounded at 0 and 1.
pub(super) fn from_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

pub(super) fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

/// The games between two players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    pub players: [usize; 2],
    pub games: f64,
    /// The first player's points.
    pub points: f64,
}

/// The Bradley-Terry ratings that fit the pairings best, with a mean of 0. Each pairing gets one
/// drawn game extra, which keeps the rating of an unbeaten player finite.
pub(crate) fn ratings(players: usize, pairings: &[Pairing]) -> Vec<f64> {
    let mut ratings = vec![0.0; players];
    for _ in 0..10_000 {
        // Newton's step for each player, halved because all of them move at once.
        let mut slopes = vec![(0.0, f64::MIN_POSITIVE); players];
        for &Pairing { players: [a, b], games, points } in pairings {
            let expected = to_score(ratings[a] - ratings[b]);
            let surplus = points + 0.5 - (games + 1.0) * expected;
            let curvature = (games + 1.0) * expected * (1.0 - expected);
            slopes[a] = (slopes[a].0 + surplus, slopes[a].1 + curvature);
            slopes[b] = (slopes[b].0 - surplus, slopes[b].1 + curvature);
        }

        let mut largest: f64 = 0.0;
        for (rating, (surplus, curvature)) in ratings.iter_mut().zip(slopes) {
            let step = (200.0 / std::f64::consts::LN_10 * surplus / curvature).clamp(-100.0, 100.0);
            *rating += step;
            largest = largest.max(step.abs());
        }

        if largest < 1e-4 {
            break;
        }
    }

    let mean = ratings.iter().sum::<f64>() / players as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}
