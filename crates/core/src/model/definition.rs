//! A game as a value: its facts, its set-up, its agents and its optional capabilities.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::capabilities::drawable::DrawingTable;
use super::capabilities::notation::NotationTable;
use super::{
    Agent, AgentType, Drawable, Encoding, EncodingTable, Facts, Fault, FaultKind, FormulaCompiler,
    Game, Lookup, Notation, Outcome, Param, Params, Phrase, Preparation, Problem, Rng, ScoreSum,
    Scoring, Seat, Side, Term, Terms, Value,
};

/// A game type that has one definition, by which a catalogue can add it.
pub trait Defined: Game {
    /// Its name, its set-up, its agents and its capabilities.
    fn definition() -> Definition<Self>;
}

/// The starts of a game whose deals come round again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DealCycle {
    /// How many deals there are before they repeat: a list's length, or 1 if no chance is in play.
    pub length: u64,
    /// For each of them, the first one that starts alike. It may be empty if no two do.
    pub first_alike: Vec<u64>,
    /// Whether some start alike only when turned or mirrored, so that their moves differ.
    pub has_symmetries: bool,
}

impl DealCycle {
    /// Every game starts alike, and goes on without chance.
    pub const SINGLE: Self = Self { length: 1, first_alike: Vec::new(), has_symmetries: false };
}

/// What a few random games show of rules that do not declare it.
#[derive(Clone, Debug)]
pub struct Survey {
    /// What the scores of a match added up to.
    pub score_sum: ScoreSum,
    /// The name and the digest of each file that the rules read.
    pub files: Vec<(String, String)>,
}

type Resolve = dyn Fn(&mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync;
type Build<G> = dyn Fn(&Params) -> Result<G, Problem> + Send + Sync;
type Redraw<G> = fn(&G, &mut <G as Game>::State, Seat, &mut Rng);
type SeatOutcome<G> = fn(&G, &<G as Game>::State, Seat) -> Outcome;
type ForfeitOutcome<G> = fn(&G, &<G as Game>::State, Side) -> Outcome;
type SeatForfeit<G> = fn(&G, &<G as Game>::State, Seat, Seat) -> Outcome;
type StalledSince<G> = fn(&G, &<G as Game>::State) -> Option<u32>;
type CanSurvive<G> = fn(&G, &<G as Game>::State) -> Option<bool>;
type Preview<G> = fn(&G, &<G as Game>::State, <G as Game>::Move, &mut <G as Game>::State);
type ViewText<G> = fn(&G, &<G as Game>::State, Seat) -> String;
type RandomOutcome<G> = fn(&G, &<G as Game>::State, &mut Rng) -> Option<Outcome>;

/// All that arena knows of a game besides its rules. [`Definition::new`] takes what every game
/// needs, and each other method adds something optional.
pub struct Definition<G: Game> {
    pub(crate) facts: Facts,
    pub(crate) setup: Vec<Param>,
    pub(crate) resolve: Arc<Resolve>,
    pub(crate) build: Arc<Build<G>>,
    pub(crate) agents: Vec<AgentType<G>>,
    pub(crate) drawing: DrawingTable<G>,
    pub(crate) notation: Option<NotationTable<G>>,
    pub(crate) encoding: Option<EncodingTable<G>>,
    pub(crate) terms: Vec<Term<G>>,
    pub(crate) terms_in_setup: fn(&G) -> Vec<Term<G>>,
    pub(crate) preview: Option<Preview<G>>,
    pub(crate) phrases: &'static [Phrase],
    pub(crate) redraw: Option<Redraw<G>>,
    pub(crate) is_hidden: fn(&G) -> bool,
    pub(crate) deal_cycle: fn(&G) -> Option<DealCycle>,
    pub(crate) watch_for_loops: Option<fn(&G, &mut G::State)>,
    pub(crate) stalled_since: StalledSince<G>,
    pub(crate) survival_moves: Option<usize>,
    pub(crate) can_survive: CanSurvive<G>,
    pub(crate) seat_outcome: Option<SeatOutcome<G>>,
    pub(crate) forfeit: Option<ForfeitOutcome<G>>,
    pub(crate) seat_forfeit: Option<SeatForfeit<G>>,
    pub(crate) survey: Option<fn(&G) -> Survey>,
    pub(crate) random_outcome: Option<RandomOutcome<G>>,
    pub(crate) view_text: Option<ViewText<G>>,
    pub(crate) formula_compiler: Option<FormulaCompiler<G>>,
}

impl<G: Game> Definition<G> {
    /// A game with this name in specs, in lower case, and one line for `arena list`. `build` makes
    /// the rules from a resolved set-up, which may have come from a saved run.
    pub fn new(
        name: impl Into<String>,
        summary: impl Into<String>,
        scoring: Scoring,
        build: impl Fn(&Params) -> Result<G, Problem> + Send + Sync + 'static,
    ) -> Self {
        Self {
            facts: Facts {
                name: name.into(),
                summary: summary.into(),
                revision: 1,
                scoring,
                python_code: None,
            },
            setup: Vec::new(),
            resolve: Arc::new(|_, _| Ok(())),
            build: Arc::new(build),
            agents: Vec::new(),
            drawing: DrawingTable::plain(),
            notation: None,
            encoding: None,
            terms: Vec::new(),
            terms_in_setup: |_| Vec::new(),
            preview: None,
            phrases: &[],
            redraw: None,
            is_hidden: |_| false,
            deal_cycle: |_| None,
            watch_for_loops: None,
            stalled_since: |_, _| None,
            survival_moves: None,
            can_survive: |_, _| None,
            seat_outcome: None,
            forfeit: None,
            seat_forfeit: None,
            survey: None,
            random_outcome: None,
            view_text: None,
            formula_compiler: None,
        }
    }

    /// Sets the revision, 1 by default. Raise it when a correction changes results, so that saved
    /// games are played anew.
    pub fn revision(mut self, revision: u32) -> Self {
        self.facts.revision = revision;
        self
    }

    /// Marks a game in Python, which other processes load from `code`, and which the planner
    /// gets to know by a `survey`.
    pub fn in_python(mut self, code: String, survey: fn(&G) -> Survey) -> Self {
        self.facts.python_code = Some(code);
        Self { survey: Some(survey), ..self }
    }

    /// Declares keys of a spec's `[setup]`. Matches get `seat` besides.
    pub fn setup(mut self, params: impl IntoIterator<Item = Param>) -> Self {
        self.setup.extend(params);
        self
    }

    /// Sets what completes a set-up before it is saved: it finds files and computes defaults.
    pub fn resolve(
        self,
        resolve: impl Fn(&mut Params, &mut Lookup) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Self {
        Self { resolve: Arc::new(resolve), ..self }
    }

    /// Adds agents. Each replaces one of its name.
    pub fn agents(mut self, agents: impl IntoIterator<Item = AgentType<G>>) -> Self {
        for agent in agents {
            self.agents.retain(|known| known.info().name != agent.info().name);
            self.agents.push(agent);
        }
        self
    }

    /// Ties the saved games of its agents to one `build` of the program.
    #[doc(hidden)]
    pub fn in_build(mut self, build: &str) -> Self {
        self.agents = self.agents.into_iter().map(|agent| agent.in_build(build)).collect();
        self
    }

    /// Gives the game its own pictures. Without them, a replay shows each view as text.
    pub fn with_drawing(self) -> Self
    where
        G: Drawable,
    {
        Self { drawing: DrawingTable::of_game(), ..self }
    }

    /// Lets `arena analyze` read the game's positions.
    pub fn with_notation(self) -> Self
    where
        G: Notation,
    {
        Self { notation: Some(NotationTable::of_game()), ..self }
    }

    /// Gives the game environments, data sets and states to step through.
    pub fn with_encoding(self) -> Self
    where
        G: Encoding,
    {
        Self { encoding: Some(EncodingTable::of_game()), ..self }
    }

    /// Lets `arena list` explain the game's terms, `arena analyze` give their values, and a
    /// review say what mistakes have in common.
    pub fn with_terms(self) -> Self
    where
        G: Terms,
    {
        Self {
            terms: G::terms(),
            terms_in_setup: G::terms_in_setup,
            preview: Some(G::preview),
            phrases: G::PHRASES,
            ..self
        }
    }

    /// Sets the terms that `arena list` explains, if they are known only at run time.
    pub fn listed_terms(self, terms: Vec<Term<G>>) -> Self {
        Self { terms, ..self }
    }

    /// For a game that hides something. `redraw` draws afresh all of the state that a seat cannot
    /// see, so that the result depends only on that seat's view and on the stream.
    pub fn redraw(self, redraw: Redraw<G>) -> Self {
        Self { redraw: Some(redraw), is_hidden: |_| true, ..self }
    }

    /// After [`Self::redraw`], for a game that hides something under some set-ups only.
    pub fn hidden_if(self, is_hidden: fn(&G) -> bool) -> Self {
        Self { is_hidden, ..self }
    }

    /// For a game whose deals may repeat, so that arena notices agents that play the same games
    /// over and over.
    pub fn deal_cycle(self, deal_cycle: fn(&G) -> Option<DealCycle>) -> Self {
        Self { deal_cycle, ..self }
    }

    /// Sets what is called after [`Game::start`] if no agent has memory or randomness, in which
    /// case a repeated position proves an endless loop.
    pub fn watch_for_loops(self, watch: fn(&G, &mut G::State)) -> Self {
        Self { watch_for_loops: Some(watch), ..self }
    }

    /// Sets what tells, of a game that ended for lack of progress, after how many moves the last
    /// progress was made. No single move loses such a game, so a review looks for none.
    pub fn stalled_since(self, stalled_since: StalledSince<G>) -> Self {
        Self { stalled_since, ..self }
    }

    /// For a solo game that is lost by dying. A review then asks which move was fatal, and takes a
    /// player that outlives the real one by so many `moves` to have escaped.
    pub fn lost_by_dying(self, moves: usize) -> Self {
        Self { survival_moves: Some(moves), ..self }
    }

    /// After [`Self::lost_by_dying`], sets an exact test of whether the player can stay alive. A
    /// review trusts it over the judge, wherever it has an answer.
    pub fn can_survive(self, can_survive: CanSurvive<G>) -> Self {
        Self { can_survive, ..self }
    }

    /// Sets the result for one seat, if the seats after the first do not always win or lose
    /// together, against the first.
    pub fn seat_outcome(self, seat_outcome: SeatOutcome<G>) -> Self {
        Self { seat_outcome: Some(seat_outcome), ..self }
    }

    /// Sets the result for the first side when a side gives up an unfinished game through a fault.
    /// By default that side loses, at the score or the stake so far.
    pub fn forfeit(self, forfeit: ForfeitOutcome<G>) -> Self {
        Self { forfeit: Some(forfeit), ..self }
    }

    /// Sets the result for a seat, the last argument, when another or itself gives up through a
    /// fault. A game in which each seat has its own score needs it in place of
    /// [`Definition::forfeit`].
    pub fn seat_forfeit(self, seat_forfeit: SeatForfeit<G>) -> Self {
        Self { seat_forfeit: Some(seat_forfeit), ..self }
    }

    /// Sets a faster way to the result of playing [`Game::random_move`] to the end. It may give
    /// `None` where it knows none, and may draw more from the stream than those moves would.
    pub fn random_outcome(self, random_outcome: RandomOutcome<G>) -> Self {
        Self { random_outcome: Some(random_outcome), ..self }
    }

    /// Sets a faster way to the text of a seat's [`Game::view_json`], for writing data sets.
    pub fn view_text(self, view_text: ViewText<G>) -> Self {
        Self { view_text: Some(view_text), ..self }
    }

    /// Sets what compiles the formulas of `[measures]`. A catalogue does so for every game.
    #[doc(hidden)]
    pub fn formula_compiler(self, compiler: FormulaCompiler<G>) -> Self {
        Self { formula_compiler: Some(compiler), ..self }
    }

    /// The game's name, and what it counts.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The keys of its `[setup]`.
    pub fn setup_params(&self) -> &[Param] {
        &self.setup
    }

    /// The rules under a set-up that has been resolved.
    pub fn build(&self, setup: &Params) -> Result<G, Problem> {
        (self.build)(setup)
    }

    /// The default set-up with these values, which are not checked against their declarations.
    pub fn setup_with(&self, values: &[(&str, Value)]) -> Result<Params, Problem> {
        let mut setup = Params::defaults(&self.setup);
        for (key, value) in values {
            setup = setup.with(key, value.clone());
        }
        (self.resolve)(&mut setup, &mut Lookup::default())?;
        Ok(setup)
    }

    /// The rules under [such a set-up](Definition::setup_with), for tests.
    pub fn build_with(&self, values: &[(&str, Value)]) -> Result<G, Problem> {
        self.build(&self.setup_with(values)?)
    }

    /// One copy of an agent outside a run, for a test or for another agent. `edit` changes its
    /// default parameters.
    pub fn build_agent(
        &self,
        game: &G,
        name: &str,
        edit: impl FnOnce(Params) -> Params,
    ) -> Result<Box<dyn Agent<G>>, Fault> {
        let agent = self.agent_type(name)?;
        let mut params = edit(Params::defaults(&agent.info().params));
        agent.resolve_params(game, &mut params, &mut Lookup::default())?;

        let setup = Params::default();
        let never = AtomicBool::new(false);
        let make = agent.prepare(
            game,
            &params,
            &Preparation::new(&self.facts, &setup, &never, &mut ()),
        )?;
        Ok(make(game).into_box())
    }

    pub(crate) fn agent_type(&self, name: &str) -> Result<&AgentType<G>, Fault> {
        let found = self.agents.iter().find(|agent| agent.info().name == name);
        found.ok_or_else(|| {
            Fault::new(FaultKind::Unusable, format!("this program has no agent `{name}`"))
        })
    }
}

// Deriving it would ask `G` to be `Clone`.
impl<G: Game> Clone for Definition<G> {
    fn clone(&self) -> Self {
        Self {
            facts: self.facts.clone(),
            setup: self.setup.clone(),
            resolve: self.resolve.clone(),
            build: self.build.clone(),
            agents: self.agents.clone(),
            terms: self.terms.clone(),
            ..*self
        }
    }
}
