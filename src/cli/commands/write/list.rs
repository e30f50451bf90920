//! `arena list`.

use std::io::{self, Write};

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{Error, Param, TermInfo, Value};
use arena_lab::table::text::wrap_indented;
use arena_lab::table::{Column, Datum, Dialect, Report, Table};
use arena_report::export::Exporter;
use itertools::Itertools;

use crate::cli::flags::output::text_format;
use crate::cli::stdout::to_stdout;

const ONE_NUMBER: &str = "a number";

/// List the games and their agents, or one game's parameters with their defaults
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arena list
  arena list pacman
  arena list --format json")]
pub(crate) struct Args {
    /// Show this game in full, with the terms of its formulas
    game: Option<String>,
    /// Print a table in this format, with one row for each parameter
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<&'static Exporter>,
    /// With --format, one row for each term of formulas instead
    #[arg(long, requires = "format")]
    terms: bool,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let chosen = self.game.map(|name| catalogue.game(&name)).transpose()?;
        let games = match &chosen {
            Some(game) => vec![game.info()],
            None => catalogue.games().collect(),
        };

        to_stdout(|out| match (self.format, &chosen) {
            (Some(format), _) => {
                let table = if self.terms { term_table(&games) } else { parameter_table(&games) };
                format.write_report(&Report::from_table("", table), Dialect::default(), out)
            }
            (None, Some(game)) => Ok(describe_in_full(game.info(), out)?),
            (None, None) => Ok(describe_briefly(&games, out)?),
        })
    }
}

/// A game's set-up or one of its agents.
struct Part<'a> {
    name: &'a str,
    help: &'a str,
    params: &'a [Param],
}

fn parts(game: &GameInfo) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    if !game.setup.is_empty() {
        parts.push(Part { name: "[setup]", help: "", params: &game.setup });
    }
    for agent in &game.agents {
        parts.push(Part { name: &agent.name, help: &agent.help, params: &agent.params });
    }
    parts
}

fn describe_briefly(games: &[&GameInfo], out: &mut dyn Write) -> io::Result<()> {
    for game in games {
        writeln!(out, "{}", game_line(game))?;
        for Part { name, help, params } in parts(game) {
            let mut text = help.to_owned();
            if !params.is_empty() {
                text += &format!(" ({})", params.iter().map(with_default).join(", "));
            }
            writeln!(out, "{}", part_line(name, &text))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "`arena list GAME` shows what each parameter means.")
}

fn describe_in_full(game: &GameInfo, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", game_line(game))?;
    for Part { name, help, params } in parts(game) {
        writeln!(out, "\n{}", part_line(name, help))?;
        for param in params {
            let mut values = param.values_text();
            if let Some(default) = param.default_text() {
                values += &format!("; default {default}");
            }
            writeln!(out, "{}", key_line(&param.name, &format!("{} [{values}]", param.help)))?;
        }
    }

    if !game.terms.is_empty() {
        describe_terms(&game.terms, out)?;
    }
    writeln!(out, "\n`arena init {}` prints a spec to start from.", game.facts.name)
}

fn game_line(game: &GameInfo) -> String {
    wrap_indented(&format!("{}: ", game.facts.name), &game.facts.summary)
}

fn part_line(name: &str, text: &str) -> String {
    wrap_indented(&format!("  {name:<16}"), text)
}

fn key_line(name: &str, text: &str) -> String {
    wrap_indented(&format!("    {name:<21} "), text)
}

fn describe_terms(terms: &[TermInfo], out: &mut dyn Write) -> io::Result<()> {
    let mut help = "What formulas are written in".to_owned();
    if terms.iter().any(|term| term.is_distance) {
        help += ". A distance to something that is not there is inf";
    }
    writeln!(out, "\n{}", part_line("Terms", &help))?;
    for term in terms {
        let text = match term_kind(term) {
            ONE_NUMBER => term.help.to_owned(),
            kind => format!("{} [{kind}]", term.help),
        };
        writeln!(out, "{}", key_line(&term.name, &text))?;
    }
    Ok(())
}

fn term_kind(term: &TermInfo) -> &'static str {
    if term.patterns.is_some() {
        return "takes a pattern in quotes";
    }
    match (term.is_list, term.is_distance) {
        (false, false) => ONE_NUMBER,
        (false, true) => "manhattan or maze",
        (true, false) => "inside sum, mean, min or max",
        (true, true) => "manhattan or maze; inside sum, mean, min or max",
    }
}

fn with_default(param: &Param) -> String {
    match &param.default {
        Some(default) => format!("{}={default}", param.name),
        None => param.name.clone(),
    }
}

/// A row for each game and each agent, followed by one for each of its parameters.
fn parameter_table(games: &[&GameInfo]) -> Table<'static> {
    let mut rows = Vec::new();
    for game in games {
        let name = &game.facts.name;
        rows.extend(parameter_rows(name, None, &game.facts.summary, &game.setup));
        for agent in &game.agents {
            rows.extend(parameter_rows(name, Some(&agent.name), &agent.help, &agent.params));
        }
    }
    let columns = ["game", "agent", "parameter", "values", "default", "help"];
    Table::from_rows(columns.into_iter().map(Column::text).collect(), rows)
}

fn parameter_rows(
    game: &str,
    agent: Option<&str>,
    help: &str,
    params: &[Param],
) -> Vec<Vec<Datum>> {
    let mut rows = vec![vec![text(game), agent.and_then(text), None, None, None, text(help)]];
    for param in params {
        rows.push(vec![
            text(game),
            agent.and_then(text),
            text(&param.name),
            text(&param.values_text()),
            param.computed.as_deref().and_then(text).or(param.default.clone()),
            text(&param.help),
        ]);
    }
    rows
}

fn term_table(games: &[&GameInfo]) -> Table<'static> {
    let mut rows = Vec::new();
    for game in games {
        for term in &game.terms {
            let game = text(&game.facts.name);
            rows.push(vec![game, text(&term.name), text(term_kind(term)), text(&term.help)]);
        }
    }
    let columns = ["game", "term", "values", "help"];
    Table::from_rows(columns.into_iter().map(Column::text).collect(), rows)
}

fn text(text: &str) -> Datum {
    Some(Value::from(text))
}
