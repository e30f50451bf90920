//! `arena compare`: differences between rows, paired by deal.

mod selection;
mod sums;

use arena_core::model::{Ending, Error};
use arena_core::text::words;
pub use selection::{Comparison, Contender, Selection};

use super::pool::Quantity;
use super::summary::find_column;
use crate::stats::{self, Difference, Differences, FigureKind, Measure};
use crate::table::distinct;

/// The chance that any of a table's "better" verdicts is a false alarm.
const ALPHA: f64 = 0.05;

/// How two rows differ in one figure.
pub struct Finding<'a> {
    pub sides: &'a Comparison<'a>,
    pub figure: String,
    pub kind: FigureKind,
    pub difference: Difference,
    /// The p-value, corrected for all the findings of its table.
    pub adjusted: Option<f64>,
    /// Names the better side, or says what it would take to tell.
    pub verdict: String,
}

/// Compares each pair in the `typed` figures, or in the headline ones. There is at least one pair.
pub fn findings<'a>(
    pairs: &'a [Comparison<'a>],
    typed: &[String],
) -> Result<Vec<Finding<'a>>, Error> {
    let scoring = &pairs[0][0].results.plan.scoring;
    let chosen = chosen(pairs, typed)?;
    let mut findings = Vec::new();
    let mut evidence = Vec::new();
    for sides in pairs {
        for (figure, quantity) in &chosen {
            let (kind, unit) = match quantity {
                Quantity::Measure(measure) => (measure.kind(scoring), measure.unit(scoring)),
                Quantity::Work { .. } => (FigureKind::Work, 1.0),
            };
            let top = matches!(kind, FigureKind::Rate | FigureKind::Points).then_some(1.0 / unit);

            let sums = sums::differences(sides, quantity)?;
            let difference = sums.difference(top, sides.iter().all(is_exact)).scaled(unit);
            let figure = figure.clone();
            let verdict = String::new();
            findings.push(Finding { sides, figure, kind, difference, adjusted: None, verdict });
            evidence.push((quantity, sums));
        }
    }

    let p_values: Vec<_> = findings.iter().map(|finding| finding.difference.p_value).collect();
    let count = tested(&findings);
    for ((finding, adjusted), (quantity, sums)) in
        findings.iter_mut().zip(stats::holm(&p_values)).zip(evidence)
    {
        finding.adjusted = adjusted;
        finding.verdict = finding.judge(quantity, &sums, count);
    }

    Ok(findings)
}

/// How many comparisons the p-values are corrected for.
pub fn tested(findings: &[Finding]) -> usize {
    findings.iter().filter(|finding| finding.difference.p_value.is_some()).count().max(1)
}

/// The figures that `typed` means, under their column names.
fn chosen(pairs: &[Comparison], typed: &[String]) -> Result<Vec<(String, Quantity)>, Error> {
    let scoring = &pairs[0][0].results.plan.scoring;
    let measures = stats::measures(scoring).into_iter();
    let mut all: Vec<_> = measures.map(|(name, it)| (name, Quantity::Measure(it))).collect();
    for (team, prefix) in ["", "opponent_"].into_iter().enumerate() {
        let plans = pairs[0].iter().map(|side| &side.results.plan);
        let entrants = plans.flat_map(|plan| {
            plan.cells.iter().flat_map(move |cell| {
                cell.entrants().enumerate().filter(move |it| it.0 == team || plan.round_robin)
            })
        });
        for counter in distinct(entrants.flat_map(|(_, entrant)| &entrant.counters)) {
            let work = Quantity::Work { team, counter: counter.clone() };
            all.push((format!("{prefix}avg_{counter}"), work));
        }
    }

    let headlines: &[&str] = match scoring.is_match() {
        true if scoring.points => &["avg_score"],
        true => &["win_rate", "avg_score"],
        false => &["completion_rate", "avg_score", "avg_steps"],
    };
    let wanted = match typed {
        [] => headlines.to_vec(),
        _ => typed.iter().map(String::as_str).collect(),
    };

    let names: Vec<_> = all.iter().map(|named| named.0.clone()).collect();
    wanted.iter().map(|name| Ok(all[find_column("--value", name, &names)?].clone())).collect()
}

fn is_exact(side: &Contender) -> bool {
    side.group.members.iter().all(|member| side.results.cells[member.cell].tally.is_exact())
}

impl Finding<'_> {
    fn judge(&self, quantity: &Quantity, sums: &Differences, comparisons: usize) -> String {
        let figure = self.figure.replace('_', " ");
        let Some(gap) = self.difference.estimate.value else {
            return format!("No game of both sides counts for {figure}.");
        };
        if gap == 0.0 {
            let games = words::counted(self.difference.games, "game");
            return format!("The two are level in {figure} over these {games}.");
        }
        if self.adjusted.is_some_and(|p| p < ALPHA) {
            let (leads, quality) = self.quality(quantity, gap, &figure);
            return format!("{} {quality}.", self.sides[usize::from(!leads)].name);
        }

        let repeats =
            |side: &Contender| side.group.members.iter().all(|it| it.cycle(side.results).is_some());
        if self.sides.iter().any(repeats) {
            return format!(
                "No clear difference in {figure}; it takes more openings, as the games repeat."
            );
        }

        let splits = self.sides.iter().flat_map(|side| &side.group.splits);
        let (count, noun) = match splits.min_by_key(|split| split.parts.len()) {
            Some(split) => (split.parts.len() as u64, format!("values of {}", split.column)),
            None => (self.runs(), "runs".to_owned()),
        };
        match sums.growth_needed(ALPHA / comparisons as f64) {
            Some(growth) => {
                let needed = words::grouped(two_digits(count as f64 * growth.max(2.0)));
                format!("No clear difference in {figure}; about {needed} {noun} would tell.")
            }
            None => format!(
                "No clear difference in {figure}; it takes more {noun} to say how many would tell."
            ),
        }
    }

    /// Whether the first side leads, and in what.
    fn quality(&self, quantity: &Quantity, gap: f64, figure: &str) -> (bool, String) {
        let is_match = self.sides[0].results.plan.scoring.is_match();
        let Quantity::Measure(measure) = quantity else {
            return (gap < 0.0, format!("has the lower {figure}"));
        };

        match *measure {
            Measure::StepsIfWon => {
                (gap < 0.0, "is better, with fewer steps in the games that both completed".into())
            }
            Measure::Steps => (gap < 0.0, "has the shorter games".into()),
            Measure::Rate(Ending::DRAW) if is_match => (gap > 0.0, "draws more often".into()),
            Measure::Rate(Ending::LOSS) => {
                (gap < 0.0, format!("is better, with the lower {figure}"))
            }
            _ => (gap > 0.0, format!("is better, with the higher {figure}")),
        }
    }

    /// The games of the shortest cell that has any.
    fn runs(&self) -> u64 {
        let games = self
            .sides
            .iter()
            .flat_map(|side| side.group.members.iter().map(|it| it.games(side.results)));
        games.filter(|&games| games > 0).min().unwrap_or(0)
    }
}

/// Rounds up to two significant digits.
fn two_digits(number: f64) -> u64 {
    let whole = number.ceil().min(1e18) as u64;
    whole.next_multiple_of(10_u64.pow(whole.max(1).ilog10().saturating_sub(1)))
}
