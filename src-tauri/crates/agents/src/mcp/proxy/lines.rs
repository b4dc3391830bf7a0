//! MCP's framing on a pipe: one message a line.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most that either side may send as one message.
pub const MAX_LINE_BYTES: usize = 128 << 20;

pub enum Line {
    /// With its line break, unless the input ended first.
    Whole(Vec<u8>),
    /// Only its start is kept.
    TooLong(Vec<u8>),
}

/// Ends where the input ends or breaks.
pub fn lines(input: impl Read, limit: usize) -> impl Iterator<Item = Line> {
    let mut input = BufReader::with_capacity(1 << 18, input);
    std::iter::from_fn(move || {
        let (mut line, mut too_long) = (Vec::new(), false);
        loop {
            let available = match input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.ok()?,
            };
            let end = memchr::memchr(b'\n', available);
            let taken = end.map_or(available.len(), |end| end + 1);
            too_long |= line.len() + taken > limit;
            if !too_long {
                line.extend_from_slice(&available[..taken]);
            }
            input.consume(taken);
            if end.is_some() || taken == 0 {
                return if too_long {
                    Some(Line::TooLong(line))
                } else {
                    (!line.is_empty()).then_some(Line::Whole(line))
                };
            }
        }
    })
}

/// One side's input, which several threads write whole lines to.
pub struct Outlet(Mutex<Option<Box<dyn Write + Send>>>);

pub struct Turn<'a>(MutexGuard<'a, Option<Box<dyn Write + Send>>>);

impl Outlet {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self(Mutex::new(Some(Box::new(output))))
    }

    /// Nobody else writes until the turn is dropped.
    pub fn turn(&self) -> Turn<'_> {
        Turn(self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn send(&self, line: &[u8]) {
        self.turn().send(line);
    }

    pub fn close(&self) {
        *self.turn().0 = None;
    }
}

impl Turn<'_> {
    /// A side that has stopped reading has gone, which its own output shows.
    pub fn send(&mut self, line: &[u8]) {
        if let Some(output) = self.0.as_mut()
            && output.write_all(line).and_then(|()| output.flush()).is_err()
        {
            *self.0 = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_over_the_limit_costs_only_itself() {
        let read: Vec<_> = lines(&b"1234567\n12345678\n\r\nlast"[..], 8)
            .map(|line| match line {
                Line::Whole(line) => Some(String::from_utf8(line).unwrap()),
                Line::TooLong(_) => None,
            })
            .collect();
        assert_eq!(read, [Some("1234567\n".into()), None, Some("\r\n".into()), Some("last".into())]);
    }
}
