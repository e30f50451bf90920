//! The parameters of one `[setup]` or `[[agents]]` table, each with the values that it sweeps.

use std::path::Path;

use arena_core::model::{Kind, Param, Params, Problem, Value};
use arena_core::text::{InputError, glob, names, paths};

use super::limits::{self, ByteBudget};
use crate::spec::syntax::{Data, Entry, Place, SpecError, SpecResult, sweep};

/// A key and its values, of which there is at least one.
#[derive(Clone, Debug)]
pub(super) struct Sweep {
    pub key: String,
    pub values: Vec<Value>,
    pub place: Place,
}

/// The parameters that one table sets. It stands for every combination of their values.
#[derive(Clone, Debug)]
pub(crate) struct ParamGrid<'a> {
    pub declared: &'a [Param],
    pub(super) sweeps: Vec<Sweep>,
    pub place: Place,
}

impl<'a> ParamGrid<'a> {
    /// A grid that sets nothing, for the table at `place`.
    pub fn new(declared: &'a [Param], place: &Place) -> Self {
        Self { declared, sweeps: Vec::new(), place: place.clone() }
    }

    /// Adds a table's entries. `unknown` gives the message for a key that is not declared.
    pub fn read(&mut self, entries: &[Entry], unknown: &dyn Fn(&str) -> String) -> SpecResult<()> {
        let mut budget = ByteBudget::default();
        for entry in entries.iter().flat_map(|entry| flatten(self.declared, entry)) {
            let Some(sweep) = self.read_sweep(&entry)? else {
                return Err(entry.place.error(unknown(&entry.key)));
            };
            if self.sweep(&sweep.key).is_some() {
                return Err(entry.place.error(format!("`{}` is set twice; remove one", sweep.key)));
            }
            limits::check_sweep(&sweep, self.sweeps.len())?;
            budget.spend(sweep.bytes(), &sweep.place)?;
            self.sweeps.push(sweep);
        }
        Ok(())
    }

    /// Whether an entry's key is declared, or all its keys if it is a group.
    pub fn declares(&self, entry: &Entry) -> bool {
        flatten(self.declared, entry).iter().all(|entry| self.declaration(&entry.key).is_some())
    }

    /// Replaces or adds a key's values. A key that is not declared changes nothing.
    pub fn set_if_declared(&mut self, entry: &Entry) -> SpecResult<()> {
        for entry in flatten(self.declared, entry) {
            let Some(sweep) = self.read_sweep(&entry)? else { break };
            match self.sweeps.iter_mut().find(|old| old.key == sweep.key) {
                Some(old) => *old = sweep,
                None => self.sweeps.push(sweep),
            }
        }
        Ok(())
    }

    /// Puts the matching files in place of each pattern.
    pub fn expand_patterns(&mut self, folder: &Path) -> SpecResult<()> {
        for Sweep { key, values, place } in &mut self.sweeps {
            if !self.declared.iter().any(|param| param.takes_pattern && param.name == *key) {
                continue;
            }
            let mut files = Vec::new();
            for value in &*values {
                let matches = matching_files(folder, &value.to_string());
                files.extend(matches.map_err(|error| place.error(error))?);
            }
            *values = files;
        }
        Ok(())
    }

    /// Fails if a required parameter is not set. `owner` names the table.
    pub fn check_required(&self, owner: &str) -> SpecResult<()> {
        let is_missing = |param: &&Param| param.required && self.sweep(&param.name).is_none();
        match self.declared.iter().find(is_missing) {
            Some(Param { name, help, .. }) => {
                Err(self.place.error(format!("{owner} needs the key `{name}`: {help}")))
            }
            None => Ok(()),
        }
    }

    /// The keys that get a column.
    pub fn shown_keys(&self) -> impl Iterator<Item = &str> {
        let always = self.declared.iter().filter(|param| param.always_shown);
        always.map(|param| &*param.name).chain(self.sweeps.iter().map(|sweep| &*sweep.key))
    }

    /// How many combinations there are, without making them.
    pub fn size(&self) -> usize {
        self.sweeps.iter().fold(1, |size, sweep| size.saturating_mul(sweep.values.len()))
    }

    /// Every combination of the values, whose paths start at `folder`. The first key changes
    /// slowest.
    pub fn combinations(&self, folder: &Path) -> Vec<Params> {
        let mut defaults = Params::defaults(self.declared);
        defaults.folder = folder.to_owned();
        let mut all = vec![defaults];
        for Sweep { key, values, .. } in &self.sweeps {
            let with_each_value = |params: Params| {
                values.iter().map(move |value| params.clone().with(key, value.clone()))
            };
            all = all.into_iter().flat_map(with_each_value).collect();
        }
        all
    }

    /// Points a problem at the line of its key, or else at the table.
    pub fn locate(&self, problem: Problem) -> SpecError {
        self.sweep(&problem.key).map_or(&self.place, |sweep| &sweep.place).problem(problem)
    }

    /// The proper spelling and the kind of a key. The keys inside a free table stay as typed.
    pub fn declaration(&self, typed: &str) -> Option<(String, &'a Kind)> {
        self.declared.iter().find_map(|param| match typed.split_once('.') {
            Some((table, key)) if param.takes_table() => {
                let name = names::find(table, [&*param.name])?;
                Some((format!("{name}.{key}"), &Kind::Table))
            }
            _ => {
                let name = names::find(typed, [&*param.name])?;
                Some((name.to_owned(), &param.kind))
            }
        })
    }

    pub(super) fn sweep(&self, key: &str) -> Option<&Sweep> {
        self.sweeps.iter().find(|sweep| sweep.key == key)
    }

    /// An entry's values, or `None` if its key is not declared.
    fn read_sweep(&self, entry: &Entry) -> SpecResult<Option<Sweep>> {
        let Some((key, kind)) = self.declaration(&entry.key) else { return Ok(None) };
        if matches!(kind, Kind::Table) && !key.contains('.') {
            let message = format!("`{key}` must be a table, such as {key} = {{ depth = 2 }}");
            return Err(entry.node.place.error(message));
        }
        let values = sweep::expand(&key, kind, &entry.node)?;
        Ok(Some(Sweep { key, values, place: entry.node.place.clone() }))
    }
}

/// Turns `scores = { five = 1 }` into `scores.five = 1`. Any other entry stays as it is.
pub(crate) fn flatten(declared: &[Param], entry: &Entry) -> Vec<Entry> {
    let group = names::fold(&entry.key);
    let is_in_group = |param: &Param| {
        let name = names::fold(&param.name);
        if param.takes_table() { name == group } else { name.starts_with(&format!("{group}.")) }
    };
    match &entry.node.data {
        Data::Table(members) if declared.iter().any(is_in_group) => {
            members.iter().map(|member| member.qualified(&entry.key)).collect()
        }
        _ => vec![entry.clone()],
    }
}

/// The files that `written` stands for, from `folder`. Anything but a pattern stands for itself.
fn matching_files(folder: &Path, written: &str) -> Result<Vec<Value>, InputError> {
    if !glob::is_pattern(written) || folder.join(written).is_file() {
        return Ok(vec![written.into()]);
    }

    let mut files = glob::matching(folder, &written.replace('\\', "/"))
        .map_err(|error| error.at(format!("`{written}` is no valid pattern")))?;
    files.retain(|path| path.is_file());
    if files.is_empty() {
        return Err(format!("no file matches `{written}`; paths start at the spec's folder").into());
    }

    let name = |path: &Path| paths::to_text(path.strip_prefix(folder).unwrap_or(path));
    Ok(files.iter().map(|path| name(path).replace('\\', "/").into()).collect())
}
