//! The cases under `testdata/cases`, put to tokenwhy and to a real API server. `docs/testing.md` has their format.

mod case;
mod catalog;
mod expectation;
mod forgery;
mod product;
mod route;
mod server;
mod site;
mod template;

use std::sync::Mutex;
use std::thread;

/// More could pass the usual limit of 1,024 open files, with each holding a server's worth of providers.
const MAX_WORKERS: usize = 3;

/// Checks every item, a few at a time, and fails with all the differences rather than the first.
fn assert_no_differences<T: Send>(items: Vec<T>, differences: impl Fn(T) -> Vec<String> + Sync) {
    let (queue, found) = (Mutex::new(items.into_iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS) {
            scope.spawn(|| {
                while let Some(item) = next() {
                    let differences = differences(item);
                    found.lock().unwrap().extend(differences);
                }
            });
        }
    });
    let mut found = found.into_inner().unwrap();
    found.sort();
    assert!(found.is_empty(), "{} cases differ:\n{}", found.len(), found.join("\n"));
}
