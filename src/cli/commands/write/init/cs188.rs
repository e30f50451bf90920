//! `arena init cs188`: the adapter, and specs that measure the agents of UC Berkeley's course.

use std::path::{Path, PathBuf};

use arena_core::model::Error;
use arena_core::text::{glob, shell};
use itertools::Itertools;

use super::kit::{Kit, KitFile};
use crate::CS188_ADAPTER;

/// How far below a folder the course's projects are looked for.
const SEARCH_DEPTH: usize = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "For cs188")]
pub(super) struct CourseArgs {
    /// The course's folder with pacman.py, or one above it [default: looked for here]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// The folder of a class's work [default: `submissions` if it is here; else your own work]
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
}

/// A question that the course's autograder marks by playing games.
struct Question {
    name: &'static str,
    about: &'static str,
    is_reinforcement: bool,
    layout: &'static str,
    /// What `pacman.py` would be given.
    arguments: &'static str,
    /// The rest of the agent's table.
    rest: &'static str,
}

const TIME_LIMITS: &str = "\
game_timeout = 120 # seconds, as in the course
move_timeout = 10 # ours, so that an endless loop does not take 120 s in each game
";

const QUESTIONS: [Question; 3] = [
    Question {
        name: "q1",
        about: "The multi-agent project's reflex agent",
        is_reinforcement: false,
        layout: "openClassic",
        arguments: "-p ReflexAgent",
        rest: TIME_LIMITS,
    },
    Question {
        name: "q5",
        about: "The multi-agent project's evaluation function",
        is_reinforcement: false,
        layout: "smallClassic",
        arguments: "-p ExpectimaxAgent -a evalFn=better",
        rest: TIME_LIMITS,
    },
    Question {
        name: "qlearning",
        about: "The reinforcement project's Q-learning Pac-Man",
        is_reinforcement: true,
        layout: "smallGrid",
        arguments: "-p PacmanQAgent",
        rest: "episodes = 2000\n",
    },
];

impl CourseArgs {
    pub fn is_given(&self) -> bool {
        self.course.is_some() || self.submissions.is_some()
    }

    /// Paths in specs start at their folder, so they are written in full if that is `elsewhere`.
    pub fn kit(self, elsewhere: bool) -> Result<Kit, Error> {
        let default = Path::new("submissions");
        let submissions = self.submissions.or_else(|| default.is_dir().then(|| default.to_owned()));
        if let Some(path) = submissions.as_ref().filter(|path| !path.is_dir()) {
            let fix = if path.is_file() { "unpack it first" } else { "check the path" };
            return Err(Error::Usage(format!("{} is not a folder; {fix}", path.display())));
        }

        let mut projects = find_projects(self.course.as_deref(), submissions.as_deref())?;
        let mut next_steps = Vec::new();
        if projects.is_empty() {
            next_steps
                .push("unpack the course's project here, as the folder `multiagent`".to_owned());
            projects.push(PathBuf::from("multiagent"));
        }

        let spec_path = |path: &Path| {
            let full = std::path::absolute(path).ok().filter(|_| elsewhere);
            let path: PathBuf = full.as_deref().unwrap_or(path).components().collect();
            path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        };
        let class = submissions.as_deref().map(spec_path);
        let mut files = vec![KitFile::new("cs188_agent.py", CS188_ADAPTER)];
        for project in &projects {
            for question in &QUESTIONS {
                if question.is_reinforcement == is_reinforcement(project) {
                    let spec = question.spec(project, &spec_path(project), class.as_deref());
                    files.push(KitFile::new(format!("{}.toml", question.name), spec));
                }
            }
        }

        let specs = files[1..].iter().map(|file| &file.name).join(" ");
        next_steps.push(format!("arena run {specs}"));
        let class = class.map(|class| format!(" --submissions {}", shell::quote(&class)));
        for project in &projects {
            let project = shell::quote(&spec_path(project)).into_owned();
            next_steps
                .push(format!("arena grade {project}{}", class.as_deref().unwrap_or_default()));
        }
        Ok(Kit { files, next_steps })
    }
}

impl Question {
    fn spec(&self, project: &Path, course: &str, class: Option<&str>) -> String {
        let Self { name, about, layout, arguments, rest, .. } = self;
        let quoted = |text: &str| serde_json::json!(text).to_string();
        let maze = format!("layouts/{layout}.lay");
        let has_maze = project.join(&maze).is_file() || !project.exists();
        let layout =
            quoted(&if has_maze { format!("{course}/{maze}") } else { layout.to_string() });

        let command = format!("python3 cs188_agent.py {} {arguments}", shell_words::quote(course));
        let engine = quoted(&format!("{}/*.py", glob::escape(course)));
        let agent = match class {
            Some(class) => format!(
                "each = {}\nname = \"{{student}}\"\ncommand = {}\nfiles = [\"{{path}}\", {engine}]",
                quoted(&format!("{}/*", glob::escape(class))),
                quoted(&format!("{command} -s {{path}}")),
            ),
            None => format!("name = \"me\"\ncommand = {}\nfiles = [{engine}]", quoted(&command)),
        };

        format!(
            "# {about}, of UC Berkeley's CS188.\n\
             # `arena run {name}.toml` measures it. For its marks, give `arena grade` the project.\n\
             game = \"pacman\"\nruns = 100\n\n\
             [setup]\nlayout = {layout}\nghosts = 1\n\
             max_steps = 10_000 # the course has no cap; the table says if this one is reached\n\n\
             [[agents]]\ntype = \"command\"\n{agent}\n{rest}"
        )
    }
}

fn is_reinforcement(project: &Path) -> bool {
    project.join("learningAgents.py").is_file()
}

/// The folders of the two projects that are nearest to `named`, or else to the working folder.
fn find_projects(named: Option<&Path>, submissions: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let skipped = submissions.and_then(|path| path.canonicalize().ok());
    let subfolders = |folder: &PathBuf| {
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let paths = paths.map(|entry| entry.path()).filter(|path| path.is_dir());
        paths.filter(|path| path.canonicalize().ok() != skipped).collect::<Vec<_>>()
    };
    let is_project = |folder: &&PathBuf| {
        let is_known = folder.join("multiAgents.py").is_file() || is_reinforcement(folder);
        folder.join("pacman.py").is_file() && (is_known || Some(folder.as_path()) == named)
    };

    let mut level = vec![named.unwrap_or(Path::new(".")).to_owned()];
    for _ in 0..=SEARCH_DEPTH {
        let without_dot = |path: &PathBuf| match path.strip_prefix(".") {
            Ok(rest) if rest != Path::new("") => rest.to_owned(),
            _ => path.clone(),
        };
        let mut found: Vec<_> = level.iter().filter(is_project).map(without_dot).collect();
        found.sort_by_key(|path| (is_reinforcement(path), path.clone()));
        let is_repeat =
            |pair: &&[PathBuf]| is_reinforcement(&pair[0]) == is_reinforcement(&pair[1]);
        if let Some(pair) = found.windows(2).find(is_repeat) {
            let one = pair[0].display();
            let other = pair[1].display();
            return Err(Error::Usage(format!(
                "both {one} and {other} hold the course; name one with --course"
            )));
        }
        if !found.is_empty() {
            return Ok(found);
        }
        level = level.iter().flat_map(subfolders).collect();
    }

    let Some(named) = named else { return Ok(Vec::new()) };
    let named = named.display();
    Err(Error::Usage(format!("there is no pacman.py in {named}; name the course's folder")))
}
