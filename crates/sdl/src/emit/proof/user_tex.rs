//! The `latex` block. Its TeX is parsed and written anew, so only harmless mathematics gets through.

use std::collections::HashMap;

use super::symbol::{GREEK, Symbol};
use crate::Description;

/// Commands that take one argument.
const DECORATIONS: &str = "hat widehat tilde widetilde bar overline underline vec dot ddot check \
    breve acute grave mathit mathrm mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol";
/// Commands that take none, besides the letters.
const SIGNS: &str = "prime ast star dagger ddagger circ bullet bot top infty ldots lceil rceil \
    lfloor rfloor langle rangle lg log ln cdot times oplus otimes";
/// What makes a symbol a compound, which needs brackets.
const OPERATORS: [&str; 8] = ["+", "-", "/", ",", r"\cdot", r"\times", r"\oplus", r"\otimes"];
/// The bytes of a symbol's TeX. This also bounds how deep it nests.
const LONGEST: usize = 64;

/// The symbols that a file gives.
#[derive(Default)]
pub(super) struct Given {
    /// By the name of a variable, or of an element that stands apart from its list, as `v#1`.
    pub(super) symbols: HashMap<String, Symbol>,
}

impl Given {
    /// `v#1 := w_1` gives the whole list the symbol `w`, unless it has another.
    pub(super) fn of(scheme: &Description) -> Self {
        let parsed = scheme.latex.iter().filter_map(|(key, tex)| Some((key, parse(tex)?)));
        let (elements, whole): (Vec<_>, Vec<_>) = parsed.partition(|(key, _)| key.contains('#'));
        let mut symbols: HashMap<_, _> =
            whole.into_iter().map(|(key, symbol)| (key.clone(), symbol)).collect();
        for (key, symbol) in elements {
            let (list, indices) = key.split_once('#').unwrap_or_default();
            let of_list = Symbol { below: None, ..symbol.clone() };
            if symbol.below != Some(indices.replace('#', ","))
                || *symbols.entry(list.into()).or_insert_with(|| of_list.clone()) != of_list
            {
                symbols.insert(key.clone(), symbol);
            }
        }
        Self { symbols }
    }
}

fn parse(tex: &str) -> Option<Symbol> {
    let mut parser = Parser { rest: Some(tex).filter(|tex| tex.len() <= LONGEST)? };
    let mut atoms = parser.sequence().filter(|_| parser.rest.is_empty())?;
    // `s_\gamma1` is meant as one subscript.
    if let [Symbol { below: Some(below), .. }, digits @ ..] = &mut atoms[..]
        && digits.iter().all(|digit| digit.with([]).bytes().all(|byte| byte.is_ascii_digit()))
    {
        *below += &written(digits);
        atoms.truncate(1);
    }
    let is_compound = atoms.iter().any(|atom| OPERATORS.contains(&&*atom.stem));
    match atoms.len() {
        0 => None,
        _ if is_compound => Some(Symbol::plain(format!("({})", written(&atoms)))),
        1 => atoms.pop(),
        _ => Some(Symbol::plain(grouped(&atoms))),
    }
}

fn written(atoms: &[Symbol]) -> String {
    let mut tex = String::new();
    for atom in atoms {
        // A letter must not lengthen the command before it.
        let last_word = tex.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        if last_word.ends_with('\\') {
            tex.push(' ');
        }
        tex += &atom.with([]);
    }
    tex
}

/// TeX drops the braces around a lone accent, whose scripts would then meet the group's.
fn grouped(atoms: &[Symbol]) -> String {
    let is_exposed =
        matches!(atoms, [only] if only.stem.contains('{') && only.with([]) != only.stem);
    format!("{{{}{}}}", written(atoms), if is_exposed { "{}" } else { "" })
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn skip(&mut self, sign: char) -> bool {
        while let Some(rest) =
            [" ", r"\ ", r"\,"].iter().find_map(|gap| self.rest.strip_prefix(gap))
        {
            self.rest = rest;
        }
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Up to the end, or to a closing brace.
    fn sequence(&mut self) -> Option<Vec<Symbol>> {
        let mut atoms = Vec::new();
        self.rest = self.rest.trim_start();
        while !self.rest.is_empty() && !self.rest.starts_with('}') {
            atoms.push(self.scripted()?);
        }
        Some(atoms)
    }

    fn scripted(&mut self) -> Option<Symbol> {
        let mut symbol = Symbol::plain(self.atom()?);
        loop {
            let is_doubled = if self.skip('_') {
                symbol.below.replace(written(&self.argument()?)).is_some()
            } else if self.skip('^') {
                symbol.above.replace(written(&self.argument()?)).is_some()
            } else if self.skip('\'') {
                symbol.primes += 1;
                false
            } else {
                return Some(symbol);
            };
            if is_doubled {
                return None;
            }
        }
    }

    fn argument(&mut self) -> Option<Vec<Symbol>> {
        if self.skip('{') {
            self.sequence().filter(|atoms| !atoms.is_empty() && self.skip('}'))
        } else {
            Some(vec![Symbol::plain(self.atom()?)])
        }
    }

    fn atom(&mut self) -> Option<String> {
        if !self.skip('\\') {
            if self.rest.starts_with('{') {
                return Some(grouped(&self.argument()?));
            }
            let (sign, rest) = self.rest.split_at_checked(1)?;
            self.rest = rest;
            let is_harmless =
                |sign: char| sign.is_ascii_alphanumeric() || "+-*/,.()".contains(sign);
            return sign.starts_with(is_harmless).then(|| sign.into());
        }
        let length = self.rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let command;
        (command, self.rest) = self.rest.split_at(length);
        let is_among = |commands: &str| commands.split(' ').any(|known| known == command);
        if is_among(DECORATIONS) {
            return Some(format!("\\{command}{}", grouped(&self.argument()?)));
        }
        (is_among(GREEK) || is_among(SIGNS)).then(|| format!("\\{command}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_take_another_subscript() {
        for (given, tex) in [
            (r"s_\gamma1", r"s_{\gamma1,j}"),
            ("{g_1}^b", "{g_{1}}_{j}^{b}"),
            (r"\hat{u_1\prime}", r"\hat{u_{1}\prime}_{j}"),
            (r"\alpha x", r"{\alpha x}_{j}"),
            ("x'", r"x_{j}^{\prime}"),
            ("a + b", "(a+b)_{j}"),
        ] {
            assert_eq!(parse(given).unwrap().with(["j".into()]), tex);
        }
    }

    #[test]
    fn all_else_is_refused() {
        let refused =
            r"\input{x} \def\x{} \csname ^^5cinput x} {x x_ x_1_2 $x$ x% a&b \\ \hat {} é";
        for tex in refused.split(' ').chain([""]) {
            assert_eq!(parse(tex), None, "{tex}");
        }
    }
}
