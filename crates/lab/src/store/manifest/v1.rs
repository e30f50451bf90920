//! Reads the manifests of version 1, which releases 0.1.0 and 0.1.1 wrote.

use std::collections::BTreeMap;

use arena_core::model::{Error, Json, Team};

use super::{Manifest, SavedStops};
use crate::runner::{Failure, FailureKind, SavedStop};
use crate::spec::{Cell, Stop};
use crate::store::JournalReader;

/// Turns the JSON of version 1 into a manifest of the present version.
pub(super) fn migrate(mut json: Json) -> Result<Manifest, serde_json::Error> {
    let texts = std::mem::replace(&mut json["failures"], serde_json::json!({}));
    let texts: BTreeMap<usize, String> = serde_json::from_value(texts)?;
    // Release 0.1.0 tested other widths than it printed, and 0.1.1 did so for its runs.
    let has_todays_widths = json["plan"]["stops_by_printed_widths"] == true;

    let mut manifest: Manifest = serde_json::from_value(json)?;
    manifest.lacks_stops =
        !has_todays_widths && matches!(manifest.plan.stop, Some(Stop::Width { .. }));
    for (index, text) in texts {
        if let Some(cell) = manifest.plan.cells.get(index) {
            manifest.failures.insert(index, parse_failure(text, cell));
        }
    }
    Ok(manifest)
}

/// Version 1 kept only the sentence.
fn parse_failure(text: String, cell: &Cell) -> Failure {
    for (team, label) in Team::BOTH.into_iter().zip(cell.names()) {
        if let Some(cause) = text.strip_prefix(&format!("{label} cannot play: ")) {
            let is_given_up = cause.starts_with("it was given up on");
            let kind = if is_given_up { FailureKind::GivenUp } else { FailureKind::Unusable };
            return Failure::of_team(team, kind, cause.to_owned());
        }
    }
    Failure::of_game(text)
}

/// Where the rule of release 0.1.0 left each cell: at the end of its games.
pub(super) fn find_stops(
    manifest: &Manifest,
    journal: &JournalReader,
) -> Result<SavedStops, Error> {
    let mut stops = SavedStops::new();
    for cell in &manifest.plan.cells {
        let games = journal.end_of(cell.journal_key())?;
        if games > 0 {
            let is_final = manifest.finished && games < cell.runs;
            stops.insert(cell.key.clone(), SavedStop { games, is_final });
        }
    }
    Ok(stops)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn blame_is_read_from_the_sentence() {
        let sample = "../../tests/fixtures/journal_v1/failed/saved";
        let Ok(manifest) = Manifest::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(sample))
        else {
            panic!("the sample is readable");
        };
        let cause = "as it started, the program exited with code 3".to_owned();
        assert_eq!(
            manifest.failures[&1],
            Failure::of_team(Team::Agent, FailureKind::Unusable, cause)
        );

        let parse = |text: &str| parse_failure(text.to_owned(), &manifest.plan.cells[1]);
        let given_up = parse("random cannot play: it was given up on, as its first 10 games");
        assert_eq!((given_up.team, given_up.kind), (Some(Team::Opponent), FailureKind::GivenUp));
        assert_eq!(parse("10 of its games panicked").team, None);
    }
}
