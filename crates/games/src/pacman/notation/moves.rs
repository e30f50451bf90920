//! A position as the moves that lead to it: every agent's in turn, possibly ending within a round.

use std::fmt;

use arena_core::model::{Analysis, Ending, Json, Position, position};
use arena_core::text::{InputError, names};
use itertools::Itertools;

use crate::pacman::maze::Maze;
use crate::pacman::maze::grid::{Direction, Directions};
use crate::pacman::rules::State;

/// Whose move it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mover {
    Pacman,
    Ghost(usize),
}

impl Mover {
    fn legal_moves(self, maze: &Maze, state: &State) -> Directions {
        match self {
            _ if state.is_over() => Directions::default(),
            Self::Pacman => state.pacman_moves(maze),
            Self::Ghost(index) => state.ghosts[index].moves(maze),
        }
    }

    fn next(self, state: &State) -> Self {
        let ghost = match self {
            Self::Pacman => 0,
            Self::Ghost(index) => index + 1,
        };
        if ghost < state.ghosts.len() { Self::Ghost(ghost) } else { Self::Pacman }
    }
}

impl fmt::Display for Mover {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pacman => write!(formatter, "Pac-Man"),
            Self::Ghost(index) => write!(formatter, "ghost {}", index + 1),
        }
    }
}

/// Reads a direction's name or initial (X for `Stop`), or its arrow's name.
pub fn parse_direction(typed: &str) -> Result<Direction, InputError> {
    match names::fold(typed).as_str() {
        "west" | "w" | "left" => Ok(Direction::West),
        "stop" | "x" => Ok(Direction::Stop),
        "east" | "e" | "right" => Ok(Direction::East),
        "north" | "n" | "up" => Ok(Direction::North),
        "south" | "s" | "down" => Ok(Direction::South),
        _ => {
            let shown: String = typed.chars().take(20).collect();
            let advice = names::advice(typed, &Direction::ALL.map(Direction::name));
            Err(format!("`{shown}` is not a move; {advice}").into())
        }
    }
}

/// Plays a position's `moves` from the start.
pub(super) fn analyze(maze: &Maze, position: &Position) -> Result<Analysis<State>, InputError> {
    let mut state = State::new(maze);
    let mut mover = Mover::Pacman;
    for (index, typed) in typed_moves(position)?.into_iter().enumerate() {
        play(maze, &mut state, mover, typed)
            .map_err(|error| error.at(format!("`moves`, move {}", index + 1)))?;
        mover = mover.next(&state);
    }

    let answer = answer(maze, &state, mover);
    // The moves of a position do not count towards the cap on steps.
    state.status.steps = 0;
    let state = if mover == Mover::Pacman || state.is_over() {
        Ok(state)
    } else {
        Err(format!("{mover} is to move; end `moves` with a whole round").into())
    };
    Ok(Analysis { answer, state })
}

fn play(maze: &Maze, state: &mut State, mover: Mover, typed: &str) -> Result<(), InputError> {
    let direction = parse_direction(typed)?;
    if state.is_over() {
        return Err("the game is already over; remove the moves from here on".into());
    }
    let legal = mover.legal_moves(maze, state);
    if !legal.contains(direction) {
        return Err(InputError::new(format!(
            "{} is not legal for {mover}, whose moves are {}; each round lists Pac-Man's move and \
             then every ghost's",
            direction.name(),
            legal.map(Direction::name).join(", ")
        )));
    }

    match mover {
        Mover::Pacman => state.move_pacman(maze, direction, &mut ()),
        Mover::Ghost(index) => state.move_ghost(maze, index, direction, &mut ()),
    }
    Ok(())
}

/// What `arena analyze` says of a position.
pub(super) fn answer(maze: &Maze, state: &State, mover: Mover) -> Position {
    let result = match state.status.ending {
        None => "unfinished",
        Some(Ending::WIN) => "win",
        Some(_) => "loss",
    };
    Position::from_iter([
        ("score".to_owned(), state.status.score.into()),
        ("result".to_owned(), result.into()),
        ("legal".to_owned(), mover.legal_moves(maze, state).map(Direction::name).collect()),
    ])
}

fn typed_moves(position: &Position) -> Result<Vec<&str>, InputError> {
    let Some(moves) = position::field(position, "moves") else {
        if let Some(key) = position.keys().find(|key| names::is_same(key, "move"))
            && position[key].is_array()
        {
            return Err(format!("did you mean `moves` for `{key}`?").into());
        }
        return Ok(Vec::new());
    };

    let wrong = || InputError::new(r#"`moves` must be a list of names, such as ["West", "East"]"#);
    match moves {
        Json::Array(moves) => moves.iter().map(|mv| mv.as_str().ok_or_else(wrong)).collect(),
        Json::String(text) => Ok(text.split([' ', ',']).filter(|word| !word.is_empty()).collect()),
        _ => Err(wrong()),
    }
}
