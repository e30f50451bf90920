//! All that the ghosts can do in a round, for every pack and every cell of Pac-Man's.

use std::collections::HashMap;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::floor::Floor;
use crate::pacman::Pacman;
use crate::pacman::maze::grid::{Cells, Direction, Point};
use crate::pacman::rules::{Ghost, SCARED_MOVES, State};

/// The most ghosts in a pack.
pub const MAX_GHOSTS: usize = 4;

/// The place, heading and timer of each ghost.
pub type Pack = ArrayVec<Ghost, MAX_GHOSTS>;

/// Packs are numbered, each after those that can follow it as far as cycles allow. In that order one
/// sweep carries a value along a whole corridor, and not just one step.
pub struct Chase {
    pub floor: Floor,
    pub packs: Vec<Pack>,
    pack_numbers: HashMap<u128, u32>,
    has_capsules: bool,
    /// By pack.
    pub(super) rounds: Vec<Round>,
    /// The packs that can follow, a run of them for each round.
    pub(super) links: Vec<u32>,
    /// A row for each link: its chance once he has stepped onto that cell.
    pub(super) chances: Vec<f32>,
    pub(super) clashes: Vec<Clash>,
}

/// One pack's part of the links and the clashes.
pub(super) struct Round {
    pub links: Range<usize>,
    pub clashes: Range<usize>,
}

/// What touching the ghosts comes to, on average, in a round in which he steps onto `cell`.
#[derive(Clone, Copy, Default)]
pub(super) struct Clash {
    pub cell: u16,
    pub points: f32,
    pub deaths: f32,
}

impl Chase {
    /// Follows the ghosts from `first` on, unless that takes more than `most_chances`.
    pub fn new(
        game: &Pacman,
        floor: Floor,
        first: impl IntoIterator<Item = Pack>,
        has_capsules: bool,
        most_chances: usize,
    ) -> Option<Self> {
        let mut chase = Self::empty(floor, has_capsules);
        for pack in first {
            chase.add_pack(&pack);
        }

        let nothing = Cells::empty(game.maze.height);
        let state = State { food: nothing.clone(), capsules: nothing, ..State::default() };
        let mut trial = Trial { game, state, clash: Clash::default(), ends: Vec::new() };
        while let Some(pack) = chase.packs.get(chase.rounds.len()).cloned() {
            chase.add_round(&pack, &mut trial);
            if has_capsules {
                chase.add_pack(&scared(&pack));
            }
            if chase.chances.len() > most_chances {
                return None;
            }
        }

        chase.renumber(&chase.followers_first());
        Some(chase)
    }

    fn empty(floor: Floor, has_capsules: bool) -> Self {
        Self {
            floor,
            packs: Vec::new(),
            pack_numbers: HashMap::new(),
            has_capsules,
            rounds: Vec::new(),
            links: Vec::new(),
            chances: Vec::new(),
            clashes: Vec::new(),
        }
    }

    /// How many pairs of a pack and a cell there are.
    pub fn size(&self) -> usize {
        self.packs.len() * self.floor.cells.len()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.chances[..]) + size_of_val(&self.clashes[..])
    }

    /// A position's index among values that have a row for each pack.
    #[inline]
    pub fn place(&self, game: &Pacman, pack: &[Ghost], cell: Point) -> Option<usize> {
        let cell = self.floor.number(&game.maze, cell)?;
        Some(self.pack_number(pack)? * self.floor.cells.len() + cell)
    }

    /// The number of a pack of at most [`MAX_GHOSTS`], if it can come about.
    #[inline]
    pub(super) fn pack_number(&self, pack: &[Ghost]) -> Option<usize> {
        self.pack_numbers.get(&self.key(pack)).map(|&number| number as usize)
    }

    /// The pack that a capsule makes of another.
    pub(super) fn scared_pack(&self, pack: usize) -> usize {
        self.pack_number(&scared(&self.packs[pack])).expect("the chase has capsules")
    }

    /// Ghosts differ only in where they come back, so those that cannot be eaten are sorted.
    #[inline]
    fn key(&self, pack: &[Ghost]) -> u128 {
        let mut codes = [0; MAX_GHOSTS];
        for (code, ghost) in codes.iter_mut().zip(pack) {
            let [x, y] = ghost.at.halves();
            *code = u32::from_le_bytes([x, y, ghost.heading as u8, ghost.timer]);
        }

        if !self.has_capsules && !pack.iter().any(|ghost| ghost.is_scared()) {
            codes[..pack.len()].sort_unstable();
        }
        codes.iter().fold(0, |key, &code| key << 32 | u128::from(code))
    }

    fn add_pack(&mut self, pack: &Pack) -> u32 {
        *self.pack_numbers.entry(self.key(pack)).or_insert_with(|| {
            self.packs.push(pack.clone());
            self.packs.len() as u32 - 1
        })
    }

    fn add_round(&mut self, pack: &Pack, trial: &mut Trial) {
        let width = self.floor.cells.len();
        let first_link = self.links.len();
        let first_clash = self.clashes.len();
        let mut followers = Vec::new();
        for cell in 0..width {
            trial.run(pack, self.floor.cells[cell]);
            if trial.clash.points != 0.0 || trial.clash.deaths != 0.0 {
                self.clashes.push(Clash { cell: cell as u16, ..trial.clash });
            }

            for (follower, chance) in &trial.ends {
                let known = followers.iter().position(|known| known == follower);
                let place = known.unwrap_or_else(|| {
                    let number = self.add_pack(follower);
                    self.links.push(number);
                    self.chances.resize(self.links.len() * width, 0.0);
                    followers.push(follower.clone());
                    followers.len() - 1
                });
                self.chances[(first_link + place) * width + cell] += chance;
            }
        }

        let links = first_link..self.links.len();
        let clashes = first_clash..self.clashes.len();
        self.rounds.push(Round { links, clashes });
    }

    fn followers_first(&self) -> Vec<u32> {
        let mut untried: Vec<_> = self.rounds.iter().map(|round| round.links.clone()).collect();
        let mut is_seen = vec![false; self.packs.len()];
        let mut order = Vec::new();
        let mut path = Vec::new();
        for first in 0..self.packs.len() as u32 {
            if !std::mem::replace(&mut is_seen[first as usize], true) {
                path.push(first);
            }
            while let Some(&pack) = path.last() {
                match untried[pack as usize].next().map(|link| self.links[link]) {
                    Some(next) if std::mem::replace(&mut is_seen[next as usize], true) => {}
                    Some(next) => path.push(next),
                    None => order.extend(path.pop()),
                }
            }
        }

        order
    }

    /// Puts the packs and their rows in `order`, so that a sweep reads memory from front to back.
    fn renumber(&mut self, order: &[u32]) {
        let mut numbers = vec![0; order.len()];
        for (new, &old) in (0..).zip(order) {
            numbers[old as usize] = new;
        }
        self.pack_numbers.values_mut().for_each(|number| *number = numbers[*number as usize]);
        self.packs = order.iter().map(|&old| self.packs[old as usize].clone()).collect();

        let width = self.floor.cells.len();
        let mut links = Vec::new();
        let mut chances = Vec::with_capacity(self.chances.len());
        let moved = |&old: &u32| {
            let (Round { links: run, clashes }, first) = (&self.rounds[old as usize], links.len());
            links.extend(self.links[run.clone()].iter().map(|&pack| numbers[pack as usize]));
            chances.extend_from_slice(&self.chances[run.start * width..run.end * width]);
            Round { links: first..links.len(), clashes: clashes.clone() }
        };
        self.rounds = order.iter().map(moved).collect();
        self.links = links;
        self.chances = chances;
    }
}

fn scared(pack: &Pack) -> Pack {
    pack.iter().map(|&ghost| Ghost { timer: SCARED_MOVES, ..ghost }).collect()
}

/// Plays one round in every way, by the game's own rules, in a maze without food.
struct Trial<'a> {
    game: &'a Pacman,
    state: State,
    clash: Clash,
    /// The packs that he lives to see, with their chances.
    ends: Vec<(Pack, f32)>,
}

impl Trial<'_> {
    fn run(&mut self, pack: &Pack, cell: Point) {
        self.clash = Clash::default();
        self.ends.clear();

        let state = &mut self.state;
        state.ghosts.clear();
        state.ghosts.extend_from_slice(pack);
        state.status.pacman = cell;
        state.status.ending = None;
        state.status.steps = 0;
        // The step itself is not part of a clash.
        state.status.score = 1;
        state.move_pacman(&self.game.maze, Direction::Stop, &mut ());
        self.move_ghosts(0, 1.0);
    }

    fn move_ghosts(&mut self, index: usize, odds: f32) {
        let maze = &self.game.maze;
        let status = self.state.status;
        let Some(&ghost) = self.state.ghosts.get(index).filter(|_| status.ending.is_none()) else {
            self.clash.points += odds * status.score as f32;
            match status.ending {
                Some(_) => self.clash.deaths += odds,
                None => self.ends.push((self.state.ghosts.iter().copied().collect(), odds)),
            }
            return;
        };

        let forecast = self.game.ghost_agent.forecast(maze, ghost, status.pacman);
        for way in forecast.legal {
            self.state.move_ghost(maze, index, way, &mut ());
            self.move_ghosts(index + 1, odds * forecast.chance(way));
            self.state.status = status;
            self.state.ghosts[index] = ghost;
        }
    }
}
