//! A running host, which goes on from cell to cell so that libraries are imported once.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use arena_agents::process::{Deadline, Process, TimeLimit, sources};
use arena_core::model::{Fault, FaultKind};
use arena_core::text::paths;

use super::job::{Home, Job};
use super::messages::{Event, Pace, Request, VERSION};
use super::ring::EventReader;

/// How messages name the process of an agent.
pub(super) const SUBJECT: &str = "the program";

/// Where one thread keeps its host between two cells.
#[derive(Clone, Default)]
pub(crate) struct IdleHost(Rc<Cell<Option<Host>>>);

impl IdleHost {
    pub(super) fn keep(&self, host: Host) {
        self.0.set(Some(host));
    }

    /// A host that has loaded the job: the idle one if it can, or else a new one.
    pub(super) fn load(&self, job: &Job, cancel: &AtomicBool) -> Result<(Host, Pace), Fault> {
        let idle = self.0.take().filter(|host| host.kind == Kind::of(job));
        if let Some(Ok(loaded)) = idle.map(|host| host.load(job, cancel)) {
            return Ok(loaded);
        }
        Host::spawn(job)?.load(job, cancel)
    }
}

/// What cannot be changed in a running host.
#[derive(PartialEq)]
struct Kind {
    home: Home,
    shows_stderr: bool,
}

impl Kind {
    fn of(job: &Job) -> Self {
        Self { home: job.home.clone(), shows_stderr: job.program.show_stderr }
    }
}

pub(super) struct Host {
    process: Process,
    events: EventReader,
    kind: Kind,
    /// How many requests it has yet to finish.
    open_requests: usize,
    /// The time that it has to read one.
    send_limit: TimeLimit,
}

impl Host {
    fn spawn(job: &Job) -> Result<Self, Fault> {
        let events = EventReader::new().map_err(|error| {
            Fault::new(FaultKind::Unusable, format!("cannot write a temporary file: {error}"))
        })?;
        let process = job.program.spawn()?;
        let send_limit = job.load_limit();
        Ok(Self { process, events, kind: Kind::of(job), open_requests: 0, send_limit })
    }

    fn load(mut self, job: &Job, cancel: &AtomicBool) -> Result<(Self, Pace), Fault> {
        match self.try_load(job, cancel) {
            Ok(pace) => Ok((self, pace)),
            Err(fault) => Err(self.fail(&fault)),
        }
    }

    fn try_load(&mut self, job: &Job, cancel: &AtomicBool) -> Result<Pace, Fault> {
        let limit = job.load_limit();
        self.send_limit = limit;
        let ring = paths::to_text(self.events.path());
        let cell = &job.description;
        self.send(&Request::Load { version: VERSION, ring, tag: sources::tag(), cell }, cancel)?;

        let deadline = Deadline::new(limit.key, limit.value, cancel);
        let mut pace = None;
        while self.is_busy() && !deadline.has_passed() {
            self.listen(job.poll_interval(), |event| {
                if let Event::Loaded(loaded) = event {
                    pace = Some(loaded);
                }
            })?;
        }
        pace.filter(|_| !self.is_busy()).ok_or(limit.missed())
    }

    pub fn send(&mut self, request: &Request, cancel: &AtomicBool) -> Result<(), Fault> {
        let mut line = serde_json::to_vec(request).expect("a request is plain JSON");
        line.push(b'\n');
        if !matches!(request, Request::TimeOut { .. }) {
            self.open_requests += 1;
        }
        let TimeLimit { key, value } = self.send_limit;
        self.process.send(&line, &Deadline::new(key, value, cancel))
    }

    /// Whether it has a request to finish.
    pub fn is_busy(&self) -> bool {
        self.open_requests > 0
    }

    /// Waits until it has finished a request, or at most so long, and visits its events. It fails
    /// if the process has ended, but only after the last of them.
    pub fn listen(&mut self, wait: Duration, mut visit: impl FnMut(Event)) -> Result<(), Fault> {
        let waited = self.process.wait_for_output(wait);
        self.events.read(|event| match event {
            Event::Done => self.open_requests = self.open_requests.saturating_sub(1),
            event => visit(event),
        });
        waited
    }

    /// Kills it after `fault`, whose message gains the end of its stderr.
    pub fn fail(self, fault: &Fault) -> Fault {
        self.process.fail(SUBJECT, fault)
    }
}
