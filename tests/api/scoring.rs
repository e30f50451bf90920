//! A game with 12 endings and scores in hundredths, and an agent with 5 counters.

use std::path::Path;

use arena::model::{
    Agent, AgentType, Context, Definition, Ending, Fault, Game, Json, Outcome, Param, Rng, Scoring,
    Seat,
};
use arena::{Catalogue, Experiment, Row, Run};

const ENDINGS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const COUNTERS: [&str; 5] = ["ones", "twos", "threes", "fours", "fives"];

/// Deal N ends in month N, after one move. It scores -1 + month / 4, times `scale`, and the move
/// adds its hundredths.
struct Calendar {
    months: u64,
    scale: i64,
}

#[derive(Clone)]
struct State {
    month: u16,
    bonus: Option<u8>,
}

impl Game for Calendar {
    type State = State;
    type View<'a> = &'a State;
    type Move = u8;

    fn seats(&self) -> usize {
        1
    }

    fn start(&self, deal: u64, world: &mut Rng) -> State {
        world.next_u32();
        State { month: (deal % self.months) as u16, bonus: None }
    }

    fn turn(&self, state: &State) -> Option<Seat> {
        state.bonus.is_none().then_some(0)
    }

    fn view<'a>(&'a self, state: &'a State, _: Seat) -> &'a State {
        state
    }

    fn legal_moves(&self, _: &State, moves: &mut Vec<u8>) {
        moves.extend([0, 1]);
    }

    fn play(&self, state: &mut State, bonus: u8, _: &mut Rng) {
        state.bonus = Some(bonus);
    }

    fn outcome(&self, state: &State) -> Outcome {
        let base = self.scale * (25 * i64::from(state.month) - 100);
        Outcome::solo(Ending(state.month), base + i64::from(state.bonus.unwrap_or(0)), 1)
    }

    fn move_code(&self, bonus: u8) -> u64 {
        bonus.into()
    }

    fn move_json(&self, bonus: u8) -> Json {
        bonus.into()
    }

    fn view_json(&self, state: &State) -> Json {
        serde_json::json!({ "month": state.month })
    }
}

/// Takes the bonus, and adds the month times 1 to 5 to its counters.
struct Clerk;

impl Agent<Calendar> for Clerk {
    fn choose(&mut self, _: &Calendar, state: &State, context: &mut Context) -> Result<u8, Fault> {
        for (counter, factor) in (1..=5).enumerate() {
            context.count(counter, factor * u64::from(state.month));
        }
        Ok(1)
    }
}

fn catalogue() -> Catalogue {
    let scoring = Scoring::solo(&ENDINGS).in_fractions(100);
    let definition = Definition::new("calendar", "Ends in a month", scoring, |setup| {
        Ok(Calendar { months: setup.int("months") as u64, scale: setup.int("scale") })
    });
    let setup = [
        Param::int("months", 1..=13, "How many endings come up").default(12),
        Param::int("scale", 1..=10_000_000_000, "Multiplies the scores").default(1),
    ];
    let clerk = AgentType::new("clerk", "Counts", |_, _| Clerk).counters(&COUNTERS);
    Catalogue::empty().with_definition(definition.setup(setup).agents([clerk]))
}

/// Plays or resumes the run in `folder`.
fn play(settings: &str, folder: &Path) -> Run {
    let spec = format!("game = 'calendar'\nagents = ['clerk']\n{settings}");
    Experiment::from_text(&catalogue(), spec).save_to(folder).resume(true).run().unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].as_number().unwrap()
}

/// Checks every figure and every game of a run of whole years.
#[track_caller]
fn assert_exact(run: &Run, years: u32) {
    let summary = &run.summary().unwrap()[0];
    assert_eq!(number(summary, "runs"), f64::from(12 * years));
    assert_eq!(number(summary, "avg_score"), 0.385);
    assert!((number(summary, "completion_rate") - 1.0 / 12.0).abs() < 1e-6);
    for ending in ENDINGS {
        assert_eq!(number(summary, ending), f64::from(years), "{ending}");
    }
    for (counter, factor) in COUNTERS.into_iter().zip(1..) {
        assert_eq!(number(summary, &format!("avg_{counter}")), 5.5 * f64::from(factor));
    }

    let mut games = Vec::new();
    run.for_each_game(|game| games.push(game)).unwrap();
    assert_eq!(games.len() as u32, 12 * years);
    for (game, month) in games.iter().zip((0..12).cycle()) {
        assert_eq!(game["outcome"].to_string(), ENDINGS[month]);
        assert_eq!(number(game, "score"), (25.0 * month as f64 - 99.0) / 100.0);
    }
}

#[test]
fn every_figure_is_exact_when_played_loaded_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let first = play("runs = 24", folder.path());
    assert_exact(&first, 2);
    assert_exact(&Run::load(folder.path()).unwrap(), 2);

    // The standard deviation is √(2 × 143 / 23) / 4, and t is 2.068658 with 23 degrees of freedom.
    let margin = 2.068658 * (286.0_f64 / 23.0 / 24.0).sqrt() / 4.0;
    assert!((number(&first.summary().unwrap()[0], "avg_score_hi") - 0.385 - margin).abs() < 1e-6);

    assert_exact(&play("runs = 600", folder.path()), 50);
    assert_exact(&Run::load(folder.path()).unwrap(), 50);
    assert!(!folder.path().join("previous").exists());
}

#[test]
fn scores_far_beyond_32_bits_are_summed_exactly() {
    let folder = tempfile::tempdir().unwrap();
    play("runs = 1200\nsetup = { scale = 5_000_000_000 }", folder.path());
    let summary = &Run::load(folder.path()).unwrap().summary().unwrap()[0];
    assert_eq!(number(summary, "avg_score"), 1_875_000_000.01);
}

#[test]
fn an_outcome_that_cannot_be_counted_is_the_games_failure() {
    for (setup, cause) in [
        ("months = 13", "run 12 has ending 12, but the game declares only endings 0 to 11"),
        ("scale = 6_000_000_000", "run 11 has a score of 1050000000001 units, but the limit is"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let played = play(&format!("runs = 20\nsetup = {{ {setup} }}"), folder.path());
        assert!(played.check().is_err());

        let saved = arena_lab::store::Results::load(folder.path()).unwrap();
        let failure = saved.cells[0].failure().unwrap();
        assert_eq!(failure.team, None);
        assert!(failure.message.contains(cause), "{}", failure.message);
    }
}
