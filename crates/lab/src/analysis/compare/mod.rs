//! `arena compare`: differences between rows, paired by deal.

mod conclusion;
mod selection;
mod sums;

use arena_core::model::{Error, Team};
pub use conclusion::Conclusion;
use itertools::Itertools;
pub use selection::{Comparison, Contender, Selection};

use super::pool::{Group, Quantity};
use super::{AnalysisError, find_column};
use crate::spec::{Figure, FigureSource, Measure, Prominence};
use crate::stats::{self, Difference};

/// How two rows differ in one figure.
pub struct Finding {
    /// The difference is the first less the second.
    pub sides: [ComparedRow; 2],
    /// The figure.
    pub figure: Figure,
    /// The two means, and their difference with its interval.
    pub difference: Difference,
    /// The p-value, corrected for all the findings of its table.
    pub adjusted: Option<f64>,
    /// Which side leads, or what it would take to tell.
    pub conclusion: Conclusion,
}

/// One side of a finding.
#[derive(Clone)]
pub struct ComparedRow {
    /// The cell's number, or the pooled row's.
    pub number: usize,
    /// What sentences call it.
    pub name: String,
    /// The cells behind it.
    pub group: Group,
}

/// Compares each pair in the `typed` figures, or in the headline ones. There is at least one pair.
pub fn findings(pairs: &[Comparison], typed: &[String]) -> Result<Vec<Finding>, Error> {
    let scoring = &pairs[0][0].results.plan.scoring;
    let figures = chosen_figures(&pairs[0], typed)?;
    let cases = pairs.iter().cartesian_product(&figures).collect_vec();

    let mut all_sums = Vec::new();
    let mut differences = Vec::new();
    for &(sides, figure) in &cases {
        let unit = figure.measure().map_or(1.0, |measure| measure.unit(scoring));
        let top = figure.kind().is_share().then_some(1.0 / unit);
        let is_exact = sides.iter().all(|side| side.group.is_exact(side.results));
        let sums = sums::differences(sides, &quantity(figure))?;
        differences.push(sums.difference(top, is_exact).scaled(unit));
        all_sums.push(sums);
    }

    let p_values = differences.iter().map(|difference| difference.p_value).collect_vec();
    let test_count = p_values.iter().flatten().count().max(1);
    let mut findings = Vec::new();
    for ((sides, figure), sums, difference, adjusted) in
        itertools::izip!(cases, all_sums, differences, stats::holm(&p_values))
    {
        let conclusion = Conclusion::settled(figure, &difference, adjusted)
            .unwrap_or_else(|| Conclusion::open(sides, &sums, test_count));
        findings.push(Finding {
            sides: sides.each_ref().map(Contender::row),
            figure: figure.clone(),
            difference,
            adjusted,
            conclusion,
        });
    }
    Ok(findings)
}

/// How many comparisons the p-values are corrected for.
pub(super) fn test_count(findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.difference.p_value.is_some()).count().max(1)
}

/// The figures that `typed` means, or the headline ones if it is empty.
fn chosen_figures(sides: &Comparison, typed: &[String]) -> Result<Vec<Figure>, AnalysisError> {
    let scoring = &sides[0].results.plan.scoring;
    let mut figures = Figure::measured(scoring);
    if typed.is_empty() {
        // Where the score is points, it already tells the wins.
        figures.retain(|figure| {
            figure.prominence == Prominence::Headline
                && (!scoring.points || figure.measure() == Some(Measure::Score))
        });
        return Ok(figures);
    }

    for team in Team::BOTH {
        let names = reported_measures(sides, team);
        figures.extend(names.into_iter().map(|name| Figure::reported(team, name)));
    }
    let columns = figures.iter().map(|figure| figure.column.clone()).collect_vec();
    typed.iter().map(|name| Ok(figures[find_column("--value", name, &columns)?].clone())).collect()
}

/// The measures that a team's agents report in either run. In a round robin, every agent is on
/// both teams.
fn reported_measures<'a>(sides: &Comparison<'a>, team: Team) -> Vec<&'a String> {
    let mut names = Vec::new();
    for plan in sides.iter().map(|side| &side.results.plan) {
        for cell in &plan.cells {
            for (own_team, agent) in Team::BOTH.into_iter().zip(cell.agents()) {
                if own_team == team || plan.round_robin {
                    names.extend(&agent.counters);
                }
            }
        }
    }
    names.into_iter().unique().collect()
}

fn quantity(figure: &Figure) -> Quantity {
    match &figure.source {
        FigureSource::Outcome(measure) => Quantity::Outcome(*measure),
        FigureSource::Reported(name) => {
            Quantity::Reported { team: figure.team(), name: name.clone() }
        }
        source => unreachable!("{source:?} is no mean over games, and so is never chosen"),
    }
}
