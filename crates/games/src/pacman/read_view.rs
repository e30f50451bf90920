//! A game from the view that outside agents get.

use arena_core::model::{Ending, Json, Position};

use super::Pacman;
use super::maze::Maze;
use super::maze::grid::{Cells, Direction, Point};
use super::rules::{Ghost, SCARED_MOVES, State, Status};

/// Far from where a score would overflow.
const MAX_SCORE: i64 = 1_000_000_000;

pub(super) fn direction(json: &Json) -> Option<Direction> {
    let name = json.as_str()?;
    Direction::ALL.into_iter().find(|way| way.name() == name)
}

/// The maze is the game's own, so the view's walls and starts are not read.
pub(super) fn read(game: &Pacman, view: &Position) -> Result<State, String> {
    let maze = &game.maze;
    let get = |key: &str| view.get(key).unwrap_or(&Json::Null);
    let wrong = |key: &str| {
        format!("`{key}` is missing, or does not fit the maze; check `layout` and `ghosts`")
    };
    let whole = |key: &str, least: i64, most: i64| {
        let number = get(key).as_i64().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("`{key}` must be a whole number from {least} to {most}"))
    };

    let food = cells(maze, get("food"), &maze.food).ok_or_else(|| wrong("food"))?;
    let capsules = cells(maze, get("capsules"), &maze.capsules).ok_or_else(|| wrong("capsules"))?;
    let ghosts = ghosts(maze, get("ghosts")).ok_or_else(|| wrong("ghosts"))?;
    let pacman = cell(maze, &get("pacman")["position"]).ok_or_else(|| wrong("pacman"))?;

    let food_left = food.iter().count() as u16;
    // The places do not tell: an eaten ghost may come back on top of him, and he lives.
    let is_caught = get("caught") == true;
    let status = Status {
        pacman,
        heading: direction(&get("pacman")["heading"]).ok_or_else(|| wrong("pacman"))?,
        ending: if food_left == 0 { Some(Ending::WIN) } else { is_caught.then_some(Ending::LOSS) },
        food_left,
        score: whole("score", -MAX_SCORE, MAX_SCORE)? as i32,
        steps: whole("steps", 0, MAX_SCORE)? as u32,
    };

    let mut state = State { status, ghosts, food, capsules };
    game.cap(&mut state);
    Ok(state)
}

/// A place on the floor, which may lie between two cells.
fn point(maze: &Maze, json: &Json) -> Option<Point> {
    let halves = |json: &Json, side: usize| {
        let halves = 2.0 * json.as_f64()?;
        let is_inside = (0.0..=2.0 * (side - 1) as f64).contains(&halves);
        (is_inside && halves.fract() == 0.0).then_some(halves as usize)
    };
    let [x, y] = json.as_array()?.as_slice() else { return None };
    let x = halves(x, maze.width)?;
    let y = halves(y, maze.height)?;

    let corner = Point::cell(x / 2, y / 2);
    let point = corner.moved(Direction::East, (x % 2) as i8).moved(Direction::North, (y % 2) as i8);
    let is_open = !maze.walls.contains(point) && !maze.walls.contains(point.snapped());
    (is_open && x % 2 + y % 2 < 2).then_some(point)
}

fn cell(maze: &Maze, json: &Json) -> Option<Point> {
    point(maze, json).filter(|point| !point.is_between_cells())
}

/// What is left of `at_first`.
fn cells(maze: &Maze, json: &Json, at_first: &Cells) -> Option<Cells> {
    let mut cells = Cells::empty(maze.height);
    for item in json.as_array()? {
        let is_new = |&cell: &Point| at_first.contains(cell) && !cells.contains(cell);
        cells.toggle(cell(maze, item).filter(is_new)?);
    }
    Some(cells)
}

fn ghosts(maze: &Maze, json: &Json) -> Option<Vec<Ghost>> {
    let ghost = |json: &Json| {
        let at = point(maze, &json["position"])?;
        let heading = direction(&json["heading"])?;
        let timer = json["scared_timer"].as_u64().filter(|&timer| timer <= SCARED_MOVES.into())?;
        let can_move = if at.is_between_cells() {
            timer > 0 && !at.moved(heading, 1).is_between_cells()
        } else {
            maze.exits(at).len() > 0
        };
        can_move.then_some(Ghost { at, heading, timer: timer as u8 })
    };
    json.as_array().filter(|ghosts| ghosts.len() == maze.ghosts.len())?.iter().map(ghost).collect()
}
