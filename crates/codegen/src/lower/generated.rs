//! The further built-in functions of the code that [`glue`](crate::glue) writes.

use sigsieve_sdl::{Result, Span, Type, syntax};

use super::Pass;
use super::operators::encoded;
use super::statements::{text, tuple};
use super::variables::convert;
use crate::tree::{Callee, Expr, Kind, STRUCTURES, Ty};

const READER: Ty = Ty::Named("Reader");

/// The functions of the support code that are called by their own names.
const SUPPORT: [(Callee, Ty); 19] = [
    (Callee::Support("is_member"), Ty::BOOL),
    (Callee::Support("packed"), Ty::STR),
    (Callee::Support("key_reader"), READER),
    (Callee::Support("signature_reader"), READER),
    (Callee::Support("messages_reader"), READER),
    (Callee::Checked("message_reader"), READER),
    (Callee::Support("context_texts"), READER),
    (Callee::Checked("context_integers"), READER),
    (Callee::Checked("context_elements"), READER),
    (Callee::Support("message_count"), Ty::INT),
    (Callee::Support("context_count"), Ty::INT),
    (Callee::Checked("read_int"), Ty::INT),
    (Callee::Checked("read_str"), Ty::STR),
    (Callee::Checked("read_zr"), Ty::ZR),
    (Callee::Checked("read_g1"), Ty::One(Type::G1)),
    (Callee::Checked("read_g2"), Ty::One(Type::G2)),
    (Callee::Checked("read_gt"), Ty::One(Type::Gt)),
    (Callee::Checked("finish"), Ty::NOTHING),
    (Callee::Support("report"), Ty::Named("Report")),
];

impl Pass<'_, '_> {
    pub(super) fn generated(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        match (name, arguments) {
            ("size", []) => Ok(self.size()),
            ("tuple", members) => self.all(members).map(tuple),
            ("encode", [value]) => self.expression(value).map(encoded),
            (
                "call",
                [syntax::Expr { kind: syntax::Kind::Integer(number), .. }, arguments @ ..],
            ) => {
                let arguments = self.all(arguments)?;
                self.call_number(*number as usize, arguments, span)
            }
            ("field", [whole, field, indices @ ..]) => {
                let whole = self.expression(whole)?;
                let Ty::Named(structure) = whole.ty else {
                    unreachable!("only structures have fields")
                };
                let (place, _, ty) = self.unit.structures[structure]
                    .get_full(&text(field)?)
                    .expect("it has that field");
                self.at(Expr::new(ty.clone(), Kind::Field(Box::new(whole), place)), indices, span)
            }
            ("make", [structure, fields @ ..]) => self.make(&text(structure)?, fields, span),
            _ => {
                let is_named = |callee| matches!(callee, Callee::Support(own) | Callee::Checked(own) if own == name);
                let (callee, ty) = SUPPORT
                    .into_iter()
                    .find(|entry| is_named(entry.0))
                    .expect("the glue calls no other");
                Ok(Expr::call(ty, callee, self.all(arguments)?))
            }
        }
    }

    /// A structure with these values. If they are variables, they also define `Shared` and `Terms`.
    fn make(&mut self, structure: &str, fields: &[syntax::Expr], span: Span) -> Result<Expr> {
        let known = STRUCTURES.into_iter().find(|known| known.0 == structure);
        let ((structure, _), values) = (known.expect("the glue makes no other"), self.all(fields)?);
        if matches!(structure, "Shared" | "Terms") {
            let names =
                fields.iter().map(|field| field.as_word().expect("it is a variable").to_owned());
            self.unit.structures.insert(
                structure,
                names.zip(values.iter().map(|value| value.ty.clone())).collect(),
            );
        }
        let values = values.into_iter().zip(self.unit.structures[structure].values());
        let values = values.map(|(value, ty)| convert(value, ty, span)).collect::<Result<_>>()?;
        Ok(Expr::new(Ty::Named(structure), Kind::Compound(values)))
    }
}
