//! Each task as a function, on specs and runs that have no files.

use arena::Catalogue;
use arena::model::Listener;
use arena::tasks::{
    self, CompareOptions, GameChoice, GameUse, GradeOptions, PlannedSpec, ReplayOptions,
    ReplayStart, ReviewOptions, RunOptions, SpecOptions, SpecSource, TaskContext, TrainOptions,
    TuneOptions, Verdict,
};

const MATCH: &str =
    "game = 'tictactoe'\nruns = 40\nagents = ['random', 'perfect']\nopponents = ['perfect']";

#[derive(Default)]
struct Notes(Vec<String>);

impl Listener for Notes {
    fn note(&mut self, note: &str) {
        self.0.push(note.to_owned());
    }
}

fn plan(text: &str, context: &mut TaskContext) -> Vec<PlannedSpec> {
    tasks::plan(&[SpecSource::Text(text.to_owned())], &SpecOptions::default(), context).unwrap()
}

#[test]
fn a_run_in_memory_is_compared_reviewed_and_replayed() {
    let catalogue = Catalogue::standard();
    let mut notes = Notes::default();
    let mut context = TaskContext::new(&catalogue, &mut notes);
    let options = RunOptions { game_use: GameUse::Sum, ..RunOptions::default() };
    let outcome = tasks::run(&plan(MATCH, &mut context), &options, &mut context).unwrap();
    assert!(outcome.failure.is_none() && outcome.folders.is_empty());

    let compared = tasks::compare(&outcome.runs, &CompareOptions::default(), &mut context).unwrap();
    assert!(compared.findings[0].adjusted.unwrap() < 0.001);

    let results = &outcome.runs[0];
    let options = ReviewOptions { judge: "perfect".to_owned(), ..ReviewOptions::default() };
    let review = tasks::review(results, &options, &mut context).unwrap();
    let mistake = review.games.iter().find(|game| game.verdict == Verdict::Mistake).unwrap();

    let game = GameChoice::Run(mistake.run);
    let options = ReplayOptions { cell: 0.into(), game, start: ReplayStart::TurningPoint };
    let replayed = tasks::replay(results, &options, &mut context).unwrap();
    assert!(replayed.step.unwrap() < replayed.playback.move_count());
    assert!(matches!(&notes.0[..], [note] if note.starts_with("mistake at step")), "{:?}", notes.0);
}

#[test]
fn grading_needs_no_folder() {
    let catalogue = Catalogue::standard();
    let mut notes = Notes::default();
    let mut context = TaskContext::new(&catalogue, &mut notes);
    let spec = format!("{MATCH}\n[[marks]]\nfigure = 'draw_rate'\nat_least = [0.9]");

    let specs = plan(&spec, &mut context);
    let graded = tasks::grade(&specs, &GradeOptions::default(), &mut context).unwrap();
    let gradebook = graded.gradebook().unwrap();
    let totals: Vec<_> = gradebook.students.iter().map(|student| student.total()).collect();
    assert_eq!(totals, [0.0, 1.0]);
}

#[test]
fn tuning_gives_the_winner_and_its_verdict() {
    let catalogue = Catalogue::standard();
    let spec = "game = 'tictactoe'\nruns = 100\nagents = [{ type = 'td', episodes = 0 }]\n\
                opponents = ['random']\n[tune]\ngames = 1000\nranges = { episodes = [0, 50000] }";
    let source = SpecSource::Text(spec.to_owned());
    let changes = SpecOptions::default();
    let tuning = tasks::plan_tuning(&catalogue, &source, &changes, None, &mut ()).unwrap();

    let mut notes = Notes::default();
    let mut context = TaskContext::new(&catalogue, &mut notes);
    let tuned = tasks::tune(&tuning, &TuneOptions::default(), &mut context).unwrap();
    assert_eq!(tuned.values, [50_000.into()]);
    assert!(tuned.gain().unwrap().is_significant() && tuned.folder.is_none());
}

#[test]
fn training_gives_a_file_or_says_that_there_is_nothing_to_learn() {
    let catalogue = Catalogue::standard();
    let mut notes = Notes::default();
    let mut context = TaskContext::new(&catalogue, &mut notes);
    let spec = "game = 'tictactoe'\nagents = [{ type = 'td', episodes = 50 }, 'random']";
    let mut options = TrainOptions {
        game: "tictactoe".to_owned(),
        agent: "td".to_owned(),
        spec: Some(SpecSource::Text(spec.to_owned())),
        ..TrainOptions::default()
    };

    let trained = tasks::train(&options, &mut context).unwrap();
    assert!(trained.file().starts_with('{'));
    assert!(trained.report().unwrap().sections[0].title.contains("50 episodes"));

    options.spec = None;
    options.agent = "random".to_owned();
    let error = tasks::train(&options, &mut context).err().unwrap();
    assert!(error.to_string().contains("nothing to learn"));
}
