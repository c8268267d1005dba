//! The geometry of brushes, and the limits on it.

use glam::{DVec2, DVec3};
use landwright_field::layers::{self, Solid};
use landwright_field::math::{mix, smoothstep};
use landwright_field::{MAX_COORDINATE, MAX_HEIGHT};

use crate::command::{Area, MAX_BRUSH_SIZE, MAX_STAMP_SIDE, Shape, Stamp, Touch};
use crate::error::{Result, refused};

fn within(name: &str, value: f64, low: f64, high: f64) -> Result<f64> {
    if (low..=high).contains(&value) {
        Ok(value)
    } else {
        refused(format!("{name} is {value}, and must be from {low} to {high}"))
    }
}

pub fn length(name: &str, metres: f64) -> Result<f64> {
    within(name, metres, 0.001, MAX_BRUSH_SIZE)
}

pub fn height(name: &str, metres: f64) -> Result<f64> {
    within(name, metres, -MAX_HEIGHT, MAX_HEIGHT)
}

pub fn point([x, y, z]: [f64; 3]) -> Result<DVec3> {
    let across = |name, metres| within(name, metres, -MAX_COORDINATE, MAX_COORDINATE);
    Ok(DVec3::new(across("x", x)?, height("y", y)?, across("z", z)?))
}

pub fn line(from: [f64; 3], to: [f64; 3]) -> Result<[DVec3; 2]> {
    let [from, to] = [point(from)?, point(to)?];
    within("the length", from.distance(to), 0.0, MAX_BRUSH_SIZE).map(|_| [from, to])
}

/// A checked [`Shape`].
pub struct Form {
    pub solid: Solid,
    /// Its least width.
    pub thickness: f64,
    /// About the area of its surface, and its volume.
    pub area: f64,
    pub volume: f64,
}

impl Shape {
    /// Its least width, if it is valid.
    pub fn thickness(self) -> Option<f64> {
        self.form().ok().map(|form| form.thickness)
    }

    pub(crate) fn form(self) -> Result<Form> {
        let of_size = |solid, size: DVec3| Form {
            solid,
            thickness: size.min_element(),
            area: 2.0 * size.dot(DVec3::new(size.y, size.z, size.x)),
            volume: size.element_product(),
        };
        match self {
            Self::Sphere { centre, radius } => Self::Capsule { from: centre, to: centre, radius }.form(),
            Self::Capsule { from, to, radius } => {
                let ([from, to], radius) = (line(from, to)?, length("the radius", radius)?);
                let solid =
                    Solid::new(layers::Shape::Capsule { half_axis: (to - from) / 2.0, radius }, from.midpoint(to));
                let area = std::f64::consts::TAU * radius * (2.0 * radius + from.distance(to));
                Ok(Form { solid, thickness: 2.0 * radius, area, volume: area * radius / 2.5 })
            }
            Self::Box { centre, size: [x, y, z], turn } => {
                let size = DVec3::new(length("the size", x)?, length("the size", y)?, length("the size", z)?);
                let turn = DVec3::Y * within("the turn", turn, -360.0, 360.0)?;
                Ok(of_size(Solid::new(layers::Shape::Box { size }, point(centre)?).turned(turn), size))
            }
            Self::Block { at, size } => {
                let centre = (point(at)? / length("the size", size)?).round() * size;
                Self::Box { centre: centre.into(), size: [size; 3], turn: 0.0 }.form()
            }
        }
    }
}

impl Touch {
    /// The weight at each share of the radius.
    pub(crate) fn profile(self) -> Result<impl Fn(f64) -> f32 + Copy> {
        let (strength, falloff) =
            (within("the strength", self.strength, 0.0, 1.0)?, within("the falloff", self.falloff, 0.0, 1.0)?);
        Ok(move |share: f64| strength as f32 * smoothstep(((1.0 - share) / falloff.max(1e-9)) as f32))
    }
}

impl Area {
    /// Its middle, how far it reaches from there, and its weight at each place.
    pub(crate) fn weights(&self) -> Result<(DVec2, f64, impl Fn(DVec2) -> f32 + Copy)> {
        let (centre, radius) = (point([self.at[0], 0.0, self.at[1]])?, length("the radius", self.radius)?);
        let (centre, profile, stamp) = (DVec2::new(centre.x, centre.z), self.touch.profile()?, self.stamp.as_ref());
        let back = stamp.map_or(Ok(DVec2::X), Stamp::checked_turn)?;
        let weight = move |at: DVec2| {
            let offset = back.rotate(at - centre) / radius;
            match stamp {
                Some(stamp) => profile(offset.abs().max_element()) * stamp.at(offset),
                None => profile(offset.length()),
            }
        };
        Ok((centre, radius * back.abs().element_sum(), weight))
    }
}

impl Stamp {
    /// Turns a direction from the world's into the picture's, by [`DVec2::rotate`].
    fn checked_turn(&self) -> Result<DVec2> {
        let [columns, rows] = self.size;
        if !self.size.iter().all(|side| (1..=MAX_STAMP_SIDE).contains(side)) {
            return refused(format!(
                "the stamp is {columns} × {rows} pixels, and must have 1 to {MAX_STAMP_SIDE} a side"
            ));
        }
        if columns * rows != self.values.len() {
            return refused(format!("a stamp of {columns} × {rows} pixels has {} values", self.values.len()));
        }
        let (sin, cos) = libm::sincos(within("the turn", self.turn, -360.0, 360.0)?.to_radians());
        Ok(DVec2::new(cos, sin))
    }

    /// Its corner pixels lie at ±1.
    fn at(&self, offset: DVec2) -> f32 {
        let last = DVec2::from(self.size.map(|side| side as f64 - 1.0));
        let at = ((offset + 1.0) / 2.0 * last).clamp(DVec2::ZERO, last);
        let (near, far, share) =
            (at.as_usizevec2(), (at + 1.0).min(last).as_usizevec2(), (at - at.as_uvec2().as_dvec2()).as_vec2());
        let pixel = |x: usize, z: usize| f32::from(self.values[z * self.size[0] + x]) / 65535.0;
        mix(
            mix(pixel(near.x, near.y), pixel(far.x, near.y), share.x),
            mix(pixel(near.x, far.y), pixel(far.x, far.y), share.x),
            share.y,
        )
    }
}
