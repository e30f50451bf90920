//! The board as a picture, and the point that a person chooses.

use arena_core::model::{
    Controls, Drawable, Frame, Gesture, Ink, InputError, Legend, MoveWords, Picture, Seat, Shape,
    Tile,
};

use super::Gomoku;
use super::notation::moves::read_moves;
use super::rules::{Board, Colour, Point, Status};

const STONES: [Tile; 2] =
    [Tile::new('x', Shape::Disc, Ink::Black), Tile::new('o', Shape::Disc, Ink::White)];

impl Drawable for Gomoku {
    const CONTROLS: Controls = Controls::Cursor;

    const LEGEND: Legend = Legend {
        seats: &[(STONES[0], "black"), (STONES[1], "white")],
        tiles: &[(marked(STONES[0]), "last stone, or the five")],
        remark: "",
    };

    fn frame(&self, board: &Board, _viewer: Option<Seat>) -> Frame {
        let picture = Picture::Grid { width: board.size(), tiles: tiles(board) };
        Frame { caption: caption(board), picture }
    }

    fn place_of_move(&self, _board: &Board, point: Point) -> Option<usize> {
        Some(self.row_major_index(point))
    }

    fn describe_move(&self, board: &Board, _seat: Seat, point: Point) -> MoveWords {
        let player = ["Black", "White"][board.to_move() as usize];
        MoveWords { name: format!("a stone at {point}"), ..MoveWords::plain(player, point) }
    }

    fn read_gesture(&self, board: &Board, gesture: Gesture) -> Result<Point, InputError> {
        let size = board.size();
        let point = match gesture {
            Gesture::Point { x, y } => Point::on_board(x as i64, y as i64, size),
            Gesture::Text(text) => match read_moves(text, size, 0).as_deref() {
                Ok(&[point]) => Some(point),
                _ => None,
            },
            Gesture::Arrow(_) => None,
        };

        let point = point.ok_or_else(|| format!("give a point as x,y from 0 to {}", size - 1))?;
        if !board.is_free(point) {
            return Err(format!("{point} is taken").into());
        }

        // A person is spared the loss for as long as there is another move.
        if board.is_forbidden(point) && board.forbidden().count() < board.free_points().len() {
            return Err(format!("{point} is forbidden to black").into());
        }

        Ok(point)
    }
}

const fn marked(stone: Tile) -> Tile {
    Tile::new(stone.glyph.to_ascii_uppercase(), Shape::Marked, stone.ink)
}

/// `!` is a forbidden point.
fn tiles(board: &Board) -> Vec<Tile> {
    let highlighted = highlighted_stones(board);
    let tile = |point: Point| match board.stones().at(point) {
        Some(colour) if highlighted.contains(&point) => marked(STONES[colour as usize]),
        Some(colour) => STONES[colour as usize],
        None if !board.is_over() && board.is_forbidden(point) => {
            Tile::new('!', Shape::Glyph, Ink::Red)
        }
        None => Tile::new('.', Shape::Crossing, Ink::Grey),
    };
    Point::all(board.size()).map(tile).collect()
}

/// The last stone, and the others of any row with which it won.
fn highlighted_stones(board: &Board) -> Vec<Point> {
    let Some(&last) = board.moves().last() else { return Vec::new() };
    let colour = board.to_move().other();
    let onward = |right: i64, down: i64| {
        let point = move |steps| {
            Point::on_board(
                last.x() as i64 + steps * right,
                last.y() as i64 + steps * down,
                board.size(),
            )
        };
        (1..).map_while(point).take_while(move |&point| board.stones().at(point) == Some(colour))
    };

    let mut highlighted = vec![last];
    for (right, down) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let others: Vec<_> = onward(right, down).chain(onward(-right, -down)).collect();
        let wins =
            others.len() == 4 || others.len() > 4 && !board.rule().needs_exactly_five(colour);
        if wins && board.status() == Status::Five {
            highlighted.extend(others);
        }
    }
    highlighted
}

fn caption(board: &Board) -> String {
    let name = |colour: Colour| ["black (x)", "white (o)"][colour as usize];
    let next = name(board.to_move());
    let mover = name(board.to_move().other());
    let standing = match board.status() {
        Status::Playing => format!("{next} to move"),
        Status::Five => format!("{mover} wins"),
        Status::Foul => format!("a forbidden point, so {next} wins"),
        Status::Draw => "a draw".to_owned(),
    };

    match board.moves().last() {
        Some(last) => format!("last stone at {last}: {standing}"),
        None => standing,
    }
}
