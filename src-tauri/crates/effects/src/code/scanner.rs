//! A cursor over text, for the small parsers.

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn line(&mut self) -> &'a str {
        self.take_while(|c| c != '\n')
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
    }

    /// The text before `end`, which is skipped too.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    /// The text before a `close` that has no backslash before it. Pairs of `open` and `close` may nest.
    pub fn quoted(&mut self, open: char, close: char) -> Option<&'a str> {
        let (mut escaped, mut depth) = (false, 0_usize);
        let text = self.take_while(|c| {
            let counts = !std::mem::replace(&mut escaped, false);
            escaped = counts && c == '\\';
            if counts && c == close {
                return depth.checked_sub(1).map(|outer| depth = outer).is_some();
            }
            depth += usize::from(counts && c == open);
            true
        });
        self.next().map(|_| text)
    }

    /// Skips a regular expression up to `close`, which is an ordinary character inside `[…]`.
    pub fn pattern(&mut self, close: char) -> Option<()> {
        loop {
            match self.next()? {
                c if c == close => return Some(()),
                '\\' => _ = self.next(),
                '[' => {
                    self.eat("^");
                    self.eat("]");
                    while !self.eat("]") {
                        if self.eat("[:") { self.until(":]").map(drop) } else { self.next().map(drop) }?;
                    }
                }
                _ => {}
            }
        }
    }
}
