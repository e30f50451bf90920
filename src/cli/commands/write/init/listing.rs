//! What `arena init` has, in groups.

use arena_core::catalogue::Catalogue;
use arena_lab::table::text;

use super::bundled::{Bundled, EXPERIMENTS, PROGRAMS, RLCARD_EXPERIMENTS};

const KITS: [Starter; 3] = [
    Starter { name: "python-game", summary: "A game of your own, Connect Four, with a spec" },
    Starter { name: "cs188", summary: "The adapter for CS188 homework, with specs" },
    Starter { name: "rlcard", summary: "The adapter for RLCard's agent, with its experiments" },
];

struct Starter<'a> {
    name: &'a str,
    summary: &'a str,
}

struct Group<'a> {
    heading: String,
    starters: Vec<Starter<'a>>,
}

/// Every name that `arena init` takes.
pub(super) fn names(catalogue: &Catalogue) -> Vec<&str> {
    groups(catalogue).into_iter().flat_map(|group| group.starters).map(|it| it.name).collect()
}

/// The same under headings, each with what it is.
pub(super) fn text(catalogue: &Catalogue) -> String {
    let width = names(catalogue).into_iter().map(str::len).max().unwrap_or(0);
    let mut listing = String::new();
    for Group { heading, starters } in groups(catalogue) {
        listing += &format!("{heading}:\n");
        for Starter { name, summary } in starters {
            listing += &text::wrap_indented(&format!("  {name:width$}  "), summary);
            listing += "\n";
        }
        listing += "\n";
    }
    listing + "To start from one: arena init snake_10x10 -o snake.toml\n"
}

fn groups(catalogue: &Catalogue) -> Vec<Group<'_>> {
    let of_file = |file: &Bundled| Starter { name: file.name, summary: file.summary };
    let mut groups = Vec::new();
    for game in catalogue.games() {
        let name = &game.facts.name;
        let prefix = format!("{name}_");
        let experiments = EXPERIMENTS.iter().chain(RLCARD_EXPERIMENTS);
        let mut starters = vec![Starter { name, summary: "A plain spec to start from" }];
        starters.extend(experiments.filter(|file| file.name.starts_with(&prefix)).map(of_file));
        groups.push(Group { heading: format!("Specs for {name}"), starters });
    }

    let programs = PROGRAMS.iter().map(of_file).collect();
    groups.push(Group { heading: "Agents in Python".to_owned(), starters: programs });
    groups.push(Group { heading: "Sets of files".to_owned(), starters: KITS.into() });
    groups
}
