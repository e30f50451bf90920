//! The installed programs and libraries that a submitted program needs, which may lie in the home.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use arena_core::text::glob;
use serde::Deserialize;

use super::files::Files;
use crate::process::program::is_any_python;

/// The folders that hold the system's programs, and their parts that do.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const PREFIX_PARTS: [&str; 9] =
    ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
/// Patterns from `/`. Much else in `/etc` and `/proc` is private.
const SYSTEM_FILES: [&str; 8] = [
    "usr/share",
    "usr/local/share",
    "nix/store",
    "etc/{ld.so.*,alternatives,localtime,passwd,group,nsswitch.conf,os-release,mime.types}*",
    "etc/{fonts,java,python,perl,R}*",
    "etc/ssl/openssl.cnf",
    "proc/{cpuinfo,meminfo,stat}*",
    "sys/devices/system/cpu",
];
/// The variables that are passed on. Any other may hold a secret.
const VARIABLES: [&str; 12] = [
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "CLASSPATH",
    "PYTHONHOME",
    "PYTHONPATH",
    "PYTHONHASHSEED",
    "PYTHONIOENCODING",
    "PYTHONUTF8",
];
/// The working folder leaves the path first, as it may hold submissions.
const PYTHON_QUERY: &str = "\
import sys
sys.path[:] = [folder for folder in sys.path if folder]
import json, site
print(json.dumps(dict(executable=sys.executable, prefixes=[sys.prefix, sys.base_prefix],
                      path=sys.path, user_base=site.getuserbase())))";

pub(super) struct Tools {
    pub readable: Vec<PathBuf>,
    pub environment: BTreeMap<&'static str, OsString>,
}

/// What a Python says of where it is installed.
#[derive(Clone, Deserialize)]
struct Python {
    executable: PathBuf,
    prefixes: Vec<PathBuf>,
    path: Vec<PathBuf>,
    user_base: PathBuf,
}

impl Tools {
    /// Those of the system, of `executable`, and of the Python that it is or may start.
    pub fn of(executable: &Path, files: &Files) -> Self {
        // Each thread of a numerical library reserves memory, and each core has a game of its own.
        let mut environment =
            BTreeMap::from([("PYTHONHASHSEED", "0".into()), ("OMP_NUM_THREADS", "1".into())]);
        environment.extend(VARIABLES.iter().filter_map(|&name| Some((name, env::var_os(name)?))));

        let mut search_path: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        search_path.retain(|folder| folder.is_absolute());
        let find = |name: &Path| {
            let mut places = search_path.iter().map(|folder| folder.join(name));
            places.find(|path| path.is_file()).filter(|path| files.is_apart(path))
        };
        let executable = find(executable);
        let python = executable.clone().filter(|path| is_any_python(path));
        let python = python.or_else(|| find(Path::new("python3")));

        let mut prefixes = Vec::new();
        let mut readable = Vec::new();
        if let Some(executable) = executable {
            prefixes.extend(executable.canonicalize().ok().as_deref().and_then(prefix_of));
            readable.push(executable);
        }
        if let Some(python) = python.and_then(Python::ask) {
            // The one on the PATH may be a version manager's script, which reads the home.
            search_path.splice(..0, python.executable.parent().map(Path::to_owned));
            environment.insert("PYTHONUSERBASE", python.user_base.into());
            prefixes.extend(python.prefixes);
            readable.extend(python.path);
        }
        environment.insert("PATH", env::join_paths(search_path).unwrap_or_default());

        prefixes.retain(|prefix| files.is_apart(prefix));
        prefixes.extend(SYSTEM_PREFIXES.map(PathBuf::from));
        readable.extend(prefixes.iter().flat_map(|it| PREFIX_PARTS.map(|part| it.join(part))));
        let system_files = SYSTEM_FILES.map(|pattern| glob::matching(Path::new("/"), pattern));
        readable.extend(system_files.into_iter().flatten().flatten());
        readable.retain(|path| files.is_apart(path));
        Self { readable, environment }
    }
}

impl Python {
    /// Runs it outside any sandbox, once.
    fn ask(executable: PathBuf) -> Option<Self> {
        static KNOWN: Mutex<BTreeMap<PathBuf, Python>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&executable) {
            let mut command = Command::new(&executable);
            let output = command.args(["-c", PYTHON_QUERY]).stdin(Stdio::null()).output().ok()?;
            known.insert(executable.clone(), serde_json::from_slice(&output.stdout).ok()?);
        }
        known.get(&executable).cloned()
    }
}

/// The folder that a program is installed in, if it lies in its `bin`.
fn prefix_of(executable: &Path) -> Option<PathBuf> {
    executable.parent().filter(|folder| folder.ends_with("bin"))?.parent().map(Path::to_owned)
}
