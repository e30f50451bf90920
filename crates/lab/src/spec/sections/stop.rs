//! `[stop]`: when a cell may end before it reaches `runs`.

use arena_core::model::Scoring;

use super::figure;
use crate::spec::plan::{Plan, Sprt, Stop};
use crate::spec::syntax::{
    Keys, Node, Override, Place, Scope, SpecResult, in_scope, value, with_overrides,
};

const WIDTH_KEYS: [&str; 2] = ["width", "figure"];
const SPRT_KEYS: [&str; 4] = ["elo0", "elo1", "alpha", "beta"];
const DEFAULT_ERROR_RATE: f64 = 0.05;

/// The rule that a `[stop]` table and the overrides of its keys make, if there is either.
pub(crate) fn read(
    table: Option<&Node>,
    overrides: &[Override],
    plan: &Plan,
) -> SpecResult<Option<Stop>> {
    let written = table.map(|node| node.table("stop")).transpose()?;
    let entries = with_overrides(written.unwrap_or_default(), in_scope(overrides, Scope::Stop));
    let place = match (table, entries.first()) {
        (Some(table), _) => &table.place,
        (None, Some(entry)) => &entry.place,
        (None, None) => return Ok(None),
    };

    let keys = Keys::check(&entries, &[&WIDTH_KEYS[..], &SPRT_KEYS].concat(), "[stop]")?;
    let is_sprt = SPRT_KEYS.iter().any(|key| keys.has(key));
    let stop = match keys.get("width") {
        Some(width) if !is_sprt => read_width(&keys, width, plan)?,
        None if is_sprt && !keys.has("figure") => {
            Stop::Sprt(read_sprt(&keys, place, &plan.scoring)?)
        }
        _ => {
            let message = "[stop] takes either `width` (and `figure`), or `elo0` and `elo1`";
            return Err(place.error(message));
        }
    };
    Ok(Some(stop))
}

fn read_width(keys: &Keys, node: &Node, plan: &Plan) -> SpecResult<Stop> {
    let columns = figure::measured_columns(plan);
    let column = match keys.get("figure") {
        Some(name) => figure::find(name, &columns, figure::no_such_figure)?,
        None => &columns[0],
    };

    let width = value::number("width", 1e-9..=1e9, node)?;
    if figure::is_rate(column) && width >= 1.0 {
        return Err(node.place.error(format!(
            "`{}` is a fraction, and so is its width: write 0.02 for 2 points, or set `figure`",
            column.name
        )));
    }
    Ok(Stop::Width { figure: column.name.clone(), width })
}

fn read_sprt(keys: &Keys, place: &Place, scoring: &Scoring) -> SpecResult<Sprt> {
    if !scoring.is_match() {
        return Err(place.error("Elo tests are for matches; stop this game by `width`"));
    }

    if !scoring.is_rated() {
        return Err(place.error(
            "an Elo test needs two seats whose results mirror each other; stop this game by `width`",
        ));
    }

    let elo0 = keys.number("elo0", -1e3..=1e3)?;
    let elo1 = keys.number("elo1", -1e3..=1e3)?;
    let Some((elo0, elo1)) = elo0.zip(elo1) else {
        return Err(place.error("an Elo test needs both `elo0` and `elo1`, such as 0 and 20"));
    };
    if elo1 <= elo0 {
        return Err(place.error("`elo1` must be above `elo0`"));
    }

    let alpha = keys.number("alpha", 1e-6..=0.4)?.unwrap_or(DEFAULT_ERROR_RATE);
    let beta = keys.number("beta", 1e-6..=0.4)?.unwrap_or(DEFAULT_ERROR_RATE);
    Ok(Sprt { elo0, elo1, alpha, beta })
}
