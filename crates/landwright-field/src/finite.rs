//! Stops a layer's NaN where it enters the field, since further on it would pass for air.

use crate::{Grid, vectorised};

/// `values` are planes over `grid`, and `what` names one of them.
pub fn assert_finite(values: &[f32], what: &str, grid: &Grid) {
    if vectorised!(values.iter().fold(true, |all, value| all & value.is_finite())) {
        return;
    }
    let (index, value) = values.iter().enumerate().find(|(_, value)| !value.is_finite()).expect("there is one");
    let (x, z) = (grid.x(index % grid.size[0]), grid.z(index % grid.count() / grid.size[0]));
    panic!("a layer gave {value} as {what} at x {x}, z {z}");
}
