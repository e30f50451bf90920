//! The flags that say where a report goes, and in which format.

use std::path::{Path, PathBuf};

use arena_core::model::Error;
use arena_lab::table::Wording;
use arena_report::export::{EXPORTERS, Exporter};
use arena_report::output::{OutputOptions, parse_delimiter};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::cli::stdout;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// What to write [default: by the file's ending; else a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true, value_parser = format_parser(|_| true))]
    format: Option<&'static Exporter>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Separate CSV fields by this character, or by `tab` [default: `,`; `;` with --decimal-comma]
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<u8>,
    /// Write 0,5 for 0.5 in CSV
    #[arg(long)]
    decimal_comma: bool,
    /// Start CSV with a byte order mark, by which Excel knows UTF-8
    #[arg(long)]
    bom: bool,
    /// Put this title above the table, chart or page [default: the spec's `title`]
    #[arg(long, value_name = "TEXT", value_parser = Wording::parse_text)]
    title: Option<String>,
    /// Call a column this in tables, on axes and in legends, but not in CSV or JSON; give it again
    /// for more
    #[arg(long = "heading", value_name = "COLUMN=TEXT", value_parser = parse_heading)]
    headings: Vec<Heading>,
    /// Leave out the notes below tables and charts
    #[arg(long)]
    no_notes: bool,
    /// Set the text of charts in this TrueType or OpenType font
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

/// The value of one `--heading`.
#[derive(Clone)]
struct Heading {
    column: String,
    text: String,
}

fn parse_heading(typed: &str) -> Result<Heading, Error> {
    let Some((column, text)) = typed.split_once(['=', '＝']) else {
        return Err(Error::Usage("write COLUMN=TEXT, as in avg_score=Score".to_owned()));
    };
    Ok(Heading { column: column.trim().to_owned(), text: Wording::parse_text(text)? })
}

impl OutputArgs {
    pub fn options(&self) -> OutputOptions {
        let path = file_path(&self.output);
        OutputOptions {
            format: self.format,
            path: path.map(Path::to_owned),
            delimiter: self.delimiter,
            decimal_comma: self.decimal_comma,
            bom: self.bom,
            width: if path.is_none() { stdout::terminal_width() } else { None },
            wording: self.wording(),
            font: self.font.clone(),
        }
    }

    fn wording(&self) -> Wording {
        let mut wording =
            Wording { title: self.title.clone(), no_notes: self.no_notes, ..Wording::default() };
        for Heading { column, text } in &self.headings {
            wording.set_heading(column, text);
        }
        wording
    }
}

/// The file that `-o` names. A dash means standard output.
pub(crate) fn file_path(output: &Option<PathBuf>) -> Option<&Path> {
    output.as_deref().filter(|path| *path != Path::new("-"))
}

/// For the help of a command that has no charts.
pub(crate) fn without_charts(format: clap::Arg) -> clap::Arg {
    format.value_parser(format_parser(|format| !format.has_charts()))
}

/// For the help of a command whose charts come only in its page.
pub(crate) fn with_page(format: clap::Arg) -> clap::Arg {
    format.value_parser(format_parser(|format| !format.is_chart()))
}

/// Reads `--format` for a command that only prints text.
pub(crate) fn text_format() -> impl TypedValueParser<Value = &'static Exporter> {
    let formats = EXPORTERS.iter().filter(|format| format.is_text());
    parser_of(formats.map(|format| possible_value(format)))
}

/// The formats that are not listed are still read, so that their refusal can say why.
fn format_parser(
    is_listed: fn(&Exporter) -> bool,
) -> impl TypedValueParser<Value = &'static Exporter> {
    parser_of(EXPORTERS.iter().map(move |format| possible_value(format).hide(!is_listed(format))))
}

fn parser_of(
    values: impl Iterator<Item = PossibleValue>,
) -> impl TypedValueParser<Value = &'static Exporter> {
    PossibleValuesParser::new(values).try_map(|name| Exporter::named(&name).ok_or("no such format"))
}

fn possible_value(format: &Exporter) -> PossibleValue {
    PossibleValue::new(format.name).aliases(format.aliases.iter().copied()).help(format.help)
}
