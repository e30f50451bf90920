//! Draws a game for the viewers.

use super::maze::Maze;
use super::maze::grid::Point;
use super::rules::State;
use crate::model::{Ending, Frame, Ink, Picture, Shape, Tile};

const GHOST_INKS: [Ink; 3] = [Ink::Red, Ink::Magenta, Ink::Green];

pub(super) fn frame(maze: &Maze, state: &State) -> Frame {
    let rows = (0..maze.height).rev();
    let cells = rows.flat_map(|y| (0..maze.width).map(move |x| Point::cell(x, y)));
    let tiles = cells.map(|cell| tile(maze, state, cell)).collect();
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
    let ghost = state.ghosts.iter().position(|ghost| ghost.at.snapped() == cell);
    let has_pacman = cell == state.status.pacman;
    match ghost {
        _ if has_pacman && state.status.ending == Some(Ending::LOSS) => {
            Tile::new('X', Shape::Glyph, Ink::Red)
        }
        _ if has_pacman => Tile::new('P', Shape::Disc, Ink::Yellow),
        Some(index) if state.ghosts[index].is_scared() => Tile::new('g', Shape::Disc, Ink::Cyan),
        Some(index) => Tile::new('G', Shape::Disc, GHOST_INKS[index % GHOST_INKS.len()]),
        None if maze.walls.contains(cell) => Tile::new('%', Shape::Block, Ink::Blue),
        None if state.food.contains(cell) => Tile::new('.', Shape::Dot, Ink::White),
        None if state.capsules.contains(cell) => Tile::new('o', Shape::Disc, Ink::White),
        None => Tile::new(' ', Shape::Blank, Ink::Black),
    }
}
