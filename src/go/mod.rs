//! The habits of Go's standard library that decide a verdict or shape the server's messages.

pub mod json;
mod quote;

pub use quote::{is_printable, quote, quote_list};
