//! Runs tokenwhy, or a program that it is compared with, as a user would.

use std::ffi::OsStr;
use std::fs::File;
use std::process::Command;

use serde_json::Value;

use super::process::Folder;

/// One run, with an empty environment and a scratch folder as its working and home directory.
pub struct Run {
    command: Command,
    folder: Folder,
}

pub fn tokenwhy(args: &[&str]) -> Run {
    Run::new(env!("CARGO_BIN_EXE_tokenwhy")).args(args)
}

impl Run {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let (mut command, folder) = (Command::new(program), Folder::new());
        command.env_clear().env("HOME", folder.path()).current_dir(folder.path());
        Self { command, folder }
    }

    pub fn args(mut self, args: &[impl AsRef<OsStr>]) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    /// Puts a file in the working directory.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.folder.write(name, content);
        self
    }

    pub fn stdin(mut self, content: impl AsRef<[u8]>) -> Self {
        self.command.stdin(File::open(self.folder.write(".stdin", content)).unwrap());
        self
    }

    pub fn output(mut self) -> Output {
        let output = self.command.output().unwrap_or_else(|error| panic!("{:?}: {error}", self.command));
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[derive(Debug)]
pub struct Output {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn json(&self) -> serde_json::Result<Value> {
        serde_json::from_str(&self.stdout)
    }

    /// Standard output of a run that must have succeeded.
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }
}
