//! Looks into repositories with libgit2, which runs no hook, filter or other configured helper.

mod line;

pub use line::PushLine;
