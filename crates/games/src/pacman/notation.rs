//! Moves and positions as people and programs write them.

use arena_core::model::{Analysis, Arrow, Ending, Gesture, Json, Position, position};
use arena_core::text::names;
use serde_json::json;

use super::maze::Maze;
use super::maze::grid::{Cells, Direction, Directions, Point};
use super::rules::State;

/// Reads a direction's name or initial (X for `Stop`), or its arrow's name.
fn read_move(typed: &str) -> Result<Direction, String> {
    match names::fold(typed).as_str() {
        "west" | "w" | "left" => Ok(Direction::West),
        "stop" | "x" => Ok(Direction::Stop),
        "east" | "e" | "right" => Ok(Direction::East),
        "north" | "n" | "up" => Ok(Direction::North),
        "south" | "s" | "down" => Ok(Direction::South),
        _ => {
            let shown: String = typed.chars().take(20).collect();
            let advice = names::advice(typed, &Direction::ALL.map(Direction::name));
            Err(format!("`{shown}` is not a move; {advice}"))
        }
    }
}

pub(super) fn read_gesture(gesture: Gesture) -> Result<Direction, String> {
    match gesture {
        Gesture::Arrow(Arrow::Left) => Ok(Direction::West),
        Gesture::Arrow(Arrow::Right) => Ok(Direction::East),
        Gesture::Arrow(Arrow::Up) => Ok(Direction::North),
        Gesture::Arrow(Arrow::Down) => Ok(Direction::South),
        Gesture::Text(text) if text.trim().is_empty() => Ok(Direction::Stop),
        Gesture::Text(text) => read_move(text),
        Gesture::Point { .. } => Err("steer with the arrow keys".to_owned()),
    }
}

/// Everything that Berkeley's `GameState` holds.
pub(super) fn view_json(maze: &Maze, state: &State) -> Json {
    let cells = |cells: &Cells| cells.iter().map(point_json).collect::<Json>();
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
        "walls": cells(&maze.walls),
        "food": cells(&state.food),
        "capsules": cells(&state.capsules),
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
pub(super) fn point_json(point: Point) -> Json {
    let coordinate = |halves: u8| match halves % 2 {
        0 => Json::from(halves / 2),
        _ => Json::from(f64::from(halves) / 2.0),
    };
    point.halves().into_iter().map(coordinate).collect()
}

/// Plays `moves`, which lists every agent's move in turn and may end in the middle of a round.
pub(super) fn analyze(maze: &Maze, position: &Position) -> Result<Analysis<State>, String> {
    let mut state = State::new(maze);
    let mut mover = 0;
    for (index, typed) in typed_moves(position)?.into_iter().enumerate() {
        let at_fault = |cause: String| format!("`moves`, move {}: {cause}", index + 1);
        let way = read_move(typed).map_err(at_fault)?;
        if state.is_over() {
            return Err(at_fault("the game is already over; remove the moves from here on".into()));
        }
        let legal = legal_moves(maze, &state, mover);
        if !legal.contains(way) {
            let legal = legal.map(Direction::name).collect::<Vec<_>>().join(", ");
            return Err(at_fault(format!(
                "{} is not legal for {}, whose moves are {legal}; each round lists Pac-Man's move and then every ghost's",
                way.name(),
                agent_name(mover)
            )));
        }

        match mover {
            0 => state.move_pacman(maze, way, &mut ()),
            _ => state.move_ghost(maze, mover - 1, way, &mut ()),
        }
        mover = (mover + 1) % (state.ghosts.len() + 1);
    }

    let answer = answer(maze, &state, mover);

    // The moves of a position do not count towards the cap on steps.
    state.status.steps = 0;
    let state = match mover {
        _ if state.is_over() => Ok(state),
        0 => Ok(state),
        _ => Err(format!("{} is to move; end `moves` with a whole round", agent_name(mover))),
    };
    Ok(Analysis { answer, state: state.map_err(arena_core::model::InputError::from) })
}

/// What `arena analyze` says of a game in which `mover` is to move: 0 is Pac-Man.
pub(super) fn answer(maze: &Maze, state: &State, mover: usize) -> Position {
    let result = match state.status.ending {
        None => "unfinished",
        Some(Ending::WIN) => "win",
        Some(_) => "loss",
    };
    Position::from_iter([
        ("score".to_owned(), state.status.score.into()),
        ("result".to_owned(), result.into()),
        ("legal".to_owned(), legal_moves(maze, state, mover).map(Direction::name).collect()),
    ])
}

fn typed_moves(position: &Position) -> Result<Vec<&str>, String> {
    let wrong = || r#"`moves` must be a list of names, such as ["West", "East"]"#.to_owned();
    match position::field(position, "moves") {
        None => match position.keys().find(|key| names::fold(key) == "move") {
            Some(key) if position[key].is_array() => {
                Err(format!("did you mean `moves` for `{key}`?"))
            }
            _ => Ok(Vec::new()),
        },

        Some(Json::Array(moves)) => moves.iter().map(|mv| mv.as_str().ok_or_else(wrong)).collect(),
        Some(Json::String(text)) => {
            Ok(text.split([' ', ',']).filter(|word| !word.is_empty()).collect())
        }
        Some(_) => Err(wrong()),
    }
}

fn legal_moves(maze: &Maze, state: &State, mover: usize) -> Directions {
    match mover {
        _ if state.is_over() => Directions::default(),
        0 => state.pacman_moves(maze),
        _ => state.ghosts[mover - 1].moves(maze),
    }
}

fn agent_name(mover: usize) -> String {
    if mover == 0 { "Pac-Man".to_owned() } else { format!("ghost {mover}") }
}
