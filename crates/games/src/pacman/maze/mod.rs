//! A maze, and the `.lay` text that it is read from.

pub(crate) mod distances;
pub(crate) mod grid;
pub mod import;
pub mod library;
pub mod make;

use grid::{Cells, Direction, Directions, Point};
use itertools::iproduct;

/// The most cells on a side.
pub const MAX_SIDE: usize = 100;
/// The most ghosts in a maze.
pub const MAX_GHOSTS: usize = 64;
/// The largest maze file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 10;

const NO_FOOD: &str = "there is no food; put a . on at least one square";
const CAPTURE: &str = "with numbered players and no Pac-Man, this is a maze of Berkeley's \
    capture-the-flag contest, a game of two teams that arena does not play; take a maze of the \
    multi-agent project";
const TRACKING: &str = "this is a maze of Berkeley's tracking project (Ghostbusters), a hunt for \
    unseen ghosts that arena does not play; take a maze of the multi-agent project";

/// Walls, and where everything starts.
#[derive(Clone, Debug)]
pub struct Maze {
    pub width: usize,
    pub height: usize,
    pub walls: Cells,
    pub food: Cells,
    pub capsules: Cells,
    pub pacman: Point,
    /// In the order that they move.
    pub ghosts: Vec<Point>,
    /// The maze as text, the same however its file was saved.
    pub text: String,
    /// The first character that has no meaning and so is floor, with its place.
    pub oddity: Option<String>,
    /// By [`Maze::index`], the directions that do not lead into a wall.
    exits: Vec<Directions>,
    /// By [`Maze::index`], 1 for a wall. Every observation starts with a copy.
    pub wall_layer: Vec<u8>,
}

/// One row of a file, without the spaces around it.
struct Row<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

impl Row<'_> {
    fn place(&self, x: usize) -> String {
        format!("row {}, column {}", self.number, self.indent + x + 1)
    }
}

impl Maze {
    /// Reads text with `\n` line ends. An error gives the place, the cause and the fix.
    pub fn parse(text: &str) -> Result<Self, String> {
        let rows = rows(text)?;
        let width = rows[0].text.chars().count();
        let height = rows.len();
        let mut maze = Self {
            width,
            height,
            walls: Cells::empty(height),
            food: Cells::empty(height),
            capsules: Cells::empty(height),
            pacman: Point::default(),
            ghosts: Vec::new(),
            text: String::new(),
            oddity: None,
            exits: Vec::new(),
            wall_layer: vec![0; width * height],
        };
        let place = |cell: Point| rows[height - 1 - cell.y()].place(cell.x());
        let mut pacmen = Vec::new();
        let mut ghosts = Vec::new();
        for (row, y) in rows.iter().zip((0..height).rev()) {
            check_row(row, width, y == 0 || y == height - 1)?;
            for (x, typed) in row.text.chars().take(width).enumerate() {
                let cell = Point::cell(x, y);
                let symbol = symbol(typed);
                match symbol {
                    '%' => maze.walls.toggle(cell),
                    '.' => maze.food.toggle(cell),
                    'o' => maze.capsules.toggle(cell),
                    'P' => pacmen.push(cell),
                    'G' => ghosts.push(('1', x, y)),
                    '1'..='4' => ghosts.push((symbol, x, y)),
                    _ if typed.is_whitespace() => {}
                    _ => _ = maze.oddity.get_or_insert(format!("{typed:?} at {}", row.place(x))),
                }
                maze.text.push(symbol);
            }
            maze.text.push('\n');
        }
        ghosts.sort();
        maze.ghosts = ghosts.iter().map(|&(_, x, y)| Point::cell(x, y)).collect();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| Point::cell(x, y)));
        maze.exits = cells.map(|cell| maze.find_exits(cell)).collect();

        let whole =
            format!("rows {} to {}, columns 1 to {width}", rows[0].number, rows[height - 1].number);
        maze.pacman = match pacmen[..] {
            [] if ghosts.iter().any(|&(number, ..)| number != '1') => {
                return Err(format!("{whole}: {CAPTURE}"));
            }
            [] => return Err(format!("{whole}: there is no Pac-Man; put a P where he starts")),
            [cell] => cell,
            [first, second, ..] => {
                let first = place(first);
                let second = place(second);
                return Err(format!(
                    "{second}: a second Pac-Man, after the one at {first}; keep one P"
                ));
            }
        };
        if maze.food.iter().next().is_none() {
            let cause = match (maze.ghosts.is_empty(), maze.has_jail()) {
                (true, _) => NO_FOOD.to_owned(),
                (false, true) => format!("with no food and a jail, {TRACKING}"),
                (false, false) => format!("{NO_FOOD}, unless {TRACKING}"),
            };
            return Err(format!("{whole}: {cause}"));
        }
        if let Some(&extra) = maze.ghosts.get(MAX_GHOSTS) {
            return Err(format!(
                "{}: over the limit of {MAX_GHOSTS} ghosts; remove some",
                place(extra)
            ));
        }
        if let Some(&ghost) = maze.ghosts.iter().find(|&&ghost| maze.exits(ghost).len() == 0) {
            return Err(format!(
                "{}: this ghost is walled in; open a wall beside it",
                place(ghost)
            ));
        }

        for wall in maze.walls.iter() {
            maze.wall_layer[wall.y() * width + wall.x()] = 1;
        }
        Ok(maze)
    }

    /// Whether the bottom row has a cell that is walled in, where caught ghosts are kept.
    fn has_jail(&self) -> bool {
        let is_jail = |cell| !self.walls.contains(cell) && self.exits(cell).len() == 0;
        (0..self.width).map(|x| Point::cell(x, 1)).any(is_jail)
    }

    fn find_exits(&self, cell: Point) -> Directions {
        let is_open = |&way: &Direction| {
            way != Direction::Stop
                && !self.walls.contains(cell)
                && !self.walls.contains(cell.step(way))
        };
        Direction::ALL.into_iter().filter(is_open).fold(Directions::default(), Directions::with)
    }

    /// How many cells there are, walls included.
    #[inline]
    pub fn area(&self) -> usize {
        self.exits.len()
    }

    /// A cell's number, below [`Maze::area`]. A point between cells has the lower one's.
    #[inline]
    pub fn index(&self, cell: Point) -> usize {
        cell.y() * self.width + cell.x()
    }

    /// The directions that do not lead into a wall.
    #[inline]
    pub fn exits(&self, cell: Point) -> Directions {
        self.exits[self.index(cell)]
    }

    /// The floor squares next to a square.
    #[inline]
    pub(crate) fn neighbours(&self, square: Point) -> impl Iterator<Item = Point> + use<> {
        self.exits(square).map(move |direction| square.step(direction))
    }

    /// Every square, walls included, in the order of [`Maze::index`].
    pub(crate) fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        iproduct!(0..self.height, 0..self.width).map(|(y, x)| Point::cell(x, y))
    }
}

/// The rows between any blank first and last lines: at least one, and within the size limit.
fn rows(text: &str) -> Result<Vec<Row<'_>>, String> {
    let all = text.trim_end().lines().zip(1..).map(|(line, number)| Row {
        number,
        indent: line.chars().take_while(|c| c.is_whitespace()).count(),
        text: line.trim(),
    });
    let rows: Vec<_> = all.skip_while(|row| row.text.is_empty()).take(MAX_SIDE + 1).collect();
    let too_large = |place| {
        format!("{place}: over the limit of {MAX_SIDE} squares a side; make the maze smaller")
    };

    match (rows.first(), rows.get(MAX_SIDE)) {
        (None, _) => {
            Err("row 1, column 1: the file is empty; draw a maze with % for walls".to_owned())
        }
        (Some(top), _) if top.text.chars().nth(MAX_SIDE).is_some() => {
            Err(too_large(top.place(MAX_SIDE)))
        }
        (_, Some(extra)) => Err(too_large(extra.place(0))),
        _ => Ok(rows),
    }
}

/// Checks a row's length and its part of the border. As in Berkeley's engine, characters beyond
/// the first row's width are ignored.
fn check_row(row: &Row, width: usize, is_outer: bool) -> Result<(), String> {
    let length = row.text.chars().count();
    let on_border = |x: usize| is_outer || x == 0 || x == width - 1;
    let mut cells = row.text.chars().take(width).enumerate();
    if let Some((x, found)) = cells.find(|&(x, found)| on_border(x) && found != '%') {
        let fix = if length > width && x == width - 1 {
            format!("this row has {length} squares and the first has {width}, so make them equal")
        } else {
            "put a wall (%) there".to_owned()
        };
        return Err(format!("{}: the border is open, with {found:?}; {fix}", row.place(x)));
    }
    if length < width {
        let fix = match length {
            0 => "remove the blank line",
            _ if row.text.contains('\t') => "replace its tabs with spaces",
            _ => "make them equal, with a wall (%) at each end",
        };
        let place = row.place(length);
        return Err(format!(
            "{place}: a short row, of {length} squares where the first has {width}; {fix}"
        ));
    }

    Ok(())
}

/// What a character stands for, whatever its letter case.
fn symbol(typed: char) -> char {
    match typed.to_ascii_uppercase() {
        'O' => 'o',
        known @ ('%' | '.' | 'P' | 'G' | '1'..='4') => known,
        _ => ' ',
    }
}
