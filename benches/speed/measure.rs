//! Times whole runs of a program.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::process::Folder;

pub const TOKENWHY: &str = env!("CARGO_BIN_EXE_tokenwhy");

pub struct Usage {
    pub processor: Duration,
    pub megabytes: f64,
}

fn run(folder: &Folder, program: impl AsRef<OsStr>, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.args(arguments).env_clear().env("HOME", folder.path()).current_dir(folder.path());
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(matches!(status.code(), Some(0 | 1 | 3 | 4)), "{command:?}: {status}");
}

/// The median of as many runs as fit in a second, at most 31.
pub fn wall_time(folder: &Folder, program: impl AsRef<OsStr>, arguments: &str) -> Duration {
    let (arguments, start) = (arguments.split(' ').collect::<Vec<_>>(), Instant::now());
    let mut times = Vec::new();
    while times.len() < 31 && start.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        run(folder, &program, &arguments);
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2]
}

pub fn usage(folder: &Folder, arguments: &str) -> Usage {
    let arguments: Vec<_> =
        ["-q", "-o", "usage", "-f", "%U %S %M", TOKENWHY].into_iter().chain(arguments.split(' ')).collect();
    run(folder, "/usr/bin/time", &arguments);
    let figures = std::fs::read_to_string(folder.path().join("usage")).unwrap();
    let figures: Vec<f64> = figures.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    Usage { processor: Duration::from_secs_f64(figures[0] + figures[1]), megabytes: figures[2] * 1024.0 / 1e6 }
}
