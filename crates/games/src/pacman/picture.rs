//! Draws a game for the viewers.

use arena_core::model::{Arrow, Ending, Frame, Ink, Legend, Picture, Shape, Tile};

use super::maze::Maze;
use super::maze::grid::{Direction, Point};
use super::rules::State;

const GHOST_INKS: [Ink; 3] = [Ink::Red, Ink::Magenta, Ink::Green];
const SCARED: Tile = Tile::new('g', Shape::ScaredGhost, Ink::Cyan);
const FOOD: Tile = Tile::new('.', Shape::Dot, Ink::White);
const CAPSULE: Tile = Tile::new('o', Shape::Capsule, Ink::White);

pub(super) const LEGEND: Legend = Legend {
    seats: &[(pacman(Direction::East), "Pac-Man")],
    tiles: &[
        (ghost(0, Direction::East), "ghost"),
        (SCARED, "scared ghost"),
        (FOOD, "food"),
        (CAPSULE, "capsule"),
    ],
    remark: "",
};

const fn arrow(heading: Direction) -> Arrow {
    match heading {
        Direction::North => Arrow::Up,
        Direction::South => Arrow::Down,
        Direction::West => Arrow::Left,
        Direction::East | Direction::Stop => Arrow::Right,
    }
}

const fn pacman(heading: Direction) -> Tile {
    Tile::new('P', Shape::Pacman(arrow(heading)), Ink::Yellow)
}

const fn ghost(number: usize, heading: Direction) -> Tile {
    Tile::new('G', Shape::Ghost(arrow(heading)), GHOST_INKS[number % GHOST_INKS.len()])
}

/// In the order of their tiles.
fn cells(maze: &Maze) -> impl Iterator<Item = Point> {
    (0..maze.height).rev().flat_map(|y| (0..maze.width).map(move |x| Point::cell(x, y)))
}

/// The index of Pac-Man's tile.
pub(super) fn place(maze: &Maze, state: &State) -> Option<usize> {
    cells(maze).position(|cell| cell == state.status.pacman)
}

pub(super) fn frame(maze: &Maze, state: &State) -> Frame {
    let tiles = cells(maze).map(|cell| tile(maze, state, cell)).collect();
    let status = state.status;
    let remark = match (status.ending, state.ghosts.iter().map(|ghost| ghost.timer).max()) {
        (Some(Ending::WIN), _) => ", cleared".to_owned(),
        (Some(Ending::LOSS), _) => ", caught".to_owned(),
        (Some(_), _) => ", capped".to_owned(),
        (None, Some(timer @ 1..)) => format!(", scared for {timer}"),
        (None, _) => String::new(),
    };

    let caption =
        format!("score {}, step {}, food {}{remark}", status.score, status.steps, status.food_left);
    Frame { caption, picture: Picture::Grid { width: maze.width, tiles } }
}

fn tile(maze: &Maze, state: &State, cell: Point) -> Tile {
    let number = state.ghosts.iter().position(|ghost| ghost.at.snapped() == cell);
    let has_pacman = cell == state.status.pacman;
    match number {
        _ if has_pacman && state.status.ending == Some(Ending::LOSS) => {
            Tile::new('X', Shape::Glyph, Ink::Red)
        }
        _ if has_pacman => pacman(state.status.heading),
        Some(index) if state.ghosts[index].is_scared() => SCARED,
        Some(index) => ghost(index, state.ghosts[index].heading),
        None if maze.walls.contains(cell) => Tile::new('%', Shape::Block, Ink::Blue),
        None if state.food.contains(cell) => FOOD,
        None if state.capsules.contains(cell) => CAPSULE,
        None => Tile::new(' ', Shape::Blank, Ink::Black),
    }
}
