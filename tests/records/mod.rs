//! What a run keeps when things go wrong, and whom it blames.

#![cfg(unix)]

mod blame;
mod kept;
