//! The builder, and what it promises to agents from another crate.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arena::games::doudizhu::DouDizhu;
use arena::games::snake::{Snake, Square, State};
use arena::model::{
    Agent, AgentType, Context, Ending, Fault, Game, Outcome, OwnedContext, Param, Preparation, Rng,
};
use arena::{Catalogue, Error, Experiment, Listener, Run};

use crate::common::{Scratch, summary};

const SPEC: &str = "game = 'snake'\nruns = 12\nsetup = { size = 6 }\nagents = ['greedy', 'cycle']";

struct Beeline;

impl Agent<Snake> for Beeline {
    fn choose(
        &mut self,
        game: &Snake,
        state: &State,
        context: &mut Context,
    ) -> Result<Square, Fault> {
        context.count(0, 1);
        let moves = game.open_neighbours(state);
        Ok(moves.min_by_key(|&square| game.distance(square, state.food())).unwrap())
    }
}

#[derive(Default)]
struct Recorder {
    notes: Vec<String>,
    progress: (u64, u64),
}

impl Listener for Recorder {
    fn note(&mut self, note: &str) {
        self.notes.push(note.to_owned());
    }

    fn progress(&mut self, done: u64, total: u64, _: &str) {
        self.progress = (done, total);
    }
}

/// Holds up its first move until it is told to go on.
struct Waiting(Arc<AtomicBool>);

impl Agent<Snake> for Waiting {
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        for _ in (0..6000).take_while(|_| !self.0.load(SeqCst)) {
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(game.open_neighbours(state).next().unwrap())
    }
}

/// Ends the run once it hears that an hour is left.
struct Impatient(Arc<AtomicBool>);

impl Listener for Impatient {
    fn time_left(&mut self, time: Duration) {
        self.0.fetch_or(time > Duration::from_secs(3600), SeqCst);
    }
}

#[test]
fn the_time_left_counts_a_slow_game_before_it_ends() {
    let is_over = Arc::new(AtomicBool::new(false));
    let for_agent = is_over.clone();
    let waiting = AgentType::new("waiting", "", move |_: &Snake, _| Waiting(for_agent.clone()));
    let catalogue = Catalogue::standard().with_agent(waiting);
    let spec = "game = 'snake'\nruns = 1e6\nagents = ['waiting']";
    let mut listener = Impatient(is_over.clone());
    let experiment = Experiment::from_text(&catalogue, spec).threads(1).cancel_on(&is_over);
    let run = experiment.listener(&mut listener).run().unwrap();
    assert!(is_over.load(SeqCst) && run.check().is_err());
}

#[test]
fn the_builder_saves_resumes_and_gives_the_rows_of_the_command_line() {
    let catalogue = Catalogue::standard();
    let scratch = Scratch::new();
    let mut recorder = Recorder::default();
    let experiment = || Experiment::from_text(&catalogue, SPEC).save_to(scratch.path("out"));
    experiment().set("runs=5").threads(1).run().unwrap().check().unwrap();
    let run = experiment().resume(true).listener(&mut recorder).run().unwrap();

    assert_eq!(recorder.notes, ["resuming with 10 games already played"]);
    assert_eq!(recorder.progress, (24, 24));
    for (row, printed) in run.summary().unwrap().iter().zip(summary(SPEC)) {
        assert_eq!(row["avg_steps_all"].as_number(), Some(printed.number("avg_steps_all")));
    }

    let mut steps = Vec::new();
    let saved = Run::load(scratch.path("out")).unwrap();
    saved.for_each_game(|game| steps.push(game["steps"].as_number().unwrap())).unwrap();
    let printed = scratch.arena("report out --per-game").rows();
    assert_eq!(steps, printed.iter().map(|game| game.number("steps")).collect::<Vec<_>>());
}

#[test]
fn a_cancelled_run_says_so_and_games_must_be_kept_to_be_read() {
    let catalogue = Catalogue::standard();
    let cancel = AtomicBool::new(true);
    let experiment = Experiment::from_text(&catalogue, SPEC).set("runs=1000000000");
    let run = experiment.cancel_on(&cancel).run().unwrap();

    assert!(matches!(run.check(), Err(Error::Interrupted)) && !run.is_complete());
    assert!(run.for_each_game(drop).unwrap_err().to_string().contains("keep_games"));
}

#[test]
fn an_agent_is_called_outside_a_run() {
    let snake: Snake = arena::set_up(&["size=6"]).unwrap();
    let state = snake.start(0, &mut Rng::from_seed(3));
    let mut parts = OwnedContext::new(1);
    let square = Beeline.choose(&snake, &state, &mut parts.context()).unwrap();

    assert!(snake.distance(square, state.food()) < snake.distance(state.head(), state.food()));
    assert_eq!(parts.counter(0), 1);
    assert!(arena::set_up::<Snake>(&["size=0"]).is_err());
}

#[test]
fn an_unseeded_agent_is_not_repeatable() {
    let agent = AgentType::new("own", "", |_, _| Beeline).unseeded();
    let spec = "game = 'snake'\nruns = 3\nagents = ['own', 'cycle']";
    let rows = arena::run_spec(&Catalogue::standard().with_agent(agent), spec).unwrap();

    assert_eq!([&rows[0]["repeatable"], &rows[1]["repeatable"]], [&false.into(), &true.into()]);
}

#[test]
fn a_parameter_added_with_a_default_plays_nothing_again() {
    let scratch = Scratch::new();
    let resume = |params: Vec<Param>, change: &str| {
        let agent = AgentType::new("own", "", |_, _| Beeline).params(params);
        let catalogue = Catalogue::standard().with_agent(agent);
        let mut recorder = Recorder::default();
        let experiment = Experiment::from_text(&catalogue, "game = 'snake'\nagents = ['own']");
        let experiment = experiment.set(change).save_to(scratch.path("out")).resume(true);
        experiment.listener(&mut recorder).run().unwrap();
        recorder.notes.join("\n")
    };
    let added = || vec![Param::int("care", 0..=9, "").default(3)];

    resume(Vec::new(), "runs=100");
    assert_eq!(resume(added(), "runs=100"), "resuming with 100 games already played");
    assert_eq!(resume(added(), "agent.care=3"), "resuming with 100 games already played");
    assert!(resume(added(), "agent.care=4").contains("`care` changed from 3 to 4"));
}

#[test]
fn slow_preparation_is_done_once_and_never_set_aside() {
    let begun = Arc::new(AtomicU64::new(0));
    let counter = begun.clone();
    let agent = AgentType::prepared("slow", "", move |_: &Snake, _, preparation| {
        counter.fetch_add(1, SeqCst);
        std::thread::sleep(Duration::from_millis(1300));
        preparation.progress("waiting", 1, 1)?;
        Ok(|_: &Snake| Beeline)
    });
    let catalogue = Catalogue::standard().with_agent(agent);
    let spec = "game = 'snake'\nruns = 2\n\
                agents = [{ type = 'slow', name = 'a' }, { type = 'slow', name = 'b' }, 'cycle']";

    let run = Experiment::from_text(&catalogue, spec).threads(1).run().unwrap();
    assert!(run.is_complete());
    assert_eq!(begun.load(SeqCst), 1);
}

#[test]
fn a_sweep_over_stages_trains_once_in_rising_order() {
    let reached = Arc::new(Mutex::new(Vec::new()));
    let log = reached.clone();
    let agent = AgentType::prepared_in_stages("learner", "", "episodes", move |_: &Snake, _| {
        let log = log.clone();
        Ok(move |_: &Snake, episodes, _: &Preparation| {
            log.lock().unwrap().push(episodes);
            Ok(|_: &Snake| Beeline)
        })
    });
    let agent = agent.params([Param::int("episodes", 0..=99, "")]);
    let spec =
        "game = 'snake'\nruns = 2\nagents = [{ type = 'learner', episodes = [20, 0, 30, 10] }]";

    arena::run_spec(&Catalogue::standard().with_agent(agent), spec).unwrap();
    assert_eq!(*reached.lock().unwrap(), [0, 10, 20, 30]);
}

#[test]
fn snapshots_of_td_play_as_separate_training_does() {
    let spec = |episodes: &str| {
        let agents = format!("agents = [{{ type = 'td', episodes = {episodes} }}]");
        summary(&format!("game = 'tictactoe'\nruns = 400\n{agents}\nopponents = ['random']"))
    };

    for (swept, episodes) in spec("[900, 50, 300]").iter().zip(["900", "50", "300"]) {
        assert_eq!(swept.text("avg_steps"), spec(episodes)[0].text("avg_steps"));
        assert_eq!(swept.text("avg_score"), spec(episodes)[0].text("avg_score"));
    }
}

/// Plays at random, and notes what it is told in the order of the seats.
struct OutcomeLogger(Arc<Mutex<Vec<Outcome>>>);

impl Agent<DouDizhu> for OutcomeLogger {
    fn choose(
        &mut self,
        game: &DouDizhu,
        view: <DouDizhu as Game>::View<'_>,
        context: &mut Context,
    ) -> Result<<DouDizhu as Game>::Move, Fault> {
        Ok(game.random_move(view, context.rng()))
    }

    fn finish(&mut self, _: &DouDizhu, outcome: Outcome) {
        self.0.lock().unwrap().push(outcome);
    }
}

#[test]
fn with_bidding_every_seat_hears_its_own_outcome() {
    for players in [3, 4] {
        let told = Arc::new(Mutex::new(Vec::new()));
        let log = told.clone();
        let logger = AgentType::new("logger", "", move |_, _| OutcomeLogger(log.clone()));
        let catalogue = Catalogue::standard().with_agent(logger);
        let spec = "game = 'doudizhu'\nsetup = { bidding = true }\nagents = ['logger']";
        let experiment = Experiment::from_text(&catalogue, spec).threads(1);
        experiment.set(format!("setup.players={players}")).run().unwrap();

        let told = told.lock().unwrap();
        assert_eq!(told.len(), 100 * players);
        for seats in told.chunks(players) {
            let landlords: Vec<_> = seats.iter().filter(|seat| seat.role == 0).collect();
            assert_eq!((landlords.len(), seats.iter().map(|seat| seat.score).sum()), (1, 0));
            for seat in seats {
                assert_eq!(seat.ending == landlords[0].ending, seat.role == 0);
                assert_eq!(seat.ending == Ending::WIN, seat.score > 0);
            }
        }
    }
}
