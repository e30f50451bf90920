//! Python's keywords as the library's options.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use arena::tasks::{self, CellChoice, GameChoice, ReplayStart};
use arena_core::text::names;
use arena_lab::analysis::{self, Condition};
use arena_lab::store::Pick;
use arena_lab::table::Wording;
use arena_report::export::{EXPORTERS, Exporter};
use arena_report::{output, replay};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use super::keywords::exception;
use super::spec::overrides;
use crate::convert::whole;

/// Which rows to give, and in what shape.
#[pyclass(frozen, module = "arena._arena")]
pub struct RowOptions {
    pub rows: analysis::RowOptions,
    /// Whether the run must have been played with `cost`.
    pub needs_cost: bool,
    pub wording: Wording,
}

#[pymethods]
impl RowOptions {
    #[new]
    #[pyo3(signature = (
        *, per_game=None, per_move=None, ranking=None, by=None, over=None, r#where=None,
        columns=None, top=None, sort=None, reverse=None, pivot=None, value=None, x=None, cost=None,
        title=None, headings=None, notes=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "each is a keyword")]
    fn new(
        per_game: Option<bool>,
        per_move: Option<bool>,
        ranking: Option<bool>,
        by: Option<Texts>,
        over: Option<Texts>,
        r#where: Option<Where<'_>>,
        columns: Option<Texts>,
        top: Option<i128>,
        sort: Option<String>,
        reverse: Option<bool>,
        pivot: Option<Texts>,
        value: Option<String>,
        x: Option<String>,
        cost: Option<bool>,
        title: Option<&str>,
        headings: Option<BTreeMap<String, String>>,
        notes: Option<bool>,
    ) -> PyResult<Self> {
        let rows = analysis::RowOptions {
            per_game: per_game.unwrap_or_default(),
            per_move: per_move.unwrap_or_default(),
            ranking: ranking.unwrap_or_default(),
            players: false,
            by: column_names(by),
            over: column_names(over),
            conditions: r#where.map(Where::conditions).transpose()?.unwrap_or_default(),
            sort,
            reverse: reverse.unwrap_or_default(),
            top: positive("top", top)?,
            columns: column_names(columns),
            pivot: column_names(pivot),
            value,
            x,
        };
        output::check_row_options(&rows).map_err(exception)?;
        let wording = wording(title, headings, notes)?;
        Ok(Self { rows, needs_cost: cost.unwrap_or_default(), wording })
    }
}

/// One text, or a list of them.
#[derive(FromPyObject)]
enum Texts {
    #[pyo3(annotation = "str")]
    One(String),
    #[pyo3(annotation = "list[str]")]
    Several(Vec<String>),
}

impl Texts {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::One(text) => vec![text],
            Self::Several(texts) => texts,
        }
    }
}

/// A text may name several columns, with commas between them.
fn column_names(texts: Option<Texts>) -> Vec<String> {
    let texts = texts.map(Texts::into_vec).unwrap_or_default();
    texts.iter().flat_map(|text| text.split(',')).map(str::to_owned).collect()
}

/// The rows to keep: a value or a list of them for each column, or conditions such as `depth>=2`.
#[derive(FromPyObject)]
enum Where<'py> {
    #[pyo3(annotation = "dict")]
    Values(Bound<'py, PyDict>),
    #[pyo3(annotation = "str | list[str]")]
    Conditions(Texts),
}

impl Where<'_> {
    fn conditions(self) -> PyResult<Vec<Condition>> {
        let mut conditions = Vec::new();
        match self {
            Self::Values(values) => {
                for (column, wanted) in values {
                    let column = column.str()?.to_string();
                    let texts = spellings(&wanted)?;
                    if texts.is_empty() {
                        let cause = format!("give `{column}` at least one value");
                        return Err(invalid("where", wanted, cause));
                    }
                    // Of several conditions on one column, any will do.
                    let equals = |text| Condition::equals(column.clone(), text);
                    conditions.extend(texts.into_iter().map(equals));
                }
            }
            Self::Conditions(texts) => {
                for text in texts.into_vec() {
                    let parsed = Condition::parse_list(&text);
                    conditions.extend(parsed.map_err(|cause| invalid("where", &text, cause))?);
                }
            }
        }
        Ok(conditions)
    }
}

/// One value, or each of a collection, as a table spells it.
fn spellings(wanted: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let spell = |value: &Bound<'_, PyAny>| {
        let text = if value.is_none() { String::new() } else { value.str()?.to_string() };
        Ok(if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text })
    };
    match wanted.try_iter() {
        Ok(items) if !wanted.is_instance_of::<PyString>() => {
            items.map(|item| spell(&item?)).collect()
        }
        _ => Ok(vec![spell(wanted)?]),
    }
}

/// A cell's number, or its agent's name.
#[derive(FromPyObject)]
pub enum Cell {
    #[pyo3(annotation = "int")]
    Number(i128),
    #[pyo3(annotation = "str")]
    Name(String),
}

impl Cell {
    pub fn choice(self, keyword: &str) -> PyResult<CellChoice> {
        match self {
            Self::Number(number) => whole(keyword, number).map(CellChoice::Number),
            Self::Name(name) => Ok(CellChoice::Name(name)),
        }
    }
}

/// The keywords of `compare`, besides those that choose rows.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CompareOptions {
    baseline: Option<Cell>,
    cells: Vec<Cell>,
    value: Option<Texts>,
    require: Option<String>,
}

impl CompareOptions {
    pub fn for_task(self, rows: &RowOptions) -> PyResult<tasks::CompareOptions> {
        Ok(tasks::CompareOptions {
            cells: self
                .cells
                .into_iter()
                .map(|cell| cell.choice("cells"))
                .collect::<PyResult<_>>()?,
            baseline: self.baseline.map(|cell| cell.choice("baseline")).transpose()?,
            figures: column_names(self.value),
            require: self.require.as_deref().map(str::parse).transpose().map_err(exception)?,
            rows: rows.rows.clone(),
        })
    }
}

/// The keywords of `review`. Its agents are types that the catalogue has.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReviewOptions<'py> {
    cell: Cell,
    runs: Vec<i128>,
    games: Option<i128>,
    judge: Option<String>,
    judge_keys: Bound<'py, PyDict>,
    opponent: Option<String>,
    budget: Option<i128>,
    survive: Option<i128>,
}

impl ReviewOptions<'_> {
    pub fn for_task(self) -> PyResult<tasks::ReviewOptions> {
        let default = tasks::ReviewOptions::default();
        Ok(tasks::ReviewOptions {
            cell: self.cell.choice("cell")?,
            runs: self.runs.into_iter().map(|run| whole("run", run)).collect::<PyResult<_>>()?,
            limit: positive("games", self.games)?,
            judge: self.judge.unwrap_or(default.judge),
            judge_overrides: overrides("agent.", &self.judge_keys)?,
            opponent: self.opponent,
            budget: positive("budget", self.budget)?.unwrap_or(default.budget),
            survive: positive("survive", self.survive)?,
        })
    }
}

/// A count that is at least 1, if it is given.
pub fn positive<T: TryFrom<i128>>(keyword: &str, count: Option<i128>) -> PyResult<Option<T>> {
    match count {
        Some(count) if count < 1 => Err(invalid(keyword, count, "it must be at least 1")),
        _ => count.map(|count| whole(keyword, count)).transpose(),
    }
}

/// The keywords that stand for `--title`, `--heading` and `--no-notes`.
fn wording(
    title: Option<&str>,
    headings: Option<BTreeMap<String, String>>,
    notes: Option<bool>,
) -> PyResult<Wording> {
    let title = title.map(|title| own_words("title", title)).transpose()?;
    let mut wording = Wording { title, no_notes: notes == Some(false), ..Wording::default() };
    for (column, text) in headings.iter().flatten() {
        wording.set_heading(column, &own_words("headings", text)?);
    }
    Ok(wording)
}

/// A title or a heading.
fn own_words(keyword: &str, text: &str) -> PyResult<String> {
    Wording::parse_text(text)
        .map_err(|cause| PyValueError::new_err(format!("`{keyword}`: {cause}")))
}

/// A file for a report, and its format.
#[pyclass(frozen, module = "arena._arena")]
pub struct OutputOptions(output::OutputOptions);

#[pymethods]
impl OutputOptions {
    #[new]
    #[pyo3(signature = (path, format, delimiter, decimal_comma, bom, font=None))]
    fn new(
        path: PathBuf,
        format: Option<&str>,
        delimiter: Option<&str>,
        decimal_comma: bool,
        bom: bool,
        font: Option<PathBuf>,
    ) -> PyResult<Self> {
        let exporter = |name| {
            let known = EXPORTERS.iter().map(|exporter| exporter.name);
            Exporter::named(name).ok_or_else(|| unknown("format", name, known))
        };
        let sign =
            |text| output::parse_delimiter(text).map_err(|cause| invalid("delimiter", text, cause));

        Ok(Self(output::OutputOptions {
            format: format.map(exporter).transpose()?,
            path: Some(path),
            delimiter: delimiter.map(sign).transpose()?,
            decimal_comma,
            bom,
            font,
            ..output::OutputOptions::default()
        }))
    }
}

impl OutputOptions {
    /// With the wording that the other keywords ask for.
    pub fn worded(&self, rows: &RowOptions) -> output::OutputOptions {
        output::OutputOptions { wording: rows.wording.clone(), ..self.0.clone() }
    }
}

/// Which game to bring back, and how to write it.
#[pyclass(frozen, module = "arena._arena")]
pub struct ReplayOptions {
    pub task: tasks::ReplayOptions,
    pub format: Option<&'static replay::Format>,
    pub style: replay::ReplayStyle,
}

#[pymethods]
impl ReplayOptions {
    #[new]
    #[pyo3(signature = (
        cell, run, *, pick=None, step=None, review=None, speed=None, title=None, format=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "each is a keyword")]
    fn new(
        cell: Option<Cell>,
        run: Option<i128>,
        pick: Option<&str>,
        step: Option<i128>,
        review: Option<bool>,
        speed: Option<f64>,
        title: Option<&str>,
        format: Option<&str>,
    ) -> PyResult<Self> {
        let game = match (run, pick) {
            (Some(_), Some(_)) => return Err(conflict("run", "pick")),
            (None, Some(name)) => GameChoice::Pick(named_pick(name)?),
            (run, None) => GameChoice::Run(whole("run", run.unwrap_or(0))?),
        };
        let start = match (step, review.unwrap_or_default()) {
            (Some(_), true) => return Err(conflict("step", "review")),
            (Some(step), false) => ReplayStart::Step(whole("step", step)?),
            (None, true) => ReplayStart::TurningPoint,
            (None, false) => ReplayStart::Deal,
        };
        if let Some(speed) = speed {
            output::check_speed(speed).map_err(|cause| invalid("speed", speed, cause))?;
        }

        let cell = cell.unwrap_or(Cell::Number(0)).choice("cell")?;
        let task = tasks::ReplayOptions { cell, game, start };
        let title = title.map(|title| own_words("title", title)).transpose()?;
        let style = replay::ReplayStyle { title, speed };
        Ok(Self { task, format: format.map(named_replay_format).transpose()?, style })
    }
}

fn named_pick(name: &str) -> PyResult<Pick> {
    Pick::named(name).ok_or_else(|| unknown("pick", name, Pick::ALL.map(Pick::name)))
}

fn named_replay_format(name: &str) -> PyResult<&'static replay::Format> {
    let known = replay::FORMATS.iter().map(|format| format.name);
    replay::Format::named(name).ok_or_else(|| unknown("format", name, known))
}

fn invalid(keyword: &str, value: impl Display, cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("`{keyword}` cannot be `{value}`; {cause}"))
}

fn unknown<'a>(keyword: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> PyErr {
    invalid(keyword, name, names::advice(name, &known.into_iter().collect::<Vec<_>>()))
}

fn conflict(one: &str, other: &str) -> PyErr {
    PyValueError::new_err(format!("`{one}` cannot be used with `{other}`; leave one out"))
}
