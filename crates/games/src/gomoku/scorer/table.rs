//! The published table of patterns, and the parameters that change or replace it.

use arena_core::model::{Kind, Param, Params, Problem};

use super::lookup::{self, MAX_REACH, MAX_SCORE, MAX_SUM, PatternScores};
use crate::patterns::Pattern;

/// Patterns that share a score, which a parameter sets.
struct Row {
    param: &'static str,
    default: i64,
    help: &'static str,
    patterns: &'static [&'static str],
}

const ROWS: [Row; 8] = [
    Row { param: "scores.five", default: 50_000, help: "The score of XXXXX", patterns: &["XXXXX"] },
    Row {
        param: "scores.open_four",
        default: 4320,
        help: "The score of .XXXX.",
        patterns: &[".XXXX."],
    },
    Row {
        param: "scores.solid",
        default: 800,
        help: "The score of .XXX. XXXX. .XXXX",
        patterns: &[".XXX.", "XXXX.", ".XXXX"],
    },
    Row {
        param: "scores.split",
        default: 720,
        help: "The score of .XX.X. .X.XX. XX.XX .XXX.X X.XXX.",
        patterns: &[".XX.X.", ".X.XX.", "XX.XX", ".XXX.X", "X.XXX."],
    },
    Row {
        param: "scores.split_four",
        default: 700,
        help: "The score of XXX.X and its mirror",
        patterns: &["XXX.X", MISSING_MIRROR],
    },
    Row { param: "scores.two", default: 120, help: "The score of ..XX..", patterns: &["..XX.."] },
    Row {
        param: "scores.split_two",
        default: 100,
        help: "The score of .X.X.",
        patterns: &[".X.X."],
    },
    Row { param: "scores.one", default: 20, help: "The score of ..X..", patterns: &["..X.."] },
];

/// The one pattern that the published table lacks.
const MISSING_MIRROR: &str = "X.XXX";

/// The parameter that replaces the table.
const KEY: &str = "patterns";

const MAX_PATTERNS: usize = 500;

/// The parameters that override the table's scores, or replace it.
pub(crate) fn params() -> Vec<Param> {
    let score =
        |row: &Row| Param::int(row.param, 0..=MAX_SCORE.into(), row.help).default(row.default);
    let help = "Your own table, as in { \"OXXX.\" = 500 }, where O is an enemy stone or the edge";
    ROWS.iter().map(score).chain([Param::table(KEY, help)]).collect()
}

/// Checks any `patterns`, which leave the built-in scores without effect.
pub(crate) fn resolve(params: &mut Params, literal: bool) -> Result<(), Problem> {
    if params.table(KEY).next().is_none() {
        return Ok(());
    }

    for Row { param, .. } in ROWS {
        if params.is_given(param) {
            let message = format!("`{KEY}` replaces the whole table; move `{param}` into it");
            return Err(Problem::new(param, message));
        }
        params.mark_unused(param);
    }
    users_entries(params, literal).map(drop)
}

impl PatternScores {
    /// The table of an agent's [`params`].
    pub fn of(params: &Params, literal: bool) -> Result<Self, Problem> {
        let mut entries = users_entries(params, literal)?;
        if entries.is_empty() {
            for row in ROWS {
                let texts = row.patterns.iter().filter(|&&text| !literal || text != MISSING_MIRROR);
                let patterns = texts.flat_map(|text| Pattern::parse(text));
                entries.extend(patterns.map(|pattern| (pattern, params.float(row.param))));
            }
        }
        Ok(Self::new(entries, literal))
    }
}

/// Each of the `patterns`, with its score.
fn users_entries(params: &Params, literal: bool) -> Result<Vec<(Pattern, f64)>, Problem> {
    let mut entries: Vec<(Pattern, f64)> = Vec::new();
    let mut total = 0.0;
    for (text, value) in params.table(KEY) {
        let key = format!("{KEY}.{text}");
        let problem = |cause: String| Problem::new(&key, cause);
        let pattern = Pattern::parse(text).map_err(|cause| problem(cause.to_string()))?;
        let score = Kind::Float(0.0..=MAX_SCORE.into()).convert(text, value);
        let score = score.map_err(|cause| problem(cause.to_string()))?.as_number().unwrap_or(0.0);
        total += score;

        if lookup::reach(&pattern) > MAX_REACH {
            return Err(problem(format!(
                "the pattern `{text}` is too long for a table: no X may be more than {MAX_REACH} \
                 signs from either end; shorten it"
            )));
        }
        if entries.iter().any(|(known, _)| *known == pattern) {
            return Err(problem(format!("the pattern `{text}` is there twice; remove one")));
        }
        if entries.len() == MAX_PATTERNS {
            return Err(problem(format!(
                "a table has at most {MAX_PATTERNS} patterns; remove some"
            )));
        }
        if literal && total > f64::from(MAX_SUM) {
            return Err(problem(format!(
                "`literal` adds up the scores, so together they may be at most {MAX_SUM}; lower them"
            )));
        }
        entries.push((pattern, score));
    }
    Ok(entries)
}
