//! Fresh games of the agents that an autograder marks by a few fixed ones.

use std::fs;
use std::path::Path;

use arena_core::model::Error;
use serde_json::json;

use super::autograder::{GamesTest, SPEEDUPS};
use super::files::{FileSet, write_all};
use crate::class::file_stem;
use crate::tasks::SpecSource;

pub(super) const GAME: &str = "pacman";
const RUNS: u64 = 50;
/// The course has no cap, but an agent that dithers would take minutes for each game.
const MAX_STEPS: u32 = 2000;

/// The games of one question.
pub(super) struct Benchmark<'a> {
    pub question: &'a str,
    pub test: &'a GamesTest,
    /// Each student's name and files.
    pub work: Vec<(&'a str, &'a FileSet)>,
}

/// Writes a spec for each benchmark below `folder`, with all the files that it needs.
pub(super) fn write_specs(
    benchmarks: &[Benchmark],
    course: &FileSet,
    adapter: &str,
    folder: &Path,
) -> Result<Vec<SpecSource>, Error> {
    let folder = folder.join("work");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    write_all(&folder.join("course"), course)?;
    fs::write(folder.join("cs188_agent.py"), adapter)?;
    fs::write(folder.join("speedups.py"), SPEEDUPS)?;

    let mut specs = Vec::new();
    for benchmark in benchmarks {
        let class = format!("class-{}", file_stem(benchmark.question));
        for (student, files) in &benchmark.work {
            write_all(&folder.join(&class).join(file_stem(student)), files)?;
        }
        let path = folder.join(format!("{class}.toml"));
        fs::write(&path, spec(benchmark, &class))?;
        specs.push(SpecSource::Path(path));
    }
    Ok(specs)
}

fn spec(benchmark: &Benchmark, class: &str) -> String {
    let GamesTest { layout_name, agent_name, agent_args, ghosts } = benchmark.test;
    let adapter = ["python3", "speedups.py", "cs188_agent.py", "course"];
    let arguments = ["-p", agent_name, "-a", agent_args, "-s", "{path}"];
    let spec = json!({
        "name": benchmark.question,
        "game": GAME,
        "runs": RUNS,
        "setup": {
            "layout": format!("course/layouts/{layout_name}.lay"),
            "ghosts": ghosts.matches("Ghost(").count(),
            "ghost_agent": if ghosts.contains("Directional") { "directional" } else { "random" },
            "max_steps": MAX_STEPS,
        },
        "agents": [{
            "type": "command",
            "each": format!("{class}/*"),
            "command": shell_words::join(adapter.iter().chain(&arguments)),
            "move_timeout": 30,
            "game_timeout": 120,
            "recheck": false,
        }],
    });
    toml::to_string(&spec).expect("a spec is plain TOML")
}
