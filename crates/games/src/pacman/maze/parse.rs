//! Reads the text of a `.lay` file. Every error gives the place, the cause and the fix.

use arena_core::text::InputError;

use super::grid::{Point, SquareSet};
use super::{MAX_GHOSTS, MAX_SIDE, Maze};

const NO_FOOD: &str = "there is no food; put a . on at least one square";
const CAPTURE_MAZE: &str = "with numbered players and no Pac-Man, this is a maze of Berkeley's \
    capture-the-flag contest, a game of two teams that arena does not play; take a maze of the \
    multi-agent project";
const TRACKING_MAZE: &str = "this is a maze of Berkeley's tracking project (Ghostbusters), a hunt \
    for unseen ghosts that arena does not play; take a maze of the multi-agent project";

impl Maze {
    /// Reads text with `\n` line ends.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        let mut parser = Parser::new(split_rows(text)?);
        parser.read_rows()?;
        parser.maze.index_walls();
        parser.place_pacman()?;
        parser.place_ghosts();
        parser.check_food()?;
        parser.check_ghosts()?;
        Ok(parser.maze)
    }
}

/// One row of a file, without the spaces around it.
struct Row<'a> {
    /// Its line, from 1.
    number: usize,
    indent: usize,
    text: &'a str,
}

impl Row<'_> {
    fn place(&self, x: usize) -> String {
        format!("row {}, column {}", self.number, self.indent + x + 1)
    }

    fn error(&self, x: usize, cause: impl Into<String>) -> InputError {
        InputError::new(cause).at(self.place(x))
    }

    /// Checks its length and its part of the border. As in Berkeley's engine, characters beyond the
    /// first row's width are ignored.
    fn check(&self, width: usize, is_outer: bool) -> Result<(), InputError> {
        let length = self.text.chars().count();
        for (x, found) in self.text.chars().take(width).enumerate() {
            let is_on_border = is_outer || x == 0 || x == width - 1;
            if is_on_border && found != '%' {
                let fix = if length > width && x == width - 1 {
                    format!(
                        "this row has {length} squares and the first has {width}, so make them equal"
                    )
                } else {
                    "put a wall (%) there".to_owned()
                };
                return Err(self.error(x, format!("the border is open, with {found:?}; {fix}")));
            }
        }

        if length < width {
            let fix = match length {
                0 => "remove the blank line",
                _ if self.text.contains('\t') => "replace its tabs with spaces",
                _ => "make them equal, with a wall (%) at each end",
            };
            let cause = format!("a short row, of {length} squares where the first has {width}");
            return Err(self.error(length, format!("{cause}; {fix}")));
        }

        Ok(())
    }
}

/// The rows between any blank first and last lines: at least one, and within the size limit.
fn split_rows(text: &str) -> Result<Vec<Row<'_>>, InputError> {
    let all = text.trim_end().lines().zip(1..).map(|(line, number)| Row {
        number,
        indent: line.chars().take_while(|c| c.is_whitespace()).count(),
        text: line.trim(),
    });
    let rows: Vec<_> = all.skip_while(|row| row.text.is_empty()).take(MAX_SIDE + 1).collect();
    let too_large =
        || format!("over the limit of {MAX_SIDE} squares a side; make the maze smaller");

    let Some(top) = rows.first() else {
        return Err("row 1, column 1: the file is empty; draw a maze with % for walls".into());
    };
    if top.text.chars().count() > MAX_SIDE {
        return Err(top.error(MAX_SIDE, too_large()));
    }
    if let Some(extra) = rows.get(MAX_SIDE) {
        return Err(extra.error(0, too_large()));
    }
    Ok(rows)
}

/// Ghosts move in the order in which these sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GhostStart {
    /// `G` counts as `1`.
    digit: char,
    x: usize,
    y: usize,
}

struct Parser<'a> {
    /// From the top.
    rows: Vec<Row<'a>>,
    maze: Maze,
    pacmen: Vec<Point>,
    ghosts: Vec<GhostStart>,
}

impl<'a> Parser<'a> {
    fn new(rows: Vec<Row<'a>>) -> Self {
        let height = rows.len();
        let maze = Maze {
            width: rows[0].text.chars().count(),
            height,
            walls: SquareSet::empty(height),
            food: SquareSet::empty(height),
            capsules: SquareSet::empty(height),
            pacman: Point::default(),
            ghosts: Vec::new(),
            text: String::new(),
            unknown_symbol: None,
            exits: Vec::new(),
            wall_layer: Vec::new(),
        };
        Self { rows, maze, pacmen: Vec::new(), ghosts: Vec::new() }
    }

    fn read_rows(&mut self) -> Result<(), InputError> {
        let maze = &mut self.maze;
        for (row, y) in self.rows.iter().zip((0..maze.height).rev()) {
            row.check(maze.width, y == 0 || y == maze.height - 1)?;
            for (x, typed) in row.text.chars().take(maze.width).enumerate() {
                let square = Point::square(x, y);
                let symbol = symbol(typed);
                match symbol {
                    '%' => maze.walls.toggle(square),
                    '.' => maze.food.toggle(square),
                    'o' => maze.capsules.toggle(square),
                    'P' => self.pacmen.push(square),
                    'G' => self.ghosts.push(GhostStart { digit: '1', x, y }),
                    '1'..='4' => self.ghosts.push(GhostStart { digit: symbol, x, y }),
                    _ if typed.is_whitespace() || maze.unknown_symbol.is_some() => {}
                    _ => maze.unknown_symbol = Some(format!("{typed:?} at {}", row.place(x))),
                }
                maze.text.push(symbol);
            }
            maze.text.push('\n');
        }
        Ok(())
    }

    fn place_pacman(&mut self) -> Result<(), InputError> {
        match self.pacmen[..] {
            [square] => {
                self.maze.pacman = square;
                Ok(())
            }
            [] if self.ghosts.iter().any(|ghost| ghost.digit != '1') => {
                Err(self.error_in_whole(CAPTURE_MAZE))
            }
            [] => Err(self.error_in_whole("there is no Pac-Man; put a P where he starts")),
            [first, second, ..] => {
                let first = self.row_of(first).place(first.x());
                let cause = format!("a second Pac-Man, after the one at {first}; keep one P");
                Err(self.error_at(second, cause))
            }
        }
    }

    fn place_ghosts(&mut self) {
        self.ghosts.sort();
        self.maze.ghosts =
            self.ghosts.iter().map(|ghost| Point::square(ghost.x, ghost.y)).collect();
    }

    fn check_food(&self) -> Result<(), InputError> {
        if self.maze.food.iter().next().is_some() {
            return Ok(());
        }
        let cause = if self.ghosts.is_empty() {
            NO_FOOD.to_owned()
        } else if self.has_jail() {
            format!("with no food and a jail, {TRACKING_MAZE}")
        } else {
            format!("{NO_FOOD}, unless {TRACKING_MAZE}")
        };
        Err(self.error_in_whole(cause))
    }

    fn check_ghosts(&self) -> Result<(), InputError> {
        let ghosts = &self.maze.ghosts;
        if let Some(&extra) = ghosts.get(MAX_GHOSTS) {
            let cause = format!("over the limit of {MAX_GHOSTS} ghosts; remove some");
            return Err(self.error_at(extra, cause));
        }
        if let Some(&ghost) = ghosts.iter().find(|&&ghost| self.is_walled_in(ghost)) {
            return Err(self.error_at(ghost, "this ghost is walled in; open a wall beside it"));
        }
        Ok(())
    }

    /// Whether the bottom row has a square that is walled in, where caught ghosts are kept.
    fn has_jail(&self) -> bool {
        (0..self.maze.width).any(|x| self.is_walled_in(Point::square(x, 1)))
    }

    fn is_walled_in(&self, square: Point) -> bool {
        !self.maze.walls.contains(square) && self.maze.exits(square).len() == 0
    }

    fn row_of(&self, square: Point) -> &Row<'a> {
        &self.rows[self.maze.height - 1 - square.y()]
    }

    fn error_at(&self, square: Point, cause: impl Into<String>) -> InputError {
        self.row_of(square).error(square.x(), cause)
    }

    fn error_in_whole(&self, cause: impl Into<String>) -> InputError {
        let first = self.rows[0].number;
        let last = self.rows[self.maze.height - 1].number;
        InputError::new(cause)
            .at(format!("rows {first} to {last}, columns 1 to {}", self.maze.width))
    }
}

/// What a character stands for, whatever its letter case.
fn symbol(typed: char) -> char {
    match typed.to_ascii_uppercase() {
        'O' => 'o',
        known @ ('%' | '.' | 'P' | 'G' | '1'..='4') => known,
        _ => ' ',
    }
}
