//! Finding, reading and installing mazes.

use std::io::{Cursor, Write};

use crate::common::{Output, Scratch};

const MAZE: &str = "%%%%%%%\n%P.o.G%\n% %%% %\n%.....%\n%%%%%%%\n";

fn with_layout(layout: &str) -> Scratch {
    Scratch::with_spec(&spec(layout))
}

fn spec(layout: &str) -> String {
    format!("game = 'pacman'\nruns = 20\n[setup]\nlayout = {layout}\n[[agents]]\ntype = 'reflex'\n")
}

/// A maze without ghosts, which `reflex` clears in `food` steps.
fn corridor(food: usize) -> String {
    format!("{0}\n%P{1}%\n{0}\n", "%".repeat(food + 3), ".".repeat(food))
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_maze_plays_alike_however_it_was_saved() {
    let play = |bytes: &[u8]| {
        let scratch = with_layout("'迷宫/m.lay'");
        scratch.write("迷宫/m.lay", bytes);
        scratch.arena("run s.toml --no-save").rows()
    };
    let windows = format!("\u{feff}{}\r\n\r\n", MAZE.replace('\n', "  \r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let indented = format!("\n\t{}", MAZE.replace('\n', "\n\t"));
    let lower = MAZE.to_lowercase();
    let upper = MAZE.to_uppercase();
    let surplus = MAZE.replace("G%", "G%%");
    let clean = play(MAZE.as_bytes());

    for saved in [&windows, &indented, &lower, &upper, &surplus, MAZE.trim_end()] {
        assert_eq!(play(saved.as_bytes()), clean, "{saved}");
    }
    assert_eq!(play(&utf16), clean);
}

#[test]
fn a_broken_maze_is_refused_with_row_and_column() {
    for (maze, words) in [
        (MAZE.replace("G%", "G."), ["row 2, column 7", "border is open"]),
        (MAZE.replace("% %%% %", "% %% %"), ["row 3, column 7", "short row"]),
        (MAZE.replace("G%\n", "G%\n\n"), ["row 3, column 1", "blank line"]),
        (MAZE.replace('P', " "), ["rows 1 to 5", "no Pac-Man"]),
        (MAZE.replace('o', "P"), ["row 2, column 4", "second Pac-Man"]),
        (MAZE.replace('.', " "), ["rows 1 to 5", "no food"]),
        (MAZE.replace(".G", "%G").replace("%%% %", "%%%%%"), ["row 2, column 6", "walled in"]),
        (MAZE.replace('%', "#"), ["row 1, column 1", "'#'"]),
        (corridor(98), ["row 1, column 101", "limit of 100"]),
        (
            corridor(97).replace("..", ".G").replacen('.', "G", 40),
            ["row 2, column", "limit of 64 ghosts"],
        ),
        (String::new(), ["row 1", "empty"]),
    ] {
        let scratch = with_layout("'m.lay'");
        scratch.write("m.lay", maze);
        scratch.arena("check s.toml").expect(2, &words).expect(2, &["m.lay"]);
    }
}

#[test]
fn a_doubtful_maze_plays_with_a_note() {
    let scratch = with_layout("'m.lay'");
    scratch.write("m.lay", "%%%%%%%\n%P0.%.%\n%%%%%%%\n");
    scratch.arena("run s.toml --no-save").expect(0, &["'0' at row 2, column 3", "cannot be won"]);
}

#[test]
fn the_largest_maze_plays_with_the_most_ghosts() {
    let row = |inside: &str| format!("%{inside:<98}%\n");
    let wall = row(&"%".repeat(98));
    let field = row(".").repeat(96);
    let scratch = Scratch::new();
    scratch.write("m.lay", [&*wall, &row(&"G".repeat(64)), &field, &row("P"), &wall].concat());

    let agents =
        "[{type='reflex', distance='maze'}, {type='alphabeta'}, {type='expert', budget=100}]";
    scratch.write(
        "s.toml",
        format!("game='pacman'\nruns=1\nsetup={{layout='m.lay', max_steps=10}}\nagents={agents}"),
    );

    for row in scratch.arena("run s.toml --no-save").rows() {
        assert_eq!((row.number("ghosts"), row.number("avg_score")), (64.0, 90.0), "{row:?}");
    }
}

// Elsewhere the data folder cannot be moved into the scratch folder.
#[cfg(target_os = "linux")]
mod installed {
    use super::*;
    use crate::common::shared;

    const DATA: &str = "data/arena/layouts";

    #[test]
    fn names_are_looked_up_from_the_spec_outwards() {
        let scratch = Scratch::new();
        scratch.write("specs/s.toml", spec("'Courtyard'"));
        for (food, folder) in (1..).zip([DATA, "elsewhere", "layouts", "specs/layouts"]) {
            scratch.write(&format!("{folder}/courtyard.lay"), corridor(food));
            let mut command = scratch.command("run specs/s.toml --no-save");
            let rows =
                Output::of(command.env("ARENA_LAYOUTS", scratch.path("elsewhere")), "").rows();
            assert_eq!(
                (rows[0].text("layout"), rows[0].number("avg_steps")),
                ("courtyard", food as f64)
            );
        }
    }

    #[test]
    fn a_stand_in_plays_until_the_real_maze_is_imported() {
        let published = "[[published]]\nwhere = { layout = 'smallClassic' }\navg_score = 12345\n";
        let scratch = Scratch::with_spec(&(spec("['smallClassic', 'testClassic']") + published));
        let output = scratch.arena("run s.toml");
        assert_eq!(output.rows()[0].text("layout"), "courtyard");
        output.expect(0, &["courtyard plays for smallClassic, closet plays for testClassic"]);
        assert_eq!(output.stderr.matches("arena mazes get").count(), 1);
        assert!(!scratch.read("results/s/summary.md").contains("345"));
        scratch
            .arena("run s.toml --strict-layouts")
            .expect(2, &["smallClassic", "arena mazes get"]);

        scratch.write("course/multiagent/layouts/smallClassic.lay", MAZE);
        scratch.write("course/search/layouts/smallClassic.lay", corridor(1));
        scratch.write("course/search/layouts/bad.lay", "?");
        let output = scratch.arena("mazes import course");
        assert!(output.expect(0, &["skipped", "bad.lay"]).ok().contains("ai.berkeley.edu"));
        assert_eq!(scratch.read(&format!("{DATA}/smallClassic.lay")), MAZE);
        assert_eq!(scratch.arena("run s.toml").rows()[0].text("layout"), "smallClassic");
        assert!(scratch.read("results/s/summary.md").contains("345"));
        let listed = scratch.arena("mazes list").rows();
        assert_eq!((listed[0].text("name"), listed[0].number("food")), ("smallClassic", 7.0));
        assert_eq!(listed[1].text("name"), "courtyard");
    }

    #[test]
    fn another_maze_with_a_known_name_is_refused() {
        let scratch = Scratch::new();
        scratch.write("old/mine.lay", MAZE);
        scratch.write("new/mine.lay", corridor(1));
        scratch.write("new/another.lay", corridor(2));
        scratch.arena("mazes import old").ok();
        scratch.arena("mazes import old").ok();

        scratch.arena("mazes import new").expect(2, &["a different mine.lay", "rename"]);
        assert_eq!(scratch.read(&format!("{DATA}/mine.lay")), MAZE);
        assert_eq!(scratch.path(DATA).read_dir().unwrap().count(), 1);
    }

    #[test]
    fn an_archive_installs_its_mazes_and_nothing_else() {
        let scratch = Scratch::new();
        let board = "{\n}\n---\n%%%%%%\n%0. 1%\n%2   %\n%%%%%%\n";
        let files = [
            ("../../up.lay", MAZE),
            ("__MACOSX/._up.lay", "?"),
            ("a.py", "?"),
            ("b/classic-tiny.board", board),
        ];

        scratch.write("course.zip", zip(&files));
        assert!(scratch.arena("mazes import course.zip").ok().contains("CC BY-SA 4.0"));
        assert_eq!(scratch.path(DATA).read_dir().unwrap().count(), 2);
        assert_eq!(scratch.read(&format!("{DATA}/up.lay")), MAZE);

        assert_eq!(
            scratch.read(&format!("{DATA}/tinyClassic.lay")),
            "%%%%%%\n%P. G%\n%G   %\n%%%%%%\n"
        );
    }

    #[test]
    #[ignore = "needs ../shared, and pip with its registry"]
    fn get_installs_berkeleys_mazes_cell_for_cell() {
        let scratch = Scratch::new();
        // pip finds its configuration in the real home folder.
        let mut command = scratch.command("mazes get");
        let output =
            Output::of(command.envs(std::env::var_os("HOME").map(|home| ("HOME", home))), "");
        assert!(output.ok().contains("Installed 10 mazes") && output.ok().contains("CC BY-SA"));

        for file in scratch.path(DATA).read_dir().unwrap().map(Result::unwrap) {
            let [ours, real] = [file.path(), shared("pacman/layouts").join(file.file_name())]
                .map(|path| std::fs::read_to_string(path).unwrap());
            assert_eq!(ours.lines().count(), real.trim_end().lines().count());
            assert!(
                ours.lines().zip(real.lines()).all(|(ours, real)| real.starts_with(ours)),
                "{file:?}"
            );
        }
    }
}

#[test]
fn what_cannot_be_found_or_imported_is_explained() {
    let scratch = with_layout("'smalClassic'");
    scratch.arena("check s.toml").expect(2, &["did you mean `smallClassic`"]);
    scratch.arena("mazes import nowhere").expect(2, &["no file or folder nowhere"]);
    scratch.arena("mazes import s.toml").expect(2, &["not a readable zip"]);
    scratch.write("empty.zip", zip(&[("a.txt", "")]));
    scratch.arena("mazes import empty.zip").expect(2, &["holds no .lay file"]);

    let no_python = Output::of(scratch.command("mazes get").env("PATH", scratch.path("")), "");
    no_python.expect(1, &["no Python with pip", "arena mazes import"]);
}
