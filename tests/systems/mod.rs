//! arena as built for another system. `.ci/other-systems` names that build in `ARENA_UNDER_TEST`.

mod same_bytes;
#[cfg(unix)]
mod windows;
