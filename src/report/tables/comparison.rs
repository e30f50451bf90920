//! `arena compare`: differences between cells, paired by game.

use super::section::{Section, shorten};
use super::summary::heading;
use crate::analysis::Sheet;
use crate::analysis::pool::CHUNK_DEALS;
use crate::analysis::selection::Comparison;
use crate::analysis::summary::find_column;
use crate::model::text::words;
use crate::model::{Ending, Error, Outcome, Value};
use crate::report::{Report, number};
use crate::stats::{self, Difference, Differences, FigureKind, Measure};

/// The chance that any of a table's "better" verdicts is a false alarm.
const ALPHA: f64 = 0.05;
/// The sentences below the table give names in full.
const NAME_WIDTH: usize = 18;

struct Finding<'a> {
    sides: &'a Comparison<'a>,
    figure: &'a str,
    measure: Measure,
    sums: Differences,
    difference: Difference,
}

/// Compares each pair in the `typed` figures, or in the headline ones. There is at least one pair.
pub(crate) fn compare(pairs: &[Comparison], typed: &[String]) -> Result<Report<'static>, Error> {
    let scoring = &pairs[0][0].results.plan.scoring;
    let (names, measures): (Vec<_>, Vec<_>) = stats::measures(scoring).into_iter().unzip();
    let headlines: &[&str] = match scoring.is_match() {
        true if scoring.points => &["avg_score"],
        true => &["win_rate", "avg_score"],
        false => &["completion_rate", "avg_score", "avg_steps"],
    };

    let wanted = if typed.is_empty() {
        headlines.to_vec()
    } else {
        typed.iter().map(String::as_str).collect()
    };
    let chosen = wanted
        .iter()
        .map(|name| find_column("--value", name, &names))
        .collect::<Result<Vec<_>, _>>()?;

    let mut findings = Vec::new();
    for sides in pairs {
        for &index in &chosen {
            let measure = measures[index];
            let sums = differences(sides, measure)?;
            let bounded = matches!(measure.kind(scoring), FigureKind::Rate | FigureKind::Points);
            let difference = sums
                .difference(bounded.then(|| 1.0 / measure.unit(scoring)), is_exact(sides))
                .scaled(measure.unit(scoring));
            findings.push(Finding { sides, figure: &names[index], measure, sums, difference });
        }
    }

    Ok(report(&findings))
}

fn is_exact(sides: &Comparison) -> bool {
    sides.iter().all(|side| side.results.cells[side.cell].tally.is_exact())
}

/// A game counts if both sides have it and the measure applies to both.
fn differences(sides: &Comparison, measure: Measure) -> Result<Differences, Error> {
    let per_deal = sides[0].results.plan.cells[sides[0].cell].games_per_deal();
    let end = sides.iter().map(|side| side.results.cells[side.cell].window.end).min().unwrap_or(0);
    let mut sums = Differences::default();
    for first in (0..end).step_by((CHUNK_DEALS * per_deal) as usize) {
        let games = first..end.min(first + CHUNK_DEALS * per_deal);
        let mut outcomes: Vec<[Option<Outcome>; 2]> = vec![[None; 2]; (games.end - first) as usize];
        for (index, side) in sides.iter().enumerate() {
            side.results.for_games_in(side.cell, games.clone(), &mut |run, record, _| {
                outcomes[(run - first) as usize][index] = Some(record.outcome);
                Ok(())
            })?;
        }

        for deal in outcomes.chunks(per_deal as usize) {
            let both = deal.iter().filter_map(|[a, b]| {
                measure.observe(a.as_ref()?).zip(measure.observe(b.as_ref()?))
            });
            let (amounts, games) = both
                .fold(([0, 0], 0), |(sum, games), (a, b)| ([sum[0] + a, sum[1] + b], games + 1));
            sums.add(amounts, games);
        }
    }

    Ok(sums)
}

impl Finding<'_> {
    fn kind(&self) -> FigureKind {
        self.measure.kind(&self.sides[0].results.plan.scoring)
    }

    /// Names the better side, or says what it would take to tell.
    fn verdict(&self, adjusted: Option<f64>, comparisons: usize) -> String {
        let figure = self.figure.replace('_', " ");
        let Some(gap) = self.difference.estimate.value else {
            return format!("No game of both sides counts for {figure}.");
        };
        if gap == 0.0 {
            return format!(
                "The two are level in {figure} over these {}.",
                words::counted(self.difference.games, "game")
            );
        }
        if adjusted.is_some_and(|p| p < ALPHA) {
            let is_match = self.sides[0].results.plan.scoring.is_match();
            let (leads, quality) = match self.measure {
                Measure::StepsIfWon => (
                    gap < 0.0,
                    "is better, with fewer steps in the games that both completed".to_owned(),
                ),
                Measure::Steps => (gap < 0.0, "has the shorter games".to_owned()),
                Measure::Rate(Ending::DRAW) if is_match => {
                    (gap > 0.0, "draws more often".to_owned())
                }
                Measure::Rate(Ending::LOSS) => {
                    (gap < 0.0, format!("is better, with the lower {figure}"))
                }
                _ => (gap > 0.0, format!("is better, with the higher {figure}")),
            };
            return format!("{} {quality}.", self.sides[usize::from(!leads)].name);
        }

        let runs = self
            .sides
            .iter()
            .map(|side| side.results.cells[side.cell].tally.games)
            .min()
            .unwrap_or(0);

        match self.sums.growth_needed(ALPHA / comparisons as f64) {
            Some(growth) => {
                let needed = two_digits(runs as f64 * growth.max(2.0));
                format!(
                    "No clear difference in {figure}; about {} runs would tell.",
                    words::grouped(needed)
                )
            }
            None => format!(
                "No clear difference in {figure}; it takes more runs to say how many would tell."
            ),
        }
    }
}

/// Rounds up to two significant digits.
fn two_digits(number: f64) -> u64 {
    let whole = number.ceil().min(1e18) as u64;
    whole.next_multiple_of(10_u64.pow(whole.max(1).ilog10().saturating_sub(1)))
}

fn report(findings: &[Finding]) -> Report<'static> {
    let p_values: Vec<_> = findings.iter().map(|finding| finding.difference.p_value).collect();
    let comparisons = p_values.iter().flatten().count().max(1);
    let mut rows = Vec::new();
    let mut table = ["cell a", "cell b", "figure", "a - b", "95% CI", "p"]
        .map(|heading| (heading.to_owned(), Vec::new()));
    let mut sentences = Vec::new();
    for (finding, adjusted) in findings.iter().zip(stats::holm(&p_values)) {
        let Finding { sides: [a, b], figure, difference, .. } = finding;
        let Difference { games, means, estimate, p_value } = *difference;
        let verdict = finding.verdict(adjusted, comparisons);
        let labels = [
            Value::Int(a.cell as i64),
            Value::from(&*a.name),
            Value::Int(b.cell as i64),
            Value::from(&*b.name),
            Value::from(*figure),
            Value::Int(games as i64),
        ];

        let numbers =
            [means[0], means[1], estimate.value, estimate.lo, estimate.hi, p_value, adjusted];
        // A p-value can be too small to write out, and nothing hangs on the difference.
        let numbers = numbers.map(|value| {
            value.map(|value| {
                Value::Float(number::rounded(if value.abs() < 1e-15 { 0.0 } else { value }))
            })
        });

        rows.push(
            labels
                .map(Some)
                .into_iter()
                .chain(numbers)
                .chain([Some(Value::from(&*verdict))])
                .collect(),
        );

        let readable =
            |value: Option<f64>| value.map(|value| number::signed(finding.kind(), value));
        let interval = readable(estimate.lo)
            .zip(readable(estimate.hi))
            .map(|(lo, hi)| format!("{lo} to {hi}"));
        let p = adjusted.map(|p| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") });
        let names =
            [a, b].map(|side| Some(format!("{}: {}", side.cell, shorten(&side.name, NAME_WIDTH))));
        let texts =
            names.into_iter().chain([Some(heading(figure)), readable(estimate.value), interval, p]);
        table
            .iter_mut()
            .zip(texts)
            .for_each(|(column, text)| column.1.push(text.unwrap_or_default()));
        sentences.push(format!("{} against {}: {verdict}", a.name, b.name));
    }

    let columns = [
        "cell_a",
        "a",
        "cell_b",
        "b",
        "figure",
        "games",
        "value_a",
        "value_b",
        "difference",
        "difference_lo",
        "difference_hi",
        "p_value",
        "p_adjusted",
        "verdict",
    ];

    let title = format!(
        "Differences, paired by game; p is corrected for {} (Holm)",
        words::counted(comparisons as u64, "comparison")
    );
    let mut section =
        Section::of_columns(&title, &table[..3], table[3..].chunks(2).map(<[_]>::to_vec).collect());
    section.notes = sentences;
    Report { data: Sheet::new(columns.map(str::to_owned).to_vec(), rows), sections: vec![section] }
}
