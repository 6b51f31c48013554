//! Hostile and huge inputs, providers that misbehave, and what must never be printed.

mod limits;
mod properties;
mod providers;
mod vantage;
