//! A game under one set-up, with its types hidden.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::agent::{self, TypedAgent};
use super::measures::{self, AnyMeasurer, FinalMeasures, TypedMeasurer};
use super::playback::TypedPlayback;
use super::state::TypedState;
use super::{AnyAgent, AnyEnvironments, AnyState, Playback, PreparedAgent, Preparer, ReplayError};
use crate::model::move_codes::MoveCodes;
use crate::model::{
    Analysis, CheckpointStore, Controls, DealCycle, Error, Facts, Fault, Game, InputError, Legend,
    Listener, Lookup, Origin, Params, Phrase, Position, Preparation, Problem, Record, Rng, Spaces,
    Survey, Trained,
};
use crate::play::{AnyPlayers, Conditions, EnvironmentGroup, Seating, TypedPlayers, TypedRules};

/// A game under one set-up. An agent that it is given must have been prepared under that set-up.
pub trait Rules: Send + Sync {
    /// The game's name, and what it counts.
    fn facts(&self) -> &Facts;

    /// The resolved set-up.
    fn setup(&self) -> &Params;

    /// How many seats agents hold.
    fn seats(&self) -> usize;

    /// Where the set-up has a cell's agent sit.
    fn seating(&self) -> Seating;

    /// What a few random games show, if the rules are of a kind that must be tried.
    fn survey(&self) -> Option<Survey>;

    /// Whether a seat's view leaves out something that another seat holds.
    fn has_hidden_information(&self) -> bool;

    /// How a person enters moves.
    fn controls(&self) -> Controls;

    /// What the tiles of its frames stand for.
    fn legend(&self) -> Legend;

    /// Where the numbers beside its grid start.
    fn origin(&self) -> Origin;

    /// See [`Terms::PHRASES`](crate::model::Terms::PHRASES).
    fn phrases(&self) -> &'static [Phrase];

    /// See [`Definition::lost_by_dying`](crate::model::Definition::lost_by_dying).
    fn survival_moves(&self) -> Option<usize>;

    /// How its deals come round again, if they do.
    fn deal_cycle(&self) -> Option<DealCycle>;

    /// The sizes of its arrays. It fails if the game has no encoding, and nothing else that needs
    /// one may then be called.
    fn spaces(&self) -> Result<Spaces, Error>;

    /// Completes and checks an agent's parameters.
    fn resolve_agent(
        &self,
        agent: &str,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem>;

    /// What prepares an agent, a stage at a time.
    fn preparer(self: Arc<Self>, agent: &str, params: &Params) -> Preparer;

    /// Trains an agent. `params` holds its resolved parameters and its settings for training.
    fn train(
        &self,
        agent: &str,
        params: &Params,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
        checkpoints: Option<&mut dyn CheckpointStore>,
    ) -> Result<Trained, Fault>;

    /// One copy of an agent.
    fn agent(self: Arc<Self>, prepared: &PreparedAgent) -> Box<dyn AnyAgent>;

    /// Seats copies of the agent, and then in a match of the opponent.
    fn players(
        self: Arc<Self>,
        agents: &[PreparedAgent],
        measures: &FinalMeasures,
        conditions: Conditions,
    ) -> Box<dyn AnyPlayers>;

    /// Checks the formula of the measure `name`.
    fn check_formula(&self, name: &str, formula: &str) -> Result<(), Problem>;

    /// What takes the measures of games whose moves the caller makes.
    fn measurer(
        self: Arc<Self>,
        measures: &FinalMeasures,
        conditions: Conditions,
    ) -> Box<dyn AnyMeasurer>;

    /// Environments for one thread. Without an opponent, the caller plays every seat.
    fn environments(
        self: Arc<Self>,
        opponent: Option<&PreparedAgent>,
        count: usize,
        conditions: Conditions,
    ) -> Box<dyn AnyEnvironments>;

    /// The first position of a game, and the world's stream from there on.
    fn deal(self: Arc<Self>, conditions: Conditions, run: u64) -> (Box<dyn AnyState>, Rng);

    /// Reads and solves a position for `arena analyze`.
    fn analyze(
        self: Arc<Self>,
        position: &Position,
        cancel: &AtomicBool,
    ) -> Result<Analysis<Box<dyn AnyState>>, InputError>;

    /// See [`Encoding::read_view`](crate::model::Encoding::read_view).
    fn read_view(self: Arc<Self>, view: &Position) -> Result<Box<dyn AnyState>, InputError>;

    /// Follows a game's moves, given as codes, and checks that they lead to `record`.
    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &MoveCodes,
        record: &Record,
    ) -> Result<Box<dyn Playback>, ReplayError>;
}

impl<G: Game> Rules for TypedRules<G> {
    fn facts(&self) -> &Facts {
        &self.definition.facts
    }

    fn setup(&self) -> &Params {
        &self.setup
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn seating(&self) -> Seating {
        self.seating
    }

    fn survey(&self) -> Option<Survey> {
        self.definition.survey.map(|survey| survey(&self.game))
    }

    fn has_hidden_information(&self) -> bool {
        (self.definition.is_hidden)(&self.game)
    }

    fn controls(&self) -> Controls {
        self.definition.drawing.controls
    }

    fn legend(&self) -> Legend {
        self.definition.drawing.legend
    }

    fn origin(&self) -> Origin {
        self.definition.drawing.origin
    }

    fn phrases(&self) -> &'static [Phrase] {
        self.definition.phrases
    }

    fn survival_moves(&self) -> Option<usize> {
        self.definition.survival_moves
    }

    fn deal_cycle(&self) -> Option<DealCycle> {
        (self.definition.deal_cycle)(&self.game)
    }

    fn spaces(&self) -> Result<Spaces, Error> {
        let Some(encoding) = &self.definition.encoding else {
            let name = &self.facts().name;
            let fix = "implement `Encoding`, and call `Definition::with_encoding`";
            return Err(Error::Usage(format!("{name} has no encoding; {fix}")));
        };
        Ok((encoding.spaces)(&self.game)?)
    }

    fn resolve_agent(
        &self,
        agent: &str,
        params: &mut Params,
        lookup: &mut Lookup,
    ) -> Result<(), Problem> {
        let agent =
            self.definition.agent_type(agent).map_err(|fault| Problem::new("type", fault))?;
        agent.resolve_params(&self.game, params, lookup)
    }

    fn preparer(self: Arc<Self>, agent: &str, params: &Params) -> Preparer {
        agent::preparer(self, agent.to_owned(), params.clone())
    }

    fn train(
        &self,
        agent: &str,
        params: &Params,
        cancel: &AtomicBool,
        listener: &mut dyn Listener,
        checkpoints: Option<&mut dyn CheckpointStore>,
    ) -> Result<Trained, Fault> {
        let mut preparation = Preparation::new(self.facts(), &self.setup, cancel, listener);
        if let Some(store) = checkpoints {
            preparation = preparation.with_checkpoints(store);
        }
        self.definition.agent_type(agent)?.train(&self.game, params, &preparation)
    }

    fn agent(self: Arc<Self>, prepared: &PreparedAgent) -> Box<dyn AnyAgent> {
        Box::new(TypedAgent::new(self, prepared))
    }

    fn players(
        self: Arc<Self>,
        agents: &[PreparedAgent],
        measures: &FinalMeasures,
        conditions: Conditions,
    ) -> Box<dyn AnyPlayers> {
        let factories: Vec<_> = agents.iter().map(PreparedAgent::factory).collect();
        let measurer = measures::measurer(&self, measures);
        Box::new(TypedPlayers::new(self, conditions, &factories, measurer))
    }

    fn check_formula(&self, name: &str, formula: &str) -> Result<(), Problem> {
        measures::compile(self, name, formula).map(drop)
    }

    fn measurer(
        self: Arc<Self>,
        measures: &FinalMeasures,
        conditions: Conditions,
    ) -> Box<dyn AnyMeasurer> {
        Box::new(TypedMeasurer { measurer: measures::measurer(&self, measures), conditions })
    }

    fn environments(
        self: Arc<Self>,
        opponent: Option<&PreparedAgent>,
        count: usize,
        conditions: Conditions,
    ) -> Box<dyn AnyEnvironments> {
        Box::new(EnvironmentGroup::new(
            self,
            opponent.map(PreparedAgent::factory),
            count,
            conditions,
        ))
    }

    fn deal(self: Arc<Self>, conditions: Conditions, run: u64) -> (Box<dyn AnyState>, Rng) {
        let (state, world) = TypedRules::deal(&self, &conditions, run);
        (TypedState::boxed(self, state), world)
    }

    fn analyze(
        self: Arc<Self>,
        position: &Position,
        cancel: &AtomicBool,
    ) -> Result<Analysis<Box<dyn AnyState>>, InputError> {
        let Some(notation) = self.definition.notation else {
            return Err(format!("{} has no notation for positions", self.facts().name).into());
        };

        let Analysis { mut answer, state } = (notation.analyze)(&self.game, position)?;
        if let Ok(state) = &state {
            (notation.solve)(&self.game, state, &mut answer, cancel);
        }
        Ok(Analysis { answer, state: state.map(|state| TypedState::boxed(self, state)) })
    }

    fn read_view(self: Arc<Self>, view: &Position) -> Result<Box<dyn AnyState>, InputError> {
        let state = (self.encoding().read_view)(&self.game, view)?;
        Ok(TypedState::boxed(self, state))
    }

    fn playback(
        self: Arc<Self>,
        conditions: Conditions,
        run: u64,
        moves: &MoveCodes,
        record: &Record,
    ) -> Result<Box<dyn Playback>, ReplayError> {
        Ok(Box::new(TypedPlayback::follow(self, conditions, run, moves, record)?))
    }
}
