use arena::games::pacman::{Direction, Directions, Pacman, State};
use arena::model::{Agent, AgentType, Context, Fault, Game, Rng};
use arena::search::{Algorithm, Ties, Tree, Turn};

/// Two rounds, in which mover 0 is Pac-Man and the others are the ghosts.
struct Lookahead<'a>(&'a Pacman);

struct Node {
    state: State,
    plies: usize,
}

impl Node {
    fn movers(&self) -> usize {
        self.state.ghosts().len() + 1
    }

    fn ghost(&self) -> Option<usize> {
        (self.plies % self.movers()).checked_sub(1)
    }
}

impl Tree for Lookahead<'_> {
    type Node = Node;
    type Move = Direction;
    type Moves = Directions;
    type Value = f64;

    fn turn(&self, node: &Node) -> Turn {
        match node.ghost() {
            _ if node.state.is_over() || node.plies == 2 * node.movers() => Turn::Leaf,
            None => Turn::Max,
            Some(_) => Turn::Min,
        }
    }

    fn moves(&mut self, node: &Node) -> Directions {
        match node.ghost() {
            None => self.0.pacman_moves(&node.state).avoiding(Direction::Stop),
            Some(ghost) => self.0.ghost_moves(&node.state, ghost),
        }
    }

    fn enter(&mut self, node: &Node, way: Direction) -> Node {
        let mut state = node.state.clone();
        match node.ghost() {
            None => self.0.move_pacman(&mut state, way),
            Some(ghost) => self.0.move_ghost(&mut state, ghost, way),
        }
        Node { state, plies: node.plies + 1 }
    }

    fn value(&mut self, Node { state, .. }: &Node) -> f64 {
        let food = self.0.nearest_food(state, state.pacman());
        f64::from(state.score()) + food.map_or(0.0, |steps| 5.0 / f64::from(steps))
    }
}

struct Searcher;

impl Agent<Pacman> for Searcher {
    fn choose(
        &mut self,
        game: &Pacman,
        state: &State,
        at: &mut Context,
    ) -> Result<Direction, Fault> {
        let root = Node { state: state.clone(), plies: 0 };
        Ok(Algorithm::Expectimax.search(&mut Lookahead(game), &root, Ties::Random, at)?.mv)
    }
}

#[test]
fn an_own_expectimax_mostly_clears_the_maze() {
    let agent = AgentType::new("own", "", |_, _| Searcher);
    let rates = crate::figures(agent, "runs = 40\nagents = ['own']", "completion_rate");
    assert!(rates[0] > 0.6, "{rates:?}");
}

#[test]
fn the_accessors_follow_a_game_worked_out_on_paper() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.lay");
    std::fs::write(&path, "%%%%%%%%%\n%Po G %.%\n%.%%% %%%\n%%%%%%%%%\n").unwrap();
    let setup = [("layout", path.to_str().unwrap().into()), ("ghost_agent", "directional".into())];
    let game: Pacman = crate::rules(&setup);
    let mut state = game.start(0, &mut Rng::from_seed(1));
    let cell = |x, y| game.cell(x, y).unwrap();

    assert_eq!((game.width(), game.height(), game.walls().count()), (9, 4, 28));
    assert_eq!(state.food().collect::<Vec<_>>(), [cell(1, 1), cell(7, 2)]);
    assert_eq!(state.capsules().collect::<Vec<_>>(), [cell(2, 2)]);
    assert_eq!(game.distance(cell(1, 1), cell(5, 1)), Some(6));
    assert_eq!(game.distance(state.pacman(), cell(7, 2)), None);

    let outside = cell(0, 0).step(Direction::South).step(Direction::West);
    assert!(game.is_wall(outside) && !state.has_food(outside) && game.exits(outside).len() == 0);
    assert_eq!(game.distance(outside, state.pacman()), None);

    let chances: Vec<_> = game.ghost_chances(&state, 0).collect();
    assert_eq!(chances, [(Direction::West, 0.9), (Direction::East, 0.1)]);

    game.move_pacman(&mut state, Direction::East);
    game.move_ghost(&mut state, 0, Direction::West);
    let ghost = state.ghosts()[0];
    assert_eq!(ghost.position().coordinates(), (3.5, 2.0));
    assert_eq!((ghost.heading(), ghost.scared_time()), (Direction::West, 39));

    game.move_pacman(&mut state, Direction::East);
    assert_eq!((state.score(), state.ghosts()[0].position()), (198, game.ghost_starts()[0]));

    game.move_ghost(&mut state, 0, Direction::West);
    assert!(state.is_lost() && game.pacman_moves(&state).len() == 0);
}
