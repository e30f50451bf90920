//! Positions as JSON: `width`, `height`, `body` (head first) and `food`, with cells as `[x, y]`.

use arena_core::model::{Analysis, Json, Position, position};

use super::endings::{COMPLETED, DIED};
use super::square_set::SquareSet;
use super::{Snake, Square, State};

const EXAMPLE: &str = r#"{"width": 10, "height": 10, "body": [[5, 5], [4, 5]], "food": [7, 2]}"#;

pub(super) fn cell_json(game: &Snake, cell: Square) -> Json {
    let (x, y) = game.coordinates(cell);
    Json::Array(vec![x.into(), y.into()])
}

pub(super) fn json(game: &Snake, state: &State) -> Json {
    let fields = [
        ("width", game.width().into()),
        ("height", game.height().into()),
        ("body", state.body().map(|cell| cell_json(game, cell)).collect()),
        ("food", cell_json(game, state.food())),
    ];
    Json::from_iter(fields)
}

/// The same as text. Over a long body, serde would take most of the time of `--per-move`.
pub(super) fn write(game: &Snake, state: &State) -> String {
    let mut text = String::with_capacity(64 + 10 * state.length());
    text += r#"{"width":"#;
    push_number(&mut text, game.width());
    text += r#","height":"#;
    push_number(&mut text, game.height());

    text += r#","body":["#;
    for cell in state.body() {
        push_cell(&mut text, game.coordinates(cell));
        text.push(',');
    }
    text.pop();

    text += r#"],"food":"#;
    push_cell(&mut text, game.coordinates(state.food()));
    text + "}"
}

fn push_cell(text: &mut String, (x, y): (usize, usize)) {
    text.push('[');
    push_number(text, x);
    text.push(',');
    push_number(text, y);
    text.push(']');
}

#[inline]
fn push_number(text: &mut String, number: usize) {
    if number >= 10 {
        push_number(text, number / 10);
    }
    text.push(char::from(b'0' + (number % 10) as u8));
}

pub(super) fn analyze(game: &Snake, position: &Position) -> Result<Analysis<State>, String> {
    let body = read_body(game, field(position, "body")?)?;
    let mut state = State::new(game, &body);
    let mut legal = Vec::new();
    let is_full = body.len() == game.area();
    if !is_full {
        let food = field(position, "food")?;
        let cell = read_cell(game, food).map_err(|cause| format!("`food` {cause}"))?;
        if body.contains(&cell) {
            let food = cell_json(game, cell);
            return Err(format!("`food` at {food} lies on the body; put it on a free square"));
        }
        state.serve(cell);
        legal.extend(game.open_neighbours(&state).map(|cell| cell_json(game, cell)));
    }
    if legal.is_empty() {
        state.ending = Some(if is_full { COMPLETED } else { DIED });
    }

    Ok(Analysis {
        answer: Position::from_iter([("legal".to_owned(), legal.into())]),
        state: Ok(state),
    })
}

fn field<'a>(position: &'a Position, key: &str) -> Result<&'a Json, String> {
    let found = position::field(position, key);
    found.ok_or_else(|| format!("`{key}` is missing; a position looks like {EXAMPLE}"))
}

fn read_body(game: &Snake, json: &Json) -> Result<Vec<Square>, String> {
    let Some(items) = json.as_array().filter(|items| !items.is_empty()) else {
        return Err("`body` must list the squares from head to tail, as in [[5, 5], [4, 5]]".into());
    };

    let mut body = Vec::new();
    let mut taken = SquareSet::empty(game.slots());
    for (index, item) in items.iter().enumerate() {
        let fail = |cause: String| format!("square {} of `body` {cause}", index + 1);
        let cell = read_cell(game, item).map_err(fail)?;
        let shown = |cell| cell_json(game, cell);
        if taken.contains(cell) {
            return Err(fail(format!("repeats {}; a snake cannot cross itself", shown(cell))));
        }
        if let Some(&last) = body.last().filter(|&&last| !game.are_adjacent(last, cell)) {
            let cell = shown(cell);
            let last = shown(last);
            let fix = "list the squares in order, from head to tail";
            return Err(fail(format!("is {cell}, which is not next to {last}; {fix}")));
        }
        taken.insert(cell);
        body.push(cell);
    }

    Ok(body)
}

/// An error completes a sentence about the cell.
fn read_cell(game: &Snake, json: &Json) -> Result<Square, String> {
    let (x, y) = position::pair(json).ok_or("must be [x, y], two whole numbers such as [4, 5]")?;
    let inside = usize::try_from(x).ok().zip(usize::try_from(y).ok());
    inside.and_then(|(x, y)| game.cell(x, y)).ok_or_else(|| {
        let right = game.width() - 1;
        let bottom = game.height() - 1;
        format!(
            "is [{x},{y}], off the board: x runs from 0 to {right} and y from 0 to {bottom}; \
             `width` and `height` set the board"
        )
    })
}
