//! Backslash escapes, as in `$'…'`, `printf` and `echo -e`.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `$'…'` and a `printf` format.
    C,
    /// `echo -e` and `%b`, where an octal number starts with a zero and quotes aren't escaped.
    Echo,
}

pub fn unescape(text: &str, dialect: Dialect) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    let push = |bytes: &mut Vec<u8>, c: char| bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    while let Some(c) = chars.next() {
        let Some(&escaped) = chars.peek().filter(|_| c == '\\') else {
            push(&mut bytes, c);
            continue;
        };
        if dialect == Dialect::C && escaped.is_digit(8) {
            bytes.extend(number(&mut chars, 8, 3).map(|code| code as u8));
            continue;
        }
        chars.next();
        let decoded = match escaped {
            'a' => Some('\x07'),
            'b' => Some('\x08'),
            'e' | 'E' => Some('\x1b'),
            'f' => Some('\x0c'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'v' => Some('\x0b'),
            '\\' => Some('\\'),
            '\'' | '"' | '?' if dialect == Dialect::C => Some(escaped),
            'c' if dialect == Dialect::C => chars.next().map(|letter| char::from(letter as u8 & 0x1f)),
            'u' => number(&mut chars, 16, 4).and_then(char::from_u32),
            'U' => number(&mut chars, 16, 8).and_then(char::from_u32),
            '0' => {
                bytes.push(number(&mut chars, 8, 3).unwrap_or(0) as u8);
                continue;
            }
            'x' if chars.peek().is_some_and(char::is_ascii_hexdigit) => {
                bytes.extend(number(&mut chars, 16, 2).map(|code| code as u8));
                continue;
            }
            _ => None,
        };
        bytes.extend(decoded.is_none().then_some(b'\\'));
        push(&mut bytes, decoded.unwrap_or(escaped));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn number(chars: &mut Peekable<Chars>, radix: u32, most_digits: usize) -> Option<u32> {
    let digits = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix));
    digits.take(most_digits).reduce(|value, digit| value * radix + digit)
}
