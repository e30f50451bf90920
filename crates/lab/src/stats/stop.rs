//! Testing a `[stop]` rule on the games so far.

use super::share::wilson;
use super::{FigureKind, Ratio, Tally, elo, measures};
use crate::spec::{Scoring, Sprt, Stop};

/// The deals before the first test of a rule.
const FIRST_CHECKPOINT: u64 = 50;

/// Why a cell ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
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
        deals += (deals / 10).max(20);
    }
    deals * games_per_deal
}

/// What the rule makes of the games so far. With `plain_widths` it stops where arena 0.1.0 did.
pub fn decide(
    stop: &Stop,
    tally: &Tally,
    scoring: &Scoring,
    plain_widths: bool,
) -> Option<Decision> {
    if plain_widths
        && let Stop::Width { figure, width } = stop
        && !tally.is_exact()
    {
        let (_, measure) = measures(scoring).into_iter().find(|(name, _)| name == figure)?;
        if let kind @ (FigureKind::Rate | FigureKind::Points) = measure.kind(scoring)
            && tally.distinct().is_none()
        {
            let found = plain_width(
                &tally.ratio(measure),
                1.0 / measure.unit(scoring),
                kind == FigureKind::Points,
            );
            return (found? <= *width).then_some(Decision::NarrowEnough);
        }
    }

    let is_exhausted =
        tally.repeats.is_exhausted() || tally.is_exact() && tally.distinct().is_some();
    test(stop, tally, scoring).or(is_exhausted.then_some(Decision::Repeats))
}

/// The width that takes the measured variance of a share as it is. With `as_points` it is that of
/// a t interval, and else of Wilson's.
pub(super) fn plain_width(ratio: &Ratio, top: f64, as_points: bool) -> Option<f64> {
    let share = ratio.value()? / top;
    let error = ratio.error().unwrap_or(0.0) / top;
    if as_points && error > 0.0 {
        return ratio.mean().map(|value| Some((value / top).clamp(0.0, 1.0))).width();
    }

    let is_measured = error > 0.0 && ratio.y > ratio.deals;
    wilson(
        share,
        if is_measured { share * (1.0 - share) / (error * error) } else { ratio.deals as f64 },
    )
    .width()
}

fn test(stop: &Stop, tally: &Tally, scoring: &Scoring) -> Option<Decision> {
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

/// The normal approximation, with each deal's mean score as one observation. A few different
/// games, however often they are repeated, are too few for it.
pub fn log_likelihood_ratio(test: &Sprt, tally: &Tally, scoring: &Scoring) -> Option<f64> {
    let measure = elo::measure(scoring);
    let ratio = tally.ratio(measure);
    let unit = measure.unit(scoring);
    let deals = ratio.worth();
    if tally.distinct().is_some() && (tally.is_exact() || deals < FIRST_CHECKPOINT as f64) {
        return None;
    }

    let scale = unit * deals / ratio.y as f64;

    // The half is what one won and one lost deal would add. It keeps a run of equal results from
    // looking like certainty.
    let variance = (ratio.scatter() * scale * scale + 0.5) / deals;
    let [low, high] = [test.elo0, test.elo1].map(elo::to_score);
    Some(deals * (high - low) * (2.0 * ratio.value()? * unit - low - high) / (2.0 * variance))
}
