//! Tables that come and go through Arrow's C interface.

mod capsule;
mod column;
mod verdict_table;

use std::fmt::Display;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayReader, StructArray};
use arrow_schema::{ArrowError, DataType};
use pyo3::prelude::*;
use sigsieve::Verifier;
use sigsieve::unstable::{Options, Parser, Slot};
pub(crate) use verdict_table::VerdictTable;

use crate::batch::Batch;
use crate::error::error;

/// The rows whose columns are opened at once. Opening a dictionary copies its indices.
const ROWS_AT_ONCE: usize = 8192;

pub(crate) fn unusable(cause: impl Display) -> PyErr {
    error(format!("cannot read the table: {cause}"))
}

/// Batches follow the verifier's memory, however the table is chunked.
pub(crate) fn verify(
    verifier: &Arc<Verifier>,
    options: &Options,
    table: &Bound<'_, PyAny>,
) -> PyResult<VerdictTable> {
    let (py, chunks) = (table.py(), capsule::import(table)?);
    let DataType::Struct(fields) = chunks.field().data_type().clone() else {
        return Err(unusable("it is a single column"));
    };
    let headings: Vec<_> = fields.iter().map(|field| field.name()).collect();
    let slots = options.slots_under(&headings).map_err(unusable)?;
    let mut rows = Rows { chunks: Some(chunks), rest: StructArray::new_null(fields, 0), slots };
    let mut verdicts = VerdictTable::default();
    loop {
        let mut batch = Batch::new(verifier);
        while !batch.is_full() && rows.chunks.is_some() {
            let read = py.detach(|| rows.read_some(options, &mut batch));
            py.check_signals()?;
            read.map_err(unusable)?;
        }
        if batch.is_empty() {
            return Ok(verdicts);
        }
        verdicts.append(&batch.verify(py)?);
    }
}

struct Rows {
    /// Until they have all been read.
    chunks: Option<Box<dyn ArrayReader + Send>>,
    /// What is left of the current chunk.
    rest: StructArray,
    /// The field of each column.
    slots: Vec<Option<Slot>>,
}

impl Rows {
    fn read_some(&mut self, options: &Options, batch: &mut Batch) -> Result<(), ArrowError> {
        let mut parser = Parser::new(options);
        let mut room = ROWS_AT_ONCE;
        while room > 0 && !batch.is_full() {
            if self.rest.is_empty() {
                match self.chunks.as_mut().and_then(Iterator::next) {
                    Some(chunk) => self.rest = chunk?.as_struct().clone(),
                    None => {
                        self.chunks = None;
                        break;
                    }
                }
            }
            let rows = self.rest.slice(0, self.rest.len().min(room));
            let taken = self.read(&rows, &mut parser, batch);
            self.rest = self.rest.slice(taken, self.rest.len() - taken);
            room -= taken;
        }
        Ok(())
    }

    /// Returns how many of the rows fitted.
    fn read(&self, rows: &StructArray, parser: &mut Parser<'_>, batch: &mut Batch) -> usize {
        let known = self.slots.iter().zip(rows.columns());
        let columns: Vec<_> =
            known.filter_map(|(slot, array)| Some(((*slot)?, column::open(array)))).collect();
        let (mut values, mut taken) = (Vec::with_capacity(columns.len()), 0);
        while taken < rows.len() && !batch.is_full() {
            values.clear();
            if rows.is_valid(taken) {
                values.extend(columns.iter().map(|(slot, cell)| (*slot, cell(taken))));
            }
            batch.push(parser.typed(&values));
            taken += 1;
        }
        taken
    }
}
