//! What a person sees of the game, and how they steer.

use arena_core::model::{
    Arrow, Controls, Drawable, Frame, Gesture, Ink, Legend, MoveWords, Picture, Seat, Shape, Tile,
};
use arena_core::text::{InputError, names};

use super::rules::endings::ENDINGS;
use super::{Snake, Square, State};

#[derive(Clone, Copy)]
struct Direction {
    arrow: Arrow,
    name: &'static str,
    glyph: char,
}

/// In the order of [`Snake::around`].
const DIRECTIONS: [Direction; 4] = [
    Direction { arrow: Arrow::Right, name: "right", glyph: '>' },
    Direction { arrow: Arrow::Left, name: "left", glyph: '<' },
    Direction { arrow: Arrow::Down, name: "down", glyph: 'v' },
    Direction { arrow: Arrow::Up, name: "up", glyph: '^' },
];

const FLOOR: Tile = Tile::new('.', Shape::Blank, Ink::Grey);
const FOOD: Tile = Tile::new('*', Shape::Dot, Ink::Red);

const fn head(arrow: Arrow) -> Tile {
    Tile::new('@', Shape::Head(arrow), Ink::Yellow)
}

impl Drawable for Snake {
    const CONTROLS: Controls = Controls::Arrows;

    const LEGEND: Legend =
        Legend { seats: &[(head(Arrow::Right), "snake")], tiles: &[(FOOD, "food")], remark: "" };

    /// Each square of the body points to the next one towards the head.
    fn frame(&self, state: &State, _viewer: Option<Seat>) -> Frame {
        let mut tiles = vec![FLOOR; self.area()];
        let mut put = |square, tile| tiles[self.row_major_index(square)] = tile;
        put(state.food(), FOOD);
        put(state.head(), head(Arrow::Right));

        for (ahead, square) in state.body().zip(state.body().skip(1)) {
            let direction = self.direction(square, ahead).expect("the body is connected");
            let Direction { arrow, glyph, .. } = DIRECTIONS[direction];
            put(square, Tile::new(glyph, Shape::Link(arrow), Ink::Green));
            if ahead == state.head() {
                put(ahead, head(arrow));
            }
        }

        let mut caption = format!("length {} of {}", state.length(), self.area());
        if let Some(ending) = state.ending {
            caption = format!("{caption}, {}", ENDINGS[usize::from(ending.0)]);
        }
        Frame { caption, picture: Picture::Grid { width: self.width(), tiles } }
    }

    fn place_of_move(&self, _state: &State, square: Square) -> Option<usize> {
        Some(self.row_major_index(square))
    }

    fn describe_move(&self, state: &State, _seat: Seat, square: Square) -> MoveWords {
        let direction = self.direction(state.head(), square).expect("a move is to a neighbour");
        let (x, y) = self.coordinates(square);
        let way = format!("{} to {x},{y}", DIRECTIONS[direction].name);
        let meal = if square == state.food() { " and ate" } else { "" };
        MoveWords { sentence: format!("The snake went {way}{meal}"), name: format!("a step {way}") }
    }

    fn read_gesture(&self, state: &State, gesture: Gesture) -> Result<Square, InputError> {
        let direction = match gesture {
            Gesture::Arrow(arrow) => {
                DIRECTIONS.iter().position(|direction| direction.arrow == arrow)
            }
            Gesture::Point { x, y } => {
                self.cell(x, y).and_then(|to| self.direction(state.head(), to))
            }
            Gesture::Text(text) => {
                DIRECTIONS.iter().position(|direction| names::is_same(direction.name, text))
            }
        };
        let direction = direction.ok_or("the snake moves one square right, left, down or up")?;

        let square = self.around(state.head())[direction];
        if !state.is_open(square) {
            let name = DIRECTIONS[direction].name;
            let obstacle = if self.floor.contains(square) { "body" } else { "wall" };
            return Err(format!("going {name} would hit the {obstacle}").into());
        }
        Ok(square)
    }
}
