//! What the product stores and reads again.

mod key_files;
mod stores;
mod values;
mod world;

use super::seed;

type Part = (fn(&[u8]), fn() -> Vec<Vec<u8>>);

const PARTS: [Part; 3] = [
    (key_files::check, key_files::seeds),
    (values::check, values::seeds),
    (stores::check, stores::seeds),
];

pub fn check(settings: u8, input: &[u8]) {
    PARTS[usize::from(settings) % PARTS.len()].0(input);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let of_part =
        |((_, seeds), part): (Part, u8)| seeds().into_iter().map(move |input| seed(&[part], input));
    PARTS.into_iter().zip(0..).flat_map(of_part).collect()
}
