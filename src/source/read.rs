//! Reading the user's files, within limits.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::Source;
use super::secrecy::without_tokens;

/// Wrong usage or unreadable input, in one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadInput(pub String);

/// What a file is expected to hold, and how large it may be.
#[derive(Clone, Copy)]
pub struct Limit {
    pub what: &'static str,
    pub mebibytes: usize,
}

pub const SETTINGS: Limit = Limit { what: "settings", mebibytes: 16 };
pub const TOKEN: Limit = Limit { what: "a token", mebibytes: 1 };
pub const HTTP_BODY: Limit = Limit { what: "an HTTP body", mebibytes: 8 };
pub const BINDINGS: Limit = Limit { what: "bindings", mebibytes: 128 };

impl Limit {
    pub const fn bytes(self) -> usize {
        self.mebibytes << 20
    }

    pub const fn of(self, what: &'static str) -> Self {
        Self { what, ..self }
    }

    pub fn passed(self) -> String {
        format!("larger than {} MiB, the limit for {}", self.mebibytes, self.what)
    }
}

/// `-` is standard input.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn bytes(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(limit.bytes() as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit.bytes() {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is {}", limit.passed())));
    }
    Ok(bytes)
}

pub fn unreadable(path: &Path, what: &str, error: &io::Error) -> BadInput {
    BadInput(format!("cannot read {what} from {}: {error}", without_tokens(&name_of(path))))
}

/// A file that must hold some text.
pub fn text(path: &Path, limit: Limit) -> Result<Arc<Source>, BadInput> {
    let bytes = bytes(path, limit).map_err(|error| unreadable(path, limit.what, &error))?;
    let source = Source::decode(name_of(path), &bytes);
    match &source.text {
        text if text.trim().is_empty() => Err(BadInput(format!("{} is empty; expected {}", source.name, limit.what))),
        text if text.contains('\0') => {
            Err(BadInput(format!("{} is binary; expected {} as text", source.name, limit.what)))
        }
        _ => Ok(source),
    }
}
