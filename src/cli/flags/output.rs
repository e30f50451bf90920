//! The flags that say where a report goes, and in which format.

use std::path::{Path, PathBuf};

use arena_report::export::Format;
use arena_report::output::{OutputOptions, parse_delimiter};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::stdout;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs {
    /// [default: by the file's ending; else a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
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
    listing(format, |format| !format.has_charts())
}

/// For the help of a command whose charts come only in its page.
pub(crate) fn with_page(format: clap::Arg) -> clap::Arg {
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
pub(crate) fn text_format() -> impl TypedValueParser<Value = Format> {
    use Format::{Csv, Json, Jsonl, Latex, Markdown, Table};
    let formats = [Table, Csv, Json, Jsonl, Markdown, Latex];
    PossibleValuesParser::new(formats.iter().filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, true))
}
