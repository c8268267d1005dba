//! Quantities as people say them, for messages.

/// Such as "1.2 million".
pub fn count(count: f64) -> String {
    scaled(count.round(), &["", " thousand", " million", " billion", " trillion"])
}

/// Such as "35 MB".
pub fn bytes(bytes: f64) -> String {
    scaled(bytes.round(), &[" bytes", " kB", " MB", " GB", " TB", " PB"])
}

/// Such as "8 km".
pub fn length(metres: f64) -> String {
    scaled(metres, &[" m", " km"])
}

/// Three significant digits at most, with the largest of `units` (each 1,000 times the last) that fits.
fn scaled(value: f64, units: &[&str]) -> String {
    let power = (1..units.len()).take_while(|power| value >= 999.5 * 1000_f64.powi(*power as i32 - 1)).count();
    let value = value / 1000_f64.powi(power as i32);
    let precision = [100.0, 10.0, 1.0][usize::from(value >= 10.0) + usize::from(value >= 100.0)];
    format!("{}{}", (value * precision).round() / precision, units[power])
}
