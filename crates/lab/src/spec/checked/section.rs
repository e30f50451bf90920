//! One `[setup]` or `[[agents]]` table: its keys checked, and its sweeps expanded.

use std::path::Path;

use arena_core::model::{Attachment, Kind, Lookup, Param, Params, Problem, Value};
use arena_core::text::{input, names, paths};

use super::size::Scale;
use super::value;
use crate::spec::error::{Checked, Place, SpecError};
use crate::spec::node::{Data, Entry};

/// A key and the values that it sweeps over.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub key: String,
    pub values: Vec<Value>,
    pub place: Place,
}

/// The parameters that one table sets.
#[derive(Clone, Debug)]
pub(crate) struct ParamSection<'a> {
    declared: &'a [Param],
    pub settings: Vec<Setting>,
    pub place: Place,
}

impl<'a> ParamSection<'a> {
    pub fn new(declared: &'a [Param], place: &Place) -> Self {
        Self { declared, settings: Vec::new(), place: place.clone() }
    }

    /// Takes in a table's entries. `unknown` words the error for a key that is not declared.
    pub fn read(&mut self, entries: &[Entry], unknown: &dyn Fn(&str) -> String) -> Checked<()> {
        let mut scale = Scale::default();
        for entry in self.flatten(entries) {
            let setting =
                self.check(&entry)?.ok_or_else(|| entry.place.error(unknown(&entry.key)))?;
            if self.settings.iter().any(|other| other.key == setting.key) {
                return Err(entry
                    .place
                    .error(format!("`{}` is set twice; remove one", setting.key)));
            }
            scale.add_setting(&setting, self.settings.len())?;
            self.settings.push(setting);
        }
        Ok(())
    }

    /// Applies an override, and says whether this table has its key.
    pub fn change(&mut self, entry: &Entry) -> Checked<bool> {
        for entry in self.flatten(std::slice::from_ref(entry)) {
            let Some(setting) = self.check(&entry)? else { return Ok(false) };
            match self.settings.iter_mut().find(|old| old.key == setting.key) {
                Some(old) => *old = setting,
                None => self.settings.push(setting),
            }
        }
        Ok(true)
    }

    /// Puts the matching files in place of each pattern.
    pub fn expand_patterns(&mut self, folder: &Path) -> Checked<()> {
        for Setting { key, values, place } in &mut self.settings {
            if self.declared.iter().any(|param| param.takes_pattern && param.name == *key) {
                let files = values.iter().map(|value| matching_files(folder, &value.to_string()));
                let files: Result<Vec<_>, _> = files.collect();
                *values = files.map_err(|cause| place.error(cause))?.concat();
            }
        }
        Ok(())
    }

    /// Fails if a required parameter is not set.
    pub fn check_required(&self, owner: &str) -> Checked<()> {
        let is_set = |param: &Param| self.settings.iter().any(|setting| setting.key == param.name);
        match self.declared.iter().find(|param| param.required && !is_set(param)) {
            Some(Param { name, help, .. }) => {
                Err(self.place.error(format!("{owner} needs the key `{name}`: {help}")))
            }
            None => Ok(()),
        }
    }

    /// The keys that get a column.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let always = self
            .declared
            .iter()
            .filter(|param| param.always_shown)
            .map(|param| param.name.as_str());
        always.chain(self.settings.iter().map(|setting| &*setting.key))
    }

    /// How many combinations there are, without making them.
    pub fn size(&self) -> usize {
        self.settings.iter().fold(1, |size, setting| size.saturating_mul(setting.values.len()))
    }

    /// Every combination of the swept values. The first key changes slowest.
    pub fn combinations(&self, folder: &Path) -> Vec<Params> {
        let mut all = vec![Params { folder: folder.to_owned(), ..Params::defaults(self.declared) }];
        for Setting { key, values, .. } in &self.settings {
            let extend = |params: Params| {
                values.iter().map(move |value| params.clone().with(key, value.clone()))
            };
            all = all.into_iter().flat_map(extend).collect();
        }

        all
    }

    /// Attaches the files that one combination names. All cells share one copy of each.
    pub fn attach_files(&self, params: &mut Params, lookup: &mut Lookup) -> Checked<()> {
        for param in self.declared.iter().filter(|param| matches!(param.kind, Kind::File)) {
            let Some(Value::Text(name)) = params.get(&param.name).cloned() else { continue };
            if !lookup.files.contains_key(&name) {
                let path = params.folder.join(paths::from_text(&name));
                let windows_path = || params.folder.join(name.replace('\\', "/"));
                let text = match param.bundled {
                    Some((bundled, text)) if name == bundled && !path.is_file() => {
                        Ok(text.to_owned())
                    }
                    _ => {
                        let path = if path.exists() { path } else { windows_path() };
                        input::read_text_with(&path, param.decoder)
                    }
                };
                let text = text.map_err(|cause| self.locate(Problem::new(&param.name, cause)))?;
                lookup.files.insert(name.clone(), Attachment::new(&name, &text));
            }
            params.attach(&param.name, lookup.files[&name].clone());
        }
        Ok(())
    }

    /// Points a problem at the line of its key, or else at the table.
    pub fn locate(&self, problem: Problem) -> SpecError {
        let setting = self.settings.iter().find(|setting| setting.key == problem.key);
        setting.map_or(&self.place, |setting| &setting.place).error_in(problem)
    }

    /// Turns `scores = { five = 1 }` into `scores.five = 1`.
    fn flatten(&self, entries: &[Entry]) -> Vec<Entry> {
        let mut flat = Vec::new();
        for entry in entries {
            let prefix = format!("{}.", names::fold(&entry.key));
            let is_group = |param: &Param| {
                if param.takes_table() {
                    prefix == format!("{}.", names::fold(&param.name))
                } else {
                    names::fold(&param.name).starts_with(&prefix)
                }
            };

            match &entry.node.data {
                Data::Table(inner) if self.declared.iter().any(is_group) => {
                    let dotted = |inner: &Entry| Entry {
                        key: format!("{}.{}", entry.key, inner.key),
                        ..inner.clone()
                    };
                    flat.extend(inner.iter().map(dotted));
                }
                _ => flat.push(entry.clone()),
            }
        }

        flat
    }

    fn check(&self, entry: &Entry) -> Checked<Option<Setting>> {
        let Some((key, kind)) = self.declaration(&entry.key) else { return Ok(None) };
        if matches!(kind, Kind::Table) && !key.contains('.') {
            let message = format!("`{key}` must be a table, such as {key} = {{ depth = 2 }}");
            return Err(entry.node.place.error(message));
        }
        let values = value::sweep(&key, kind, &entry.node)?;
        Ok(Some(Setting { key, values, place: entry.node.place.clone() }))
    }

    /// The proper spelling and the kind of a key. The keys inside a free table stay as typed.
    pub fn declaration(&self, typed: &str) -> Option<(String, &'a Kind)> {
        self.declared.iter().find_map(|param @ Param { name, kind, .. }| {
            match typed.split_once('.') {
                Some((table, key)) if param.takes_table() => names::find(table, [name.as_str()])
                    .map(|name| (format!("{name}.{key}"), &Kind::Table)),
                _ => names::find(typed, [name.as_str()]).map(|name| (name.to_owned(), kind)),
            }
        })
    }
}

/// The files that `written` stands for, from `folder`. Anything but a pattern stands for itself.
fn matching_files(folder: &Path, written: &str) -> Result<Vec<Value>, String> {
    if !written.contains(['*', '?', '[']) || folder.join(written).is_file() {
        return Ok(vec![written.into()]);
    }

    let found = paths::matching(folder, &written.replace('\\', "/"));
    let found = found.map_err(|error| format!("`{written}` is no valid pattern: {error}"))?;
    let name = |path: &Path| paths::to_text(path.strip_prefix(folder).unwrap_or(path));
    let files = found.iter().filter(|path| path.is_file());
    let files: Vec<Value> = files.map(|path| name(path).replace('\\', "/").into()).collect();

    if files.is_empty() {
        Err(format!("no file matches `{written}`; paths start at the spec's folder"))
    } else {
        Ok(files)
    }
}
