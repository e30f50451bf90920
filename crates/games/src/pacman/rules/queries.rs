//! The public queries and moves, for agents in other crates. Unlike the fields behind them, these
//! accept any point, and check that a move is legal.

use arena_core::model::Ending;

use super::{Ghost, Pacman, State};
use crate::pacman::maze::distances::UNREACHABLE;
use crate::pacman::maze::grid::{Direction, Directions, Point};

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

    /// The square in column `x` from the left and row `y` from the bottom, if the maze has it.
    #[inline]
    pub fn cell(&self, x: usize, y: usize) -> Option<Point> {
        (x < self.width() && y < self.height()).then(|| Point::square(x, y))
    }

    /// Whether a square is a wall, as everything outside the maze is.
    #[inline]
    pub fn is_wall(&self, square: Point) -> bool {
        self.cell(square.x(), square.y()).is_none_or(|square| self.maze.walls.contains(square))
    }

    /// The walls, row by row from the bottom left.
    pub fn walls(&self) -> impl Iterator<Item = Point> {
        self.maze.walls.iter()
    }

    /// The directions from a square that do not lead into a wall.
    #[inline]
    pub fn exits(&self, square: Point) -> Directions {
        if self.is_wall(square) { Directions::default() } else { self.maze.exits(square) }
    }

    /// The length of the shortest walk between two points, if there is one. A point between squares
    /// counts as [`Point::snapped`]. The distances from a square are found once, and then looked
    /// up.
    #[inline]
    pub fn distance(&self, from: Point, to: Point) -> Option<u32> {
        let from = self.floor_square(from)?;
        let to = self.floor_square(to)?;
        Some(self.distances_from(from).to(to)).filter(|&steps| steps != UNREACHABLE)
    }

    /// The length of the shortest walk from a point to any food.
    #[inline]
    pub fn nearest_food(&self, state: &State, from: Point) -> Option<u32> {
        let distances = self.distances_from(self.floor_square(from)?);
        distances.nearest(&state.food).filter(|&steps| steps != UNREACHABLE)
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
        self.ghost_moves(state, ghost)
            .map(move |direction| (direction, distribution.exact_probability(direction)))
    }

    /// Moves Pac-Man alone. A round is this and then each ghost's move in order, until the game is
    /// over. Only [`Game::play`](arena_core::model::Game::play) ends a game at
    /// [`Pacman::max_steps`].
    ///
    /// # Panics
    /// If the move is not among [`Pacman::pacman_moves`].
    #[inline]
    pub fn move_pacman(&self, state: &mut State, direction: Direction) {
        assert!(self.pacman_moves(state).contains(direction), "Pac-Man cannot move {direction:?}");
        state.move_pacman(&self.maze, direction, &mut ());
    }

    /// Moves one ghost alone.
    ///
    /// # Panics
    /// If the move is not among [`Pacman::ghost_moves`].
    #[inline]
    pub fn move_ghost(&self, state: &mut State, ghost: usize, direction: Direction) {
        assert!(
            self.ghost_moves(state, ghost).contains(direction),
            "ghost {ghost} cannot move {direction:?}"
        );
        state.move_ghost(&self.maze, ghost, direction, &mut ());
    }

    /// The nearest square, unless it is a wall.
    #[inline]
    fn floor_square(&self, point: Point) -> Option<Point> {
        let is_open = !self.is_wall(point) && !self.is_wall(point.snapped());
        is_open.then(|| point.snapped())
    }
}

impl State {
    /// Pac-Man's square.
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

    /// The squares with food, row by row from the bottom left.
    pub fn food(&self) -> impl Iterator<Item = Point> {
        self.food.iter()
    }

    /// Whether a square has food.
    #[inline]
    pub fn has_food(&self, square: Point) -> bool {
        self.food.has(square)
    }

    /// How many squares have food.
    #[inline]
    pub fn food_left(&self) -> usize {
        self.status.food_left.into()
    }

    /// The squares with capsules, row by row from the bottom left.
    pub fn capsules(&self) -> impl Iterator<Item = Point> {
        self.capsules.iter()
    }

    /// Whether a square has a capsule.
    #[inline]
    pub fn has_capsule(&self, square: Point) -> bool {
        self.capsules.has(square)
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
