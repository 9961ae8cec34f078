//! The three functions of a batched file.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::code::{Coder, Lines, branch, indented, repeat};
use super::names::{Names, letter};
use super::parameters::Parameters;
use super::refusal;
use crate::emit::formula::{Formula, Head};
use crate::emit::outline::{Audience, Outline};
use crate::emit::variables::{Origin, Variables};
use crate::{Description, Input, Op, Result, Type, Verifier};

const MEMBERSHIP: &str = "
BEGIN :: func:membership
  # Whether each element is in its subgroup of prime order, and is not the identity.
  input := elements
  BEGIN :: for
  for{i := 0, len(elements)}
    BEGIN :: if
    if {ismember(elements#i) == False or elements#i == 1}
      output := False
    END :: if
  END :: for
  output := True
END :: func:membership
";

/// The variables that the functions have besides those of the formulas.
struct Own {
    incorrect: String,
    passed: String,
    elements: String,
    count: String,
    start: String,
    middle: String,
    end: String,
}

struct Writer<'a> {
    verifier: &'a Verifier,
    outline: &'a Outline<'a>,
    parameters: Parameters,
    own: Own,
    coder: Coder<'a>,
}

pub(super) fn write(scheme: &Description, verifier: &Verifier) -> Result<String> {
    let (outline, mut names) = (Outline::new(verifier, Audience::Interpreter), Names::default());
    let parameters = Parameters::of(scheme, &verifier.unrolled, &mut names);
    if parameters.columns.is_empty() {
        return Err(refusal("every input is shared, so nothing gives the size of a batch")
            .help("list the inputs of each signature under `signature`, with the count `N`"));
    }
    let locals = locals(&outline.variables, &parameters, &mut names);
    let own = Own {
        incorrect: names.fresh("incorrectIndices"),
        passed: names.fresh("passed"),
        elements: names.fresh("elements"),
        count: names.fresh("batchSize"),
        start: names.fresh("startSigNum"),
        middle: names.fresh("midSigNum"),
        end: names.fresh("endSigNum"),
    };
    let coder = Coder::new(scheme, &outline.variables, locals, names, [&own.start, &own.end]);
    let mut writer = Writer { verifier, outline: &outline, parameters, own, coder };
    Ok([MEMBERSHIP, &writer.divide_and_conquer(), &writer.batch_verify()].concat())
}

/// The name of each variable.
pub(super) fn locals(
    variables: &Variables,
    parameters: &Parameters,
    names: &mut Names,
) -> Vec<String> {
    let (mut values, mut caches) = ((0..).map(letter), (0..).map(letter));
    let mut local = |origin: &Origin| {
        Some(match origin {
            Origin::Input(_, name) => parameters.locals[name].clone(),
            Origin::Assigned(_, name) => names.fresh(name),
            Origin::Weight => names.fresh("delta"),
            Origin::Quotient => return None,
            Origin::Random => names.fresh("drawn"),
            Origin::Unnamed { .. } => names.fresh(&format!("value{}", values.next()?)),
            Origin::Cache { is_sum, .. } => names.fresh(&format!(
                "{}{}Cache",
                if *is_sum { "sum" } else { "dot" },
                caches.next()?
            )),
        })
    };
    variables.iter().map(|(variable, _)| local(&variable.origin).unwrap_or_default()).collect()
}

fn function(name: &str, purpose: &str, parameters: &str, body: Lines) -> String {
    let body: String = indented(body).map(|line| line + "\n").collect();
    format!(
        "\nBEGIN :: func:{name}\n  # {purpose}\n  input := list{{{parameters}}}\n{body}END :: func:{name}\n"
    )
}

impl<'a> Writer<'a> {
    /// The left side of the batch equation.
    fn product(&self) -> Option<Rc<Formula>> {
        self.verifier.derivation.steps.last().map(|step| self.outline.of(step.product))
    }

    /// The caches and the shared values that the batch equation reads.
    fn carried(&self) -> BTreeSet<usize> {
        let mut carried = BTreeSet::new();
        if let Some(product) = self.product() {
            product.walk(&mut |part| {
                if let Head::Variable(number) = part.head {
                    carried.insert(number);
                }
            });
        }
        carried
    }

    /// Those of `dividenconquer`, for a range of signatures.
    fn arguments(&self, start: &str, end: &str) -> String {
        let carried = self.carried().into_iter().map(|number| &*self.coder.locals[number]);
        let own = [start, end, &self.own.incorrect, &self.own.passed];
        own.into_iter().chain(carried).collect::<Vec<_>>().join(", ")
    }

    fn divide_and_conquer(&mut self) -> String {
        let equation = self.product().map(|product| self.coder.expression(&product));
        let Own { incorrect, passed, start, middle, end, .. } = &self.own;
        let (signature, range) = (&self.coder.signature, &self.coder.range);
        let done = vec![format!("output := {incorrect}")];
        let test = match equation {
            Some(left) => branch(&format!("({left}) == init(GT)"), done.clone(), Vec::new()),
            None => done.clone(),
        };
        let alone = [vec![format!("addToList({incorrect}, {start})")], done].concat();
        let body = [
            vec!["# The equation is tested only if the whole range has passed its checks.".into()],
            branch(&format!("for{{{range}}} do {passed}#{signature}"), test, Vec::new()),
            branch(&format!("{end} - {start} == 1"), alone, Vec::new()),
            vec![
                format!("{middle} := integer(({start} + {end}) / 2)"),
                format!("{incorrect} := dividenconquer({})", self.arguments(start, middle)),
                format!("output := dividenconquer({})", self.arguments(middle, end)),
            ],
        ];
        let purpose =
            "Appends the invalid signatures of a half-open range, halving it while it fails.";
        function("dividenconquer", purpose, &self.arguments(start, end), body.concat())
    }

    /// The inputs that are group elements and are `wanted`, in the order of their names.
    fn group_inputs(&self, wanted: impl Fn(&Input) -> bool) -> Vec<&'a Input> {
        let inputs = self.verifier.unrolled.inputs.iter();
        let mut inputs: Vec<_> =
            inputs.filter(|input| input.ty.is_group() && wanted(input)).collect();
        inputs.sort_by_key(|input| &input.name);
        inputs
    }

    /// Gathers the group elements of one signature, or the shared ones, for `membership`.
    fn elements(&mut self, varies: bool) -> Lines {
        let circuit = &self.verifier.unrolled.circuit;
        let [inputs, optional] = [false, true].map(|is_optional| {
            let inputs = self.group_inputs(|input| {
                circuit.facts(input.node).varies == varies && input.sent_if.is_some() == is_optional
            });
            inputs.iter().map(|input| self.outline.of(input.node)).collect()
        });
        let (loops, singles): (Vec<_>, Vec<_>) =
            self.outline.roller.in_order(inputs).into_iter().partition(|item| item.level > 0);
        let list = &self.own.elements;
        let first = match singles.len() {
            0 => format!("{list} := init(list)"),
            _ => format!("{list} := list{{{}}}", self.coder.arguments(&singles)),
        };
        let add = |element: &str| vec![format!("addToList({list}, {element})")];
        let rest = self.coder.statements(&loops, &|coder, element| add(&coder.expression(element)));
        // The identity stands for an element that is left out. A later check says where it may.
        let optional = self.outline.roller.in_order(optional);
        let optional = self.coder.statements(&optional, &|coder, element| {
            let element = coder.expression(element);
            branch(&format!("{element} != 1"), add(&element), Vec::new())
        });
        [vec![first], rest, optional].concat()
    }

    /// For each element that only some signatures hold, that it is not the identity in those.
    fn presence_checks(&self) -> Vec<Rc<Formula>> {
        let check = |input: &Input| {
            let identity = Formula::of(Head::Op(Op::Identity), input.ty, Vec::new());
            let condition = |head, parts| Formula::of(head, Type::Bool, parts);
            let absent =
                condition(Head::Op(Op::Equal), vec![self.outline.of(input.node), identity]);
            let present = condition(Head::Op(Op::Not), vec![absent]);
            Some(condition(Head::Require, vec![present, self.outline.of(input.sent_if?)]))
        };
        self.verifier.unrolled.inputs.iter().filter_map(check).collect()
    }

    /// What is done with a signature whose elements are in their groups.
    fn prepare(&mut self) -> Lines {
        let (presence, outline, coder) = (self.presence_checks(), self.outline, &mut self.coder);
        let passed = format!("{}#{}", self.own.passed, coder.signature);
        let checks =
            self.verifier.conditions.checks.iter().map(|check| outline.requirement(check, None));
        let checks = checks.chain(presence);
        [
            coder.of_signature(outline),
            coder.statements(&outline.roller.in_any_order(checks.collect()), &|coder, check| {
                vec![format!("{passed} := {passed} and {}", coder.operand(check))]
            }),
        ]
        .concat()
    }

    fn batch_verify(&mut self) -> String {
        let (shared_elements, own_elements) = (self.elements(false), self.elements(true));
        let shared = self.coder.statements(&self.outline.definitions(false), &Coder::definition);
        let prepare = self.prepare();
        let Own { incorrect, passed, elements, count, .. } = &self.own;
        let Parameters { all, columns, unpacking, .. } = &self.parameters;
        let signature = &self.coder.signature;
        let (range, done) =
            (format!("{signature} := 0, {count}"), vec![format!("output := {incorrect}")]);

        let mut body = vec![format!("{count} := len({})", columns[0].1)];
        let uneven: Vec<_> =
            columns[1..].iter().map(|(_, list)| format!("len({list}) != {count}")).collect();
        if !uneven.is_empty() {
            let stop = vec!["error('the lists of a batch differ in length')".into()];
            body.extend(branch(&uneven.join(" or "), stop, Vec::new()));
        }
        body.extend(branch(&format!("{count} == 0"), done.clone(), Vec::new()));
        body.extend_from_slice(unpacking);
        body.extend(shared_elements);
        let all_invalid =
            [repeat(&range, vec![format!("addToList({incorrect}, {signature})")]), done];
        body.extend(branch(
            &format!("membership({elements}) == False"),
            all_invalid.concat(),
            Vec::new(),
        ));
        body.extend(shared);

        let caches =
            self.carried().into_iter().filter(|&number| self.outline.variables.get(number).varies);
        body.extend(caches.map(|number| format!("{} := init(list)", self.coder.locals[number])));
        let each = [
            columns.iter().map(|(local, list)| format!("{local} := {list}#{signature}")).collect(),
            own_elements,
            vec![format!("{passed}#{signature} := membership({elements})")],
            branch(&format!("{passed}#{signature}"), prepare, Vec::new()),
        ];
        body.extend(repeat(&range, each.concat()));
        body.push(format!("output := dividenconquer({})", self.arguments("0", count)));

        let purpose =
            "Appends the indices of the invalid signatures, ascending and counted from 0.";
        let all: String = all.iter().map(|parameter| format!("{}, ", parameter.name)).collect();
        function("batchverify", purpose, &(all + incorrect), body)
    }
}
