//! The keys of a spec's `[setup]`, and how they become a game.

use arena_core::model::{Attachment, Lookup, Param, Params, Problem, Value};

use super::Pacman;
use super::ghosts::GhostAgent;
use super::maze::distances::{Distances, UNREACHABLE};
use super::maze::{MAX_GHOSTS, Maze, library};

pub(super) const MAX_CAP: i64 = 10_000_000;
pub(super) const LEAST_DEFAULT_CAP: i64 = 1000;

pub(super) fn params() -> Vec<Param> {
    vec![
        Param::text(
            "layout",
            "A maze's name (see `arena mazes list`), or the path or pattern of .lay files",
        )
        .takes_pattern()
        .default(library::DEFAULT)
        .always_shown(),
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
        rows if rows.contains('\n') => drawn(rows),
        name => library::find(name, setup.folder(), lookup),
    };
    let (name, maze) = found.map_err(|message| Problem::new("layout", message))?;
    if let Some(oddity) = &maze.oddity {
        lookup
            .note(format!("{name}: {oddity} is none of % . o P G 1 2 3 4, so it counts as floor"));
    }

    let distances = Distances::new(&maze);
    let walks = distances.from(&maze, maze.pacman);
    if let Some(food) = maze.food.iter().find(|&food| walks.to(food) == UNREACHABLE) {
        let row = maze.height - food.y();
        let column = food.x() + 1;
        lookup.note(format!(
            "{name} cannot be won: the food at row {row}, column {column} is out of reach"
        ));
    }

    let available = maze.ghosts.len() as i64;
    let wanted = whole(setup, "ghosts").unwrap_or(available);
    if wanted > available {
        lookup.note(format!("`ghosts` is cut to {available} on {name}, which has no more"));
    }

    setup.set("ghosts", wanted.min(available));
    setup.set_default("max_steps", default_cap(&maze));
    setup.set("layout", name.as_str());

    let stem = std::path::Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    setup.attach("layout", Attachment::new(&format!("{stem}.lay"), &maze.text));
    Ok(())
}

pub(super) fn build(setup: &Params) -> Result<Pacman, Problem> {
    let problem = |message: String| Problem::new("layout", message);
    let file = setup.attachment("layout");
    let file =
        file.ok_or_else(|| problem("the maze is not attached; run the spec again".into()))?;
    let mut maze =
        Maze::parse(file.text()).map_err(|cause| problem(format!("{}, {cause}", file.name())))?;
    if let Some(ghosts) = whole(setup, "ghosts") {
        maze.ghosts.truncate(ghosts as usize);
    }

    let directional = setup.text("ghost_agent") == "directional";
    Ok(Pacman {
        layout: setup.text("layout").to_owned(),
        ghost_agent: if directional { GhostAgent::Directional } else { GhostAgent::Random },
        max_steps: whole(setup, "max_steps").unwrap_or(default_cap(&maze)) as u32,
        distances: Distances::new(&maze),
        maze,
    })
}

/// A maze that is drawn in place of its name, and a name that tells it from others.
fn drawn(rows: &str) -> Result<(String, Maze), String> {
    let maze = Maze::parse(rows)?;
    Ok((format!("maze-{}", &arena_core::model::digest(maze.text.as_bytes())[..6]), maze))
}

fn default_cap(maze: &Maze) -> i64 {
    LEAST_DEFAULT_CAP * maze.area().div_ceil(300) as i64
}

fn whole(setup: &Params, key: &str) -> Option<i64> {
    match setup.get(key) {
        Some(&Value::Int(value)) => Some(value),
        _ => None,
    }
}
