//! `render`, `test`, `diff`, `whoami --tokens`, and the commands that need no input.

mod bulk;
mod diff;
mod render;
mod standalone;
mod suite;
