//! The faults that lose a game, and their names.

use arena_core::model::FaultKind;

/// A fault that loses a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForfeitKind {
    /// The fault.
    pub kind: FaultKind,
    /// Its name in the column `fault`.
    pub name: &'static str,
    /// The name of the column that counts it.
    pub plural: &'static str,
}

/// Every fault that loses a game, in the order of [`FaultKind::index`].
pub const FORFEIT_KINDS: [ForfeitKind; 3] = [
    ForfeitKind { kind: FaultKind::Crash, name: "crash", plural: "crashes" },
    ForfeitKind { kind: FaultKind::Timeout, name: "timeout", plural: "timeouts" },
    ForfeitKind { kind: FaultKind::IllegalMove, name: "illegal_move", plural: "illegal_moves" },
];

impl ForfeitKind {
    /// The names of a forfeit's fault.
    pub fn of(kind: FaultKind) -> Self {
        FORFEIT_KINDS[kind.index()]
    }
}
