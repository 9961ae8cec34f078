//! SDL's variables last for a whole function. This gives each a declaration, as late as it can be.

use std::collections::{BTreeMap, BTreeSet};

use sigsieve_sdl::limits::with_stack;

use crate::tree::{Expr, Function, Kind, Role, Statement, each_expression, each_statement};

type Variables = BTreeSet<usize>;

fn read_by<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> Variables {
    let mut read = Variables::new();
    for expression in expressions {
        expression.walk(&mut |part| read.extend(part.root()));
    }
    read
}

pub(crate) fn read_in(block: &[Statement]) -> Variables {
    let mut read = Variables::new();
    each_expression(block, &mut |part| read.extend(part.root()));
    read
}

fn mentioned_in(block: &[Statement]) -> Variables {
    let mut mentioned = read_in(block);
    each_statement(block, &mut |statement| mentioned.extend(statement.target()));
    mentioned
}

pub(crate) fn declare(function: &mut Function) {
    let is_local = |&number: &usize| {
        let role = function.variables[number].role;
        !matches!(role, Role::Counter(_)) && function.size_parameter != Some(number)
    };
    let locals = (function.parameters..function.variables.len()).filter(is_local).collect();
    let mut left = at_assignments(&mut function.body, &locals);
    for statement in std::mem::take(&mut function.body) {
        for variable in mentioned_in(std::slice::from_ref(&statement)) {
            if left.remove(&variable) {
                let value = Expr::new(function.variables[variable].ty.clone(), Kind::Default);
                function.body.push(Statement::Assign {
                    variable,
                    indices: Vec::new(),
                    value,
                    declares: true,
                });
            }
        }
        function.body.push(statement);
    }
}

/// Declares those of the variables, which nothing outside the block mentions, that are set whole
/// before anything else is done with them. Returns the others.
fn at_assignments(block: &mut [Statement], variables: &Variables) -> Variables {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (place, statement) in block.iter().enumerate() {
        for variable in mentioned_in(std::slice::from_ref(statement)).intersection(variables) {
            places.entry(*variable).or_default().push(place);
        }
    }
    let (mut left, mut confined) = (Variables::new(), BTreeMap::<_, Variables>::new());
    for (number, places) in places {
        match &mut block[places[0]] {
            Statement::Assign { variable, indices, value, declares }
                if *variable == number
                    && indices.is_empty()
                    && !read_by([&*value]).contains(&number) =>
            {
                *declares = true
            }
            Statement::If(..) | Statement::For(..) if places.len() == 1 => {
                confined.entry(places[0]).or_default().insert(number);
            }
            _ => drop(left.insert(number)),
        }
    }
    for (place, confined) in confined {
        let mut outside = read_by(block[place].expressions());
        let blocks = match &mut block[place] {
            Statement::If(_, then, otherwise) => {
                outside.extend(mentioned_in(then).intersection(&mentioned_in(otherwise)));
                vec![then, otherwise]
            }
            Statement::For(_, body) => vec![body],
            _ => unreachable!("only these have blocks"),
        };
        left.extend(confined.intersection(&outside));
        for inner in blocks {
            left.extend(with_stack(|| at_assignments(inner, &(&confined - &outside))));
        }
    }
    left
}
