//! `arena train`: one subcommand for each game that has something to learn.

mod doudizhu;
mod gomoku;
mod qlearning;

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Fault, Value};
use arena_core::text::words;
use arena_games::pacman::Pacman;
use arena_games::snake::Snake;
use arena_games::tictactoe::{MARKS, Policy, Rival, Training};
use arena_lab::spec::{Override, Single};
use arena_lab::store::AtomicFile;
use arena_lab::table::{Report, Section, Sheet};
use arena_lab::tasks::Listener;
use arena_report::export::Format;

use crate::cli::console::Console;
use crate::cli::flags::output::text_format;
use crate::cli::flags::specs::parse_overrides;
use crate::cli::signals::Interrupt;
use crate::cli::stdout::print_report;

/// Train a policy, and save it for agents to play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena train pacman --episodes 50 -o policy.json
  arena train tictactoe -o policy.json
  arena train gomoku --help              Each game has flags and examples of its own")]
pub(crate) struct Args {
    #[command(subcommand)]
    game: Subject,
}

#[derive(clap::Subcommand)]
enum Subject {
    #[command(alias = "tic-tac-toe", after_help = EXAMPLES)]
    Tictactoe(TicTacToeArgs),
    /// Train `qlearning` in Pac-Man, and print its weights
    #[command(alias = "pac-man", after_help = qlearning::EXAMPLES)]
    Pacman(qlearning::Args),
    /// Train `qlearning` in Snake, and print its weights
    #[command(after_help = qlearning::EXAMPLES)]
    Snake(qlearning::Args),
    Gomoku(gomoku::Args),
    Doudizhu(doudizhu::Args),
}

const EXAMPLES: &str = "\
Examples:
  arena train tictactoe -o policy.json
  arena train tictactoe --episodes 500000 --target best -o policy.json
  arena play tictactoe --opponent td --set agent.policy=policy.json";

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        match self.game {
            Subject::Tictactoe(args) => args.execute(catalogue),
            Subject::Pacman(args) => args.execute::<Pacman>(catalogue),
            Subject::Snake(args) => args.execute::<Snake>(catalogue),
            Subject::Gomoku(args) => args.execute(),
            Subject::Doudizhu(args) => args.execute(),
        }
    }
}

/// The flags that were given, as changes to the agent's parameters of the same names.
fn agent_flags(flags: &[(&str, &Option<String>)]) -> Result<Vec<Override>, Error> {
    let given = flags.iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
    let change = |(key, value): (&&str, &String)| {
        let flag = format!("--{} {value}", key.replace('_', "-"));
        Override::from_flag(&flag, &format!("agent.{key}={value}"))
    };
    given.map(change).collect()
}

/// Train `td` by self-play, and print its exact chances against random and perfect play
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
struct TicTacToeArgs {
    /// Save the policy here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games of self-play [default: 50000]
    #[arg(long, value_name = "N")]
    episodes: Option<String>,
    /// easy, medium or hard: 5,000, 10,000 or 50,000 episodes
    #[arg(long)]
    level: Option<String>,
    /// Seeds the training games [default: 1]
    #[arg(long, visible_alias = "seed", value_name = "N")]
    training_seed: Option<String>,
    /// Learn from the next move's value: the `played` one (the default) or the `best`
    #[arg(long)]
    target: Option<String>,
    /// Set any parameter of `td`, such as agent.learning_rate=0.1
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// How to print the chances [default: a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<Format>,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

impl TicTacToeArgs {
    fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let training = self.training(catalogue)?;
        let interrupt = Interrupt::catch();
        let mut console = Console::new(self.quiet);
        let draft = self.output.as_deref().map(AtomicFile::create).transpose()?;
        let policy = training.run(|done| {
            console.progress(done, training.episodes, "training");
            if interrupt.happened() { Err(Fault::cancelled()) } else { Ok(()) }
        });

        let policy = policy.map_err(|_| Error::Interrupted)?;
        console.clear();
        if let Some(draft) = draft {
            draft.write(|out| Ok(out.write_all(policy.to_text(&training).as_bytes())?))?;
        }

        console.note(&match &self.output {
            Some(path) => format!("saved the policy to {}", path.display()),
            None => "the policy is not saved; -o FILE saves it".to_owned(),
        });
        print_report(&chances(&policy, &training), self.format)
    }

    fn training(&self, catalogue: &Catalogue) -> Result<Training, Error> {
        let mut changes = parse_overrides(&self.set)?;
        changes.extend(agent_flags(&[
            ("episodes", &self.episodes),
            ("level", &self.level),
            ("training_seed", &self.training_seed),
            ("target", &self.target),
        ])?);

        let game = catalogue.game("tictactoe")?;
        let agent = Single::resolve(&*game, &[], Some("td"), &changes, false)?.agent;
        let agent = agent.filter(|agent| !agent.params.is_given("policy")).ok_or_else(|| {
            Error::Usage("training starts from nothing; leave agent.policy out".to_owned())
        })?;
        Ok(Training::new(&agent.params))
    }
}

/// A policy's chances in each seat: as fractions in data, and as percentages for reading.
fn chances(policy: &Policy, training: &Training) -> Report<'static> {
    let sheet = |rate: fn(f64) -> Value, flag: fn(bool) -> Value| {
        let row = |seat: usize, rival: Rival| {
            let odds = policy.odds(seat, rival);
            let labels = [MARKS[seat].to_string().into(), rival.name().into()];
            let rates = [odds.win, odds.draw, odds.loss].map(rate);
            labels
                .into_iter()
                .chain(rates)
                .chain([flag(policy.is_beatable(seat))])
                .map(Some)
                .collect()
        };
        let rows = (0..2).flat_map(|seat| [row(seat, Rival::Random), row(seat, Rival::Perfect)]);
        let columns = ["seat", "opponent", "win_rate", "draw_rate", "loss_rate", "beatable"];
        Sheet::new(columns.map(str::to_owned).to_vec(), rows.collect())
    };

    let reading = sheet(
        |rate| format!("{:.2}%", 100.0 * rate).into(),
        |beatable| if beatable { "yes" } else { "no" }.into(),
    );
    let title = format!("Exact chances after {}", words::counted(training.episodes, "episode"));
    let mut section = Section::new(&title, reading);
    section
        .notes
        .push("beatable: whether any line of play beats the policy in that seat.".to_owned());
    Report { data: sheet(Value::Float, Value::Bool), sections: vec![section] }
}
