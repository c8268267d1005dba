//! Quantities as people say them.

use landwright_export::BuildPlan;

/// Three significant digits at most, with the largest of `units` (each 1,000 times the last) that fits.
fn scaled(value: f64, units: &[&str]) -> String {
    let power = (1..units.len()).take_while(|power| value >= 999.5 * 1000_f64.powi(*power as i32 - 1)).count();
    let value = value / 1000_f64.powi(power as i32);
    let precision = [100.0, 10.0, 1.0][usize::from(value >= 10.0) + usize::from(value >= 100.0)];
    format!("{}{}", (value * precision).round() / precision, units[power])
}

/// To the nearest 1 / `steps`, and never minus zero.
pub fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps + 0.0
}

pub fn count(count: f64) -> String {
    scaled(count.round(), &["", " thousand", " million", " billion", " trillion"])
}

pub fn bytes(bytes: f64) -> String {
    scaled(bytes.round(), &[" bytes", " kB", " MB", " GB", " TB", " PB"])
}

pub fn length(metres: f64) -> String {
    scaled(metres, &[" m", " km"])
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
