//! `--require`: whether a comparison shows what a user's CI asks of it.

use std::str::FromStr;

use arena_core::model::{Ending, Error, Team};
use arena_core::text::{names, words};
use itertools::Itertools;

use super::conclusion::advantage;
use super::{Comparison, Conclusion, Contender, Finding, by_pair};
use crate::runner::Status;
use crate::spec::{Figure, Measure};
use crate::store::Shard;

/// The place of the baseline in a pair, and of the row that is judged.
const BASELINE: usize = 0;
const CANDIDATE: usize = 1;

/// What each row must be, beside its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// Shown to be better in some figure, and worse in none.
    Better,
    /// Shown to be worse in no figure.
    NotWorse,
}

impl Requirement {
    /// Each of them.
    pub const ALL: [Self; 2] = [Self::Better, Self::NotWorse];

    /// Its word on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::NotWorse => "not-worse",
        }
    }

    /// Every reason why the `findings` on `pairs` do not meet it. Fails if one of their figures
    /// cannot make a side the better.
    pub(crate) fn shortfalls(
        self,
        pairs: &[Comparison],
        findings: &[Finding],
    ) -> Result<Vec<String>, Error> {
        if let Some(finding) = findings.iter().find(|finding| !can_judge(&finding.figure)) {
            let name = finding.figure.name();
            return Err(Error::Usage(format!(
                "--require cannot judge by `{name}`, which makes no agent the better; choose \
                 another --value"
            )));
        }

        // Broken games would make any verdict untrue, so none is given.
        let flaws = pairs.iter().flatten().filter_map(flaw).unique().collect_vec();
        if !flaws.is_empty() {
            return Ok(flaws);
        }
        Ok(by_pair(findings).filter_map(|of_pair| self.shortfall(of_pair)).collect())
    }

    fn shortfall(self, of_pair: &[Finding]) -> Option<String> {
        let candidate = &of_pair[0].sides[CANDIDATE].name;
        let baseline = of_pair[0].sides[BASELINE].name.without(candidate);
        let lead_of = |side| of_pair.iter().find(|it| it.conclusion == Conclusion::Leads(side));

        if let Some(loss) = lead_of(BASELINE) {
            let figure = loss.figure.column.name_in_words();
            Some(format!("{candidate} is worse than {baseline} in {figure}"))
        } else if let Some(untested) = untested(of_pair) {
            let figure = untested.figure.column.name_in_words();
            Some(format!("there is no verdict on the {figure} of {candidate}"))
        } else if self == Self::Better && lead_of(CANDIDATE).is_none() {
            Some(format!("{candidate} is not shown to be better than {baseline}"))
        } else {
            None
        }
    }
}

impl FromStr for Requirement {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|it| names::fold(it.name()) == names::fold(typed));
        named.ok_or_else(|| {
            let advice = names::advice(typed, &Self::ALL.map(Self::name));
            Error::Usage(format!("--require cannot be `{typed}`; {advice}"))
        })
    }
}

/// An agent's own work and measures count if the user asks for them.
fn can_judge(figure: &Figure) -> bool {
    match figure.measure() {
        Some(_) => advantage(figure).is_some(),
        None => figure.team() == Team::Agent,
    }
}

/// Why a row's games are no ground for a verdict, if they are not.
fn flaw(side: &Contender) -> Option<String> {
    let results = side.results;
    let run = results.location();
    if results.shard != Shard::WHOLE {
        return Some(format!("{run} is only a shard"));
    }

    side.group.cells().find_map(|cell| {
        let progress = &results.cells[cell];
        let flaw = match (progress.status(), progress.tally.fault_count()) {
            (Status::Failed, _) => "could not be played".to_owned(),
            (Status::Partial, _) => "lacks games".to_owned(),
            (Status::Done, 0) => return None,
            (Status::Done, faults) => {
                format!("has {} lost through faults", words::counted(faults, "game"))
            }
        };
        Some(format!("cell {cell} of {run} {flaw}"))
    })
}

/// A figure that could not be tested. Where no game is completed by both sides there are no steps
/// to compare, which is no gap if the rates of completion are compared.
fn untested(of_pair: &[Finding]) -> Option<&Finding> {
    let is_of = |finding: &Finding, measure| finding.figure.measure() == Some(measure);
    let has_completion = of_pair.iter().any(|it| is_of(it, Measure::Rate(Ending::WIN)));
    let is_moot = |finding: &Finding| has_completion && is_of(finding, Measure::StepsIfWon);
    of_pair.iter().find(|finding| finding.adjusted.is_none() && !is_moot(finding))
}
