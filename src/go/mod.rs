//! The habits of Go's standard library that decide a verdict or shape the server's messages.

mod boolean;
pub mod float;
pub mod json;
pub mod names;
pub mod quantity;
mod quote;
pub mod regexp;
pub mod time;
pub mod url;

pub use boolean::parse_bool;
pub use names::domain_prefixed_path_errors;
pub use quote::{is_printable, quote, quote_list};
