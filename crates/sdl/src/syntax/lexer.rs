//! The tokens of one line.

use super::{Expr, Kind};
use crate::limits::{INTEGER_BITS, NESTING, WORD_BYTES};
use crate::{Diagnostic, Result, Span};

/// The longer ones first.
const SYMBOLS: [&str; 20] = [
    ":=", "::", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "^", ",", ";", "|", "(", ")",
    "{", "}",
];

#[derive(Clone, Debug)]
pub(super) enum Token<'a> {
    /// With its indices.
    Word(&'a str, Vec<Expr>),
    Integer(i128),
    Text(&'a str),
    Symbol(&'static str),
}

struct Lexer<'a> {
    /// The source up to the end of the line.
    text: &'a str,
    at: usize,
}

pub(super) fn tokens(source: &str, line: Span) -> Result<Vec<(Token<'_>, Span)>> {
    let (mut lexer, mut tokens) = (Lexer { text: &source[..line.end], at: line.start }, Vec::new());
    loop {
        lexer.take(char::is_whitespace);
        let start = lexer.at;
        match lexer.rest().chars().next() {
            None | Some('#') => return Ok(tokens),
            Some(first) => tokens.push((lexer.token(first)?, lexer.since(start))),
        }
        if lexer.at - start > WORD_BYTES {
            let start = Span { start, end: start + 1 };
            return Err(Diagnostic::error(
                start,
                format!("this name or text is past the limit of {WORD_BYTES} bytes"),
            ));
        }
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '\\')
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    fn token(&mut self, first: char) -> Result<Token<'a>> {
        let start = self.at;
        if first.is_ascii_digit() {
            return self.integer().map(Token::Integer);
        }
        if is_in_word(first) {
            let (name, mut indices) = (self.take(is_in_word), Vec::new());
            while self.skip("#") {
                if indices.len() == NESTING {
                    return Err(Diagnostic::too_deep(self.since(start)));
                }
                indices.push(self.index()?);
            }
            return Ok(Token::Word(name, indices));
        }
        if self.skip("'") {
            let text = self.take(|character| character != '\'');
            let unclosed = Diagnostic::error(self.since(start), "this text has no closing quote");
            return if self.skip("'") { Ok(Token::Text(text)) } else { Err(unclosed) };
        }
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.skip(symbol)) {
            return Ok(Token::Symbol(symbol));
        }
        let span = Span { start, end: start + first.len_utf8() };
        let error =
            Diagnostic::error(span, format!("`{}` is not part of SDL", first.escape_default()));
        Err(match first {
            '[' | ']' => error.help("element `i` of a list `v` is `v#i`"),
            '=' | ':' => error.help("`:=` assigns, and `==` compares"),
            '"' => error.help("text stands in single quotes"),
            '&' => error.help("`and` joins conditions"),
            _ => error,
        })
    }

    fn integer(&mut self) -> Result<i128> {
        let (start, digits) = (self.at, self.take(is_in_word));
        if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            let error = Diagnostic::error(self.since(start), "this is neither a number nor a name");
            return Err(error.help("numbers are decimal, and a product needs its `*`"));
        }
        digits.parse().ok().filter(|value| value >> INTEGER_BITS == 0).ok_or_else(|| {
            let message = format!("this number is past the limit of {INTEGER_BITS} bits");
            Diagnostic::error(self.since(start), message)
        })
    }

    /// A sum or difference with no spaces, and perhaps a `?` after it.
    fn index(&mut self) -> Result<Expr> {
        let (first, mut terms, mut is_subtracted) = (self.at, Vec::new(), false);
        loop {
            let start = self.at;
            let kind = match self.rest().chars().next() {
                Some('0'..='9') => Kind::Integer(self.integer()?),
                Some(letter) if is_in_word(letter) => {
                    Kind::Name(self.take(is_in_word).into(), Vec::new())
                }
                _ => {
                    let error =
                        Diagnostic::error(self.since(start - 1), "an index is missing after `#`");
                    return Err(error.help("a comment needs a space before its `#`"));
                }
            };
            terms.push((is_subtracted, Expr { kind, span: self.since(start) }));
            if !self
                .rest()
                .strip_prefix(['+', '-'])
                .is_some_and(|rest| rest.starts_with(is_in_word))
            {
                break;
            }
            is_subtracted = self.rest().starts_with('-');
            self.at += 1;
        }
        let span = self.since(first);
        self.skip("?");
        Ok(if terms.len() == 1 { terms.remove(0).1 } else { Expr { kind: Kind::Sum(terms), span } })
    }
}
