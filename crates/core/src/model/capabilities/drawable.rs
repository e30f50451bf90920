//! Pictures of a game, and moves from a person.

use crate::model::{
    Controls, Frame, Game, Gesture, InputError, Legend, MoveWords, Origin, Picture, Place, Rng,
    Seat, list_legal_moves,
};

/// A game with pictures of its own, for the terminal, pages and GIFs.
pub trait Drawable: Game {
    /// How a person enters a move in `arena play`.
    const CONTROLS: Controls = Controls::Typed;

    /// What the tiles of its frames stand for.
    const LEGEND: Legend = Legend::NONE;

    /// Where the numbers beside its grid start.
    const ORIGIN: Origin = Origin::TopLeft;

    /// A picture of the game as `viewer` may see it; `None` is a spectator, who sees everything.
    fn frame(&self, state: &Self::State, viewer: Option<Seat>) -> Frame;

    /// The tile of the frame's grid at which a move took place, for heat maps. `state` is the game
    /// after the move.
    fn place_of_move(&self, _state: &Self::State, _mv: Self::Move) -> Option<usize> {
        None
    }

    /// Where a review marks a legal move, in a spectator's frame of `state`, the game before the
    /// move. By default that is its [tile](Drawable::place_of_move).
    fn mark_move(&self, state: &Self::State, mv: Self::Move) -> Option<Place> {
        let mut after = state.clone();
        self.play(&mut after, mv, &mut Rng::from_seed(0));
        self.place_of_move(&after, mv).map(Place::Tile)
    }

    /// What a review calls a legal move of `seat`. `state` is the game before the move.
    fn describe_move(&self, _state: &Self::State, seat: Seat, mv: Self::Move) -> MoveWords {
        MoveWords::of_json(seat, self.seats(), &self.move_json(mv))
    }

    /// The legal move that a person means, or what is wrong with the gesture.
    fn read_gesture(
        &self,
        view: Self::View<'_>,
        gesture: Gesture,
    ) -> Result<Self::Move, InputError> {
        match_move_text(self, view, gesture)
    }
}

type ReadGesture<G> =
    for<'a> fn(&G, <G as Game>::View<'a>, Gesture) -> Result<<G as Game>::Move, InputError>;

/// The items of [`Drawable`].
pub(crate) struct DrawingTable<G: Game> {
    pub controls: Controls,
    pub legend: Legend,
    pub origin: Origin,
    pub frame: fn(&G, &G::State, Option<Seat>) -> Frame,
    pub place_of_move: fn(&G, &G::State, G::Move) -> Option<usize>,
    pub mark_move: fn(&G, &G::State, G::Move) -> Option<Place>,
    pub describe_move: fn(&G, &G::State, Seat, G::Move) -> MoveWords,
    pub read_gesture: ReadGesture<G>,
}

impl<G: Game> DrawingTable<G> {
    pub fn of_game() -> Self
    where
        G: Drawable,
    {
        Self {
            controls: G::CONTROLS,
            legend: G::LEGEND,
            origin: G::ORIGIN,
            frame: G::frame,
            place_of_move: G::place_of_move,
            mark_move: G::mark_move,
            describe_move: G::describe_move,
            read_gesture: |game, view, gesture| game.read_gesture(view, gesture),
        }
    }

    /// For a game without pictures.
    pub fn plain() -> Self {
        Self {
            controls: Controls::Typed,
            legend: Legend::NONE,
            origin: Origin::TopLeft,
            frame: view_as_text,
            place_of_move: |_, _, _| None,
            mark_move: |_, _, _| None,
            describe_move: |game, _, seat, mv| {
                MoveWords::of_json(seat, game.seats(), &game.move_json(mv))
            },
            read_gesture: |game, view, gesture| match_move_text(game, view, gesture),
        }
    }
}

impl<G: Game> Clone for DrawingTable<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for DrawingTable<G> {}

/// A line for each key of the view. A spectator sees what the seat to move sees.
fn view_as_text<G: Game>(game: &G, state: &G::State, viewer: Option<Seat>) -> Frame {
    let turn = game.turn(state);
    let seat = viewer.or(turn).unwrap_or(0);
    let view = game.view_json(game.view(state, seat));
    let lines =
        view.as_object().into_iter().flatten().map(|(key, value)| format!("{key}: {value}"));
    let caption = turn.map_or("The game is over".to_owned(), |seat| format!("Seat {seat} to move"));
    Frame { caption, picture: Picture::Text(lines.collect()) }
}

/// The legal move whose JSON the gesture spells, in any letter case.
fn match_move_text<G: Game>(
    game: &G,
    view: G::View<'_>,
    gesture: Gesture,
) -> Result<G::Move, InputError> {
    let typed = match gesture {
        Gesture::Text(text) => text.trim().to_owned(),
        Gesture::Point { x, y } => format!("[{x},{y}]"),
        Gesture::Arrow(arrow) => format!("{arrow:?}"),
    };
    let is_meant = |mv: &G::Move| {
        game.move_json(*mv).to_string().trim_matches('"').eq_ignore_ascii_case(&typed)
    };
    let found = list_legal_moves(game, view).into_iter().find(is_meant);
    found.ok_or_else(|| format!("{typed} is not a legal move").into())
}
