//! Holds actions until they are answered, and keeps the history.

pub mod api;
