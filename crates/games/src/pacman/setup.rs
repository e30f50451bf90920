//! The keys of a spec's `[setup]`, and how they become a game.

use std::path::Path;

use arena_core::model::{Attachment, Lookup, Param, Params, Problem, digest};
use arena_core::text::InputError;

use super::maze::distances::{Distances, UNREACHABLE};
use super::maze::library::{self, NamedMaze};
use super::maze::{MAX_GHOSTS, Maze, bundled};
use super::rules::{GhostAgent, Pacman};

/// The highest `max_steps`.
pub(super) const MAX_CAP: i64 = 10_000_000;
/// The default `max_steps` of a maze with up to [`SQUARES_PER_CAP`] squares.
pub(super) const MIN_DEFAULT_CAP: i64 = 1000;
const SQUARES_PER_CAP: usize = 300;

pub(super) fn params() -> Vec<Param> {
    let layout = "A maze's name (see `arena mazes list`), or the path or pattern of .lay files";
    vec![
        Param::text("layout", layout).takes_pattern().default(bundled::DEFAULT).always_shown(),
        Param::int("ghosts", 0..=MAX_GHOSTS as i64, "How many of the maze's ghosts play")
            .computed_default("all")
            .always_shown(),
        Param::choice("ghost_agent", &["random", "directional"], "How the ghosts move")
            .default("random"),
        Param::int("max_steps", 1..=MAX_CAP, "Pac-Man's moves before a game counts as capped")
            .computed_default("1000 for every 300 squares of the maze, rounded up"),
    ]
}

/// Finds the maze and attaches it, and sets every key to what is really played.
pub(super) fn resolve(setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let found = match setup.text("layout") {
        rows if rows.contains('\n') => parse_inline(rows),
        name => library::find(name, setup.folder(), lookup),
    };
    let NamedMaze { name, maze } = found.map_err(|error| Problem::new("layout", error))?;
    note_defects(&name, &maze, lookup);

    let available = maze.ghosts.len() as i64;
    let wanted = setup.optional_int("ghosts").unwrap_or(available);
    if wanted > available {
        lookup.note(format!("`ghosts` is cut to {available} on {name}, which has no more"));
    }

    setup.set("ghosts", wanted.min(available));
    setup.set_default("max_steps", default_cap(&maze));
    setup.set("layout", name.as_str());

    let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    setup.attach("layout", Attachment::new(&format!("{stem}.lay"), &maze.text));
    Ok(())
}

pub(super) fn build(setup: &Params) -> Result<Pacman, Problem> {
    let Some(file) = setup.attachment("layout") else {
        return Err(Problem::new("layout", "the maze is not attached; run the spec again"));
    };
    let mut maze = Maze::parse(file.text())
        .map_err(|cause| Problem::new("layout", format!("{}, {cause}", file.name())))?;
    if let Some(ghosts) = setup.optional_int("ghosts") {
        maze.ghosts.truncate(ghosts as usize);
    }

    let ghost_agent = match setup.text("ghost_agent") {
        "directional" => GhostAgent::Directional,
        _ => GhostAgent::Random,
    };
    Ok(Pacman {
        layout: setup.text("layout").to_owned(),
        ghost_agent,
        max_steps: setup.optional_int("max_steps").unwrap_or(default_cap(&maze)) as u32,
        distances: Distances::new(&maze),
        maze,
    })
}

/// A maze whose rows stand in place of its name. It is named after its digest.
fn parse_inline(rows: &str) -> Result<NamedMaze, InputError> {
    let maze = Maze::parse(rows)?;
    let name = format!("maze-{}", &digest(maze.text.as_bytes())[..6]);
    Ok(NamedMaze { name, maze })
}

/// Points out what is probably a mistake in a maze that can be played.
fn note_defects(name: &str, maze: &Maze, lookup: &mut Lookup) {
    if let Some(symbol) = &maze.unknown_symbol {
        lookup
            .note(format!("{name}: {symbol} is none of % . o P G 1 2 3 4, so it counts as floor"));
    }

    let distances = Distances::new(maze);
    let from_start = distances.from(maze, maze.pacman);
    if let Some(food) = maze.food.iter().find(|&food| from_start.to(food) == UNREACHABLE) {
        let row = maze.height - food.y();
        let column = food.x() + 1;
        lookup.note(format!(
            "{name} cannot be won: the food at row {row}, column {column} is out of reach"
        ));
    }
}

fn default_cap(maze: &Maze) -> i64 {
    MIN_DEFAULT_CAP * maze.area().div_ceil(SQUARES_PER_CAP) as i64
}
