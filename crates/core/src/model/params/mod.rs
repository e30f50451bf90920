//! The checked values of one set-up or one agent, with the files that they name.

mod convert;
pub(super) mod declaration;
pub(super) mod lookup;
pub(super) mod submission;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Kind, Lookup, Param, Submission, Value};

/// Why a set-up or an agent cannot be used as written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// The parameter at fault.
    pub key: String,
    /// The cause and the fix.
    pub message: String,
    /// The part of its value that is at fault.
    pub part: Option<Box<Part>>,
}

/// Some bytes of a parameter's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The whole text.
    pub text: String,
    /// The bytes that are meant.
    pub span: Range<usize>,
}

impl Problem {
    /// A problem with the parameter `key`, whose line the error will show. The message gives the
    /// cause and the fix.
    pub fn new(key: &str, message: impl ToString) -> Self {
        Self { key: key.to_owned(), message: message.to_string(), part: None }
    }

    /// Makes the error point at the bytes `span` of the parameter's value, which is `text`.
    pub fn at(self, text: &str, span: Range<usize>) -> Self {
        Self { part: Some(Box::new(Part { text: text.to_owned(), span })), ..self }
    }
}

/// A text file that a cell depends on, such as a maze. A saved run holds a copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// Its name, for messages.
    pub name: String,
    /// The [`digest`] of its contents.
    pub digest: String,
    /// Its contents.
    #[serde(skip)]
    pub text: Arc<str>,
}

impl Attachment {
    /// `name` is the file's name for messages; `text` has `\n` line ends and no BOM.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), digest: digest(text.as_bytes()), text: text.into() }
    }

    /// The file's name, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The contents.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The first 64 bits of the SHA-256 hash, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Parameter values that have passed their declared checks, with defaults filled in.
///
/// The plain getters panic on a key that has no value of that type, which is a mistake in the
/// declaration and not in a spec. A parameter without a default takes a getter such as
/// [`Params::optional_int`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// The value of each key.
    pub values: BTreeMap<String, Value>,
    /// The keys that the spec sets.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub given: BTreeSet<String>,
    /// The files that keys name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attachments: BTreeMap<String, Attachment>,
    /// The digests of files that matter but are not copied, such as a program's sources.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub watched: BTreeMap<String, String>,
    /// The keys that others make pointless.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unused: BTreeSet<String>,
    /// Set for an agent that may be someone else's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub submission: Option<Box<Submission>>,
    /// See [`Params::folder`].
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Params {
    /// The declared defaults.
    pub fn defaults(declared: &[Param]) -> Self {
        let default = |param: &Param| Some((param.name.clone(), param.default.clone()?));
        Self { values: declared.iter().filter_map(default).collect(), ..Self::default() }
    }

    /// A copy with defaults for parameters that were declared after these values were saved.
    pub fn completed(&self, declared: &[Param]) -> Self {
        let mut values = Self::defaults(declared).values;
        values.extend(self.values.clone());
        Self { values, ..self.clone() }
    }

    /// How far an agent that is prepared in stages of `key` is taken: 0 if it has no such value.
    pub fn stage(&self, key: Option<&str>) -> u64 {
        match key.and_then(|key| self.get(key)) {
            Some(&Value::Int(stage)) => stage.max(0) as u64,
            _ => 0,
        }
    }

    /// Sets a value as if the spec had, unchecked.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.given.insert(key.to_owned());
        self.set(key, value);
        self
    }

    /// The value, if there is one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// Whether the spec sets the key itself.
    pub fn is_given(&self, key: &str) -> bool {
        self.given.contains(key)
    }

    /// Replaces a value with the one really used.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.values.insert(key.to_owned(), value.into());
    }

    /// Replaces a default, as a preset does. A value from the spec stays.
    pub fn set_default(&mut self, key: &str, value: impl Into<Value>) {
        if !self.is_given(key) {
            self.set(key, value);
        }
    }

    /// Leaves a key blank in tables, as other values keep it from having any effect.
    pub fn mark_unused(&mut self, key: &str) {
        self.unused.insert(key.to_owned());
    }

    /// The value, if there is one and it has an effect.
    pub fn used(&self, key: &str) -> Option<&Value> {
        self.get(key).filter(|_| !self.unused.contains(key))
    }

    /// A flag's value.
    pub fn flag(&self, key: &str) -> bool {
        match self.get(key) {
            Some(Value::Bool(value)) => *value,
            other => mistyped(key, other),
        }
    }

    /// A whole number.
    pub fn int(&self, key: &str) -> i64 {
        match self.get(key) {
            Some(Value::Int(value)) => *value,
            other => mistyped(key, other),
        }
    }

    /// A number.
    pub fn float(&self, key: &str) -> f64 {
        match self.get(key) {
            Some(Value::Float(value)) => *value,
            Some(Value::Int(value)) => *value as f64,
            other => mistyped(key, other),
        }
    }

    /// A text, a choice or a file's path.
    pub fn text(&self, key: &str) -> &str {
        match self.get(key) {
            Some(Value::Text(value)) => value,
            other => mistyped(key, other),
        }
    }

    /// A whole number that may be missing.
    pub fn optional_int(&self, key: &str) -> Option<i64> {
        self.values.contains_key(key).then(|| self.int(key))
    }

    /// A number that may be missing.
    pub fn optional_float(&self, key: &str) -> Option<f64> {
        self.values.contains_key(key).then(|| self.float(key))
    }

    /// A text that may be missing.
    pub fn optional_text(&self, key: &str) -> Option<&str> {
        self.values.contains_key(key).then(|| self.text(key))
    }

    /// A list, which is empty if it is not set.
    pub fn list(&self, key: &str) -> &[String] {
        match self.get(key) {
            Some(Value::List(values)) => values,
            None => &[],
            other => mistyped(key, other),
        }
    }

    /// The keys and values of a table.
    pub fn table<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.values.iter().filter_map(move |(name, value)| {
            Some((name.strip_prefix(key)?.strip_prefix('.')?, value))
        })
    }

    /// The file that belongs to a key.
    pub fn attachment(&self, key: &str) -> Option<&Attachment> {
        self.attachments.get(key)
    }

    /// Ties a file to a key. A change to it makes the cell a different one.
    pub fn attach(&mut self, key: &str, attachment: Attachment) {
        self.attachments.insert(key.to_owned(), attachment);
    }

    /// Reads and attaches the files that its values name. All cells share one copy of each.
    pub fn attach_files(&mut self, declared: &[Param], lookup: &mut Lookup) -> Result<(), Problem> {
        for param in declared.iter().filter(|param| matches!(param.kind, Kind::File)) {
            let Some(Value::Text(name)) = self.get(&param.name).cloned() else { continue };
            if !lookup.files.contains_key(&name) {
                let text = param.read_file(&name, &self.folder);
                let text = text.map_err(|error| Problem::new(&param.name, error))?;
                lookup.files.insert(name.clone(), Attachment::new(&name, &text));
            }
            self.attach(&param.name, lookup.files[&name].clone());
        }
        Ok(())
    }

    /// Notes a file by its digest, without keeping a copy. A change to it makes the cell a
    /// different one.
    pub fn watch(&mut self, name: &str, digest: String) {
        self.watched.insert(name.to_owned(), digest);
    }

    /// Whether these are an agent's whose programs run in a sandbox.
    pub fn is_sandboxed(&self) -> bool {
        self.submission.as_ref().is_some_and(|submission| submission.sandboxed)
    }

    /// The spec's folder, to which paths are relative.
    pub fn folder(&self) -> &Path {
        if self.folder.as_os_str().is_empty() { Path::new(".") } else { &self.folder }
    }
}

fn mistyped(key: &str, found: Option<&Value>) -> ! {
    panic!("the parameter `{key}` is read as a type that it does not have; it is {found:?}")
}
