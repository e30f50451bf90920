//! A board for others to look at: frames for viewers, and Smart Game Format.

use arena_core::model::{Frame, Ink, Legend, Picture, Shape, Tile};

use super::{Board, Colour, Point, Status};

const STONES: [Tile; 2] =
    [Tile::new('x', Shape::Disc, Ink::Black), Tile::new('o', Shape::Disc, Ink::White)];

pub(super) const LEGEND: Legend = Legend {
    seats: &[(STONES[0], "black"), (STONES[1], "white")],
    tiles: &[(marked(STONES[0]), "last stone, or the five")],
    remark: "",
};

const fn marked(stone: Tile) -> Tile {
    Tile::new(stone.glyph.to_ascii_uppercase(), Shape::Marked, stone.ink)
}

/// `!` is a forbidden point.
pub(super) fn frame(board: &Board) -> Frame {
    let noted = noted_stones(board);
    let tile = |point: Point| match board.stones().at(point) {
        Some(colour) if noted.contains(&point) => marked(STONES[colour as usize]),
        Some(colour) => STONES[colour as usize],
        None if !board.is_over() && board.is_forbidden(point) => {
            Tile::new('!', Shape::Glyph, Ink::Red)
        }
        None => Tile::new('.', Shape::Crossing, Ink::Grey),
    };
    let tiles = Point::all(board.size()).map(tile).collect();
    Frame { caption: caption(board), picture: Picture::Grid { width: board.size(), tiles } }
}

/// The last stone, and the others of any row with which it won.
fn noted_stones(board: &Board) -> Vec<Point> {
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

    let mut noted = vec![last];
    for (right, down) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let others: Vec<_> = onward(right, down).chain(onward(-right, -down)).collect();
        let wins =
            others.len() == 4 || others.len() > 4 && !board.rule().needs_exactly_five(colour);
        if wins && board.status() == Status::Five {
            noted.extend(others);
        }
    }
    noted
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

    let size = board.size();
    let rule = board.rule().name();
    let mut text =
        format!("(;FF[4]GM[4]CA[UTF-8]SZ[{size}]RU[{rule}]PB[{black}]PW[{white}]{result}\n");
    for (colour, point) in ['B', 'W'].into_iter().cycle().zip(board.moves()) {
        let [x, y] = [point.x(), point.y()].map(|place| char::from(b'a' + place as u8));
        text.push_str(&format!(";{colour}[{x}{y}]"));
    }

    text + ")\n"
}
