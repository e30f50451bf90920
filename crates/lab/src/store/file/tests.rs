use std::fs;

use arena_core::model::Error;
use tempfile::TempDir;

use super::{AtomicFile, write_file};

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[track_caller]
fn assert_refused(folder: &TempDir, name: &str, cause: &str) {
    let path = folder.path().join(name);
    let before = fs::read(&path).ok();
    let Err(Error::Usage(message)) = write_file(&path, b"new") else {
        panic!("{name} was written");
    };
    assert!(message.contains(cause), "{message}");
    assert_eq!(fs::read(&path).ok(), before);
}

#[test]
fn only_a_source_replaces_a_spec_or_a_program() {
    let folder = folder_with(&[("s.TOML", "old"), ("bot.py", "old"), ("bot", "#!/bin/sh\n")]);
    for (name, cause) in [("s.TOML", "a spec"), ("bot.py", "a program"), ("bot", "a program")] {
        assert_refused(&folder, name, cause);

        let path = folder.path().join(name);
        AtomicFile::create_source(&path).unwrap().write(|out| Ok(out.write_all(b"new")?)).unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new");
    }
}

#[test]
fn nothing_replaces_a_part_of_a_saved_run() {
    let parts = [
        "run/run.json",
        "run/journal.bin",
        "run/faults.log",
        "run/summary.csv",
        "run/copies/0123456789abcdef-maze.lay",
        "search/search.bin",
    ];
    let folder = folder_with(&parts.map(|name| (name, "arena journal 2\n")));
    for name in parts.into_iter().chain(["run/copies/../run.json", "run/summary.md"]) {
        assert_refused(&folder, name, "part of a saved run");
        assert!(AtomicFile::create_source(&folder.path().join(name)).is_err());
    }

    for name in ["run/report.html", "search/summary.csv", "other/run.json", "other/run.json"] {
        write_file(&folder.path().join(name), b"new").unwrap();
    }
}

#[test]
fn a_file_that_became_precious_meanwhile_stays() {
    let folder = folder_with(&[]);
    let path = folder.path().join("s.toml");
    let file = AtomicFile::create(&path).unwrap();
    fs::write(&path, "old").unwrap();

    assert!(file.write(|out| Ok(out.write_all(b"new")?)).is_err());
    assert_eq!(fs::read(path).unwrap(), b"old");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let folder = folder_with(&[]);
    let first = AtomicFile::create_source(&folder.path().join("x.toml")).unwrap();
    assert_refused(&folder, "./x.toml", "two outputs");

    drop(first);
    write_file(&folder.path().join("x.toml"), b"new").unwrap();
}

#[test]
fn an_interrupt_leaves_the_old_file_and_no_draft() {
    let folder = folder_with(&[("review.csv", "old")]);
    let path = folder.path().join("review.csv");
    let written = AtomicFile::create(&path).unwrap().write(|out| {
        out.write_all(b"header")?;
        Err(Error::Interrupted)
    });

    assert!(matches!(written, Err(Error::Interrupted)));
    assert_eq!(fs::read(path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn the_mode_stays_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let folder = folder_with(&[("table.csv", "old")]);
    let path = folder.path().join("table.csv");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    write_file(&path, b"private").unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(&folder, "table.csv", "read-only");
}

#[test]
#[cfg(unix)]
fn a_link_is_judged_by_its_target() {
    let folder = folder_with(&[("s.toml", "old")]);
    std::os::unix::fs::symlink("s.toml", folder.path().join("table.csv")).unwrap();
    assert_refused(&folder, "table.csv", "a spec");
}
