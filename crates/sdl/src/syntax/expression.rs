//! Expressions. Tightest first: `^`, `* /`, `+ -`, the folds, comparisons, `and`, `or`.

use super::lexer::Token;
use super::{Comparison, Expr, Fold, Kind, Range};
use crate::limits::{NESTING, with_stack};
use crate::{Diagnostic, Result, Span};

/// The tokens of one line, being read.
pub(super) struct Cursor<'a, 'v> {
    pub(super) tokens: Vec<(Token<'a>, Span)>,
    pub(super) at: usize,
    pub(super) depth: usize,
    /// The variables of the enclosing loops, which make `v_y` mean `v#y`.
    pub(super) loops: &'v mut Vec<String>,
}

impl<'a> Cursor<'a, '_> {
    pub(super) fn is_at_end(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// The place of the next token, or of the last.
    pub(super) fn here(&self) -> Span {
        self.tokens.get(self.at).or(self.tokens.last()).map_or_else(Span::default, |token| token.1)
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].1)
    }

    pub(super) fn has(&self, ahead: usize, text: &str) -> bool {
        match self.tokens.get(self.at + ahead) {
            Some((Token::Symbol(symbol), _)) => *symbol == text,
            Some((Token::Word(word, indices), _)) => {
                indices.is_empty()
                    && (*word == text || text == "and" && word.eq_ignore_ascii_case(text))
            }
            _ => false,
        }
    }

    pub(super) fn skip(&mut self, text: &str) -> bool {
        let is_there = self.has(0, text);
        self.at += usize::from(is_there);
        is_there
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let place = if self.is_at_end() { "after this" } else { "here" };
        Diagnostic::error(self.here(), format!("expected {what} {place}"))
    }

    pub(super) fn require(&mut self, text: &str) -> Result<()> {
        if self.skip(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn skip_opener(&mut self) -> bool {
        self.skip("(") || self.skip("{")
    }

    pub(super) fn skip_closer(&mut self) -> bool {
        self.skip(")") || self.skip("}")
    }

    pub(super) fn close(&mut self, opener: Span) -> Result<()> {
        if self.skip_closer() {
            return Ok(());
        }
        let error = self.expected("a closing bracket").label(opener, "for this one");
        Err(if self.is_at_end() {
            error.help("a statement cannot go on in the next line")
        } else {
            error
        })
    }

    pub(super) fn word(&mut self) -> Result<&'a str> {
        match self.tokens.get(self.at) {
            Some(&(Token::Word(word, ref indices), _)) if indices.is_empty() => {
                self.at += 1;
                Ok(word)
            }
            _ => Err(self.expected("a name")),
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.depth >= NESTING {
            return Err(Diagnostic::too_deep(self.here()));
        }
        self.depth += 1;
        let result = with_stack(|| parse(self));
        self.depth -= 1;
        result
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.joined("or", Kind::Or, |cursor| cursor.joined("and", Kind::And, Self::comparison))
    }

    fn joined(
        &mut self,
        separator: &str,
        kind: fn(Vec<Expr>) -> Kind,
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let (start, first) = (self.here(), operand(self)?);
        if !self.has(0, separator) {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.skip(separator) {
            operands.push(operand(self)?);
        }
        Ok(Expr { kind: kind(operands), span: self.since(start) })
    }

    /// One expression, or several between commas as a list.
    pub(super) fn listing(&mut self) -> Result<Expr> {
        self.joined(",", |members| Kind::Call("list".into(), members), Self::expression)
    }

    fn comparison(&mut self) -> Result<Expr> {
        let (start, left) = (self.here(), self.sum()?);
        let Some((comparison, _)) =
            Comparison::SYMBOLS.into_iter().find(|(_, text)| self.skip(text))
        else {
            return Ok(left);
        };
        let kind = Kind::Compare(comparison, Box::new([left, self.sum()?]));
        Ok(Expr { kind, span: self.since(start) })
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain(["+", "-"], Kind::Sum, |cursor| {
            cursor.chain(["*", "/"], Kind::Product, Self::power)
        })
    }

    fn chain(
        &mut self,
        [direct, inverse]: [&str; 2],
        kind: fn(Vec<(bool, Expr)>) -> Kind,
        operand: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let (start, mut links) = (self.here(), vec![(false, operand(self)?)]);
        while self.has(0, direct) || self.has(0, inverse) {
            let is_inverse = self.has(0, inverse);
            self.at += 1;
            links.push((is_inverse, operand(self)?));
        }
        Ok(if links.len() == 1 {
            links.remove(0).1
        } else {
            Expr { kind: kind(links), span: self.since(start) }
        })
    }

    fn power(&mut self) -> Result<Expr> {
        let (start, base) = (self.here(), self.atom()?);
        if !self.skip("^") {
            return Ok(base);
        }
        let kind = Kind::Power(Box::new([base, self.nested(Self::power)?]));
        Ok(Expr { kind, span: self.since(start) })
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.here();
        if self.skip_opener() {
            let inner = self.nested(Self::expression)?;
            return self.close(start).map(|()| inner);
        }
        let Some((token, _)) = self.tokens.get(self.at).cloned() else {
            return Err(self.expected("a value"));
        };
        self.at += 1;
        let kind = match token {
            Token::Integer(value) => Kind::Integer(value),
            Token::Text(text) => Kind::Text(text.into()),
            Token::Symbol("-") => Kind::Negate(Box::new(self.nested(Self::atom)?)),
            Token::Symbol(symbol) => {
                let error = Diagnostic::error(start, "expected a value here");
                return Err(if symbol == "*" {
                    error.help("a power is written with `^`")
                } else {
                    error
                });
            }
            Token::Word(name, indices)
                if indices.is_empty() && (self.has(0, "(") || self.has(0, "{")) =>
            {
                return self.nested(|cursor| cursor.call(name, start));
            }
            Token::Word(name, indices) => self.name(name, indices, start),
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn name(&self, mut name: &str, mut indices: Vec<Expr>, span: Span) -> Kind {
        while let Some((stem, suffix)) = name.rsplit_once('_')
            && !stem.is_empty()
            && indices.len() < NESTING
            && self.loops.iter().any(|variable| variable == suffix)
        {
            indices.insert(0, Expr::name(suffix, span));
            name = stem;
        }
        Kind::Name(name.into(), indices)
    }

    /// `{variable := start, end}`.
    pub(super) fn range(&mut self) -> Result<Range> {
        let opener = self.here();
        self.skip_opener();
        let variable = self.word()?.into();
        self.require(":=")?;
        let start = self.sum()?;
        if !self.skip(",") {
            return Err(self.expected("`,` and the loop's end").help("every loop needs a bound"));
        }
        let end = self.sum()?;
        self.close(opener).map(|()| Range { variable, start, end })
    }

    fn call(&mut self, name: &str, start: Span) -> Result<Expr> {
        if let Some((fold, _, link)) = Fold::WORDS.into_iter().find(|(_, word, _)| *word == name)
            && self.has(2, ":=")
        {
            let range = self.range()?;
            self.require(link)?;
            self.loops.push(range.variable.clone());
            let body = if fold == Fold::All { self.comparison() } else { self.sum() }?;
            self.loops.pop();
            let kind = Kind::Fold(fold, Box::new(range), Box::new(body));
            return Ok(Expr { kind, span: self.since(start) });
        }
        let (opener, mut arguments) = (self.here(), Vec::new());
        self.skip_opener();
        if !self.skip_closer() {
            while arguments.is_empty() || self.skip(",") {
                let concatenation = |parts| Kind::Call("concat".into(), parts);
                arguments.push(self.joined("|", concatenation, Self::expression)?);
            }
            self.close(opener)?;
        }
        Ok(Expr::call(name, arguments, self.since(start)))
    }
}
