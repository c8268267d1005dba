//! ESRI ASCII grids: header lines of a key and a number, then the heights, north row first.

use std::collections::BTreeMap;

use super::{HeightFile, Units, geodesy};
use crate::{Error, checked_size, text};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

type Header = BTreeMap<&'static str, f64>;

pub fn decode(bytes: &[u8]) -> Result<HeightFile, Error> {
    let text = text::decode(bytes);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(|line| line.split(['#', '\x1A']).next().unwrap_or_default())).peekable();

    let mut header = Header::new();
    while let Some((line, content)) = lines.next_if(|(_, content)| header.is_empty() || !starts_with_number(content)) {
        read_header_line(content, &mut header).map_err(|cause| Error::Line { line, cause })?;
    }
    let required = |key: &str| {
        header
            .get(key)
            .copied()
            .ok_or_else(|| Error::Unusable(format!("the header has no `{key}`, which an ESRI ASCII grid needs")))
    };
    let size = checked_size(required("ncols")? as u64, required("nrows")? as u64)?;
    let [dx, dy] = ["dx", "dy"].map(|key| required(key).or_else(|_| required("cellsize")));
    let cell = [dx?, dy?];

    let values = read_values(lines, size, header.get("nodata_value").copied())?;
    let mut file = HeightFile {
        units: Units::Surveyed { scale: 1.0, offset: 0.0 },
        spacing: Some(cell),
        ..HeightFile::new(size, values, None)
    };
    convert_degrees(&header, cell, &mut file);
    Ok(file)
}

fn starts_with_number(line: &str) -> bool {
    text::fields(line).next().and_then(text::number).is_some()
}

/// Blank lines are skipped, and so is a title above the first key.
fn read_header_line(line: &str, header: &mut Header) -> Result<(), String> {
    let mut fields = text::fields(line).filter(|field| !matches!(*field, "=" | ":"));
    let Some(name) = fields.next().map(|name| name.trim_end_matches([':', '='])) else {
        return Ok(());
    };
    let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(name)) else {
        return if header.is_empty() {
            Ok(())
        } else {
            Err(format!("`{}` is neither a header key nor a number", text::excerpt(name)))
        };
    };
    let field = fields.next().unwrap_or_default();
    let is_valid = |value: &f64| match key {
        "ncols" | "nrows" => *value >= 1.0 && value.fract() == 0.0,
        "cellsize" | "dx" | "dy" => *value > 0.0 && value.is_finite(),
        _ => true,
    };
    let value = text::number(field).filter(|value| is_valid(value) && fields.next().is_none());
    header.insert(key, value.ok_or_else(|| format!("`{}` is not a valid `{key}`", text::excerpt(line.trim())))?);
    Ok(())
}

fn read_values<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    [width, rows]: [usize; 2],
    nodata: Option<f64>,
) -> Result<Vec<f32>, Error> {
    let mut values = Vec::new();
    let (mut ambiguous, mut has_decimal_commas, mut uneven) = (None, false, None);
    for (line, content) in lines {
        let before = values.len();
        for field in text::fields(content) {
            let cause = || format!("`{}` is not a number", text::excerpt(field));
            let value = text::number(field).ok_or_else(|| Error::Line { line, cause: cause() })?;
            if text::is_ambiguous(field) {
                ambiguous.get_or_insert((line, field));
            } else {
                has_decimal_commas |= field.contains(',');
            }
            values.push(if nodata.is_some_and(|nodata| nodata as f32 == value as f32) {
                f32::NAN
            } else {
                value as f32
            });
        }
        let count = values.len() - before;
        if count != 0 && count != width {
            uneven.get_or_insert((line, count));
        }
        if values.len() > width * rows {
            break;
        }
    }
    if let Some((line, field)) = ambiguous.filter(|_| !has_decimal_commas) {
        return Err(Error::Line { line, cause: text::ambiguity(field) });
    }
    if values.len() == width * rows {
        return Ok(values);
    }
    let problem =
        if values.len() < width * rows { format!("only {}: it is truncated", values.len()) } else { "more".into() };
    let place = uneven.map(|(line, count)| format!(" (line {line} has {count})")).unwrap_or_default();
    Err(Error::Unusable(format!("the header promises {width} × {rows} heights, and it has {problem}{place}")))
}

/// The format names no units. A grid is in degrees if it fits on the globe, and in metres its cells
/// would be tiny, or small with absurd slopes.
fn convert_degrees(header: &Header, cell: [f64; 2], file: &mut HeightFile) {
    let corner = |keys: [&str; 2]| keys.into_iter().find_map(|key| header.get(key).copied()).unwrap_or(0.0);
    let (west, south) = (corner(["xllcorner", "xllcenter"]), corner(["yllcorner", "yllcenter"]));
    let north = south + cell[1] * file.size[1] as f64;
    let is_on_globe = west.abs() <= 360.0 && south >= -91.0 && north <= 91.0;
    // A grid at zero has hardly been placed on the globe, however steep it is.
    let is_absurd = (west, south) != (0.0, 0.0) && file.mean_step() > 20.0 * cell[0];
    if !is_on_globe || !(cell[0] < 0.005 || is_absurd) {
        return;
    }
    let [x, z] = geodesy::metres_from_degrees(cell, (south + north) / 2.0);
    let reading = if cell[0] < 1.0 {
        file.spacing = Some([x, z]);
        "degrees".into()
    } else {
        format!("metres; if it is in degrees, use `--spacing {x:.0},{z:.0}`")
    };
    file.notes.push(format!("its cell size of {} was taken to be in {reading}", cell[0]));
}
