//! Lines, statements and the blocks between `BEGIN` and `END`.

use super::expression::Cursor;
use super::{Expr, File, Function, Kind, Range, Statement, Word, lexer};
use crate::limits::{NESTING, with_stack};
use crate::{Diagnostic, Result, Span};

const BLOCKS: [&str; 14] = [
    "types",
    "count",
    "precompute",
    "latex",
    "if",
    "for",
    "forinner",
    "forall",
    "functypes",
    "constant",
    "public",
    "signature",
    "message",
    "transform",
];

enum Line {
    Begin(Word),
    End(Word),
    Text(Span),
}

/// What a line of text holds.
enum Item {
    Statement(Statement),
    If(Expr),
    ElseIf(Expr),
    Else,
    For(Range),
    ForAll(String, Expr),
}

/// Why a run of statements ended.
enum Ending {
    End,
    ElseIf(Expr),
    Else(Span),
}

struct Parser<'a> {
    source: &'a str,
    lines: std::vec::IntoIter<Line>,
    loops: Vec<String>,
    depth: usize,
    file: File,
    warnings: &'a mut Vec<Diagnostic>,
}

pub(crate) fn parse(source: &str, warnings: &mut Vec<Diagnostic>) -> Result<File> {
    let lines =
        source.split('\n').filter_map(|text| line(source, text)).collect::<Vec<_>>().into_iter();
    let mut parser =
        Parser { source, lines, loops: Vec::new(), depth: 0, file: File::default(), warnings };
    let top = parser.body(None)?;
    Ok(File { top, ..parser.file })
}

/// The place of `part`, which is a slice of `source`.
fn place(source: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    Span { start, end: start + part.len() }
}

fn without_comment(text: &str) -> &str {
    let starts_comment =
        |at: &usize| text[..*at].chars().next_back().is_none_or(char::is_whitespace);
    text[..text.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(text.len())]
        .trim()
}

fn line(source: &str, text: &str) -> Option<Line> {
    let text = Some(text.trim()).filter(|text| !text.is_empty() && !text.starts_with('#'))?;
    let span = place(source, text);
    let Some((keyword, name)) = without_comment(text).split_once("::") else {
        return Some(Line::Text(span));
    };
    let name = Word { text: name.split(':').map(str::trim).collect::<Vec<_>>().join(":"), span };
    Some(match keyword.trim().to_ascii_lowercase().as_str() {
        "begin" => Line::Begin(name),
        "end" => Line::End(name),
        _ => Line::Text(span),
    })
}

impl Parser<'_> {
    /// The next line of a block, or none at its end.
    fn next(&mut self, block: Option<&Word>) -> Result<Option<Line>> {
        match (self.lines.next(), block) {
            (None, None) => Ok(None),
            (None, Some(block)) => Err(Diagnostic::error(block.span, "this block never ends")
                .help(format!("add `END :: {}`", block.text))),
            (Some(Line::End(end)), Some(block)) if end.text == block.text => Ok(None),
            (Some(Line::End(end)), Some(block)) => {
                Err(Diagnostic::error(end.span, format!("expected `END :: {}` here", block.text))
                    .label(block.span, "for this block"))
            }
            (Some(Line::End(end)), None) => Err(Diagnostic::error(end.span, "this ends no block")),
            (line, _) => Ok(line),
        }
    }

    fn body(&mut self, block: Option<&Word>) -> Result<Vec<Statement>> {
        match self.statements(block)? {
            (statements, Ending::End) => Ok(statements),
            (_, Ending::ElseIf(Expr { span, .. }) | Ending::Else(span)) => {
                Err(Diagnostic::error(span, "this has no `if` before it"))
            }
        }
    }

    fn statements(&mut self, block: Option<&Word>) -> Result<(Vec<Statement>, Ending)> {
        let mut statements = Vec::new();
        while let Some(line) = self.next(block)? {
            let span = match line {
                Line::Text(span) => span,
                Line::Begin(name) | Line::End(name) => {
                    statements.extend(self.block(name, block.is_none())?);
                    continue;
                }
            };
            let span = if block.is_none() { self.after_name(span) } else { span };
            for item in self.items(span)? {
                match item {
                    Item::Statement(statement) => statements.push(statement),
                    Item::ElseIf(condition) => return Ok((statements, Ending::ElseIf(condition))),
                    Item::Else => return Ok((statements, Ending::Else(span))),
                    _ => {
                        return Err(Diagnostic::error(span, "this must be the first line of its block")
                            .help("put `BEGIN :: if` or `BEGIN :: for` before it, and `END` after its body"));
                    }
                }
            }
        }
        Ok((statements, Ending::End))
    }

    /// A scheme's name is not an expression: it may have dashes, and start with a digit.
    fn after_name(&mut self, span: Span) -> Span {
        let text = without_comment(&self.source[span.start..span.end]);
        let first = text.split(';').next().unwrap_or_default();
        let Some((_, name)) = first.split_once(":=").filter(|(key, _)| key.trim() == "name") else {
            return span;
        };
        self.file.name = Some(Word { text: name.trim().into(), span });
        Span { start: span.start + first.len(), ..span }
    }

    fn deeper<T>(&mut self, span: Span, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == NESTING {
            return Err(Diagnostic::too_deep(span));
        }
        self.depth += 1;
        let result = with_stack(|| parse(self));
        self.depth -= 1;
        result
    }

    fn block(&mut self, name: Word, is_outermost: bool) -> Result<Option<Statement>> {
        if matches!(&*name.text, "if" | "for" | "forinner" | "forall") {
            return self.deeper(name.span, |parser| parser.control(&name)).map(Some);
        }
        if !BLOCKS.contains(&&*name.text) && !name.text.starts_with("func:") {
            let error = Diagnostic::error(name.span, "there is no such kind of block");
            return Err(error.suggest(
                &name.text,
                BLOCKS,
                "a function's block is named `func:NAME`",
            ));
        }
        if !is_outermost {
            return Err(Diagnostic::error(name.span, "this block cannot stand inside another")
                .help("an `END` line is missing before it"));
        }
        self.section(name)
    }

    fn section(&mut self, name: Word) -> Result<Option<Statement>> {
        if matches!(&*name.text, "latex" | "transform" | "functypes") {
            while let Some(line) = self.next(Some(&name))? {
                if let (Line::Text(span), "latex") = (line, &*name.text)
                    && let Some((key, tex)) = self.source[span.start..span.end].split_once(":=")
                {
                    let key = Word { text: key.trim().replace('?', ""), span };
                    self.file.latex.push((key, without_comment(tex).into()));
                }
            }
            return Ok(None);
        }
        let body = self.body(Some(&name))?;
        match &*name.text {
            "types" => self.file.types.extend(body),
            "count" => self.file.count.extend(body),
            "precompute" => self.file.precompute.extend(body),
            role if BLOCKS.contains(&role) => {
                let names =
                    body.iter().flat_map(|statement| statement.parts().0[0].members().to_vec());
                let list = Expr::call("list", names.collect(), name.span);
                return Ok(Some(Statement::Assign(Expr::name(role, name.span), list)));
            }
            _ => self.file.functions.push(function(name, body)?),
        }
        Ok(None)
    }

    fn control(&mut self, name: &Word) -> Result<Statement> {
        let mut items = match self.next(Some(name))? {
            Some(Line::Text(span)) => self.items(span)?,
            _ => Vec::new(),
        };
        let mut looping = |variable: &str| {
            self.loops.push(variable.into());
            self.body(Some(name)).inspect(|_| drop(self.loops.pop()))
        };
        match (items.pop().filter(|_| items.is_empty()), &*name.text) {
            (Some(Item::If(condition)), "if") => self.branches(name, condition),
            (Some(Item::For(range)), "for" | "forinner") => {
                looping(&range.variable).map(|body| Statement::For(range, body))
            }
            (Some(Item::ForAll(variable, list)), "forall") => {
                looping(&variable).map(|body| Statement::ForAll(variable, list, body))
            }
            (_, kind) => {
                let header = match kind {
                    "if" => "if {condition}",
                    "forall" => "forall{item := list}",
                    _ => "for{i := start, end}",
                };
                Err(Diagnostic::error(name.span, format!("this block must start with `{header}`")))
            }
        }
    }

    fn branches(&mut self, name: &Word, condition: Expr) -> Result<Statement> {
        let (then, ending) = self.statements(Some(name))?;
        let otherwise = match ending {
            Ending::End => Vec::new(),
            Ending::Else(_) => self.body(Some(name))?,
            Ending::ElseIf(next) => {
                vec![self.deeper(next.span, |parser| parser.branches(name, next))?]
            }
        };
        Ok(Statement::If(condition, then, otherwise))
    }

    fn items(&mut self, line: Span) -> Result<Vec<Item>> {
        let tokens = lexer::tokens(self.source, line)?;
        let mut cursor = Cursor { tokens, at: 0, depth: self.depth, loops: &mut self.loops };
        let mut items = Vec::new();
        while !cursor.is_at_end() {
            if !cursor.skip("NOP") && !cursor.has(0, ";") {
                items.push(item(&mut cursor)?);
            }
            let (surplus, before) = (cursor.here(), cursor.at);
            while cursor.skip_closer() {}
            if cursor.at > before && !cursor.is_at_end() {
                return Err(Diagnostic::error(surplus, "this bracket closes nothing"));
            } else if cursor.at > before {
                self.warnings.push(Diagnostic::warning(
                    surplus,
                    "this bracket closes nothing, and is ignored",
                ));
            } else if !cursor.is_at_end() && !cursor.skip(";") {
                return Err(cursor
                    .expected("the end of the statement")
                    .help("is an operator missing?"));
            }
        }
        if items.len() > 1 && !items.iter().all(|item| matches!(item, Item::Statement(_))) {
            return Err(Diagnostic::error(
                line,
                "`if`, `else` and `for` each need a line of their own",
            ));
        }
        Ok(items)
    }
}

fn item(cursor: &mut Cursor<'_, '_>) -> Result<Item> {
    if cursor.skip("if") {
        return cursor.expression().map(Item::If);
    } else if cursor.skip("elseif") {
        return cursor.expression().map(Item::ElseIf);
    } else if cursor.skip("else") {
        return Ok(Item::Else);
    } else if cursor.skip("for") || cursor.skip("forinner") {
        return cursor.range().map(Item::For);
    } else if cursor.skip("forall") {
        let opener = cursor.here();
        cursor.skip_opener();
        let variable = cursor.word()?.into();
        cursor.require(":=")?;
        let list = cursor.expression()?;
        return cursor.close(opener).map(|()| Item::ForAll(variable, list));
    } else if cursor.has(0, "while") && !cursor.has(1, ":=") {
        return Err(Diagnostic::error(cursor.here(), "SDL has no unbounded loops")
            .help("use `for{i := start, end}` with bounds that are known when compiling"));
    }
    let target = cursor.listing()?;
    if !cursor.skip(":=") {
        return Ok(Item::Statement(Statement::Effect(target)));
    }
    if target.as_name().is_none() {
        return Err(Diagnostic::error(target.span, "only a name can be assigned to"));
    }
    let value = cursor.listing()?;
    Ok(Item::Statement(match (target.as_word(), value.arguments_of("expand")) {
        (Some("output" | "return"), _) => Statement::Output(value),
        (_, Some(names)) => Statement::Expand(target, words(names)?),
        _ => Statement::Assign(target, value),
    }))
}

fn words(names: &[Expr]) -> Result<Vec<Word>> {
    let word = |name: &Expr| match name.as_word() {
        Some(text) => Ok(Word { text: text.into(), span: name.span }),
        None => Err(Diagnostic::error(name.span, "expected a plain name here")),
    };
    names.iter().map(word).collect()
}

fn function(block: Word, mut body: Vec<Statement>) -> Result<Function> {
    let is_input = |statement: &Statement| matches!(statement, Statement::Assign(Expr { kind: Kind::Name(name, _), .. }, _) if name == "input");
    let mut parameters = match body.iter().position(is_input).map(|at| body.remove(at)) {
        Some(Statement::Assign(_, names)) => words(names.members())?,
        _ => Vec::new(),
    };
    parameters.retain(|parameter| parameter.text != "None");
    let name = Word { text: block.text["func:".len()..].into(), span: block.span };
    Ok(Function { name, parameters, body })
}
