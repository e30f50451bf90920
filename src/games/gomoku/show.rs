//! A board for others to look at: frames for viewers, and Smart Game Format.

use super::{Board, Colour, Point, Status};
use crate::model::{Frame, Ink, Picture, Shape, Tile};

/// Black is `x` and white `o`, with the last stone in upper case. `!` is a forbidden point.
pub(super) fn frame(board: &Board) -> Frame {
    let last = board.moves().last();
    let tile = |point: Point| {
        let (glyph, ink) = match board.stones().at(point) {
            Some(Colour::Black) => ('x', Ink::Black),
            Some(Colour::White) => ('o', Ink::White),
            None if !board.is_over() && board.is_forbidden(point) => {
                return Tile::new('!', Shape::Glyph, Ink::Red);
            }
            None => return Tile::new('.', Shape::Dot, Ink::Grey),
        };
        if last == Some(&point) {
            Tile::new(glyph.to_ascii_uppercase(), Shape::Marked, ink)
        } else {
            Tile::new(glyph, Shape::Disc, ink)
        }
    };
    let tiles = Point::all(board.size()).map(tile).collect();
    Frame { caption: caption(board), picture: Picture::Grid { width: board.size(), tiles } }
}

fn caption(board: &Board) -> String {
    let name = |colour: Colour| ["black (x)", "white (o)"][colour as usize];
    let (next, mover) = (name(board.to_move()), name(board.to_move().other()));
    let standing = match board.status() {
        Status::Playing => format!("{next} to move"),
        Status::Five => format!("{mover} wins"),
        Status::Foul => format!("a forbidden point, so {next} wins"),
        Status::Draw => "a draw".to_owned(),
    };

    match board.moves().last() {
        Some(last) => format!("move {} at {last}: {standing}", board.moves().len()),
        None => standing,
    }
}

/// The game as an SGF record of game type 4, which is Gomoku and renju.
pub(super) fn sgf(board: &Board, names: [&str; 2]) -> String {
    let [black, white] = names.map(|name| name.replace('\\', "\\\\").replace(']', "\\]"));
    let result = match (board.status(), board.winner()) {
        (Status::Playing, _) => "",
        (Status::Foul, _) => "RE[W+F]",
        (_, Some(Colour::Black)) => "RE[B+]",
        (_, Some(Colour::White)) => "RE[W+]",
        (_, None) => "RE[0]",
    };

    let (size, rule) = (board.size(), board.rule().name());
    let mut text =
        format!("(;FF[4]GM[4]CA[UTF-8]SZ[{size}]RU[{rule}]PB[{black}]PW[{white}]{result}\n");
    for (colour, point) in ['B', 'W'].into_iter().cycle().zip(board.moves()) {
        let [x, y] = [point.x(), point.y()].map(|place| char::from(b'a' + place as u8));
        text.push_str(&format!(";{colour}[{x}{y}]"));
    }

    text + ")\n"
}
