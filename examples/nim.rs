//! Adds a whole game to arena: Nim, with a perfect player.
//!
//! ```sh
//! cargo run --release --example nim -- run examples/nim.toml
//! ```

use std::process::ExitCode;

use arena::Catalogue;
use arena::model::{
    Agent, AgentType, Context, Defined, Definition, Drawable, Fault, Frame, Game, Json, Outcome,
    Param, Params, Picture, Rng, Scoring, Seat, Side, Term, Terms,
};

const HEAPS: usize = 3;

/// Two players take turns to remove stones from one heap. Whoever takes the last stone wins.
struct Nim {
    /// Each heap starts with 1 to this many stones.
    stones: u32,
}

#[derive(Clone, Copy)]
struct Table {
    heaps: [u32; HEAPS],
    turns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Take {
    heap: usize,
    stones: u32,
}

impl Defined for Nim {
    fn definition() -> Definition<Self> {
        let summary = "Take stones from one of three heaps; the last stone wins";
        let scoring = Scoring::for_points(["first", "second"]);
        let rules = |setup: &Params| Ok(Self { stones: setup.int("stones") as u32 });
        let perfect = AgentType::new("perfect", "Leaves heaps whose nim-sum is 0", |_, _| Perfect);

        Definition::new("nim", summary, scoring, rules)
            .setup([Param::int("stones", 1..=100, "The most stones in a heap").default(7)])
            .agents([perfect, arena::formula::agent_type()])
            .with_drawing()
            .with_terms()
    }
}

impl Game for Nim {
    type State = Table;
    type View<'a> = &'a Table;
    type Move = Take;

    fn seats(&self) -> usize {
        2
    }

    fn start(&self, _deal: u64, world: &mut Rng) -> Table {
        Table { heaps: std::array::from_fn(|_| 1 + world.below(self.stones)), turns: 0 }
    }

    fn turn(&self, table: &Table) -> Option<Seat> {
        (table.heaps != [0; HEAPS]).then_some(table.turns as Seat % 2)
    }

    fn view<'a>(&'a self, table: &'a Table, _seat: Seat) -> &'a Table {
        table
    }

    fn legal_moves(&self, table: &Table, moves: &mut Vec<Take>) {
        for (heap, &size) in table.heaps.iter().enumerate() {
            moves.extend((1..=size).map(|stones| Take { heap, stones }));
        }
    }

    // Optional, like `random_move`: the default builds the list of moves each time.
    fn is_legal(&self, table: &Table, take: Take) -> bool {
        table.heaps.get(take.heap).is_some_and(|&size| (1..=size).contains(&take.stones))
    }

    fn play(&self, table: &mut Table, take: Take, _world: &mut Rng) {
        table.heaps[take.heap] -= take.stones;
        table.turns += 1;
    }

    fn outcome(&self, table: &Table) -> Outcome {
        let last_mover = Side::of(table.turns as Seat % 2).other();
        Outcome::duel(self.turn(table).is_none().then_some(last_mover), table.turns)
    }

    fn move_code(&self, take: Take) -> u64 {
        u64::from(take.stones) * HEAPS as u64 + take.heap as u64
    }

    fn move_json(&self, take: Take) -> Json {
        Json::from([take.heap as u32, take.stones])
    }

    fn view_json(&self, table: &Table) -> Json {
        Json::from_iter([("heaps", table.heaps)])
    }
}

// Optional: without it, a replay shows each view as text.
impl Drawable for Nim {
    fn frame(&self, table: &Table, _viewer: Option<Seat>) -> Frame {
        let row = |heap: usize| format!("{heap}: {}", "o".repeat(table.heaps[heap] as usize));
        let caption = "A move is [heap,stones]".to_owned();
        Frame { caption, picture: Picture::Text((0..HEAPS).map(row).collect()) }
    }
}

// Optional: what the agent `formula` can be told to seek.
impl Terms for Nim {
    fn terms() -> Vec<Term<Self>> {
        vec![
            Term::<Self>::new("nim_sum", "The exclusive or of the heaps", |at| {
                at.state.heaps.iter().fold(0, |sum, size| sum ^ size).into()
            }),
            Term::<Self>::each("heap.size", "For each heap, its stones", |at, list| {
                list.extend(at.state.heaps.map(f64::from));
            }),
        ]
    }
}

/// Bouton's strategy: it wins whenever the exclusive or of the heaps is not 0.
struct Perfect;

impl Agent<Nim> for Perfect {
    fn choose(&mut self, nim: &Nim, table: &Table, context: &mut Context) -> Result<Take, Fault> {
        let sum = table.heaps.iter().fold(0, |sum, size| sum ^ size);
        let winning = table.heaps.iter().enumerate().find(|&(_, size)| size ^ sum < *size);
        Ok(match winning {
            Some((heap, size)) => Take { heap, stones: size - (size ^ sum) },
            None => nim.random_move(table, context.rng()),
        })
    }
}

fn main() -> ExitCode {
    arena::cli::main(Catalogue::standard().with_game::<Nim>())
}
