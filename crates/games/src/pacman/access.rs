//! What an agent in another crate reads of the maze and the game, and how it looks ahead.
//! Unlike the fields behind them, these take any point, and check the moves.

use arena_core::model::Ending;

use super::maze::distances::UNREACHABLE;
use super::{Direction, Directions, Ghost, Pacman, Point, State};

impl Pacman {
    /// The number of columns, with the outer walls.
    pub fn width(&self) -> usize {
        self.maze.width
    }

    /// The number of rows, with the outer walls.
    pub fn height(&self) -> usize {
        self.maze.height
    }

    /// Pac-Man's moves before a game counts as capped.
    pub fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// The cell in column `x` from the left and row `y` from the bottom, if the maze has it.
    #[inline]
    pub fn cell(&self, x: usize, y: usize) -> Option<Point> {
        (x < self.width() && y < self.height()).then(|| Point::cell(x, y))
    }

    /// Whether a cell is a wall, as everything outside the maze is.
    #[inline]
    pub fn is_wall(&self, cell: Point) -> bool {
        self.cell(cell.x(), cell.y()).is_none_or(|cell| self.maze.walls.contains(cell))
    }

    /// The walls, row by row from the bottom left.
    pub fn walls(&self) -> impl Iterator<Item = Point> {
        self.maze.walls.iter()
    }

    /// The directions from a cell that do not lead into a wall.
    #[inline]
    pub fn exits(&self, cell: Point) -> Directions {
        if self.is_wall(cell) { Directions::default() } else { self.maze.exits(cell) }
    }

    /// The length of the shortest walk between two points, if there is one. A point between cells
    /// counts as [`Point::snapped`]. The walks from a cell are found once, and then looked up.
    #[inline]
    pub fn distance(&self, from: Point, to: Point) -> Option<u32> {
        let from = self.floor(from)?;
        let to = self.floor(to)?;
        Some(self.walks_from(from).to(to)).filter(|&steps| steps != UNREACHABLE)
    }

    /// The length of the shortest walk from a point to any food.
    #[inline]
    pub fn nearest_food(&self, state: &State, from: Point) -> Option<u32> {
        let walks = self.walks_from(self.floor(from)?);
        walks.nearest(&state.food).filter(|&steps| steps != UNREACHABLE)
    }

    /// Where each ghost starts, and comes back once it is eaten.
    pub fn ghost_starts(&self) -> &[Point] {
        &self.maze.ghosts
    }

    /// Pac-Man's legal moves, with `Stop`. A finished game has none.
    #[inline]
    pub fn pacman_moves(&self, state: &State) -> Directions {
        if state.is_over() { Directions::default() } else { state.pacman_moves(&self.maze) }
    }

    /// The legal moves of the ghost at that place in [`State::ghosts`]. It never stops, and turns
    /// back only in a dead end. A finished game has none.
    #[inline]
    pub fn ghost_moves(&self, state: &State, ghost: usize) -> Directions {
        if state.is_over() { Directions::default() } else { state.ghosts[ghost].moves(&self.maze) }
    }

    /// A ghost's legal moves, each with its chance under the set-up's `ghost_agent`.
    pub fn ghost_chances(
        &self,
        state: &State,
        ghost: usize,
    ) -> impl Iterator<Item = (Direction, f64)> + use<> {
        let distribution =
            self.ghost_agent.distribution(&self.maze, state.ghosts[ghost], state.pacman());
        self.ghost_moves(state, ghost).map(move |way| (way, distribution.probability(way).into()))
    }

    /// Moves Pac-Man alone. A round is this and then each ghost's move in order, until the game is
    /// over. Only [`Game::play`](arena_core::model::Game::play) ends a game at [`Pacman::max_steps`].
    ///
    /// # Panics
    /// If the move is not among [`Pacman::pacman_moves`].
    #[inline]
    pub fn move_pacman(&self, state: &mut State, way: Direction) {
        assert!(self.pacman_moves(state).contains(way), "Pac-Man cannot move {way:?}");
        state.move_pacman(&self.maze, way, &mut ());
    }

    /// Moves one ghost alone.
    ///
    /// # Panics
    /// If the move is not among [`Pacman::ghost_moves`].
    #[inline]
    pub fn move_ghost(&self, state: &mut State, ghost: usize, way: Direction) {
        assert!(self.ghost_moves(state, ghost).contains(way), "ghost {ghost} cannot move {way:?}");
        state.move_ghost(&self.maze, ghost, way, &mut ());
    }

    /// The nearest cell, unless it is a wall.
    #[inline]
    fn floor(&self, point: Point) -> Option<Point> {
        (!self.is_wall(point)).then(|| point.snapped()).filter(|&cell| !self.is_wall(cell))
    }
}

impl State {
    /// Pac-Man's cell.
    #[inline]
    pub fn pacman(&self) -> Point {
        self.status.pacman
    }

    /// His last move other than `Stop`, or `Stop` until he has made one.
    #[inline]
    pub fn heading(&self) -> Direction {
        self.status.heading
    }

    /// The ghosts, in the order that they move.
    #[inline]
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// The cells with food, row by row from the bottom left.
    pub fn food(&self) -> impl Iterator<Item = Point> {
        self.food.iter()
    }

    /// Whether a cell has food.
    #[inline]
    pub fn has_food(&self, cell: Point) -> bool {
        self.food.has(cell)
    }

    /// How many cells have food.
    #[inline]
    pub fn food_left(&self) -> usize {
        self.status.food_left.into()
    }

    /// The cells with capsules, row by row from the bottom left.
    pub fn capsules(&self) -> impl Iterator<Item = Point> {
        self.capsules.iter()
    }

    /// Whether a cell has a capsule.
    #[inline]
    pub fn has_capsule(&self, cell: Point) -> bool {
        self.capsules.has(cell)
    }

    /// The points so far.
    #[inline]
    pub fn score(&self) -> i32 {
        self.status.score
    }

    /// How many moves Pac-Man has made.
    #[inline]
    pub fn steps(&self) -> u32 {
        self.status.steps
    }

    /// Whether he has eaten all the food.
    #[inline]
    pub fn is_won(&self) -> bool {
        self.status.ending == Some(Ending::WIN)
    }

    /// Whether a ghost has caught him.
    #[inline]
    pub fn is_lost(&self) -> bool {
        self.status.ending == Some(Ending::LOSS)
    }
}

impl Ghost {
    /// Where it is, which is between two cells on every other move while it is scared.
    #[inline]
    pub fn position(self) -> Point {
        self.at
    }

    /// Its last move, or `Stop` at the start and after it has been eaten.
    #[inline]
    pub fn heading(self) -> Direction {
        self.heading
    }

    /// For how many more of its moves it is scared.
    #[inline]
    pub fn scared_time(self) -> u32 {
        self.timer.into()
    }
}
