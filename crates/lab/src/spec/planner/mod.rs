//! Making plans: from specs, from saved runs, and from flags alone.

mod ad_hoc;
mod cells;
mod labels;
mod replan;
pub(super) mod resolve;
mod survey;

use std::path::Path;
use std::sync::Arc;

pub(crate) use ad_hoc::training_settings;
pub use ad_hoc::{AdHocCell, resolve_agent};
use arena_core::catalogue::{AnyGame, Catalogue, GameInfo, GameSource};
use arena_core::model::Error;
use arena_core::text::names;
use itertools::Itertools;
pub use replan::replan;

use super::grid::{AgentGrid, Grid, ParamGrid, TOP_KEYS, unknown_key};
use super::plan::{Plan, ShownKeys};
use super::sections::{marks, measures, published, stop, wording};
use super::syntax::{
    Entry, Keys, Node, Override, Place, Scope, SpecError, SpecFile, SpecResult, in_scope, value,
    with_overrides,
};
use crate::table::Wording;

const MAX_NAME_BYTES: usize = 200;

/// What changes the specs as they are read.
#[derive(Clone, Debug, Default)]
pub struct SpecOptions {
    /// Changes to their keys. Each must apply to at least one spec.
    pub overrides: Vec<Override>,
    /// Refuses to play a stand-in for a maze that is not installed.
    pub strict_layouts: bool,
    /// Measures the time and the nodes of each move.
    pub cost: bool,
    /// Runs the agents that `each` finds with the user's rights.
    pub no_sandbox: bool,
}

/// Checks every spec, and plans a run of it. An override must apply to at least one of them.
pub fn plan_all(
    catalogue: &Catalogue,
    files: &[SpecFile],
    options: &SpecOptions,
) -> Result<Vec<Plan>, Error> {
    let specs = plan_files(catalogue, files, options)?;
    let to_plan = |CheckedSpec { mut plan, root, .. }| {
        if root.find("tune").is_some() {
            plan.notes.push("a run ignores `[tune]`, which is for `arena tune`".to_owned());
        }
        plan
    };
    Ok(specs.into_iter().map(to_plan).collect())
}

/// A plan, and what was read on the way to it.
pub(super) struct CheckedSpec {
    pub plan: Plan,
    pub game: Arc<dyn AnyGame>,
    /// The top-level table, as it is written.
    pub root: Node,
    /// For each override, why it changes nothing in this spec.
    unused: Vec<Option<SpecError>>,
}

pub(super) fn plan_files(
    catalogue: &Catalogue,
    files: &[SpecFile],
    options: &SpecOptions,
) -> Result<Vec<CheckedSpec>, Error> {
    let mut specs = Vec::new();
    for file in files {
        specs.push(plan_file(catalogue, file, options).map_err(|error| file.report(error))?);
    }

    for index in 0..options.overrides.len() {
        if specs.iter().all(|spec| spec.unused[index].is_some())
            && let Some(error) = specs.last_mut().and_then(|spec| spec.unused[index].take())
        {
            return Err(error.into());
        }
    }
    Ok(specs)
}

fn plan_file(
    catalogue: &Catalogue,
    file: &SpecFile,
    options: &SpecOptions,
) -> SpecResult<CheckedSpec> {
    let overrides = &options.overrides;
    let root = file.parse()?;
    let game = find_game(catalogue, &root, file.folder())?;
    let info = game.info();
    let entries = top_entries(info, &root, overrides)?;
    let top = Keys::check(&entries, TOP_KEYS, "a spec")?;
    let mut grid = Grid::read(info, &top, overrides, file.folder())?;
    grid.check_size()?;
    let scoring = survey::scoring(&*game, &grid, file.folder())?;
    grid.is_rated = scoring.is_rated();
    grid.check_size()?;

    let mut plan = Plan {
        name: read_name(&top, file, info)?,
        game: info.facts.name.clone(),
        revision: info.facts.revision,
        in_python: info.facts.python_code.is_some(),
        seed: grid.seed,
        is_seed_given: top.has("seed"),
        scoring: scoring.clone(),
        round_robin: grid.is_round_robin() && grid.is_rated,
        shown: shown_keys(&grid),
        measures: Vec::new(),
        stop: None,
        published: Vec::new(),
        marks: Vec::new(),
        wording: Wording::default(),
        cells: Vec::new(),
        text: file.text.clone(),
        overrides: overrides.iter().map(|change| change.text.clone()).collect(),
        notes: Vec::new(),
        cost: options.cost,
    };
    let cell_indices = cells::add(&mut plan, &*game, &grid, file.folder(), options.strict_layouts)?;
    plan.set_sandboxed(!options.no_sandbox);
    labels::check(&plan, &grid)?;
    if let Some(table) = top.get("measures") {
        let rules = game.rules(&plan.cells[0].setup).map_err(|it| table.place.problem(it))?;
        measures::add(&mut plan, table, &*rules, catalogue)?;
    }
    measures::expect_reported(&mut plan, figure_keys(&top, overrides));
    plan.stop = stop::read(top.get("stop"), overrides, &plan)?;
    plan.marks = marks::read(top.items("marks"), &plan)?;
    plan.wording = wording::read(&top, &plan)?;
    if top.has("published") {
        let written =
            Grid { is_rated: grid.is_rated, ..Grid::read(info, &top, &[], file.folder())? };
        written.check_size()?;
        published::add(&mut plan, top.items("published"), &written, &grid, &cell_indices)?;
    }

    let unused = overrides.iter().map(|change| grid.why_unused(change)).collect();
    Ok(CheckedSpec { plan, game, root, unused })
}

/// The value of `figure` in each table that has one.
fn figure_keys<'a>(top: &Keys<'a>, overrides: &'a [Override]) -> impl Iterator<Item = &'a Node> {
    let tables = ["stop", "tune", "marks"].into_iter().flat_map(|key| top.items(key));
    let changed = in_scope(overrides, Scope::Stop).filter(|entry| entry.is_named("figure"));
    tables.filter_map(|table| table.find("figure")).chain(changed).map(|entry| &entry.node)
}

fn find_game(catalogue: &Catalogue, root: &Node, folder: &Path) -> SpecResult<Arc<dyn AnyGame>> {
    if let Some(entry) = root.find("game") {
        let typed = value::text("game", &entry.node)?;
        let game = catalogue.game_from(&typed, GameSource::Folder(folder));
        return game.map_err(|error| entry.node.place.error(error));
    }

    let is_misspelt = |entry: &&Entry| names::nearest(&entry.key, TOP_KEYS) == Some("game");
    let misspelt = root.table("the spec")?.iter().find(is_misspelt);
    let place = misspelt.map_or(&root.place, |entry| &entry.place);
    let games = catalogue.games().map(|game| &game.facts.name).join(", ");
    Err(place.error(format!("the spec needs `game` at its top, one of: {games}")))
}

/// The top-level entries with their overrides. Fails on a key that belongs in a table.
pub(super) fn top_entries(
    game: &GameInfo,
    root: &Node,
    overrides: &[Override],
) -> SpecResult<Vec<Entry>> {
    let written = root.table("the spec")?;
    for Entry { key, place, .. } in written {
        if names::find(key, TOP_KEYS.iter().copied()).is_none()
            && let Some(advice) = unknown_key::proper_place(game, key)
        {
            return Err(place.error(format!("a spec has no top-level key `{key}`; {advice}")));
        }
    }
    Ok(with_overrides(written, in_scope(overrides, Scope::Top)))
}

/// The name becomes a folder in `results/`, so it must be one plain part of a path on any system.
fn read_name(top: &Keys, file: &SpecFile, game: &GameInfo) -> SpecResult<String> {
    let is_reserved = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let of_game = || game.facts.name.rsplit(is_reserved).next().unwrap_or_default().to_owned();
    let name = top.text("name")?.or_else(|| file.stem()).unwrap_or_else(of_game);

    let is_blank = name.trim_matches(['.', ' ']).is_empty();
    if name.contains(is_reserved) || is_blank || name.len() > MAX_NAME_BYTES {
        let place = top.get("name").map_or(Place::FILE_START, |node| node.place.clone());
        return Err(place.error(format!(
            "the name `{}` cannot be a folder in results/; set `name` to at most {MAX_NAME_BYTES} \
             bytes without / \\ : * ? \" < > |, and use --out to save elsewhere",
            name.chars().take(60).collect::<String>()
        )));
    }
    Ok(name)
}

fn shown_keys(grid: &Grid) -> ShownKeys {
    let of_agents = |agents: &[AgentGrid]| {
        let labels = agents.iter().flat_map(|agent| &agent.labels).map(|label| &*label.key);
        let keys = labels.chain(agents.iter().flat_map(|agent| agent.params.shown_keys()));
        keys.unique().map(str::to_owned).collect()
    };
    let setup = grid.setups.iter().flat_map(ParamGrid::shown_keys);
    ShownKeys {
        setup: setup.unique().map(str::to_owned).collect(),
        agent: of_agents(&grid.agents),
        opponent: of_agents(if grid.is_round_robin() { &grid.agents } else { &grid.opponents }),
    }
}
