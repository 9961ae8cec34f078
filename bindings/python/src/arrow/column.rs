//! The cells of an Arrow column, in each layout that a field can have.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, StructArray, downcast_integer_array};
use arrow_schema::DataType;
use sigsieve::unstable::Datum;
use sigsieve::unstable::limits::LIST_ENTRIES;

use crate::dicts::from_float;

/// The cell of each row.
pub(super) type Column<'a> = Box<dyn Fn(usize) -> Datum<'a> + 'a>;

pub(super) fn open(array: &ArrayRef) -> Column<'_> {
    let cell = open_ignoring_nulls(array);
    match array.nulls() {
        Some(nulls) => {
            Box::new(move |row| if nulls.is_null(row) { Datum::Null } else { cell(row) })
        }
        None => cell,
    }
}

fn open_ignoring_nulls<'a>(array: &'a ArrayRef) -> Column<'a> {
    macro_rules! strings {
        ($kind:path, $array:expr) => {{
            let array = $array;
            Box::new(move |row| $kind(AsRef::<[u8]>::as_ref(array.value(row)).into()))
        }};
    }
    match array.data_type() {
        DataType::Null => Box::new(|_| Datum::Null),
        DataType::Boolean => Box::new(|_| Datum::Boolean),
        DataType::Binary => strings!(Datum::Bytes, array.as_binary::<i32>()),
        DataType::LargeBinary => strings!(Datum::Bytes, array.as_binary::<i64>()),
        DataType::BinaryView => strings!(Datum::Bytes, array.as_binary_view()),
        DataType::FixedSizeBinary(_) => strings!(Datum::Bytes, array.as_fixed_size_binary()),
        DataType::Utf8 => strings!(Datum::Text, array.as_string::<i32>()),
        DataType::LargeUtf8 => strings!(Datum::Text, array.as_string::<i64>()),
        DataType::Utf8View => strings!(Datum::Text, array.as_string_view()),
        DataType::Float64 => {
            let numbers = array.as_primitive::<Float64Type>();
            Box::new(|row| from_float(numbers.value(row)))
        }
        DataType::List(_) => offset_lists::<i32>(array),
        DataType::LargeList(_) => offset_lists::<i64>(array),
        DataType::FixedSizeList(_, length) => {
            let length = *length as usize;
            lists(array.as_fixed_size_list().values(), move |row| row * length..(row + 1) * length)
        }
        DataType::Struct(_) => structs(array.as_struct()),
        DataType::Map(..) => maps(array),
        DataType::Dictionary(..) => dictionary(array),
        _ => downcast_integer_array!(
            array => Box::new(|row| Datum::Number(array.value(row).to_string())),
            _ => Box::new(|_| Datum::Foreign),
        ),
    }
}

fn between<O: OffsetSizeTrait>(offsets: &[O], row: usize) -> Range<usize> {
    offsets[row].as_usize()..offsets[row + 1].as_usize()
}

fn offset_lists<O: OffsetSizeTrait>(array: &ArrayRef) -> Column<'_> {
    let array = array.as_list::<O>();
    lists(array.values(), |row| between(array.offsets(), row))
}

fn lists<'a>(entries: &'a ArrayRef, range: impl Fn(usize) -> Range<usize> + 'a) -> Column<'a> {
    let entry = open(entries);
    Box::new(move |row| Datum::List(range(row).take(LIST_ENTRIES + 1).map(&entry).collect()))
}

fn structs(array: &StructArray) -> Column<'_> {
    let members: Vec<_> = array.fields().iter().zip(array.columns().iter().map(open)).collect();
    Box::new(move |row| {
        Datum::Object(
            members.iter().map(|(field, cell)| (field.name().clone(), cell(row))).collect(),
        )
    })
}

fn maps(array: &ArrayRef) -> Column<'_> {
    let array = array.as_map();
    let (name, value) = (open(array.keys()), open(array.values()));
    Box::new(move |row| {
        let member = |entry| match name(entry) {
            Datum::Text(name) => Some((String::from_utf8(name.into()).ok()?, value(entry))),
            _ => None,
        };
        let members = between(array.offsets(), row).take(LIST_ENTRIES + 1).map(member);
        members.collect::<Option<_>>().map_or(Datum::Foreign, Datum::Object)
    })
}

fn dictionary(array: &ArrayRef) -> Column<'_> {
    let array = array.as_any_dictionary();
    if array.values().is_empty() {
        return Box::new(|_| Datum::Null);
    }
    let (indices, value) = (array.normalized_keys(), open(array.values()));
    Box::new(move |row| value(indices[row]))
}
