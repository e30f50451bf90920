//! What a person sees of the game, and how they steer.

use arena_core::model::{Arrow, Frame, Gesture, Ink, Legend, Picture, Shape, Tile};
use arena_core::text::names;

use super::endings::ENDINGS;
use super::{Snake, Square, State};

/// In the order of [`Snake::around`], each with its name and its glyph.
const DIRECTIONS: [(Arrow, &str, char); 4] = [
    (Arrow::Right, "right", '>'),
    (Arrow::Left, "left", '<'),
    (Arrow::Down, "down", 'v'),
    (Arrow::Up, "up", '^'),
];

pub(super) const LEGEND: Legend =
    Legend { seats: &[(head(Arrow::Right), "snake")], tiles: &[(FOOD, "food")], remark: "" };

const FOOD: Tile = Tile::new('*', Shape::Dot, Ink::Red);

const fn head(way: Arrow) -> Tile {
    Tile::new('@', Shape::Head(way), Ink::Yellow)
}

/// The index of a square's tile.
pub(super) fn place(game: &Snake, square: Square) -> usize {
    let (x, y) = game.coordinates(square);
    y * game.width() + x
}

/// Each cell of the body points to the next one towards the head.
pub(super) fn draw(game: &Snake, state: &State) -> Frame {
    let mut tiles = vec![Tile::new('.', Shape::Blank, Ink::Grey); game.area()];
    let mut put = |cell, tile| tiles[place(game, cell)] = tile;
    put(state.food(), FOOD);
    put(state.head(), head(Arrow::Right));

    for (ahead, cell) in state.body().zip(state.body().skip(1)) {
        for (next, (arrow, _, glyph)) in game.around(cell).into_iter().zip(DIRECTIONS) {
            if next == ahead {
                put(cell, Tile::new(glyph, Shape::Link(arrow), Ink::Green));
                if ahead == state.head() {
                    put(ahead, head(arrow));
                }
            }
        }
    }

    let mut caption = format!("length {} of {}", state.length(), game.area());
    if let Some(ending) = state.ending {
        caption = format!("{caption}, {}", ENDINGS[usize::from(ending.0)]);
    }
    Frame { caption, picture: Picture::Grid { width: game.width(), tiles } }
}

pub(super) fn read_gesture(
    game: &Snake,
    state: &State,
    gesture: Gesture,
) -> Result<Square, String> {
    let is_meant = |&(cell, (arrow, name, _)): &(Square, (Arrow, &str, char))| match gesture {
        Gesture::Arrow(pressed) => pressed == arrow,
        Gesture::Point { x, y } => game.cell(x, y) == Some(cell),
        Gesture::Text(text) => names::fold(text) == name,
    };
    match game.around(state.head()).into_iter().zip(DIRECTIONS).find(is_meant) {
        Some((cell, _)) if state.is_open(cell) => Ok(cell),
        Some((cell, (_, name, _))) => {
            let obstacle = if game.floor.contains(cell) { "body" } else { "wall" };
            Err(format!("going {name} would hit the {obstacle}"))
        }
        None => Err("the snake moves one square right, left, down or up".to_owned()),
    }
}
