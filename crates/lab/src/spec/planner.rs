//! Makes the cells of a spec: reads its files, resolves each combination, and drops repeats.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Catalogue, Rules};
use arena_core::model::{Error, Lookup, Params};
use arena_core::text::{input, names, words};

use super::checked::section::ParamSection;
use super::checked::{self, CheckedAgent, CheckedSpec, TOP_KEYS, value};
use super::dealing::different_starts;
use super::error::{Checked, Place, SpecError};
use super::node::{Keys, Node};
use super::overrides::{self, Override, Scope};
use super::{Cell, Entrant, MAX_SPEC_BYTES, Mark, Plan, Stop, published};

const MAX_NAME_BYTES: usize = 200;

/// A spec's text, and where it came from.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = input::read_loosely_within(path, MAX_SPEC_BYTES).map_err(Error::from)?;
        Ok(Self { path: path.to_owned(), text })
    }

    pub(super) fn folder(&self) -> &Path {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        // Paths that a pattern matches lose a leading `./`, so the folder does too.
        folder.strip_prefix(".").unwrap_or(folder)
    }
}

/// What the command line adds to a spec.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub overrides: Vec<Override>,
    pub strict_layouts: bool,
}

/// Checks every spec. An override must apply to at least one of them.
pub fn plan_all(
    catalogue: &Catalogue,
    sources: &[Source],
    options: &Options,
) -> Result<Vec<Plan>, Error> {
    let mut plans: Vec<Plan> = Vec::new();
    let mut unused: Vec<Vec<SpecError>> = options.overrides.iter().map(|_| Vec::new()).collect();
    for source in sources {
        let path = source.path.display().to_string();
        let plan = plan(catalogue, source, options, &mut unused);
        plans.push(plan.map_err(|error| error.in_file(&path, &source.text))?);
    }

    match unused
        .into_iter()
        .find(|errors| errors.len() == sources.len())
        .and_then(|mut errors| errors.pop())
    {
        Some(error) => Err(error.without_file()),
        None => Ok(plans),
    }
}

fn plan(
    catalogue: &Catalogue,
    source: &Source,
    options: &Options,
    unused: &mut [Vec<SpecError>],
) -> Checked<Plan> {
    let changes = &options.overrides;
    let root = Node::parse(&source.text)?;
    let written = root.table("the spec")?;
    let game = find_game(catalogue, &root)?;
    let info = game.info();

    for entry in
        written.iter().filter(|entry| names::find(&entry.key, TOP_KEYS.iter().copied()).is_none())
    {
        if let Some(home) = checked::home_of(info, &entry.key) {
            return Err(entry
                .place
                .error(format!("a spec has no top-level key `{}`; {home}", entry.key)));
        }
    }

    let mut entries = written.to_vec();
    overrides::in_scope(changes, Scope::Top)
        .for_each(|entry| overrides::apply(&mut entries, entry));

    let top = Keys::check(&entries, TOP_KEYS, "a spec")?;
    let mut spec = CheckedSpec::read(info, &top, changes, source.folder())?;
    for (change, unused) in changes.iter().zip(unused) {
        unused.extend(spec.change(change)?);
    }

    spec.expand_patterns(source.folder())?;
    spec.check_size()?;
    let scoring = info.facts.scoring.clone();
    let mut plan = Plan {
        name: name(&top, &source.path)?,
        game: info.facts.name.to_owned(),
        revision: info.facts.revision,
        seed: spec.seed,
        round_robin: spec.is_round_robin(),
        shown: shown(&spec).into(),
        stop: Stop::read(top.get("stop"), changes, &scoring)?,
        scoring,
        published: Vec::new(),
        marks: Vec::new(),
        cells: Vec::new(),
        text: source.text.clone(),
        overrides: changes.iter().map(|change| change.text.clone()).collect(),
        notes: Vec::new(),
        stops_by_printed_widths: true,
        cost: false,
    };
    let positions = add_cells(&mut plan, &*game, &spec, source.folder(), options.strict_layouts)?;
    plan.marks = Mark::read_all(top.get("marks"), &plan)?;
    if let Some(tables) = top.get("published") {
        let mut as_written = CheckedSpec::read(info, &top, &[], source.folder())?;
        as_written.expand_patterns(source.folder())?;
        as_written.check_size()?;
        published::add(&mut plan, tables, &as_written, &spec, &positions)?;
    }

    Ok(plan)
}

fn find_game(catalogue: &Catalogue, root: &Node) -> Checked<std::sync::Arc<dyn AnyGame>> {
    let entries = root.table("the spec")?;
    let Some(entry) = entries.iter().find(|entry| names::fold(&entry.key) == "game") else {
        let misspelt =
            entries.iter().find(|entry| names::nearest(&entry.key, TOP_KEYS) == Some("game"));
        let games: Vec<_> = catalogue.games().map(|game| game.facts.name.as_str()).collect();
        let message = format!("the spec needs `game` at its top, one of: {}", games.join(", "));
        return Err(misspelt.map_or(&root.place, |entry| &entry.place).error(message));
    };

    let typed = value::text("game", &entry.node)?;
    catalogue.game(&typed).map_err(|cause| entry.node.place.error(cause))
}

/// The name becomes a folder in `results/`, so it must be one plain part of a path anywhere.
fn name(top: &Keys, path: &Path) -> Checked<String> {
    let (name, place) = match top.get("name") {
        Some(node) => (value::text("name", node)?, node.place.clone()),
        None => {
            (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Place::File(0..0))
        }
    };

    let reserved = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    if name.contains(reserved)
        || name.trim_matches(['.', ' ']).is_empty()
        || name.len() > MAX_NAME_BYTES
    {
        return Err(place.error(format!(
            "the name `{}` cannot be a folder in results/; set `name` to at most {MAX_NAME_BYTES} bytes \
             without / \\ : * ? \" < > |, and use --out to save elsewhere",
            name.chars().take(60).collect::<String>()
        )));
    }

    Ok(name)
}

fn shown(spec: &CheckedSpec) -> [Vec<String>; 3] {
    fn keys<'s>(sections: impl Iterator<Item = &'s ParamSection<'s>>) -> Vec<String> {
        let mut keys = Vec::new();
        for key in sections.flat_map(ParamSection::columns) {
            if !keys.iter().any(|known| known == key) {
                keys.push(key.to_owned());
            }
        }
        keys
    }

    let opponents = if spec.is_round_robin() { &spec.agents } else { &spec.opponents };
    let [agents, opponents] =
        [&spec.agents, opponents].map(|team| keys(team.iter().map(|agent| &agent.section)));
    [keys(spec.setups.iter()), agents, opponents]
}

/// Keeps a list of the first deal like each one, and notes it, if any deal is like another.
fn alike_starts(firsts: Vec<u64>, lookup: &mut Lookup) -> Option<Arc<[u64]>> {
    let all = firsts.len();
    let different = different_starts(&firsts);
    (different < all as u64).then(|| {
        let all = words::grouped(all as u64);
        let different = words::counted(different, "position");
        lookup.note(format!("the {all} openings come to only {different}"));
        firsts.into()
    })
}

/// Returns, for each combination in order, the cell that plays it.
fn add_cells(
    plan: &mut Plan,
    game: &dyn AnyGame,
    spec: &CheckedSpec,
    folder: &Path,
    strict: bool,
) -> Checked<Vec<usize>> {
    let mut lookup = Lookup { strict, ..Lookup::default() };
    let mut positions = Vec::new();
    let mut alike: HashMap<String, Vec<usize>> = HashMap::new();
    for section in &spec.setups {
        for mut setup in section.combinations(folder) {
            lookup.stand_in = false;
            let rules = resolve_setup(game, section, &mut setup, &mut lookup)?;
            let per_deal = if setup.get("seat") == Some(&"both".into()) { 2 } else { 1 };
            if let Some(games) = rules
                .deal_cycle()
                .map(|cycle| cycle.length)
                .map(|deals| deals * per_deal)
                .filter(|&games| per_deal < games && games < spec.runs)
            {
                lookup.note(format!(
                    "the openings start again after {games} games; agents without randomness then repeat \
                     their games, which adds no evidence"
                ));
            }

            let first_alike = alike_starts(
                rules.deal_cycle().map_or(Vec::new(), |cycle| cycle.first_alike),
                &mut lookup,
            );
            let agents = entrants(&spec.agents, &*rules, folder, &mut lookup)?;
            let opponents = entrants(&spec.opponents, &*rules, folder, &mut lookup)?;
            for (agent, opponent) in spec.pairings(&agents, &opponents) {
                let mut cell = Cell {
                    key: String::new(),
                    runs: spec.runs,
                    setup: setup.clone(),
                    agent: agent.clone(),
                    opponent: opponent.cloned(),
                    stand_in: lookup.stand_in,
                    starts: rules.deal_cycle().map(|cycle| cycle.length),
                    first_alike: first_alike.clone(),
                    first_deal: 0,
                };
                cell.runs = cell.runs.next_multiple_of(cell.games_per_deal());

                let fingerprint = cell.fingerprint(&plan.game, plan.revision, plan.seed);
                positions.push(add_cell(
                    plan,
                    cell,
                    &fingerprint,
                    alike.entry(fingerprint.clone()).or_default(),
                ));
            }
        }
    }

    if plan.cells.iter().any(|cell| cell.runs != spec.runs) {
        let runs = spec.runs + 1;
        lookup.note(format!(
            "`runs` is rounded up to {runs}, as each deal is played from both sides"
        ));
    }
    match positions.len() - plan.cells.len() {
        0 => {}
        1 => lookup.note("1 cell is dropped, as it would repeat another"),
        count => lookup.note(format!("{count} cells are dropped, as they would repeat others")),
    }
    if plan.cells.iter().any(Cell::is_clocked) {
        lookup.note(Plan::CLOCK_NOTE);
    }

    for entrant in plan.cells.iter().flat_map(Cell::entrants).filter(|entrant| entrant.unseeded) {
        let name = &entrant.kind;
        lookup.note(format!("`{name}` does not follow the seed, so this run is not repeatable"));
    }

    plan.notes = lookup.notes;
    Ok(positions)
}

/// Adds a cell unless it repeats one of `alike`, the cells with its fingerprint.
fn add_cell(plan: &mut Plan, mut cell: Cell, fingerprint: &str, alike: &mut Vec<usize>) -> usize {
    let same_labels = |other: &Cell| other.names() == cell.names();
    if let Some(&index) = alike.iter().find(|&&index| same_labels(&plan.cells[index])) {
        return index;
    }

    cell.key = key(fingerprint, alike.len());
    alike.push(plan.cells.len());
    plan.cells.push(cell);
    plan.cells.len() - 1
}

/// Gives each cell its key, after a change to the plan.
pub(super) fn assign_keys(plan: &mut Plan) {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for cell in &mut plan.cells {
        let fingerprint = cell.fingerprint(&plan.game, plan.revision, plan.seed);
        let earlier = repeats.entry(fingerprint.clone()).or_default();
        cell.key = key(&fingerprint, *earlier);
        *earlier += 1;
    }
}

/// Cells that differ only in their labels each need a key of their own in the journal.
fn key(fingerprint: &str, earlier_alike: usize) -> String {
    match earlier_alike {
        0 => fingerprint.to_owned(),
        count => arena_core::model::digest(format!("{fingerprint}/{count}").as_bytes()),
    }
}

pub(super) fn resolve_setup(
    game: &dyn AnyGame,
    section: &ParamSection,
    setup: &mut Params,
    lookup: &mut Lookup,
) -> Checked<std::sync::Arc<dyn Rules>> {
    section.check_required("the set-up")?;
    section.attach_files(setup, lookup)?;
    let rules = game.resolve(setup, lookup).and_then(|()| game.rules(setup));
    rules.map_err(|problem| section.locate(problem))
}

pub(super) fn entrants(
    agents: &[CheckedAgent],
    rules: &dyn Rules,
    folder: &Path,
    lookup: &mut Lookup,
) -> Checked<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for agent in agents {
        let CheckedAgent { info, section, .. } = agent;
        section.check_required(&format!("the agent `{}`", info.name))?;
        for mut params in section.combinations(folder) {
            section.attach_files(&mut params, lookup)?;
            lookup.clocked = false;
            let resolved = rules.resolve_agent(&info.name, &mut params, lookup);
            resolved.map_err(|problem| section.locate(problem))?;
            entrants.push(Entrant::new(
                info,
                &words::printable(agent.label()),
                params,
                lookup.clocked,
            ));
        }
    }

    Ok(entrants)
}
