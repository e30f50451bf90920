//! The flags that say where a report goes, and in which format.

use std::path::{Path, PathBuf};

use arena_report::export::{EXPORTERS, Exporter};
use arena_report::output::{OutputOptions, parse_delimiter};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::cli::stdout;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// [default: by the file's ending; else a table on a terminal, and CSV in a pipe]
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
        }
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
