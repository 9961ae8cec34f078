//! A document as Markdown, with mathematics that MathJax and KaTeX both set.

use super::document::{Block, Document, Math, Piece, Prose, Span, width};

/// A line of a formula, by [`width`], which counts subscripts in full.
const LINE: usize = 100;

pub(in crate::emit) fn render(document: &Document) -> String {
    let blocks: Vec<_> = document.blocks.iter().map(block).collect();
    format!("# {}\n\n{}\n", prose(&document.title), blocks.join("\n\n"))
}

fn block(block: &Block) -> String {
    match block {
        Block::Section(title) => format!("## {title}"),
        Block::Paragraph(text) => prose(text),
        Block::Headed(heading, text) => format!("**{}** {}", escaped(heading), prose(text)),
        Block::Formulas(rows) => rows.iter().map(display).collect::<Vec<_>>().join("\n\n"),
        Block::List(items) => {
            items.iter().map(|item| format!("- {}", prose(item))).collect::<Vec<_>>().join("\n")
        }
        Block::Table(rows) => {
            let row = |cells: &Vec<Prose>| {
                format!("| {} |", cells.iter().map(prose).collect::<Vec<_>>().join(" | "))
            };
            let mut lines: Vec<_> = rows.iter().map(row).collect();
            lines.insert(1, format!("|{}", "---|".repeat(rows[0].len())));
            lines.join("\n")
        }
        Block::Theorem(text) => format!("**Theorem.** {}", prose(text)),
        Block::Proof(text) => format!("*Proof.* {} $\\square$", prose(text)),
    }
}

fn display(math: &Math) -> String {
    match &lines(math)[..] {
        [only] => format!("$$\n{}\n$$", shielded(only)),
        lines => {
            let lines: Vec<_> = lines.iter().map(|line| shielded(line)).collect();
            let body = lines.join(" \\\\\n&\\qquad {}");
            format!("$$\n\\begin{{aligned}}\n&{body}\n\\end{{aligned}}\n$$")
        }
    }
}

/// Each line ends at the last of the outermost breaks that leave it at least a third full.
fn lines(math: &Math) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), &math.0[..]);
    while !rest.is_empty() {
        let (mut filled, mut best, mut end) = (0, None, rest.len());
        for (at, piece) in rest.iter().enumerate() {
            match (piece, best) {
                (Piece::Tex(tex), _) => filled += width(tex),
                (Piece::Break(depth), Some((least, _))) if *depth > least => {}
                (Piece::Break(depth), _) if filled > LINE / 3 => best = Some((*depth, at)),
                _ => {}
            }
            if let Some((_, at)) = best.filter(|_| filled > LINE) {
                end = at;
                break;
            }
        }
        lines.push(Math(rest[..end].to_vec()).unbroken());
        rest = &rest[end..];
    }
    lines
}

/// The same TeX without what Markdown would take for an escape, for emphasis, a tag or a link.
fn shielded(tex: &str) -> String {
    let replacements = [
        (r"\_", r"\underline{\ }"),
        (r"\,", r"\thinspace "),
        ("*", r"\ast "),
        ("<", r"\lt "),
        ("[", r"\lbrack "),
        ("]", r"\rbrack "),
        ("}_", "}_ "),
        (")_", ")_ "),
    ];
    let tex = replacements.iter().fold(tex.to_owned(), |tex, (from, to)| tex.replace(from, to));
    tex.trim().into()
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escaped(text),
        Span::Code(text) => code(text),
        Span::Cited(title) => format!("*{title}*"),
        Span::Math(math) => format!("${}$", shielded(&math.unbroken())),
    };
    prose.0.iter().map(span).collect()
}

/// Some viewers look for mathematics and tags before code, so such text is escaped instead.
fn code(text: &str) -> String {
    if text.contains(['`', '$', '<']) || text.trim().is_empty() {
        format!("\"{}\"", escaped(text))
    } else {
        format!("`{text}`")
    }
}

fn escaped(text: &str) -> String {
    let written = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' | '!' | '@' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.chars().map(written).collect()
}
