//! Testing a `[stop]` rule on the games so far.

use super::{Tally, elo, measures};
use crate::spec::{Scoring, Sprt, Stop};

/// Why a cell ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    NarrowEnough,
    /// The agent is nearer `elo0`.
    H0,
    /// The agent is nearer `elo1`.
    H1,
}

/// The first number of games above `games` at which a rule is tested. Checkpoints do not depend
/// on `runs` or on threads: 50 deals, then 20 or a tenth more each time.
pub(crate) fn next_checkpoint(games: u64, games_per_deal: u64) -> u64 {
    let mut deals = 50;
    while deals * games_per_deal <= games {
        deals += (deals / 10).max(20);
    }
    deals * games_per_deal
}

/// What the rule makes of the games so far.
pub(crate) fn decide(stop: &Stop, tally: &Tally, scoring: &Scoring) -> Option<Decision> {
    match stop {
        Stop::Width { figure, width } => {
            let (_, measure) = measures(scoring).into_iter().find(|(name, _)| name == figure)?;
            let estimate = measure.estimate(&tally.ratio(measure), scoring, tally.is_exact());
            (estimate.width()? <= *width).then_some(Decision::NarrowEnough)
        }
        Stop::Sprt(test) => {
            let evidence = log_likelihood_ratio(test, tally, scoring)?;
            if evidence >= libm::log((1.0 - test.beta) / test.alpha) {
                return Some(Decision::H1);
            }
            (evidence <= libm::log(test.beta / (1.0 - test.alpha))).then_some(Decision::H0)
        }
    }
}

/// The normal approximation, with each deal's mean score as one observation.
fn log_likelihood_ratio(test: &Sprt, tally: &Tally, scoring: &Scoring) -> Option<f64> {
    let measure = elo::measure(scoring);
    let (ratio, unit) = (tally.ratio(measure), measure.unit(scoring));
    let deals = ratio.deals as f64;
    let scale = unit * deals / ratio.y as f64;

    // The half is what one won and one lost deal would add. It keeps a run of equal results from
    // looking like certainty.
    let variance = (ratio.scatter() * scale * scale + 0.5) / deals;
    let [low, high] = [test.elo0, test.elo1].map(elo::to_score);
    Some(deals * (high - low) * (2.0 * ratio.value()? * unit - low - high) / (2.0 * variance))
}
