//! `arena completions` and `arena man`, both derived from the flags.

use arena_core::model::Error;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Command;
use crate::cli::stdout::{print, to_stdout};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(arena completions bash)
  arena completions fish > ~/.config/fish/completions/arena.fish")]
pub(crate) struct Completions {
    /// The shell to complete in
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Error> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "arena", &mut script);
        to_stdout(|out| Ok(out.write_all(&script)?))
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena man | man -l -
  arena man > ~/.local/share/man/man1/arena.1")]
pub(crate) struct Man {}

impl Man {
    pub fn execute(self) -> Result<(), Error> {
        let mut arena = Command::command().disable_help_subcommand(true);
        arena.build();
        let mut page = main_sections(&arena)?;
        for command in arena.get_subcommands() {
            page += &command_section(command)?;
        }
        print(&page)
    }
}

fn main_sections(arena: &clap::Command) -> Result<String, Error> {
    let man = clap_mangen::Man::new(arena.clone());
    let text = roff(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        man.render_options_section(out)?;
        man.render_extra_section(out)
    })?;
    Ok(text.replace(".SH EXTRA", ".SH EXAMPLES\n.nf"))
}

fn command_section(command: &clap::Command) -> Result<String, Error> {
    let man = clap_mangen::Man::new(command.clone());
    let text = roff(|out| {
        man.render_description_section(out)?;
        man.render_synopsis_section(out)?;
        man.render_options_section(out)?;
        man.render_extra_section(out)
    })?;

    // One page holds all commands, so their sections move down a level.
    let text = text
        .replace(".SH DESCRIPTION\n", "")
        .replace(".SH EXTRA", ".PP\n.nf")
        .replace(".SH ", ".SS ");
    Ok(format!(".fi\n.SH \"ARENA {}\"\n{text}", command.get_name().to_uppercase()))
}

fn roff(render: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<String, Error> {
    let mut bytes = Vec::new();
    render(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
