//! The flags that shape a report and say where it goes.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::names;
use arena_lab::analysis::RowOptions;
use arena_lab::store::{self, AtomicFile, Results};
use arena_lab::table::{Dialect, Report};
use arena_lab::tasks;
use arena_report::export::Format;
use arena_report::pages::{Page, Replayer};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console;
use super::rows::ChoiceArgs;

/// The longest that a page waits for games to be played again.
const REPLAY_TIME: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// [default: by the file's ending; else a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Separate CSV fields by this character, or by `tab` [default: `,`; `;` with --decimal-comma]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// Write 0,5 for 0.5 in CSV
    #[arg(long)]
    decimal_comma: bool,
    /// Start CSV with a byte order mark, by which Excel knows UTF-8
    #[arg(long)]
    bom: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
pub(super) struct RowArgs {
    /// One row a game, in place of one a cell
    #[arg(long, conflicts_with_all = ["by", "over", "ranking", "sort", "pivot"])]
    per_game: bool,
    /// One row a decision, with the position, the legal moves and the move
    #[arg(long, conflicts_with_all = ["per_game", "by", "over", "ranking", "sort", "pivot", "value"])]
    per_move: bool,
    /// One row for each agent of a round robin, with its rating and the cross table
    #[arg(long)]
    ranking: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
    /// Rank the rows by a column, best first
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// Rank the other way round
    #[arg(long, requires = "sort")]
    reverse: bool,
    /// Show one figure as a grid over two columns
    #[arg(long, value_name = "DOWN,ACROSS", value_delimiter = ',', conflicts_with = "columns")]
    pivot: Vec<String>,
    /// The figure of the grid or the chart [default: avg_score]
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
}

impl RowArgs {
    pub fn options(self) -> RowOptions {
        let Self { per_game, per_move, ranking, choice, sort, reverse, pivot, value } = self;
        RowOptions { per_game, per_move, ranking, sort, reverse, pivot, value, ..choice.options() }
    }
}

/// A place for a report that is known to work.
pub(super) struct Output {
    pub format: Format,
    dialect: Dialect,
    file: Option<AtomicFile>,
    replay_time: Duration,
    /// How many threads bring games back; 0 means one for each core.
    threads: usize,
}

impl OutputArgs {
    /// Fails before any work is done if a table could not be written.
    pub fn open(self) -> Result<Output, Error> {
        self.open_if(
            |format| if format.has_charts() { Err(Format::only_for_runs()) } else { Ok(()) },
        )
    }

    /// The same for a table that also comes as a page.
    pub fn open_for_page(self) -> Result<Output, Error> {
        let refusal = "this table has no chart of its own; for its charts write html";
        self.open_if(|format| {
            if format.is_table_or_page() { Ok(()) } else { Err(Error::Usage(refusal.to_owned())) }
        })
    }

    /// The same for a report on runs, which need not be played yet.
    pub fn open_for(self, runs: &[Results], options: &RowOptions) -> Result<Output, Error> {
        if options.per_move {
            // Only the names of its columns are read, for which any catalogue will do.
            let catalogue = Catalogue::empty();
            let cancel = AtomicBool::new(false);
            Report::of_games(runs, tasks::per_move(&catalogue, runs, 1, &cancel), options)?;
        }

        self.open_if(|format| format.check(runs, options))
    }

    fn open_if(self, check: impl Fn(Format) -> Result<(), Error>) -> Result<Output, Error> {
        let path = self.output.as_deref().filter(|path| *path != Path::new("-"));
        if let Some(path) = path.filter(|path| is_precious(path)) {
            let path = path.display();
            return Err(Error::Usage(format!(
                "{path} is a spec or part of a saved run; write the report elsewhere"
            )));
        }

        let ending =
            path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        let asks_for_csv = self.delimiter.is_some() || self.decimal_comma || self.bom;
        let format = match (self.format, path) {
            (Some(format), _) => format,
            (None, Some(path)) => format_of(path, &ending)?,
            (None, None) if asks_for_csv => Format::Csv,
            (None, None) => usual_format(),
        };

        check(format)?;
        let usual = match (&*ending, self.decimal_comma) {
            ("tsv", _) => b'\t',
            (_, true) => b';',
            (_, false) => b',',
        };

        let delimiter = self.delimiter.unwrap_or(usual);
        let plain = if path.is_none() { stdout_dialect() } else { Dialect::default() };
        let dialect =
            Dialect { delimiter, decimal_comma: self.decimal_comma, bom: self.bom, ..plain };
        let file = path.map(AtomicFile::create).transpose()?;
        let is_terminal = file.as_ref().map_or(io::stdout().is_terminal(), AtomicFile::is_terminal);
        if format.is_binary() && is_terminal {
            let name = format!("{format:?}").to_lowercase();
            return Err(Error::Usage(format!(
                "a terminal cannot show {name}; name a file, as in -o results.{name}"
            )));
        }

        Ok(Output { format, dialect, file, replay_time: REPLAY_TIME, threads: 0 })
    }
}

impl Output {
    pub fn write(self, report: &Report) -> Result<(), Error> {
        send(self.file, |out| self.format.write_report(report, self.dialect, out))
    }

    pub fn write_page(self, page: &Page) -> Result<(), Error> {
        send(self.file, |out| page.write(out))
    }

    pub fn write_runs(
        self,
        runs: &[Results],
        options: &RowOptions,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        if options.per_move {
            let cancel = AtomicBool::new(false);
            let moves = tasks::per_move(catalogue, runs, self.threads, &cancel);
            return self.write(&Report::of_games(runs, moves, options)?);
        }

        let replay = |results: &Results, cell, run, limit| {
            Ok(tasks::replay_within(catalogue, results, cell, run, limit)?.0)
        };
        let replayer = Replayer { replay: &replay, time: self.replay_time };
        send(self.file, |out| self.format.write(runs, options, self.dialect, &replayer, out))?;
        self.format.warning(runs).inspect(|warning| console::say("warning", warning));
        Ok(())
    }

    pub fn on_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Keeps a page from delaying the end of a run that was stopped.
    pub fn hurried(self) -> Self {
        Self { replay_time: Duration::from_millis(300), ..self }
    }
}

/// For the help of a command that [has no charts](OutputArgs::open).
pub(super) fn without_charts(format: clap::Arg) -> clap::Arg {
    listing(format, |format| !format.has_charts())
}

/// For the help of a command whose charts [come only in its page](OutputArgs::open_for_page).
pub(super) fn with_page(format: clap::Arg) -> clap::Arg {
    listing(format, Format::is_table_or_page)
}

/// The formats that are not listed are still read, so that their refusal can say why.
fn listing(argument: clap::Arg, is_listed: fn(Format) -> bool) -> clap::Arg {
    let formats = Format::value_variants().iter();
    let values = formats.filter_map(|&it| Some(it.to_possible_value()?.hide(!is_listed(it))));
    argument.value_parser(
        PossibleValuesParser::new(values).try_map(|name| Format::from_str(&name, true)),
    )
}

/// Reads `--format` for a command that only prints text.
pub(super) fn text_format() -> impl TypedValueParser<Value = Format> {
    use Format::{Csv, Json, Jsonl, Latex, Markdown, Table};
    let formats = [Table, Csv, Json, Jsonl, Markdown, Latex];
    PossibleValuesParser::new(formats.iter().filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, true))
}

fn send(
    file: Option<AtomicFile>,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    match file {
        Some(file) => file.write(fill),
        None => to_stdout(fill),
    }
}

pub(super) fn to_stdout(
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    fill(&mut out)?;
    Ok(out.flush()?)
}

/// Prints a report in a text format: by default a table on a terminal, and CSV in a pipe.
pub(super) fn print_report(report: &Report, format: Option<Format>) -> Result<(), Error> {
    to_stdout(|out| format.unwrap_or_else(usual_format).write_report(report, stdout_dialect(), out))
}

/// A terminal's tables are as wide as its window.
fn stdout_dialect() -> Dialect {
    match io::stdout().is_terminal().then(crossterm::terminal::size) {
        Some(Ok((columns @ 1.., _))) => Dialect { width: columns.into(), ..Dialect::default() },
        _ => Dialect::default(),
    }
}

fn usual_format() -> Format {
    if io::stdout().is_terminal() { Format::Table } else { Format::Csv }
}

pub(super) fn print(text: &str) -> Result<(), Error> {
    to_stdout(|out| Ok(out.write_all(text.as_bytes())?))
}

fn is_precious(path: &Path) -> bool {
    let is_spec = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    path.exists() && is_spec || store::is_part_of_run(path)
}

fn format_of(path: &Path, ending: &str) -> Result<Format, Error> {
    let found = Format::ENDINGS.iter().find(|(known, _)| *known == ending);
    found.map(|&(_, format)| format).ok_or_else(|| {
        let endings: Vec<_> = Format::ENDINGS.iter().map(|(known, _)| *known).collect();
        let path = path.display();
        let advice = names::advice(ending, &endings);
        Error::Usage(format!(
            "the ending of {path} names no format; add --format, or change it: {advice}"
        ))
    })
}

fn delimiter(text: &str) -> Result<u8, String> {
    match text.to_lowercase().as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one sign, such as ';', or the word tab".to_owned()),
    }
}
