//! Specs and flags as trees of values that remember where they were written.

mod diagnosis;
mod error;
mod file;
mod keys;
mod node;
mod overrides;
pub(super) mod sweep;
pub(super) mod value;

pub(super) use error::{Place, SpecError, SpecResult};
pub use file::SpecFile;
pub(super) use keys::Keys;
pub(super) use node::{Data, Entry, Node, lowercase_booleans};
pub use overrides::Override;
pub(super) use overrides::{Scope, in_scope, with_overrides};
