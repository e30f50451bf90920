//! A ring of bytes in a file that two processes map: one writes events, and the other reads them.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::Duration;

use memmap2::MmapRaw;
use postcard::ser_flavors::Flavor;
use tempfile::NamedTempFile;

use super::messages::Event;

/// Several times what the fastest agent writes between two reads.
const CAPACITY: usize = 1 << 20;
const FULL_PAUSE: Duration = Duration::from_millis(1);

#[repr(C)]
struct Layout {
    /// How many bytes have been written in all.
    written: AtomicU64,
    /// How many of those have been read.
    read: AtomicU64,
    bytes: [AtomicU8; CAPACITY],
}

impl Layout {
    /// How many bytes may have been written before any more are read.
    #[inline]
    fn end_of_room(&self) -> u64 {
        self.read.load(Acquire) + CAPACITY as u64
    }

    /// Hands over the bytes so far, and returns the end of the room once there is some.
    #[cold]
    fn wait_for_room(&self, written: u64) -> u64 {
        self.written.store(written, Release);
        while self.end_of_room() == written {
            std::thread::sleep(FULL_PAUSE);
        }
        self.end_of_room()
    }
}

struct Ring(MmapRaw);

impl Ring {
    fn map(file: &File) -> io::Result<Self> {
        let map = MmapRaw::map_raw(file)?;
        if map.len() != size_of::<Layout>() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(Self(map))
    }

    #[inline]
    fn layout(&self) -> &Layout {
        // SAFETY: the map starts at a page and has the layout's size. Any bytes are a valid
        // layout, and as all its fields are atomic, the other process may change them at any time.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

/// The host's end.
pub(super) struct EventWriter(Ring);

impl EventWriter {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ring::map(&File::options().read(true).write(true).open(path)?).map(Self)
    }

    /// Waits while the ring is full.
    #[inline(always)]
    pub fn write(&self, event: &Event) {
        let ring = self.0.layout();
        let cursor = Cursor { ring, position: ring.written.load(Relaxed), end: ring.end_of_room() };
        postcard::serialize_with_flavor(event, cursor).expect("an event is plain data")
    }
}

/// Where postcard puts the bytes of an event.
struct Cursor<'a> {
    ring: &'a Layout,
    position: u64,
    end: u64,
}

impl Flavor for Cursor<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.position == self.end {
            self.end = self.ring.wait_for_room(self.position);
        }
        self.ring.bytes[self.position as usize % CAPACITY].store(byte, Relaxed);
        self.position += 1;
        Ok(())
    }

    #[inline(always)]
    fn finalize(self) -> postcard::Result<()> {
        self.ring.written.store(self.position, Release);
        Ok(())
    }
}

/// The runner's end.
pub(super) struct EventReader {
    ring: Ring,
    /// The start of an event that is still being written.
    pending: Vec<u8>,
    file: NamedTempFile,
}

impl EventReader {
    pub fn new() -> io::Result<Self> {
        let mut file = tempfile::Builder::new().prefix(".arena-ring-").tempfile()?;
        // On a full disk, a hole in the file would end the process that fills it.
        file.write_all(&vec![0; size_of::<Layout>()])?;
        Ok(Self { ring: Ring::map(file.as_file())?, pending: Vec::new(), file })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Visits the events since the last call.
    pub fn read(&mut self, mut visit: impl FnMut(Event)) {
        let Layout { written, read, bytes } = self.ring.layout();
        let start = read.load(Relaxed);
        let end = written.load(Acquire).clamp(start, start + CAPACITY as u64);
        let byte_at = |position: u64| bytes[position as usize % CAPACITY].load(Relaxed);
        self.pending.extend((start..end).map(byte_at));
        read.store(end, Release);

        let mut rest = &self.pending[..];
        while let Ok((event, after)) = postcard::take_from_bytes(rest) {
            visit(event);
            rest = after;
        }
        self.pending.drain(..self.pending.len() - rest.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_arrive_in_order_also_when_the_ring_is_full() {
        const EVENTS: u64 = 400_000;
        let mut reader = EventReader::new().unwrap();
        let writer = EventWriter::open(reader.path()).unwrap();
        std::thread::spawn(move || {
            (0..EVENTS).for_each(|code| writer.write(&Event::Move { lane: 7, code }));
        });

        std::thread::sleep(Duration::from_millis(200));
        let mut next = 0;
        while next < EVENTS {
            reader.read(|event| {
                assert!(matches!(event, Event::Move { lane: 7, code } if code == next));
                next += 1;
            });
        }
    }
}
