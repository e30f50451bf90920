//! Gives vectors to numpy without a copy. numpy is imported by the first array.

use arena::model::{Element, Spaces};
use numpy::IntoPyArray;
use numpy::ndarray::ArrayD;
use pyo3::prelude::*;

/// A numpy array of any type and shape.
pub type Array<'py> = Bound<'py, PyAny>;

/// An array of one dimension.
pub fn vector<T: numpy::Element>(py: Python<'_>, values: Vec<T>) -> Array<'_> {
    values.into_pyarray(py).into_any()
}

/// An array of a shape that the values fill, row by row.
pub fn shaped<'py, T: numpy::Element>(
    py: Python<'py>,
    shape: &[usize],
    values: Vec<T>,
) -> Array<'py> {
    let array = ArrayD::from_shape_vec(shape, values).expect("the values fill the shape");
    array.into_pyarray(py).into_any()
}

/// Observations from their bytes. `batch` is the shape before each one's own, and may be empty.
pub fn observations<'py>(
    py: Python<'py>,
    spaces: &Spaces,
    batch: &[usize],
    bytes: Vec<u8>,
) -> Array<'py> {
    let shape = [batch, &spaces.shape].concat();
    match spaces.element {
        Element::Byte => shaped(py, &shape, bytes),
        Element::Float => {
            let floats = bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes);
            shaped(py, &shape, floats.collect())
        }
    }
}

/// The same for masks, as `int8`, which is what Gymnasium's `sample` takes.
pub fn masks<'py>(py: Python<'py>, spaces: &Spaces, batch: &[usize], bytes: Vec<u8>) -> Array<'py> {
    let shape = [batch, &[spaces.actions]].concat();
    shaped(py, &shape, bytes.into_iter().map(u8::cast_signed).collect())
}
