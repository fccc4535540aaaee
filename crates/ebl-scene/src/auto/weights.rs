//! Rows of weights, as the default method holds and saves them.

use ebl_model::{Error, Reader, Writer};

/// Below this size, no sum of weights times standardised features overflows.
const MAX_WEIGHT: f32 = 1e20;

pub(super) fn are_moderate(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < MAX_WEIGHT)
}

/// Whether there are so many rows, each of this length and of moderate values.
pub(super) fn have_shape(rows: &[Vec<f32>], [count, length]: [usize; 2]) -> bool {
    rows.len() == count && rows.iter().all(|row| row.len() == length && are_moderate(row))
}

pub(super) fn write_rows(writer: &mut Writer, name: &str, rows: &[Vec<f32>]) {
    writer.array(name, &[rows.len(), rows.first().map_or(0, Vec::len)], &rows.concat());
}

pub(super) fn read_rows(reader: &Reader, name: &str) -> Result<Vec<Vec<f32>>, Error> {
    let shape = reader.shape::<2>(name)?;
    Ok(reader.array(name, &shape)?.chunks(shape[1].max(1)).map(<[f32]>::to_vec).collect())
}
