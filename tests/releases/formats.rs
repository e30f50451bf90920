//! Runs saved by earlier releases still open, whole. The samples are never regenerated.

use crate::common::{Row, Scratch, project, rows};

/// Later releases may add columns, but every saved one must read the same. Only the intervals of
/// paired games are worked out anew, and these samples' come out wider.
fn assert_includes(found: &[Row], saved: &[Row]) {
    assert_eq!(found.len(), saved.len());
    for (found, saved) in found.iter().zip(saved) {
        for (column, value) in &saved.0 {
            let bounded = column.strip_suffix("_lo").or(column.strip_suffix("_hi"));
            match bounded
                .filter(|_| saved.0.contains_key("opponent") && found.text(column) != value)
            {
                Some(figure) => {
                    let [new, old] =
                        [found, saved].map(|row| row.number(column) - saved.number(figure));
                    assert!(new / old > 1.0, "{column}");
                }
                None => assert_eq!(found.text(column), value, "{column}"),
            }
        }
    }
}

#[test]
fn version_1_reports_and_replays() {
    let scratch = Scratch::new();
    for (sample, cells) in [("solo", 3), ("match", 2)] {
        let path = project("tests/fixtures/run_v1").join(sample);
        let saved = |name: &str| rows(&std::fs::read_to_string(path.join(name)).unwrap());
        let folder = shell_words::quote(path.to_str().unwrap());
        assert_includes(&scratch.arena(&format!("report {folder}")).rows(), &saved("summary.csv"));
        assert_includes(
            &scratch.arena(&format!("report {folder} --per-game")).rows(),
            &saved("games.csv"),
        );
        for cell in 0..cells {
            scratch.arena(&format!("replay {folder} --cell {cell} --run 3")).ok();
        }
    }
}
