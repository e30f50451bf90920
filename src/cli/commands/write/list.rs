//! `arena list`.

use std::io::Write;

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{Error, Param, TermInfo, Value};
use arena_lab::table::section::wrap_indented;
use arena_lab::table::{Dialect, Report, Sheet};
use arena_report::export::Format;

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
    /// One row a parameter, in this format
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<Format>,
    /// With --format, one row for each term of formulas instead
    #[arg(long, requires = "format")]
    terms: bool,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let chosen =
            self.game.map(|name| catalogue.game(&name)).transpose().map_err(Error::from)?;
        let games: Vec<_> =
            chosen.as_ref().map_or_else(|| catalogue.games().collect(), |game| vec![game.info()]);

        to_stdout(|out| {
            if let Some(format) = self.format {
                let sheet = if self.terms { term_sheet(&games) } else { sheet(&games) };
                return format.write_report(&Report::of_sheet("", sheet), Dialect::default(), out);
            }
            games.iter().try_for_each(|game| describe(game, chosen.is_some(), out))?;
            Ok(match &chosen {
                Some(game) => writeln!(
                    out,
                    "`arena init {}` prints a spec to start from.",
                    game.info().facts.name
                ),
                None => writeln!(out, "`arena list GAME` shows what each parameter means."),
            }?)
        })
    }
}

fn describe(game: &GameInfo, in_full: bool, out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "{}", wrap_indented(&format!("{}: ", game.facts.name), &game.facts.summary))?;

    let agents = game.agents.iter().map(|agent| (&*agent.name, &*agent.help, &agent.params));
    let setup = Some(("[setup]", "", &game.setup)).filter(|_| !game.setup.is_empty());
    for (name, help, params) in setup.into_iter().chain(agents) {
        let mut text = help.to_owned();
        if !in_full && !params.is_empty() {
            let defaults: Vec<_> = params.iter().map(with_default).collect();
            text += &format!(" ({})", defaults.join(", "));
        }

        writeln!(
            out,
            "{}{}",
            if in_full { "\n" } else { "" },
            wrap_indented(&format!("  {name:<16}"), &text)
        )?;

        for param in params.iter().filter(|_| in_full) {
            let default = param
                .default_text()
                .map_or(String::new(), |default| format!("; default {default}"));
            let text = format!("{} [{}{default}]", param.help, param.values_text());
            writeln!(out, "{}", wrap_indented(&format!("    {:<21} ", param.name), &text))?;
        }
    }

    if in_full && !game.terms.is_empty() {
        describe_terms(&game.terms, out)?;
    }
    writeln!(out)
}

fn describe_terms(terms: &[TermInfo], out: &mut dyn Write) -> std::io::Result<()> {
    let help = "What formulas are written in. A distance to something that is not there is inf";
    writeln!(out, "\n{}", wrap_indented(&format!("  {:<16}", "Terms"), help))?;
    for term in terms {
        let text = match term_kind(term) {
            ONE_NUMBER => term.help.to_owned(),
            kind => format!("{} [{kind}]", term.help),
        };
        writeln!(out, "{}", wrap_indented(&format!("    {:<21} ", term.name), &text))?;
    }
    Ok(())
}

fn term_kind(term: &TermInfo) -> &'static str {
    match (term.is_list, term.is_distance) {
        (false, false) => ONE_NUMBER,
        (false, true) => "manhattan or maze",
        (true, false) => "inside sum, mean, min or max",
        (true, true) => "manhattan or maze; inside sum, mean, min or max",
    }
}

fn with_default(param: &Param) -> String {
    param
        .default
        .as_ref()
        .map_or(param.name.to_owned(), |default| format!("{}={default}", param.name))
}

fn sheet(games: &[&GameInfo]) -> Sheet<'static> {
    let mut rows = Vec::new();
    for game in games {
        let agents = game
            .agents
            .iter()
            .map(|agent| (Some(agent.name.as_str()), agent.help.as_str(), &agent.params));
        for (agent, help, params) in
            [(None, &*game.facts.summary, &game.setup)].into_iter().chain(agents)
        {
            let owner = [Some(game.facts.name.as_str().into()), agent.map(Value::from)];
            rows.push([&owner[..], &[None, None, None, Some(help.into())]].concat());
            for param in params {
                let default = param.computed.clone().map(Value::from).or(param.default.clone());
                let details = [
                    Some(param.name.as_str().into()),
                    Some(param.values_text().into()),
                    default,
                    Some(param.help.as_str().into()),
                ];
                rows.push([&owner[..], &details].concat());
            }
        }
    }

    Sheet::new(
        ["game", "agent", "parameter", "values", "default", "help"].map(str::to_owned).to_vec(),
        rows,
    )
}

fn term_sheet(games: &[&GameInfo]) -> Sheet<'static> {
    let mut rows = Vec::new();
    for game in games {
        rows.extend(game.terms.iter().map(|term| {
            [&*game.facts.name, &term.name, term_kind(term), &term.help]
                .map(|text| Some(text.into()))
                .to_vec()
        }));
    }
    Sheet::new(["game", "term", "values", "help"].map(str::to_owned).to_vec(), rows)
}
