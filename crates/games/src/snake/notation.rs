//! Positions as JSON: `width`, `height`, `body` (head first) and `food`, with squares as `[x, y]`.

use arena_core::model::{Analysis, Json, Notation, Position, position};
use arena_core::text::InputError;
use serde::{Serialize, Serializer};

use super::rules::endings::{COMPLETED, DIED};
use super::rules::square_set::SquareSet;
use super::{Snake, Square, State};

const EXAMPLE: &str = r#"{"width": 10, "height": 10, "body": [[5, 5], [4, 5]], "food": [7, 2]}"#;

/// A position to write. It borrows the body, so that text is written without building a [`Json`].
#[derive(Serialize)]
pub(super) struct View<'a> {
    width: usize,
    height: usize,
    body: BodyView<'a>,
    food: (usize, usize),
}

struct BodyView<'a> {
    game: &'a Snake,
    state: &'a State,
}

impl Serialize for BodyView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Bytes are written faster than wider numbers are.
        let bytes = |(x, y): (usize, usize)| (x as u8, y as u8);
        serializer.collect_seq(self.state.body().map(|square| bytes(self.game.coordinates(square))))
    }
}

impl<'a> View<'a> {
    pub fn new(game: &'a Snake, state: &'a State) -> Self {
        Self {
            width: game.width(),
            height: game.height(),
            body: BodyView { game, state },
            food: game.coordinates(state.food()),
        }
    }

    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).expect("a view holds only integers")
    }

    pub fn to_text(&self) -> String {
        // A square takes at most 10 bytes, so the buffer never grows.
        let mut bytes = Vec::with_capacity(64 + 10 * self.body.state.length());
        serde_json::to_writer(&mut bytes, self).expect("a view holds only integers");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }
}

pub(super) fn square_json(game: &Snake, square: Square) -> Json {
    let (x, y) = game.coordinates(square);
    Json::Array(vec![x.into(), y.into()])
}

impl Notation for Snake {
    fn analyze(&self, position: &Position) -> Result<Analysis<State>, InputError> {
        let state = read(self, position)?;
        let mut legal = Vec::new();
        if state.ending.is_none() {
            legal.extend(self.open_neighbours(&state).map(|square| square_json(self, square)));
        }
        let answer = Position::from_iter([("legal".to_owned(), legal.into())]);
        Ok(Analysis { answer, state: Ok(state) })
    }
}

/// Reads `body` and `food`. A full board needs no food.
pub(super) fn read(game: &Snake, position: &Position) -> Result<State, InputError> {
    let body = read_body(game, required(position, "body")?)?;
    let mut state = State::new(game, &body);
    if body.len() == game.area() {
        state.ending = Some(COMPLETED);
        return Ok(state);
    }

    let food = read_square(game, required(position, "food")?)
        .map_err(|cause| format!("`food` {cause}"))?;
    if body.contains(&food) {
        let food = square_json(game, food);
        return Err(format!("`food` at {food} lies on the body; put it on a free square").into());
    }
    state.place_food(food);
    if game.open_directions(&state) == 0 {
        state.ending = Some(DIED);
    }
    Ok(state)
}

fn required<'a>(position: &'a Position, key: &str) -> Result<&'a Json, InputError> {
    let found = position::field(position, key);
    found.ok_or_else(|| format!("`{key}` is missing; a position looks like {EXAMPLE}").into())
}

/// What is wrong with a square. The message continues a sentence that names it.
#[derive(Debug, thiserror::Error)]
enum BadSquare {
    #[error("must be [x, y], two whole numbers such as [4, 5]")]
    NotAPair,
    #[error(
        "is [{x},{y}], off the board: x runs from 0 to {max_x} and y from 0 to {max_y}; `width` and \
         `height` set the board"
    )]
    OffBoard { x: i64, y: i64, max_x: usize, max_y: usize },
    #[error("repeats [{x},{y}]; a snake cannot cross itself")]
    Repeated { x: usize, y: usize },
    #[error(
        "is [{x},{y}], which is not next to [{previous_x},{previous_y}]; list the squares in order, \
         from head to tail"
    )]
    Detached { x: usize, y: usize, previous_x: usize, previous_y: usize },
}

fn read_body(game: &Snake, json: &Json) -> Result<Vec<Square>, InputError> {
    let Some(items) = json.as_array().filter(|items| !items.is_empty()) else {
        return Err("`body` must list the squares from head to tail, as in [[5, 5], [4, 5]]".into());
    };

    let mut body = Vec::new();
    let mut taken = SquareSet::empty(game.slots());
    for (index, item) in items.iter().enumerate() {
        let error = |cause| InputError::new(format!("square {} of `body` {cause}", index + 1));
        let square = read_square(game, item).map_err(error)?;
        let (x, y) = game.coordinates(square);
        if taken.contains(square) {
            return Err(error(BadSquare::Repeated { x, y }));
        }
        if let Some(&previous) = body.last()
            && !game.are_adjacent(previous, square)
        {
            let (previous_x, previous_y) = game.coordinates(previous);
            return Err(error(BadSquare::Detached { x, y, previous_x, previous_y }));
        }
        taken.insert(square);
        body.push(square);
    }

    Ok(body)
}

fn read_square(game: &Snake, json: &Json) -> Result<Square, BadSquare> {
    let Some((x, y)) = position::pair(json) else { return Err(BadSquare::NotAPair) };
    let max_x = game.width() - 1;
    let max_y = game.height() - 1;
    if !(0..=max_x as i64).contains(&x) || !(0..=max_y as i64).contains(&y) {
        return Err(BadSquare::OffBoard { x, y, max_x, max_y });
    }
    Ok(game.at(x as usize, y as usize))
}
