//! A proof apart from its format.

/// The characters that are shown of a user's text.
const LONGEST_TEXT: usize = 1000;

/// The TeX of a formula, with the places where a line may end.
#[derive(Clone, Default)]
pub(super) struct Math(pub(super) Vec<Piece>);

#[derive(Clone)]
pub(super) enum Piece {
    Tex(String),
    /// With how many brackets are open there.
    Break(usize),
}

impl Math {
    pub(super) fn tex(mut self, tex: impl Into<String>) -> Self {
        self.0.push(Piece::Tex(tex.into()));
        self
    }

    pub(super) fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn may_break(mut self) -> Self {
        self.0.push(Piece::Break(0));
        self
    }

    /// The same, where a break is a worse choice than one outside it.
    pub(super) fn nested(mut self) -> Self {
        for piece in &mut self.0 {
            if let Piece::Break(depth) = piece {
                *depth += 1;
            }
        }
        self
    }

    pub(super) fn starts_with(&self, is_wanted: fn(&str) -> bool) -> bool {
        matches!(self.0.first(), Some(Piece::Tex(tex)) if is_wanted(tex))
    }

    pub(super) fn unbroken(&self) -> String {
        self.0.iter().map(|piece| if let Piece::Tex(tex) = piece { tex } else { "" }).collect()
    }
}

impl<T: Into<String>> From<T> for Math {
    fn from(tex: T) -> Self {
        Self::default().tex(tex)
    }
}

/// Roughly how many letters wide some TeX is set.
pub(super) fn width(tex: &str) -> usize {
    let mut is_in_command = false;
    let is_seen = |&character: &char| {
        let is_name = is_in_command && character.is_ascii_alphabetic();
        is_in_command = is_name || character == '\\';
        !is_name && !matches!(character, '{' | '}' | '^' | '_' | ' ')
    };
    tex.chars().filter(is_seen).count()
}

pub(super) enum Span {
    /// Any text. The format escapes it.
    Text(String),
    /// The same, to be shown letter for letter. It is printable ASCII.
    Code(String),
    /// The title of a work.
    Cited(&'static str),
    Math(Math),
}

/// Running text.
#[derive(Default)]
pub(super) struct Prose(pub(super) Vec<Span>);

impl Prose {
    /// Adds the proof's own words, with TeX between dollar signs. Never a user's.
    pub(super) fn words(mut self, words: &str) -> Self {
        for (part, is_math) in words.split('$').zip([false, true].into_iter().cycle()) {
            self.0.push(if is_math { Span::Math(part.into()) } else { Span::Text(part.into()) });
        }
        self
    }

    pub(super) fn text(mut self, text: &str) -> Self {
        self.0.push(Span::Text(printable(text)));
        self
    }

    pub(super) fn code(mut self, text: &str) -> Self {
        self.0.push(Span::Code(printable(text)));
        self
    }

    pub(super) fn cited(mut self, title: &'static str) -> Self {
        self.0.push(Span::Cited(title));
        self
    }

    pub(super) fn math(mut self, math: Math) -> Self {
        self.0.push(Span::Math(math));
        self
    }
}

pub(super) fn words(words: &str) -> Prose {
    Prose::default().words(words)
}

/// The basic fonts of TeX have little beyond ASCII, so the rest is written as `\u{e9}`.
fn printable(text: &str) -> String {
    let written = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => character.escape_unicode().to_string(),
    };
    let rest = if text.chars().nth(LONGEST_TEXT).is_some() { "..." } else { "" };
    text.chars().take(LONGEST_TEXT).map(written).chain([rest.into()]).collect()
}

pub(super) enum Block {
    Section(&'static str),
    Paragraph(Prose),
    /// A paragraph that starts with a heading.
    Headed(String, Prose),
    /// One below the other.
    Formulas(Vec<Math>),
    List(Vec<Prose>),
    /// The first row is the header. Only the first column may be long.
    Table(Vec<Vec<Prose>>),
    Theorem(Prose),
    Proof(Prose),
}

pub(in crate::emit) struct Document {
    pub(super) title: Prose,
    pub(super) blocks: Vec<Block>,
}
