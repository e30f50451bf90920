//! Keeping the games of different versions of an outside agent apart.
//!
//! Which files a program reads is only known once it plays. So the journal holds them under the
//! cell's key, before the games, as a compiler's dependency file does: a [`Provenance`]. Before a
//! run, [`select_keys`] gives each cell a key whose provenance still holds, or an unused one.
//! During the run, a [`Tracker`] lets games into the journal only while it does.

mod files;
mod provenance;
mod select;
mod spec_folder;
mod tracker;

pub(super) use provenance::Provenance;
pub use select::{Outdated, is_up_to_date, select_keys};
pub use tracker::{Changes, Tracker};
