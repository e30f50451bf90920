//! Stands in for the kernel's part on systems that have no sandbox.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn is_supported() -> bool {
    false
}

pub fn confine(_: &mut Command, _: &Path, _: &[PathBuf]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub enum Monitor {}

impl Monitor {
    pub fn start(_: u32, _: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn broken_limit(&self) -> Option<String> {
        match *self {}
    }
}
