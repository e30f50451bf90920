//! What each release keeps as it was.

mod formats;
mod pins;
mod saved_runs;
mod trained;
