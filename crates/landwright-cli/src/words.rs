//! Numbers and plans as the commands print them.

pub use landwright::words::{bytes, count, length};
use landwright_export::BuildPlan;

/// To the nearest 1 / `steps`, and never minus zero.
pub fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps + 0.0
}

pub fn plan(plan: &BuildPlan) -> String {
    let files = plan.tiles().map_or("one file".into(), |tiles| format!("up to {tiles} tiles"));
    let (level, cell) = (plan.level(), plan.cell_size());
    format!(
        "level {level} ({cell} m cells): about {} triangles, {} in {files}",
        count(plan.triangles()),
        bytes(plan.bytes())
    )
}
