//! The list of commands in `--help`, grouped by the steps of a user's work.

use clap::CommandFactory;

use super::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Write an agent", &["init", "list", "check", "mazes", "openings"]),
    ("Measure it", &["run", "report", "compare", "grade", "merge"]),
    ("See why it loses", &["replay", "review", "analyze", "play"]),
    ("Improve it", &["tune", "train"]),
    ("Other", &["pbrain", "schema", "completions", "man"]),
];

/// The command line. clap has no headings for commands, so the list is part of the template.
pub(super) fn grouped() -> clap::Command {
    let arena = Command::command();
    let heading = *arena.get_styles().get_header();

    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| arena.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            list += &format!("  {:13}{about}\n", command.get_name());
        }
        list += "\n";
    }

    let head = "{about}\n\n{usage-heading} {usage}\n\n";
    arena.help_template(format!(
        "{head}{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let arena = Command::command();
        let mut commands: Vec<_> = arena.get_subcommands().map(clap::Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|group| group.1).copied().collect();

        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(commands, grouped);
    }
}
