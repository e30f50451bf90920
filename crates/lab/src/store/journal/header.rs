//! The header of a batch. Its layout is the same in every version.

use std::ops::Range;

use super::VERSION;

pub(super) const HEADER_BYTES: usize = 36;
/// The first byte of every header, by which reading finds its way again after damage.
const FIRST_BYTE: u8 = 0xFF;
/// The second byte, from version 2 on.
const SECOND_BYTE: u8 = b'a';

/// What a batch holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum BatchType {
    Games = b'g',
    HalfDeal = b'h',
    Unrepeatable = b'u',
    Provenance = b'p',
    Recording = b'r',
}

impl BatchType {
    const ALL: [Self; 5] =
        [Self::Games, Self::HalfDeal, Self::Unrepeatable, Self::Provenance, Self::Recording];

    /// The first four bytes of such a batch.
    pub fn tag(self) -> [u8; 4] {
        [FIRST_BYTE, SECOND_BYTE, VERSION, self as u8]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Header {
    /// The marker, the version and the type.
    pub tag: [u8; 4],
    pub key: u64,
    pub games: Range<u64>,
    pub body_length: u32,
    pub body_checksum: u32,
}

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = (self.games.end - self.games.start) as u32;
        let mut bytes = Vec::with_capacity(HEADER_BYTES);
        bytes.extend(self.tag);
        bytes.extend(self.key.to_le_bytes());
        bytes.extend(self.games.start.to_le_bytes());
        bytes.extend(count.to_le_bytes());
        bytes.extend(self.body_length.to_le_bytes());
        bytes.extend(self.body_checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The header that these bytes are, if its checksum holds.
    pub fn parse(bytes: &[u8; HEADER_BYTES]) -> Option<Self> {
        let (mut fields, checksum) = bytes.split_last_chunk()?;
        if bytes[0] != FIRST_BYTE || crc32fast::hash(fields) != u32::from_le_bytes(*checksum) {
            return None;
        }

        let tag = take_bytes(&mut fields)?;
        let key = u64::from_le_bytes(take_bytes(&mut fields)?);
        let start = u64::from_le_bytes(take_bytes(&mut fields)?);
        let count = u32::from_le_bytes(take_bytes(&mut fields)?);
        let body_length = u32::from_le_bytes(take_bytes(&mut fields)?);
        let body_checksum = u32::from_le_bytes(take_bytes(&mut fields)?);
        let games = start..start.checked_add(count.into())?;
        Some(Self { tag, key, games, body_length, body_checksum })
    }

    /// Its type, if it is of the present version.
    pub fn batch_type(&self) -> Option<BatchType> {
        BatchType::ALL.into_iter().find(|batch_type| batch_type.tag() == self.tag)
    }

    /// Its version, if that is newer than this release's.
    pub fn newer_version(&self) -> Option<u8> {
        let [_, second, version, _] = self.tag;
        (second == SECOND_BYTE && version > VERSION).then_some(version)
    }
}

fn take_bytes<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
