//! A document as LaTeX, for the packages that every installation has.

use super::document::{Block, Document, Math, Piece, Prose, Span, width};

/// A formula is set as a ragged paragraph, so TeX, which knows the widths, chooses among its breaks.
const PREAMBLE: &str = r"\documentclass[10pt]{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem*{batchtheorem}{Theorem}
% \brk{n} allows a line break within n brackets.
\newcommand{\brk}[1]{\penalty\numexpr 20+40*#1\relax}
\newcommand{\formula}[1]{\item$\displaystyle #1$}
\newenvironment{formulas}
  {\begin{list}{}{\leftmargin=4em \itemindent=-2em \topsep=3pt plus 1pt minus 1pt \partopsep=0pt \itemsep=3pt
     \parsep=0pt \csname @beginparpenalty\endcsname=10000 }%
   \raggedright \lineskiplimit=4pt \lineskip=4pt \binoppenalty=10000 \relpenalty=10000
   \interlinepenalty=5000 }
  {\end{list}}
\renewcommand{\labelitemi}{$\bullet$}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt plus 1pt minus 1pt}
\setlength{\topskip}{10pt plus 40pt}
\setlength{\emergencystretch}{6em}
\begin{document}
";

/// The bytes after which a line of the source ends at the next break.
const SOURCE_LINE: usize = 60;
/// A wider cell gets a column in which lines can break.
const WIDEST_CELL: usize = 40;
/// A word of more letters may be cut anywhere.
const LONGEST_WORD: usize = 34;

pub(in crate::emit) fn render(document: &Document) -> String {
    let title = prose(&document.title);
    let blocks: Vec<_> = document.blocks.iter().map(block).collect();
    format!(
        "{PREAMBLE}\n\\begin{{center}}\\Large\\bfseries\n{title}\n\\end{{center}}\n\n{}\n\n\\end{{document}}\n",
        blocks.join("\n\n")
    )
}

fn environment(name: &str, lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| line + "\n").collect();
    format!("\\begin{{{name}}}\n{lines}\\end{{{name}}}")
}

fn block(block: &Block) -> String {
    match block {
        Block::Section(title) => format!("\\subsection*{{{title}}}"),
        Block::Paragraph(text) => prose(text),
        Block::Headed(heading, text) => format!("\\textbf{{{}}} {}", escaped(heading), prose(text)),
        Block::Formulas(rows) => {
            environment("formulas", rows.iter().map(|row| format!("\\formula{{{}}}", math(row))))
        }
        Block::List(items) => {
            let items = items.iter().map(|item| format!("\\item {}", prose(item)));
            let spacing = r"\raggedright\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}";
            environment("itemize", [spacing.into()].into_iter().chain(items))
        }
        Block::Table(rows) => {
            format!("\\smallskip{{\\centering\n{}\\par}}\\smallskip", table(rows))
        }
        Block::Theorem(text) => environment("batchtheorem", [prose(text)]),
        Block::Proof(text) => environment("proof", [prose(text)]),
    }
}

fn table(rows: &[Vec<Prose>]) -> String {
    let row = |cells: &Vec<Prose>| {
        let cells: Vec<_> = cells.iter().map(prose).collect();
        format!("\\raggedright {} \\\\\n", cells.join(" & "))
    };
    let (header, body) = (row(&rows[0]), rows[1..].iter().map(row).collect::<String>());
    let is_wide =
        |span: &Span| matches!(span, Span::Math(math) if width(&math.unbroken()) > WIDEST_CELL);
    let first = if rows.iter().flat_map(|cells| &cells[0].0).any(is_wide) {
        r"p{0.45\linewidth}"
    } else {
        "l"
    };
    let columns = first.to_owned() + &"l".repeat(rows[0].len() - 1);
    format!(
        "\\renewcommand{{\\arraystretch}}{{1.2}}\n\\begin{{tabular}}{{{columns}}}\n\
         \\hline\n{header}\\hline\n{body}\\hline\n\\end{{tabular}}"
    )
}

fn math(math: &Math) -> String {
    let (mut source, mut line_start) = (String::new(), 0);
    for piece in &math.0 {
        match piece {
            Piece::Tex(tex) => source += tex,
            Piece::Break(depth) => {
                source += &format!("\\brk{{{depth}}}");
                if source.len() - line_start > SOURCE_LINE {
                    line_start = source.len();
                    source += "\n  ";
                }
            }
        }
    }
    source
}

fn prose(prose: &Prose) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) => escaped(text),
        Span::Code(text) => format!("\\texttt{{{}}}", each_escaped(text, in_typewriter)),
        Span::Cited(title) => format!("\\emph{{{title}}}"),
        Span::Math(formula) => format!("${}$", math(formula)),
    };
    prose.0.iter().map(span).collect()
}

fn in_typewriter(character: char) -> String {
    match character {
        ' ' => r"\ ".into(),
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | '`' => {
            format!("\\symbol{{{}}}", u32::from(character))
        }
        _ => character.into(),
    }
}

/// The roman font has other signs in the places of these.
fn escaped(text: &str) -> String {
    each_escaped(text, |character| match character {
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | '`' | '<' | '>' | '|'
        | '"' => {
            format!("\\texttt{{{}}}", in_typewriter(character))
        }
        _ => character.into(),
    })
}

fn each_escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let word = |word: &str| {
        let characters: Vec<_> = word.chars().map(&escape).collect();
        characters.join(if word.len() > LONGEST_WORD { r"\allowbreak{}" } else { "" })
    };
    text.split_inclusive(' ').map(word).collect()
}
