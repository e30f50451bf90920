//! The moves of one game, packed as the journal holds them.

/// Move codes as variable-length numbers. A game of Snake can have tens of millions, at a byte each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveCodes {
    bytes: Vec<u8>,
    count: usize,
}

impl MoveCodes {
    /// Appends a move.
    #[inline]
    pub fn push(&mut self, code: u64) {
        put_number(&mut self.bytes, code);
        self.count += 1;
    }

    /// Removes every move.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.count = 0;
    }

    /// How many moves there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there is no move.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The codes in order.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let mut rest = self.bytes();
        std::iter::from_fn(move || take_number(&mut rest))
    }

    /// The codes, for [`take_number`].
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl FromIterator<u64> for MoveCodes {
    fn from_iter<I: IntoIterator<Item = u64>>(codes: I) -> Self {
        let mut packed = Self::default();
        for code in codes {
            packed.push(code);
        }
        packed
    }
}

/// Adds a number in LEB128.
#[inline]
pub fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes such a number off the front of `bytes`.
#[inline]
pub fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }

    None
}
