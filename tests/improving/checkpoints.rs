//! An interrupted training keeps its work, and goes on to the same file as an unbroken one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use arena::model::{Listener, Params, digest};
use arena::tasks::{self, SpecSource, TaskContext, TrainOptions};
use arena::{Catalogue, Error};

use crate::common::{Scratch, project};

/// Cancels a training at its second report of progress, which is after one step.
struct OneStep<'a> {
    cancel: &'a AtomicBool,
    reports: u32,
}

impl Listener for OneStep<'_> {
    fn progress(&mut self, _: u64, _: u64, _: &str) {
        self.reports += 1;
        self.cancel.store(self.reports > 1, SeqCst);
    }
}

fn train_one_step(options: &TrainOptions) -> Result<String, Error> {
    let catalogue = Catalogue::standard();
    let cancel = AtomicBool::new(false);
    let mut listener = OneStep { cancel: &cancel, reports: 0 };
    let mut context =
        TaskContext { cancel: &cancel, ..TaskContext::new(&catalogue, &mut listener) };
    Ok(tasks::train(options, &mut context)?.file().to_owned())
}

/// Interrupts a training after every step, and compares its file with that of an unbroken
/// `command`. Returns the number of checkpoints, and a digest of the states that they held.
///
/// That digest pins the format: if it changes, the checkpoints of earlier releases no longer fit.
fn train_in_steps(command: &str, agent: &str, keys: &str, settings: Params) -> String {
    let scratch = Scratch::new();
    scratch.arena(&format!("train {command} -o unbroken")).ok();

    let game = command.split(' ').next().unwrap();
    let spec = format!("game = '{game}'\n[[agents]]\ntype = '{agent}'\n{keys}");
    let options = TrainOptions {
        game: game.to_owned(),
        agent: agent.to_owned(),
        spec: (!keys.is_empty()).then_some(SpecSource::Text(spec)),
        settings,
        checkpoint: Some(scratch.path("checkpoint")),
        resume: true,
        ..TrainOptions::default()
    };

    let mut states: Vec<String> = Vec::new();
    while states.len() < 100 {
        match train_one_step(&options) {
            Ok(file) => {
                assert!(file == scratch.read("unbroken"), "{command}");
                return format!("{} {}", states.len(), digest(states.concat().as_bytes()));
            }
            Err(error) => assert!(matches!(error, Error::Interrupted), "{error}"),
        }
        let bytes = std::fs::read(scratch.path("checkpoint")).unwrap();
        states.push(digest(bytes.splitn(2, |&byte| byte == b'\n').last().unwrap()));
    }
    panic!("{command} does not go on");
}

#[test]
fn gomoku_goes_on_from_any_step() {
    let settings = Params::default().with("rounds", 2).with("games", 16);
    let settings = settings.with("training_budget", 2);
    let command = "gomoku --rounds 2 --games 16 --budget 2";
    assert_eq!(train_in_steps(command, "expert", "", settings), "7 2ed182852498ab1d");
}

#[test]
fn doudizhu_goes_on_from_any_step_of_either_stage() {
    let settings = Params::default().with("games", 100);
    assert_eq!(
        train_in_steps("doudizhu --games 100", "expert", "", settings),
        "6 988ac547199a5542"
    );
}

#[test]
fn learners_go_on_from_any_step() {
    let pins = [
        ("tictactoe --episodes 40000", "td", "episodes = 40000"),
        ("snake --episodes 500", "qlearning", "episodes = 500"),
        ("pacman --episodes 200", "qlearning", "episodes = 200"),
    ]
    .map(|(command, agent, keys)| train_in_steps(command, agent, keys, Params::default()));
    assert_eq!(pins, ["2 709dce39c21ae307", "21 853764d16172fe17", "3 0ce074285876110c"]);
}

#[test]
fn a_learner_in_a_match_goes_on_from_any_step() {
    let keys = "episodes = 200\nfeatures = 'table'\ntraining_opponents = 'random'";
    let command = "tictactoe qlearning --episodes 200 --features table \
                   --set agent.training_opponents=random";
    assert_eq!(train_in_steps(command, "qlearning", keys, Params::default()), "5 4a2ff63e47baaba6");
}

const SAMPLE_COMMAND: &str = "train snake --episodes 3000 -o p.json";

/// What an interrupt left of [`SAMPLE_COMMAND`]. It is never regenerated.
fn sample() -> Vec<u8> {
    std::fs::read(project("tests/fixtures/trained_v1/snake.checkpoint")).unwrap()
}

#[test]
fn a_checkpoint_of_version_1_goes_on_and_is_then_removed() {
    let scratch = Scratch::new();
    scratch.arena(&format!("{SAMPLE_COMMAND} --resume")).expect(0, &["starts from nothing"]);
    let unbroken = scratch.read("p.json");

    // A limit on memory changes nothing that is learned.
    scratch.write("p.json.checkpoint", sample());
    let resumed = scratch.arena(&format!("{SAMPLE_COMMAND} --resume --set agent.max_memory=512"));
    assert!(!resumed.expect(0, &[]).stderr.contains("from nothing"));
    assert_eq!(scratch.read("p.json"), unbroken);
    assert!(!scratch.path("p.json.checkpoint").exists());
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_and_never_lost() {
    let scratch = Scratch::new();
    let sample = sample();
    for (bytes, flags, cause) in [
        (&sample[..sample.len() - 1], "", "is damaged"),
        (b"", "", "is damaged"),
        (b"{\"format\":\"arena-checkpoint\",\"version\":2}\n", "", "update arena"),
        (&sample, "--set setup.size=7", "`setup.height` was 10, and is now 7"),
        (&sample, "--seed 2", "`agent.training_seed` was 1, and is now 2"),
    ] {
        scratch.write("p.json.checkpoint", bytes);
        let output = scratch.arena(&format!("{SAMPLE_COMMAND} --resume {flags}"));
        output.expect(2, &["p.json.checkpoint", cause]);
    }
    scratch.arena("train snake --resume").expect(2, &["-o FILE"]);

    scratch.arena(SAMPLE_COMMAND).expect(0, &["p.json.checkpoint.previous"]);
    assert_eq!(std::fs::read(scratch.path("p.json.checkpoint.previous")).unwrap(), sample);
}
