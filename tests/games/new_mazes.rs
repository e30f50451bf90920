//! `arena mazes make`, and patterns in `layout`.

use crate::common::Scratch;

fn dead_ends(maze: &str) -> usize {
    let rows: Vec<_> = maze.lines().map(str::as_bytes).collect();
    let is_open = |x: usize, y: usize| rows[y][x] != b'%';
    let exits = |x, y| {
        let beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        beside.into_iter().filter(|&(x, y)| is_open(x, y)).count()
    };

    let squares = (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (x, y)));
    squares.filter(|&(x, y)| is_open(x, y) && exits(x, y) == 1).count()
}

#[test]
fn mazes_are_as_asked_for_and_can_be_won() {
    for (width, height, ends) in [(5, 5, 0), (10, 7, 2), (12, 8, 3), (25, 11, 7)] {
        let scratch = Scratch::new();
        let flags = format!("--width {width} --height {height} --dead-ends {ends}");
        scratch.arena(&format!("mazes make in/m --count 6 --seed 3 --capsules 1 {flags}")).ok();

        for number in 1..=6 {
            let maze = scratch.read(&format!("in/m/maze-3-000{number}.lay"));
            let counts = ['\n', 'P', 'G', 'o'].map(|sign| maze.matches(sign).count());
            assert_eq!((counts, maze.len()), ([height, 1, 2, 1], (width + 1) * height), "{maze}");
            assert_eq!(dead_ends(&maze), ends, "{maze}");
        }

        let spec = "game = 'pacman'\nruns = 2\nsetup = { layout = 'm/*.lay', ghosts = 0 }\n\
                    agents = [{ type = 'reflex', distance = 'maze' }]";
        scratch.write("in/s.toml", spec);
        let rows = scratch.arena("run in/s.toml --no-save").rows();
        assert_eq!((rows.len(), rows[5].text("layout")), (6, "m/maze-3-0006.lay"));
        assert!(rows.iter().all(|row| row.number("completion_rate") == 1.0));
    }
}

#[test]
fn what_cannot_be_drawn_or_found_is_refused() {
    let scratch =
        Scratch::with_spec("game = 'pacman'\nsetup.layout = 'no/*.lay'\nagents = ['reflex']");
    scratch.arena("run s.toml").expect(2, &["no file matches", "s.toml:2"]);
    scratch.arena("mazes make m --dead-ends 90").expect(2, &["no room for 90 dead ends"]);
    scratch.arena("mazes make m --food 900").expect(2, &["no room for Pac-Man"]);

    scratch.arena("mazes make m").ok();
    scratch.arena("mazes make m --count 12").ok();
    scratch.arena("mazes make m --ghosts 1").expect(2, &["holds another maze"]);
}

#[test]
fn the_bundled_mazes_are_those_that_their_experiment_says_how_to_make() {
    let scratch = Scratch::new();
    let spec = scratch.arena("init pacman_across_mazes").ok().replace('\r', "");
    let command = spec.lines().find_map(|line| line.strip_prefix("#   arena mazes ")).unwrap();
    scratch.arena(&format!("mazes {command}")).ok();

    for number in 1..=12 {
        assert!(spec.contains(&scratch.read(&format!("mazes/maze-1-{number:04}.lay"))), "{number}");
    }
}

#[test]
fn in_small_mazes_the_expert_is_all_but_perfect() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 2000\nagents = ['solver', 'expert']\n\
         setup = { layout = 'm/*.lay', ghost_agent = ['random', 'directional'] }",
    );
    scratch.arena("mazes make m --count 4 --width 9 --height 7 --capsules 0 --food 4").ok();

    let rows = scratch.arena("run s.toml --no-save --by agent").rows();
    let gap = |column| rows[0].number(column) - rows[1].number(column);
    assert!(gap("completion_rate") < 0.01 && gap("avg_score") < 15.0, "{rows:?}");
    assert_eq!((rows[1].text("agent"), rows[1].number("capped")), ("expert", 0.0));
}

#[test]
fn the_expert_clears_dead_ends_alike_on_any_number_of_threads() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 40\nagents = [{ type = 'expert', budget = 500 }]\n\
         setup = { layout = 'm/*[34].lay', ghost_agent = 'directional' }",
    );
    scratch.arena("mazes make m --count 4 --width 13 --height 7 --capsules 1 --dead-ends 1").ok();

    let [one, three] =
        [1, 3].map(|threads| scratch.arena(&format!("run s.toml --no-save -j {threads}")).rows());
    assert_eq!(one, three);
    assert!(one.iter().all(|row| row.number("completion_rate") >= 0.75), "{one:?}");
}

#[test]
fn check_lists_the_optimum_of_every_maze() {
    let scratch =
        Scratch::with_spec("game = 'pacman'\nagents = ['solver']\nsetup.layout = 'm/*.lay'");
    scratch.arena("mazes make m --count 6 --width 7 --height 5 --ghosts 1 --capsules 0 --dead-ends 0 --food 2").ok();
    assert_eq!(
        scratch.arena("check s.toml --format table").ok().matches("best win chance").count(),
        6
    );
}
