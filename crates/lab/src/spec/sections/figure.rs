//! Figures as a spec names them, and values that it gives for them.

use arena_core::text::names;

use crate::spec::plan::Plan;
use crate::spec::syntax::value::{self, ANY_NUMBER};
use crate::spec::syntax::{Node, SpecResult};
use crate::table::{Column, ColumnKind, FigureKind};

/// The columns of the figures that a spec may stop by, tune for, and give published values for.
pub(crate) fn measured_columns(plan: &Plan) -> Vec<Column> {
    plan.means().into_iter().map(|figure| figure.column).collect()
}

/// The one of the `columns` that the value of a `figure` key names. `refusal` starts the error for
/// any other name.
pub(crate) fn find<'a>(
    node: &Node,
    columns: &'a [Column],
    refusal: fn(&str) -> String,
) -> SpecResult<&'a Column> {
    let typed = value::text("figure", node)?;
    let folded = names::fold(&typed);
    columns.iter().find(|column| names::fold(&column.name) == folded).ok_or_else(|| {
        let valid: Vec<_> = columns.iter().map(|column| &*column.name).collect();
        node.place.error(format!("{}; {}", refusal(&typed), names::advice(&typed, &valid)))
    })
}

/// The usual refusal of [`find`].
pub(super) fn no_such_figure(typed: &str) -> String {
    format!("there is no figure `{typed}`")
}

/// A value of `column`, which is written under `key`.
pub(super) fn read_value(column: &Column, key: &str, node: &Node) -> SpecResult<f64> {
    let number = value::number(key, ANY_NUMBER, node)?;
    if is_rate(column) && !(0.0..=1.0).contains(&number) {
        let message = format!("`{}` is a fraction: write 0.84 for 84%", column.name);
        return Err(node.place.error(message));
    }
    Ok(number)
}

pub(super) fn is_rate(column: &Column) -> bool {
    matches!(
        column.kind,
        ColumnKind::Figure(FigureKind::Rate) | ColumnKind::Bound(FigureKind::Rate)
    )
}
