//! `arena compare`: differences between rows, paired by deal.

mod conclusion;
mod luck;
mod requirement;
mod rivals;
mod row_name;
mod selection;
mod sums;

use arena_core::model::{Ending, Error, Team};
pub use conclusion::{Conclusion, sentences};
use itertools::Itertools;
pub(crate) use luck::sampled_starts;
pub use requirement::Requirement;
pub use row_name::RowName;
pub use selection::{Comparison, Contender, Selection};

use super::pool::{Group, Quantity};
use super::{AnalysisError, find_column};
use crate::spec::{AgentConfig, Figure, FigureSource, Measure, Prominence};
use crate::stats::{self, ALPHA, Difference, Differences, Estimate};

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
    pub name: RowName,
    /// The cells behind it.
    pub group: Group,
}

/// Compares each pair in the `typed` figures, or in the headline ones. There is at least one pair.
pub fn findings(pairs: &[Comparison], typed: &[String]) -> Result<Vec<Finding>, Error> {
    let figures = chosen_figures(&pairs[0], typed)?;
    let cases = pairs.iter().cartesian_product(&figures);
    let cases: Vec<_> = cases.map(|(sides, figure)| Case::new(sides, figure)).try_collect()?;

    let p_values = cases.iter().map(|case| case.difference(ALPHA).p_value).collect_vec();
    let adjusted = stats::holm(&p_values);
    let test_count = p_values.iter().flatten().count().max(1);
    // At Holm's last level, just the intervals of the significant differences leave out 0.
    let open_count = adjusted.iter().flatten().filter(|&&p| p >= ALPHA).count();
    let alpha = ALPHA / open_count.max(1) as f64;

    let mut findings = Vec::new();
    for (case, adjusted) in cases.iter().zip(adjusted) {
        let difference = case.difference(alpha);
        findings.push(Finding {
            sides: case.sides.each_ref().map(Contender::row),
            figure: case.figure.clone(),
            conclusion: Conclusion::new(case, &difference, adjusted, test_count)?,
            difference,
            adjusted,
        });
    }
    Ok(findings)
}

/// One pair in one figure.
struct Case<'a> {
    sides: &'a Comparison<'a>,
    figure: &'a Figure,
    sums: Differences,
    trained_once: Option<&'a AgentConfig>,
}

impl<'a> Case<'a> {
    fn new(sides: &'a Comparison<'a>, figure: &'a Figure) -> Result<Self, Error> {
        check_same_measure(sides, figure)?;
        let quantity = Quantity::of(figure).expect("only means over games are chosen");
        let sums = sums::differences(sides, &quantity)?;
        Ok(Self { sides, figure, sums, trained_once: luck::trained_once(sides) })
    }

    /// The difference, with an interval that misses the truth with the chance `alpha`.
    fn difference(&self, alpha: f64) -> Difference {
        let scoring = &self.sides[0].results.plan.scoring;
        let unit = self.figure.estimator(scoring).unit;
        let max = self.figure.kind().is_share().then_some(1.0 / unit);
        let is_deterministic = luck::is_deterministic(self.sides);
        let mut difference = self.sums.difference(alpha, max, is_deterministic).scaled(unit);
        if self.trained_once.is_some() {
            // Nothing is known of the luck of training, which may be the largest part.
            difference.estimate = Estimate::point(difference.estimate.value);
            difference.p_value = None;
        }
        difference
    }

    /// Whether the side at this place won, or completed, fewer games than the other.
    fn wins_less(&self, side: usize) -> Result<bool, Error> {
        let wins = sums::differences(self.sides, &Quantity::Outcome(Measure::Rate(Ending::WIN)))?;
        let lead = wins.ratio().value().unwrap_or(0.0);
        Ok(if side == 0 { lead < 0.0 } else { lead > 0.0 })
    }
}

/// The findings of each pair of rows.
fn by_pair(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    let numbers = |finding: &Finding| finding.sides.each_ref().map(|side| side.number);
    findings.chunk_by(move |a, b| numbers(a) == numbers(b))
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

    let measures = sides.iter().flat_map(|side| side.results.measure_figures());
    figures.extend(measures.unique_by(|figure| figure.name().to_owned()));
    for team in Team::BOTH {
        let names = counter_names(sides, team);
        figures.extend(names.into_iter().map(|name| Figure::of_counter(team, name)));
    }
    let columns = figures.iter().map(|figure| figure.column.clone()).collect_vec();
    typed.iter().map(|name| Ok(figures[find_column("--value", name, &columns)?].clone())).collect()
}

/// The counters of a team's agents in either run. In a round robin, every agent is on
/// both teams.
fn counter_names<'a>(sides: &Comparison<'a>, team: Team) -> Vec<&'a String> {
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

/// Fails if a figure's measure means one thing in one run, and another in the other.
fn check_same_measure(sides: &Comparison, figure: &Figure) -> Result<(), Error> {
    let FigureSource::UserMeasure(name) = &figure.source else { return Ok(()) };
    let [first, second] = sides.each_ref().map(|side| side.results.plan.measure(name));
    if first.and_then(|it| it.source.as_ref()) == second.and_then(|it| it.source.as_ref()) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "the two runs do not define the measure `{name}` alike; play both with the same [measures]"
    )))
}
