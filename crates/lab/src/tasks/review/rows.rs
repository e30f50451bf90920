//! The rows of `arena review`.

use arena_core::model::{Json, Record, Value};

use super::search::{Count, Verdict};
use crate::analysis::outcome_name;
use crate::spec::Plan;
use crate::table::{Datum, Sheet};

const COLUMNS: [&str; 9] = [
    "run",
    "step",
    "move",
    "better_move",
    "outcome",
    "verdict",
    "move_wins",
    "better_wins",
    "trials",
];

/// A game that was not won, with its turning point if it has one.
pub struct Reviewed {
    pub run: u64,
    pub record: Record,
    pub verdict: Verdict,
    /// How many moves came before the turning point.
    pub step: Option<usize>,
    pub played: Option<Json>,
    /// The judge's move, if it is another.
    pub better: Option<Json>,
    /// The trials of the move that was made, and of the judge's.
    pub counts: [Count; 2],
}

impl Reviewed {
    /// A game without a turning point.
    pub fn new(run: u64, record: Record, verdict: Verdict) -> Self {
        let (step, played, better, counts) = Default::default();
        Self { run, record, verdict, step, played, better, counts }
    }

    /// What was found, in words.
    pub fn sentence(&self) -> String {
        let step = self.step.map(|step| format!(" at step {step}"));
        let played = self.played.as_ref().map(|mv| format!(", {}", move_value(mv)));
        let better =
            self.better.as_ref().map(|mv| format!(", where the judge plays {}", move_value(mv)));
        let place: String = [step, played, better].into_iter().flatten().collect();
        format!("{}{place}: {}", self.verdict.name(), self.verdict.meaning())
    }

    fn row(&self, plan: &Plan) -> Vec<Datum> {
        let trials = self.counts.iter().map(|count| count.trials).max().filter(|&most| most > 0);
        let wins = |count: Count| Some(Value::Int(count.wins_in(trials?)?.into()));
        let [played, advised] = self.counts;

        vec![
            Some(Value::Int(self.run as i64)),
            self.step.map(|step| Value::Int(step as i64)),
            self.played.as_ref().map(move_value),
            self.better.as_ref().map(move_value),
            Some(outcome_name(plan, &self.record).into()),
            Some(self.verdict.name().into()),
            wins(played),
            self.better.as_ref().and(wins(advised)),
            trials.map(|trials| Value::Int(trials.into())),
        ]
    }
}

pub fn sheet(plan: &Plan, games: &[Reviewed]) -> Sheet<'static> {
    let rows = games.iter().map(|game| game.row(plan)).collect();
    Sheet::new(COLUMNS.map(str::to_owned).to_vec(), rows)
}

/// A move that is a word goes without its quotes.
fn move_value(json: &Json) -> Value {
    json.as_str().map_or_else(|| Value::Json(json.to_string()), Value::from)
}
