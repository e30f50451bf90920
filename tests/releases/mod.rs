//! What each release keeps as it was.

mod formats;
mod pins;
mod trained;
