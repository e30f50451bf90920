//! What a person sees of the game, and how they steer.

use arena_core::model::{
    Arrow, Controls, Drawable, Ending, Frame, Gesture, Ink, Legend, MoveWords, Origin, Picture,
    Seat, Shape, Tile,
};
use arena_core::text::InputError;
use itertools::iproduct;

use super::maze::Maze;
use super::maze::grid::{Direction, Point};
use super::notation::moves::parse_direction;
use super::{Pacman, State};

const GHOST_INKS: [Ink; 3] = [Ink::Red, Ink::Magenta, Ink::Green];
const SCARED: Tile = Tile::new('g', Shape::ScaredGhost, Ink::Cyan);
const FOOD: Tile = Tile::new('.', Shape::Dot, Ink::White);
const CAPSULE: Tile = Tile::new('o', Shape::Capsule, Ink::White);
const CAUGHT: Tile = Tile::new('X', Shape::Glyph, Ink::Red);
const WALL: Tile = Tile::new('%', Shape::Block, Ink::Blue);
const FLOOR: Tile = Tile::new(' ', Shape::Blank, Ink::Black);

impl Drawable for Pacman {
    const CONTROLS: Controls = Controls::Arrows;

    const LEGEND: Legend = Legend {
        seats: &[(pacman(Direction::East), "Pac-Man")],
        tiles: &[
            (ghost(0, Direction::East), "ghost"),
            (SCARED, "scared ghost"),
            (FOOD, "food"),
            (CAPSULE, "capsule"),
            (CAUGHT, "caught"),
        ],
        remark: "",
    };

    const ORIGIN: Origin = Origin::BottomLeft;

    fn frame(&self, state: &State, _viewer: Option<Seat>) -> Frame {
        let maze = &self.maze;
        let tiles = squares_from_top(maze).map(|square| tile(maze, state, square)).collect();
        Frame { caption: caption(state), picture: Picture::Grid { width: maze.width, tiles } }
    }

    fn place_of_move(&self, state: &State, _direction: Direction) -> Option<usize> {
        squares_from_top(&self.maze).position(|square| square == state.status.pacman)
    }

    fn describe_move(&self, state: &State, _seat: Seat, direction: Direction) -> MoveWords {
        let to = state.status.pacman.step(direction);
        let square = format!("{},{}", to.x(), to.y());
        if direction == Direction::Stop {
            let sentence = format!("Pac-Man stood still at {square}");
            return MoveWords { sentence, name: "standing still".to_owned() };
        }

        let way = format!("{} to {square}", direction.name().to_lowercase());
        MoveWords { sentence: format!("Pac-Man went {way}"), name: format!("a step {way}") }
    }

    fn read_gesture(&self, state: &State, gesture: Gesture) -> Result<Direction, InputError> {
        let direction = match gesture {
            Gesture::Arrow(Arrow::Left) => Direction::West,
            Gesture::Arrow(Arrow::Right) => Direction::East,
            Gesture::Arrow(Arrow::Up) => Direction::North,
            Gesture::Arrow(Arrow::Down) => Direction::South,
            Gesture::Text(text) if text.trim().is_empty() => Direction::Stop,
            Gesture::Text(text) => parse_direction(text)?,
            Gesture::Point { .. } => return Err("steer with the arrow keys".into()),
        };
        if !state.pacman_moves(&self.maze).contains(direction) {
            return Err(format!("there is a wall to the {}", direction.name()).into());
        }
        Ok(direction)
    }
}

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
fn squares_from_top(maze: &Maze) -> impl Iterator<Item = Point> {
    iproduct!((0..maze.height).rev(), 0..maze.width).map(|(y, x)| Point::square(x, y))
}

fn caption(state: &State) -> String {
    let status = state.status;
    let remark = match status.ending {
        Some(Ending::WIN) => ", cleared".to_owned(),
        Some(Ending::LOSS) => ", caught".to_owned(),
        Some(_) => ", capped".to_owned(),
        None if state.scared_time() > 0 => format!(", scared for {}", state.scared_time()),
        None => String::new(),
    };
    format!("score {}, step {}, food {}{remark}", status.score, status.steps, status.food_left)
}

fn tile(maze: &Maze, state: &State, square: Point) -> Tile {
    if square == state.status.pacman {
        return if state.is_lost() { CAUGHT } else { pacman(state.status.heading) };
    }
    match state.ghosts.iter().position(|ghost| ghost.at.snapped() == square) {
        Some(index) if state.ghosts[index].is_scared() => SCARED,
        Some(index) => ghost(index, state.ghosts[index].heading),
        None if maze.walls.contains(square) => WALL,
        None if state.food.contains(square) => FOOD,
        None if state.capsules.contains(square) => CAPSULE,
        None => FLOOR,
    }
}
