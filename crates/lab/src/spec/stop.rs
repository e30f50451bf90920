//! `[stop]`: when a cell may end before it reaches `runs`.

use arena_core::text::names;
use serde::{Deserialize, Serialize};

use super::Scoring;
use super::checked::value;
use super::error::{Checked, Place};
use super::node::{Keys, Node};
use super::overrides::{self, Override, Scope};

/// A rule for ending a cell early.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// Once the 95% interval of a figure is this narrow, from end to end.
    Width {
        figure: String,
        width: f64,
    },
    Sprt(Sprt),
}

/// A sequential test of "the agent is `elo1` stronger" against "it is `elo0` stronger".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
}

impl Stop {
    pub(super) fn read(
        table: Option<&Node>,
        changes: &[Override],
        scoring: &Scoring,
    ) -> Checked<Option<Self>> {
        let mut entries = table.map_or(Ok(&[][..]), |node| node.table("stop"))?.to_vec();
        overrides::in_scope(changes, Scope::Stop)
            .for_each(|entry| overrides::apply(&mut entries, entry));
        let Some(place) =
            table.map(|node| &node.place).or(entries.first().map(|entry| &entry.place))
        else {
            return Ok(None);
        };

        let valid = ["width", "figure", "elo0", "elo1", "alpha", "beta"];
        let keys = Keys::check(&entries, &valid, "[stop]")?;
        let any = |names: &[&str]| names.iter().any(|name| keys.get(name).is_some());
        match (keys.get("width"), any(&valid[2..])) {
            (Some(width), false) => Self::width(&keys, width, scoring).map(Some),
            (None, true) if !any(&["figure"]) => Self::sprt(&keys, place, scoring).map(Some),
            _ => {
                Err(place.error("[stop] takes either `width` (and `figure`), or `elo0` and `elo1`"))
            }
        }
    }

    fn width(keys: &Keys, width: &Node, scoring: &Scoring) -> Checked<Self> {
        let figures = crate::spec::figure_names(scoring);
        let figures: Vec<_> = figures.iter().map(String::as_str).collect();
        let mut figure = figures[0];
        if let Some(node) = keys.get("figure") {
            let typed = value::text("figure", node)?;
            figure = names::find(&typed, figures.iter().copied()).ok_or_else(|| {
                node.place.error(format!(
                    "there is no figure `{typed}`; {}",
                    names::advice(&typed, &figures)
                ))
            })?;
        }

        let wanted = value::number("width", 1e-9..=1e9, width)?;
        if figure.contains("_rate") && wanted >= 1.0 {
            let message = format!(
                "`{figure}` is a fraction, and so is its width: write 0.02 for 2 points, or set `figure`"
            );
            return Err(width.place.error(message));
        }

        Ok(Self::Width { figure: figure.to_owned(), width: wanted })
    }

    fn sprt(keys: &Keys, place: &Place, scoring: &Scoring) -> Checked<Self> {
        if !scoring.is_match() {
            return Err(place.error("Elo tests are for matches; stop this game by `width`"));
        }

        let number =
            |key, allowed| keys.get(key).map(|node| value::number(key, allowed, node)).transpose();
        let (Some(elo0), Some(elo1)) = (number("elo0", -1e3..=1e3)?, number("elo1", -1e3..=1e3)?)
        else {
            return Err(place.error("an Elo test needs both `elo0` and `elo1`, such as 0 and 20"));
        };
        if elo1 <= elo0 {
            return Err(place.error("`elo1` must be above `elo0`"));
        }

        let error_rate = |key| Ok(number(key, 1e-6..=0.4)?.unwrap_or(0.05));
        Ok(Self::Sprt(Sprt { elo0, elo1, alpha: error_rate("alpha")?, beta: error_rate("beta")? }))
    }
}
