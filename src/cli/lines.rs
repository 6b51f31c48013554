//! Streams a file of tokens through every core, and hands the results on in the file's order.

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{on_threads, terminal};
use crate::source::read::{self, BadInput, TOKEN};
use crate::token::Credential;
use crate::token::held::{self, Held};

/// A batch is what one read brings, so that a slow pipe is answered line by line.
const BATCH_BYTES: usize = 128 << 10;

/// Each line's number, and its credential or what it holds instead.
pub type Batch<'a> = &'a mut dyn Iterator<Item = (usize, Result<Credential, String>)>;

struct Reader {
    input: BufReader<Box<dyn Read + Send>>,
    lines_read: usize,
    batches_read: usize,
}

struct Turns<F> {
    next: usize,
    sink: F,
    /// `Ok(false)` once the sink wants no more.
    state: Result<bool, BadInput>,
}

impl Reader {
    /// One line, and the whole lines that came with it. Of a line that is too long, only enough is kept to show that.
    fn batch(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&mut self.input).take(TOKEN.bytes() as u64 + 3).read_until(b'\n', &mut bytes)?;
        if bytes.last().is_some_and(|&last| last != b'\n') {
            self.input.skip_until(b'\n')?;
            bytes.push(b'\n');
        }
        let at_hand = self.input.buffer();
        let whole = at_hand.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        bytes.extend_from_slice(&at_hand[..whole]);
        self.input.consume(whole);
        Ok(bytes)
    }
}

fn credential(line: &str) -> Result<Credential, String> {
    if line.len() > TOKEN.bytes() {
        return Err(format!("the line is {}", TOKEN.passed()));
    }
    Ok(match held::find(line, held::ID_TOKEN).map_err(|what| format!("the line holds {what}"))? {
        Held::Token { token, .. } => Credential::Token(token),
        // Among tokens, whose signatures are checked, claims would pass for one.
        Held::Claims(_) => return Err("the line holds decoded claims, not a token".to_owned()),
    })
}

/// Blank lines are passed over. `sink` returns false to stop; `prints` says that it writes to standard output.
pub fn in_order<T>(
    path: &Path,
    prints: bool,
    work: impl Fn(Batch) -> T + Sync,
    sink: impl FnMut(T) -> Result<bool, BadInput> + Send,
) -> Result<(), BadInput> {
    let unreadable = |error: io::Error| read::unreadable(path, "tokens", &error);
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(read::open(path).map_err(unreadable)?);
    let input = BufReader::with_capacity(BATCH_BYTES, Box::new(decoded) as Box<dyn Read + Send>);
    let reader = Mutex::new(Reader { input, lines_read: 0, batches_read: 0 });
    let (turns, turn_taken, done) =
        (Mutex::new(Turns { next: 0, sink, state: Ok(true) }), Condvar::new(), AtomicUsize::new(0));
    let worker = |_| loop {
        let mut source = reader.lock().unwrap_or_else(PoisonError::into_inner);
        let (bytes, first_line, turn) =
            (source.batch().map_err(unreadable)?, source.lines_read + 1, source.batches_read);
        if bytes.is_empty() {
            return Ok(());
        }
        source.lines_read += memchr::memchr_iter(b'\n', &bytes).count();
        source.batches_read += 1;
        drop(source);

        let text = encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0;
        let lines = (first_line..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let mut count = 0;
        let result = work(&mut lines.inspect(|_| count += 1).map(|(number, line)| (number, credential(line))));
        done.fetch_add(count, Ordering::Relaxed);

        let waiting = turns.lock().unwrap_or_else(PoisonError::into_inner);
        let mut turns =
            turn_taken.wait_while(waiting, |turns| turns.next != turn).unwrap_or_else(PoisonError::into_inner);
        if turns.state == Ok(true) {
            turns.state = (turns.sink)(result);
        }
        turns.next += 1;
        turn_taken.notify_all();
        if turns.state != Ok(true) {
            return turns.state.clone().map(drop);
        }
    };
    let run = || on_threads(std::thread::available_parallelism().map_or(1, usize::from), worker);
    // Lines on the terminal are their own sign of progress.
    let results = match prints && io::stdout().is_terminal() {
        true => run(),
        false => terminal::with_progress(|| format!("{} tokens", done.load(Ordering::Relaxed)), run),
    };
    results.into_iter().collect::<Result<(), _>>()?;
    match done.into_inner() {
        0 => Err(BadInput(format!("{} is empty; expected one token a line", read::name_of(path)))),
        _ => Ok(()),
    }
}
