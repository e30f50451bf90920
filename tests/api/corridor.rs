//! A game from outside, with terms that are named at run time, under the generic agents.

use std::borrow::Cow;
use std::sync::Arc;

use arena::games::tictactoe::TicTacToe;
use arena::learn::general::{self, GeneralLearnable};
use arena::learn::{Defaults, StateKey};
use arena::model::{
    Defined, Definition, Ending, Game, Json, Outcome, Rng, Scene, Scoring, Seat, Term, Terms,
};
use arena::search::{Algorithm, lookahead};
use arena::{Catalogue, Foresight};

use crate::figures;

/// In each of three rooms, one of seven doors pays a point.
struct Corridor {
    doors: [u8; 3],
}

#[derive(Clone, Copy, Default)]
struct Walk {
    room: u8,
    points: u8,
}

impl Defined for Corridor {
    fn definition() -> Definition<Self> {
        let defaults =
            Defaults { features: "table", discount: 1.0, exploration: 0.3, death_price: Some(0.0) };
        let scoring = Scoring::solo(&["completed", "lost"]);
        Definition::new("corridor", "Doors", scoring, |_| Ok(Self { doors: [6, 0, 5] })).agents([
            arena::formula::imagining_agent_type(),
            lookahead::agent_type(Algorithm::AlphaBeta, 2),
            general::agent_type(&defaults, &[]),
        ])
    }
}

impl Game for Corridor {
    type State = Walk;
    type View<'a> = &'a Walk;
    type Move = u8;

    fn seats(&self) -> usize {
        1
    }

    fn start(&self, _: u64, _: &mut Rng) -> Walk {
        Walk::default()
    }

    fn turn(&self, walk: &Walk) -> Option<Seat> {
        (walk.room < 3).then_some(0)
    }

    fn view<'a>(&'a self, walk: &'a Walk, _: Seat) -> &'a Walk {
        walk
    }

    fn legal_moves(&self, _: &Walk, doors: &mut Vec<u8>) {
        doors.extend(0..7);
    }

    fn play(&self, walk: &mut Walk, door: u8, _: &mut Rng) {
        walk.points += u8::from(door == self.doors[usize::from(walk.room)]);
        walk.room += 1;
    }

    fn outcome(&self, walk: &Walk) -> Outcome {
        Outcome::solo(Ending::WIN, walk.points, walk.room.into())
    }

    fn move_code(&self, door: u8) -> u64 {
        door.into()
    }

    fn move_json(&self, door: u8) -> Json {
        door.into()
    }

    fn view_json(&self, walk: &Walk) -> Json {
        serde_json::json!({ "room": walk.room })
    }
}

impl Terms for Corridor {
    fn terms() -> Vec<Term<Self>> {
        Vec::new()
    }

    fn terms_in_setup(&self) -> Vec<Term<Self>> {
        let rooms = self.doors.len();
        let share = move |scene: &Scene<Self>| f64::from(scene.state.points) / rooms as f64;
        vec![Term::from_closure(&format!("share_of_{rooms}"), "Points", Arc::new(share))]
    }
}

impl Foresight for Corridor {
    fn imagine<'a>(&self, walk: &'a Self::View<'_>, _: &mut Rng) -> Cow<'a, Walk> {
        Cow::Borrowed(*walk)
    }
}

impl GeneralLearnable for Corridor {
    fn name(&self) -> String {
        "corridor".to_owned()
    }

    fn table_key(&self, walk: &Walk, key: &mut StateKey) {
        key.push(walk.room.into(), 2);
    }

    fn table_scope(&self) -> String {
        "three rooms".to_owned()
    }
}

#[test]
fn each_generic_agent_finds_the_doors() {
    let spec = "game = 'corridor'\nruns = 20\nagents = [\n\
        { type = 'formula', formula = 'share_of_3' },\n\
        { type = 'alphabeta' },\n\
        { type = 'alphabeta', formula = '-share_of_3' },\n\
        { type = 'qlearning' },\n\
        { type = 'qlearning', features.gain = 'share_of_3 - before(share_of_3)' },\n]";
    let rows = arena::run_spec(&Catalogue::standard().with_game::<Corridor>(), spec).unwrap();
    let scores: Vec<_> = rows.iter().map(|row| row["avg_score"].as_number().unwrap()).collect();
    assert_eq!(scores, [3.0, 3.0, 0.0, 3.0, 3.0]);
}

#[test]
fn the_generic_search_never_loses_tic_tac_toe() {
    let generic = lookahead::agent_type::<TicTacToe>(Algorithm::AlphaBeta, 4);
    let spec = "runs = 50\nopponents = ['random']\n\
                agents = [{ type = 'alphabeta', depth = 6 }]";
    assert_eq!(figures(generic, spec, "loss_rate"), [0.0]);
}
