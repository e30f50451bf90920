//! How each figure of a row is computed from its source.

use arena_agents::process::Counter;
use arena_core::model::{Ending, Error};
use itertools::Itertools;

use crate::analysis::cost::Costs;
use crate::analysis::pool::{self, Group, Member, Quantity};
use crate::spec::{Figure, FigureSource};
use crate::stats::{self, Estimate};
use crate::store::Results;

/// The figures of one cell, from its running sums.
pub(super) fn of_cell(results: &Results, figures: &[Figure], cell: usize) -> Vec<Estimate> {
    let tally = &results.cells[cell].tally;
    let mean = |figure: &Figure| {
        let estimator = figure.estimator(&results.plan.scoring);
        estimator.estimate(&results.ratio(cell, figure), tally.is_exact())
    };
    estimate_all(results, figures, &[Member::of_agent(cell)], mean)
}

/// The figures of pooled cells, whose intervals take the games themselves.
pub(super) fn of_group(
    results: &Results,
    figures: &[Figure],
    group: &Group,
) -> Result<Vec<Estimate>, Error> {
    let means = figures.iter().filter(|figure| figure.kind().has_interval());
    let mut quantities = means.filter_map(Quantity::of).collect_vec();
    if results.plan.scoring.is_rated() {
        quantities.extend(Quantity::of(&points(results)).filter(|it| !quantities.contains(it)));
    }
    let ratios = pool::ratios(results, &group.members, &quantities)?;
    let by_split: Vec<_> = group
        .splits
        .iter()
        .map(|split| pool::samples(results, split, &quantities))
        .try_collect()?;

    let mean = |figure: &Figure| {
        let quantity = Quantity::of(figure);
        let place = quantities.iter().position(|known| Some(known) == quantity.as_ref());
        let place = place.unwrap_or_default();
        let samples = by_split.iter().map(|samples| samples[place]).collect_vec();
        let estimator = figure.estimator(&results.plan.scoring);
        estimator.estimate_over(&ratios[place], &samples, group.is_exact(results))
    };
    Ok(estimate_all(results, figures, &group.members, mean))
}

/// `mean` estimates a measure, of the outcome or of the user's. The other figures have no intervals.
fn estimate_all(
    results: &Results,
    figures: &[Figure],
    members: &[Member],
    mean: impl Fn(&Figure) -> Estimate,
) -> Vec<Estimate> {
    let costs = Costs::of_members(results, members);
    let estimate = |figure: &Figure| {
        let team = figure.team();
        match &figure.source {
            FigureSource::Outcome(_) | FigureSource::UserMeasure(_) => mean(figure),
            FigureSource::Elo => mean(&points(results)).to_elo(),
            FigureSource::Cost(_) => Estimate::point(costs.value(figure)),
            FigureSource::Endings(ending) => Total::of(results, members, |member| {
                let tally = member.tally(results);
                // A forfeit is counted in its own column, so that the counts add up to `runs`.
                let forfeits = if *ending == Ending::LOSS { tally.fault_count() } else { 0 };
                Some(tally.count(*ending).saturating_sub(forfeits) as f64)
            })
            .sum(),
            FigureSource::Faults(kind) => Total::of(results, members, |member| {
                Some(member.tally(results).forfeits(member.map_team(team), *kind) as f64)
            })
            .sum(),
            FigureSource::Retried => Total::of(results, members, |member| {
                member.agent(results, team).filter(|agent| agent.outside)?;
                Some(
                    member.tally(results).counter(member.map_team(team), Counter::Retried as usize)
                        as f64,
                )
            })
            .sum(),
            FigureSource::Counter(name) => Total::of(results, members, |member| {
                let index = member.counter_index(results, team, name)?;
                Some(member.tally(results).counter(member.map_team(team), index) as f64)
            })
            .mean(),
        }
    };
    figures.iter().map(estimate).collect()
}

/// What Elo rests on.
fn points(results: &Results) -> Figure {
    let scoring = &results.plan.scoring;
    Figure::unlisted(stats::elo_measure(scoring), scoring)
}

/// An amount over the games of the members that have it.
#[derive(Default)]
struct Total {
    amount: f64,
    games: u64,
}

impl Total {
    fn of(results: &Results, members: &[Member], amount: impl Fn(Member) -> Option<f64>) -> Self {
        let mut total = Self::default();
        for &member in members {
            if let Some(amount) = amount(member) {
                total.amount += amount;
                total.games += member.games(results);
            }
        }
        total
    }

    fn sum(self) -> Estimate {
        Estimate::point((self.games > 0).then_some(self.amount))
    }

    fn mean(self) -> Estimate {
        Estimate::point((self.games > 0).then(|| self.amount / self.games as f64))
    }
}
