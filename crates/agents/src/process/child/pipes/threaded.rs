//! Pipes behind two threads, for systems on which a pipe cannot be polled.

use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use super::{CHUNK, Transfer};

/// How many chunks may wait in each direction, so that a flood takes little memory.
const BACKLOG: usize = 16;

pub struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    pub fn new(
        mut stdin: impl Write + Send + 'static,
        mut stdout: impl Read + Send + 'static,
    ) -> io::Result<Self> {
        let (input, to_write) = sync_channel::<Vec<u8>>(BACKLOG);
        let (was_read, output) = sync_channel(BACKLOG);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; CHUNK];
            while let Ok(count @ 1..) = stdout.read(&mut chunk) {
                if was_read.send(chunk[..count].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { input: Some(input), output })
    }

    pub fn read(&mut self, into: &mut Vec<u8>, wait: Duration) -> Transfer {
        match self.output.recv_timeout(wait) {
            Ok(bytes) => {
                into.extend_from_slice(&bytes);
                Transfer::Bytes(bytes.len())
            }
            Err(RecvTimeoutError::Timeout) => Transfer::Pending,
            Err(RecvTimeoutError::Disconnected) => Transfer::Closed,
        }
    }

    pub fn write(&mut self, bytes: &[u8], wait: Duration) -> Transfer {
        match self.input.as_ref().map(|input| input.try_send(bytes.to_vec())) {
            Some(Ok(())) => Transfer::Bytes(bytes.len()),
            Some(Err(TrySendError::Full(_))) => {
                thread::sleep(wait.min(Duration::from_millis(1)));
                Transfer::Pending
            }
            Some(Err(TrySendError::Disconnected(_))) | None => Transfer::Closed,
        }
    }

    pub fn close_stdin(&mut self) {
        self.input = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_go_round_and_the_end_is_seen() {
        let (reader, writer) = io::pipe().unwrap();
        let mut pipes = Pipes::new(writer, reader).unwrap();
        let mut read = Vec::new();
        let long = Duration::from_secs(60);
        assert_eq!(pipes.read(&mut read, Duration::from_millis(1)), Transfer::Pending);
        assert_eq!(pipes.write(b"ping\n", long), Transfer::Bytes(5));
        assert_eq!(pipes.read(&mut read, long), Transfer::Bytes(5));
        pipes.close_stdin();
        assert_eq!(pipes.read(&mut read, long), Transfer::Closed);
        assert_eq!(read, b"ping\n");
    }

    #[test]
    fn a_child_that_never_reads_blocks_no_write() {
        let (_reader, writer) = io::pipe().unwrap();
        let mut pipes = Pipes::new(writer, io::empty()).unwrap();
        assert!((0..1000).any(|_| pipes.write(&[0; CHUNK], Duration::ZERO) == Transfer::Pending));
    }
}
