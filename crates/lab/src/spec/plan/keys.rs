//! The keys by which saved games are matched to cells. A change here orphans every saved run.

use std::collections::HashMap;

use arena_core::model::{Json, Params, digest};
use serde_json::json;

use super::{Cell, Plan};

impl Plan {
    /// Gives each cell its key. Cells that differ only in their labels get one each.
    pub(crate) fn assign_keys(&mut self) {
        let fingerprints = self.cells.iter().map(|cell| self.fingerprint(cell)).collect();
        self.assign_keys_from(fingerprints);
    }

    /// The same, given the [fingerprint](Self::fingerprint) of each cell.
    pub(crate) fn assign_keys_from(&mut self, fingerprints: Vec<String>) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for (cell, fingerprint) in self.cells.iter_mut().zip(fingerprints) {
            let earlier = counts.entry(fingerprint.clone()).or_default();
            cell.key = match *earlier {
                0 => fingerprint,
                count => digest(format!("{fingerprint}/{count}").as_bytes()),
            };
            *earlier += 1;
        }
    }

    /// A digest of all that decides a cell's games and their records.
    pub(crate) fn fingerprint(&self, cell: &Cell) -> String {
        let agents: Vec<_> = cell.agents().map(|agent| (&agent.kind, agent.revision)).collect();
        let params: Vec<_> = cell.params().map(params_identity).collect();
        let mut all = vec![json!(self.game), json!(self.revision), json!(self.seed)];
        all.extend([json!(agents), json!(params)]);
        all.extend(self.measure_identity(cell));
        digest(json!(all).to_string().as_bytes())
    }
}

/// The values, and the digests of the files that they name or watch.
pub(crate) fn params_identity(params: &Params) -> Json {
    let files = params.attachments.iter().map(|(key, file)| (key, &file.digest));
    json!([params.values, files.collect::<Vec<_>>(), params.watched])
}

impl Cell {
    /// The key as the journal holds it.
    pub fn journal_key(&self) -> u64 {
        u64::from_str_radix(&self.key, 16).unwrap_or_default()
    }
}
