//! Each command's output, in every text format.

use super::{assert_commands, assert_snapshot, transcript};
use crate::common::Scratch;

const FORMATS: [&str; 6] = ["table", "csv", "json", "jsonl", "markdown", "latex"];

const SOLO: &str = "
game = 'snake'
runs = 8
setup = { size = [4, 5] }
agents = ['greedy', 'random']
";

const POINTS: &str = "
game = 'tictactoe'
runs = 20
agents = [{ type = 'alphabeta', depth = [1, 4], ties = 'random' }]
opponents = ['random']
";

const STAKES: &str = "
game = 'doudizhu'
runs = 10
agents = ['control']
opponents = ['split']
";

const ROUND_ROBIN: &str = "
game = 'tictactoe'
runs = 20
agents = [{ type = 'random' }, { type = 'perfect' }, { type = 'mcts', simulations = 10 }]
";

/// Games of a few moves, for the output that has a row or a picture for each.
const SHORT_SNAKE: &str = "
game = 'snake'
runs = 2
setup = { size = 4, max_hungry_steps = 2 }
agents = ['random']
";

const SHORT_PACMAN: &str = "
game = 'pacman'
runs = 2
setup = { layout = 'nook', max_steps = 2 }
agents = ['reflex']
";

const SHORT_GOMOKU: &str = "
game = 'gomoku'
runs = 2
setup = { size = 7 }
agents = ['pattern']
opponents = ['random']
";

const SHORT_DOUDIZHU: &str = "
game = 'doudizhu'
runs = 2
setup = { players = 2, deal = '567 568' }
agents = ['solver']
opponents = ['random']
";

/// A folder in which `spec` has been played, and saved to `results/s`.
fn played(spec: &str) -> Scratch {
    let scratch = Scratch::with_spec(spec);
    scratch.arena("run s.toml").ok();
    scratch
}

fn assert_formats(name: &str, scratch: &Scratch, command: &str) {
    let in_format = |format| transcript(scratch, &format!("{command} --format {format}"));
    assert_snapshot(name, &FORMATS.map(in_format));
}

#[test]
fn solo_sweep() {
    assert_formats("solo_sweep", &Scratch::with_spec(SOLO), "run s.toml");
}

#[test]
fn match_for_points() {
    assert_formats("match_for_points", &Scratch::with_spec(POINTS), "run s.toml");
}

#[test]
fn match_for_stakes() {
    assert_formats("match_for_stakes", &Scratch::with_spec(STAKES), "run s.toml");
}

#[test]
fn round_robin() {
    assert_formats("round_robin", &Scratch::with_spec(ROUND_ROBIN), "run s.toml");
}

#[test]
fn ranking() {
    assert_formats("ranking", &played(ROUND_ROBIN), "report results/s --ranking");
}

#[test]
fn per_game_solo() {
    assert_formats("per_game_solo", &played(SHORT_PACMAN), "report results/s --per-game");
}

#[test]
fn per_game_match() {
    assert_formats("per_game_match", &played(SHORT_GOMOKU), "report results/s --per-game");
}

#[test]
fn per_move() {
    assert_formats("per_move", &played(SHORT_SNAKE), "report results/s --per-move");
}

#[test]
fn per_move_states() {
    let first_move =
        |spec| transcript(&played(spec), "report results/s --per-move --top 1 --format jsonl");
    let specs = [SHORT_PACMAN, SHORT_GOMOKU, POINTS, STAKES];
    assert_snapshot("per_move_states", &specs.map(first_move));
}

#[test]
fn by() {
    assert_formats("by", &played(SOLO), "report results/s --by agent");
}

#[test]
fn over() {
    assert_formats("over", &played(SOLO), "report results/s --over size");
}

#[test]
fn pivot() {
    assert_formats("pivot", &played(SOLO), "report results/s --pivot agent,size");
}

#[test]
fn selection_and_csv_dialects() {
    let commands = [
        "report results/s --where agent=greedy --format table",
        "report results/s --sort avg_score --top 3 --columns agent,size,avg_score",
        "report results/s --sort avg_score --reverse --columns agent,size,avg_score",
        "report results/s --columns agent,avg_score --decimal-comma",
        "report results/s --columns agent,avg_score --delimiter tab",
    ];
    assert_commands("selection_and_csv_dialects", &played(SOLO), &commands);
}

#[test]
fn compare_cells() {
    assert_formats("compare_cells", &played(POINTS), "compare results/s");
}

#[test]
fn compare_runs() {
    let scratch = Scratch::with_spec(POINTS);
    scratch.arena("run s.toml --set agent.depth=1 --out before").ok();
    scratch.arena("run s.toml --set agent.depth=4 --out after").ok();
    assert_formats("compare_runs", &scratch, "compare before after");
}

#[test]
fn review() {
    assert_formats("review", &played(POINTS), "review results/s --judge perfect --games 2");
}

#[test]
fn tune() {
    let spec = "
game = 'snake'
runs = 10
setup = { size = 4 }
agents = [{ type = 'cycle', shortcut_limit = 0 }]
tune = { games = 200, figure = 'avg_steps', ranges.shortcut_limit = { from = 0, to = 1 } }
";
    assert_formats("tune", &Scratch::with_spec(spec), "tune s.toml --no-save");
}

#[test]
fn grade() {
    let spec = "
game = 'snake'
runs = 10
setup = { size = 4 }
agents = ['cycle', 'random']
marks = [
    { figure = 'avg_score', at_least = [4, 16] },
    { figure = 'completed', at_least = 10, required = 5 },
]
";
    assert_formats("grade", &Scratch::with_spec(spec), "grade s.toml --no-save");
}

#[test]
fn train_tictactoe() {
    assert_formats("train_tictactoe", &Scratch::new(), "train tictactoe --episodes 200");
}

#[test]
fn train_pacman() {
    let command = "train pacman --features simple --episodes 10 --set setup.layout=nook";
    assert_formats("train_pacman", &Scratch::new(), command);
}

#[test]
fn replay() {
    let specs = [
        ("snake", SHORT_SNAKE),
        ("pacman", SHORT_PACMAN),
        ("gomoku", SHORT_GOMOKU),
        ("tictactoe", POINTS),
        ("doudizhu", SHORT_DOUDIZHU),
    ];
    let commands = [
        "replay results/s --format text",
        "replay results/s --format json",
        "replay results/s --format sgf",
    ];
    for (game, spec) in specs {
        assert_commands(&format!("replay_{game}"), &played(spec), &commands);
    }
}

#[test]
fn list() {
    assert_commands("list", &Scratch::new(), &["list", "list tictactoe"]);
}

#[test]
fn list_parameters() {
    // The first lines show the format, and `list` already holds the texts.
    let scratch = Scratch::new();
    let first_lines = |format| {
        let whole = transcript(&scratch, &format!("list tictactoe --format {format}"));
        whole.split_inclusive('\n').take(12).collect()
    };
    assert_snapshot("list_parameters", &FORMATS.map(first_lines));
}

#[test]
fn check() {
    assert_formats("check", &Scratch::with_spec(POINTS), "check s.toml");
}
