//! Standard output, standard error, colour and progress.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::finding::Finding;
use crate::report::Page;
use crate::source::read::BadInput;
use crate::source::secrecy::{scrub, without_tokens};

fn page_for(stream: impl IsTerminal) -> Page {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    Page::new(stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb")
}

pub fn page() -> Page {
    page_for(io::stdout())
}

/// Returns false when nobody is reading any more, which is no error.
pub fn print(text: &str) -> Result<bool, BadInput> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(BadInput(format!("cannot write the output: {error}")))
        }
        written => Ok(written.is_ok()),
    }
}

fn to_standard_error(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn complain(line: &str) {
    let mut page = Page::new(false);
    page.line(line);
    to_standard_error(&page.finish());
}

/// For commands whose standard output is data.
pub fn show_findings(findings: &[Finding], server_error: Option<&str>) {
    let mut page = page_for(io::stderr());
    page.findings(findings, server_error);
    to_standard_error(&page.finish());
}

/// Help, or what is wrong with the arguments; one of them may be a token in the wrong place.
pub fn usage(error: &clap::Error) -> u8 {
    if error.use_stderr() {
        scrub(&without_tokens(&error.to_string())).lines().for_each(complain);
        return super::BAD_INPUT;
    }
    let _ = error.print();
    0
}

/// Shows `status` on a terminal for as long as `work` takes, unless that is only a moment.
pub fn with_progress<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (running, is_running) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut width = 0;
            for mark in ['|', '/', '-', '\\'].into_iter().cycle() {
                if is_running.recv_timeout(Duration::from_millis(200)) != Err(mpsc::RecvTimeoutError::Timeout) {
                    break;
                }
                let line = format!("{mark} {}", status());
                width = width.max(line.len());
                to_standard_error(&format!("\r{line:width$}"));
            }
            to_standard_error(&if width > 0 { format!("\r{:width$}\r", "") } else { String::new() });
        });
        let result = work();
        drop(running);
        result
    })
}
