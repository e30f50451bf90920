//! Running a spec from Rust.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Experiment;
use crate::analysis::RowOptions;
use crate::catalogue::Catalogue;
use crate::model::{Error, Value};
use crate::report::Report;
use crate::spec::{self, Options, Source};
use crate::store::Shard;

/// One cell of a summary, by the column names of the CSV output. Unknown values are left out.
pub type Row = BTreeMap<String, Value>;

/// Plays the spec with this text on all cores, without saving or printing anything. Paths in it
/// are relative to the working folder. A cell that could not be played has the `status` `failed`.
///
/// ```
/// let spec = r#"
///     game = "snake"
///     runs = 20
///     agents = [{ type = "cycle" }]
/// "#;
/// let rows = arena::run_spec(&arena::Catalogue::standard(), spec)?;
/// assert_eq!(rows[0]["completion_rate"].as_number(), Some(1.0));
/// # Ok::<(), arena::Error>(())
/// ```
pub fn run_spec(catalogue: &Catalogue, spec: &str) -> Result<Vec<Row>, Error> {
    let source = Source { path: "spec.toml".into(), text: spec.to_owned() };
    let plan = spec::plan_all(catalogue, &[source], &Options::default())?.remove(0);
    let experiment = Experiment {
        catalogue,
        threads: 0,
        shard: Shard::WHOLE,
        resume: false,
        needs_games: false,
        interrupt: &AtomicBool::new(false),
    };

    let runs = [experiment.run(Arc::new(plan), None, &mut ())?.0];
    let sheet = Report::new(&runs, &RowOptions::default())?.data;
    let mut rows = Vec::new();
    sheet.for_each_row(&mut |row| {
        let fields = sheet.columns.iter().zip(row);
        rows.push(
            fields.filter_map(|(name, datum)| Some((name.clone(), datum.clone()?))).collect(),
        );
        Ok(())
    })?;
    Ok(rows)
}
