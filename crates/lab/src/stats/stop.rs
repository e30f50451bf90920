//! Testing a `[stop]` rule on the games so far.

use super::{Estimate, Tally, elo};
use crate::spec::{Scoring, Sprt, Stop};

/// The deals before the first test of a rule.
const FIRST_CHECKPOINT: u64 = 50;
/// The fewest deals between two tests.
const MIN_CHECKPOINT_STEP: u64 = 20;
/// What one won and one lost deal would add to the sum of squares. It keeps a run of equal results
/// from looking like certainty.
const PRIOR_SUM_OF_SQUARES: f64 = 0.5;

/// Why a cell ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The interval is as narrow as was asked for.
    NarrowEnough,
    /// The agent is nearer `elo0`.
    H0,
    /// The agent is nearer `elo1`.
    H1,
    /// More games would only repeat the earlier ones.
    Repeats,
}

/// The first number of games above `games` at which a rule is tested. Checkpoints do not depend
/// on `runs` or on threads: 50 deals, then 20 or a tenth more each time.
pub fn next_checkpoint(games: u64, games_per_deal: u64) -> u64 {
    let mut deals = FIRST_CHECKPOINT;
    while deals * games_per_deal <= games {
        deals += (deals / 10).max(MIN_CHECKPOINT_STEP);
    }
    deals * games_per_deal
}

/// What the rule makes of the games so far. `estimate` gives their figure of a name.
pub fn decide(
    stop: &Stop,
    tally: &Tally,
    scoring: &Scoring,
    estimate: impl Fn(&str) -> Option<Estimate>,
) -> Option<Decision> {
    let decision = match stop {
        Stop::Width { figure, width } => estimate(figure).and_then(|it| test_width(it, *width)),
        Stop::Sprt(test) => test_sprt(test, tally, scoring),
    };
    let is_exhausted =
        tally.repeats.is_exhausted() || tally.is_exact() && tally.distinct().is_some();
    decision.or(is_exhausted.then_some(Decision::Repeats))
}

fn test_width(estimate: Estimate, width: f64) -> Option<Decision> {
    (estimate.width()? <= width).then_some(Decision::NarrowEnough)
}

/// Wald's bounds.
fn test_sprt(test: &Sprt, tally: &Tally, scoring: &Scoring) -> Option<Decision> {
    let ratio = log_likelihood_ratio(test, tally, scoring)?;
    if ratio >= libm::log((1.0 - test.beta) / test.alpha) {
        Some(Decision::H1)
    } else if ratio <= libm::log(test.beta / (1.0 - test.alpha)) {
        Some(Decision::H0)
    } else {
        None
    }
}

/// The normal approximation, with each deal's mean score as one observation. A few different
/// games, however often they are repeated, are too few for it.
pub fn log_likelihood_ratio(test: &Sprt, tally: &Tally, scoring: &Scoring) -> Option<f64> {
    let measure = elo::measure(scoring);
    let ratio = tally.ratio(measure);
    let unit = measure.unit(scoring);
    let deals = ratio.effective_size();
    if tally.distinct().is_some() && (tally.is_exact() || deals < FIRST_CHECKPOINT as f64) {
        return None;
    }

    // It turns a deal's total into its mean score.
    let scale = unit * deals / ratio.y as f64;
    let variance = (ratio.residual_sum_of_squares() * scale * scale + PRIOR_SUM_OF_SQUARES) / deals;
    let score0 = elo::to_score(test.elo0);
    let score1 = elo::to_score(test.elo1);
    let lead = 2.0 * ratio.value()? * unit - score0 - score1;
    Some(deals * (score1 - score0) * lead / (2.0 * variance))
}
