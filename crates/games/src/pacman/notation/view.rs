//! The view that outside agents get: everything that Berkeley's `GameState` holds, as JSON.

use arena_core::model::position::pair;
use arena_core::model::{Ending, Json, Position, shortest_json};
use arena_core::text::InputError;
use serde_json::json;

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Point, SquareSet};
use crate::pacman::rules::{Ghost, Pacman, SCARED_MOVES, State, Status};
use crate::view::check_keys;

/// The key that tells of a death. Positions alone do not: an eaten ghost may respawn on top of
/// Pac-Man, and he lives.
pub const CAUGHT: &str = "caught";

const KEYS: [&str; 10] =
    ["width", "height", "walls", "food", "capsules", "score", "steps", "pacman", "ghosts", CAUGHT];

/// Far from where a score would overflow.
const MAX_SCORE: i64 = 1_000_000_000;

pub fn write(maze: &Maze, state: &State) -> Json {
    let list = |squares: &SquareSet| squares.iter().map(point_json).collect::<Json>();
    let ghosts = state.ghosts.iter().zip(&maze.ghosts).map(|(ghost, &start)| {
        json!({
            "position": point_json(ghost.at),
            "heading": ghost.heading.name(),
            "scared_timer": ghost.timer,
            "start": point_json(start),
        })
    });

    json!({
        "width": maze.width,
        "height": maze.height,
        "walls": list(&maze.walls),
        "food": list(&state.food),
        "capsules": list(&state.capsules),
        "score": state.status.score,
        "steps": state.status.steps,
        "pacman": {
            "position": point_json(state.status.pacman),
            "heading": state.status.heading.name(),
            "start": point_json(maze.pacman),
        },
        "ghosts": ghosts.collect::<Json>(),
    })
}

/// Whole coordinates are integers, so that they can index a grid.
fn point_json(point: Point) -> Json {
    let (x, y) = point.coordinates();
    [x, y].into_iter().map(shortest_json).collect()
}

/// Refuses what [`read`] would ignore: an unknown key, or the walls of another maze.
pub fn check(maze: &Maze, view: &Position) -> Result<(), InputError> {
    check_keys(view, &KEYS)?;
    if view.get("walls").is_some_and(|walls| !walls.is_null() && !are_walls_of(maze, walls)) {
        return Err("`walls` are not those of the maze; check `layout`".into());
    }
    Ok(())
}

/// Whether a list holds exactly the walls of a maze, in any order.
pub(super) fn are_walls_of(maze: &Maze, json: &Json) -> bool {
    let Some(walls) = json.as_array() else { return false };
    let mut listed = SquareSet::empty(maze.height);
    for wall in walls {
        let Some((x, y)) = pair(wall) else { return false };
        if !(0..maze.width as i64).contains(&x) || !(0..maze.height as i64).contains(&y) {
            return false;
        }
        let square = Point::square(x as usize, y as usize);
        if !listed.contains(square) {
            listed.toggle(square);
        }
    }
    listed == maze.walls
}

/// The maze is the game's own, so the view's walls and starts are not read.
pub fn read(game: &Pacman, view: &Position) -> Result<State, InputError> {
    let maze = &game.maze;
    let get = |key: &str| view.get(key).unwrap_or(&Json::Null);
    let wrong = |key: &str| {
        format!("`{key}` is missing, or does not fit the maze; check `layout` and `ghosts`")
    };
    let integer = |key: &str, min: i64, max: i64| {
        let number = get(key).as_i64().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| format!("`{key}` must be a whole number from {min} to {max}"))
    };

    let food = read_subset(maze, get("food"), &maze.food).ok_or_else(|| wrong("food"))?;
    let capsules =
        read_subset(maze, get("capsules"), &maze.capsules).ok_or_else(|| wrong("capsules"))?;
    let ghosts = read_ghosts(maze, get("ghosts")).ok_or_else(|| wrong("ghosts"))?;
    let pacman = read_square(maze, &get("pacman")["position"]).ok_or_else(|| wrong("pacman"))?;
    let heading = read_direction(&get("pacman")["heading"]).ok_or_else(|| wrong("pacman"))?;
    let score = integer("score", -MAX_SCORE, MAX_SCORE)? as i32;
    let steps = integer("steps", 0, MAX_SCORE)? as u32;

    let food_left = food.size() as u16;
    let is_caught = get(CAUGHT) == true;
    let ending = if food_left == 0 { Some(Ending::WIN) } else { is_caught.then_some(Ending::LOSS) };
    let status = Status { pacman, heading, ending, food_left, score, steps };

    let mut state = State { status, ghosts, food, capsules };
    game.apply_cap(&mut state);
    Ok(state)
}

/// A direction by its exact name.
pub fn read_direction(json: &Json) -> Option<Direction> {
    let name = json.as_str()?;
    Direction::ALL.into_iter().find(|direction| direction.name() == name)
}

/// A point on the floor, which may lie between two squares.
fn read_point(maze: &Maze, json: &Json) -> Option<Point> {
    let halves = |json: &Json, side: usize| {
        let halves = 2.0 * json.as_f64()?;
        let is_inside = (0.0..=2.0 * (side - 1) as f64).contains(&halves);
        (is_inside && halves.fract() == 0.0).then_some(halves as usize)
    };
    let [x, y] = json.as_array()?.as_slice() else { return None };
    let x = halves(x, maze.width)?;
    let y = halves(y, maze.height)?;

    let corner = Point::square(x / 2, y / 2);
    let point = corner.moved(Direction::East, (x % 2) as i8).moved(Direction::North, (y % 2) as i8);
    let is_open = !maze.walls.contains(point) && !maze.walls.contains(point.snapped());
    let is_diagonal = x % 2 == 1 && y % 2 == 1;
    (is_open && !is_diagonal).then_some(point)
}

fn read_square(maze: &Maze, json: &Json) -> Option<Point> {
    read_point(maze, json).filter(|point| !point.is_between_cells())
}

/// A list of distinct squares out of `all`.
fn read_subset(maze: &Maze, json: &Json, all: &SquareSet) -> Option<SquareSet> {
    let mut subset = SquareSet::empty(maze.height);
    for item in json.as_array()? {
        let square = read_square(maze, item)?;
        if !all.contains(square) || subset.contains(square) {
            return None;
        }
        subset.toggle(square);
    }
    Some(subset)
}

fn read_ghosts(maze: &Maze, json: &Json) -> Option<Vec<Ghost>> {
    let ghosts = json.as_array().filter(|ghosts| ghosts.len() == maze.ghosts.len())?;
    ghosts.iter().map(|ghost| read_ghost(maze, ghost)).collect()
}

fn read_ghost(maze: &Maze, json: &Json) -> Option<Ghost> {
    let at = read_point(maze, &json["position"])?;
    let heading = read_direction(&json["heading"])?;
    let timer = json["scared_timer"].as_u64().filter(|&timer| timer <= SCARED_MOVES.into())?;
    let can_move = if at.is_between_cells() {
        timer > 0 && !at.moved(heading, 1).is_between_cells()
    } else {
        maze.exits(at).len() > 0
    };
    can_move.then_some(Ghost { at, heading, timer: timer as u8 })
}
