//! The table by which the compiler prices operations.

use sigsieve_sdl as sdl;

use crate::{Error, ErrorKind};

/// The times of the operations of a verifier. The default is a stored table.
///
/// ```
/// let table = sigsieve::Costs::default().to_json();
/// assert_eq!(sigsieve::Costs::from_json(&table)?, sigsieve::Costs::default());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs(pub(super) sdl::Costs);

impl Costs {
    /// Times the operations on this machine, which takes about half a second.
    pub fn measure() -> Self {
        Self(sigsieve_runtime::measure_costs())
    }

    /// The table, in microseconds.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("numbers are JSON") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// If a time is missing, negative or longer than a second.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let costs = serde_json::from_str::<sdl::Costs>(text.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string());
        let costs = costs.and_then(|costs| {
            if costs.is_plausible() {
                Ok(costs)
            } else {
                Err("a time is negative, or longer than a second".into())
            }
        });
        costs.map(Self).map_err(|why| {
            Error::new(ErrorKind::Setting, format!("this is no table of costs: {why}"))
        })
    }
}
