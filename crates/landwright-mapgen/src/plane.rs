//! A value for each place of a rectangle.

use std::ops::{Index, IndexMut};

use glam::IVec2;
use landwright_field::{Grid, Noise};

/// The steps to a place's four neighbours: north, east, south and west.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// A value for each (column, row), in rows from the north. Indexing outside it panics.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plane<T> {
    size: IVec2,
    values: Vec<T>,
}

/// Every place from `first` to `last`, both included, in rows from the north.
pub fn places_between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| IVec2::new(column, row)))
}

/// The places within a distance of one.
pub(crate) fn disc(centre: IVec2, radius: f32) -> impl Iterator<Item = IVec2> + Clone {
    let square = places_between(centre - radius as i32, centre + radius as i32);
    square.filter(move |at| at.distance_squared(centre) as f32 <= radius * radius)
}

/// Whether the open places beside one are all joined round it, so that no way needs it.
pub(crate) fn is_bypassed(at: IVec2, is_open: impl Fn(IVec2) -> bool) -> bool {
    let ends_an_arc =
        |side: &&IVec2| is_open(at + *side) && !(is_open(at + *side + side.perp()) && is_open(at + side.perp()));
    SIDES.iter().filter(ends_an_arc).count() <= 1
}

/// Smooth noise, mostly within ±1, whose largest shapes are `wavelength` places across.
pub(crate) fn noise_plane(size: IVec2, seed: u64, wavelength: f64, octaves: u32) -> Plane<f32> {
    // Finer than the places, so that no octave is filtered out, and off the noise's own lattice.
    const SPACING: f64 = 0.25;
    let noise = Noise { seed, wavelength: wavelength * SPACING, octaves, ..Noise::default() };
    Plane::from_values(
        size,
        noise.grid(&Grid { spacing: SPACING, min: [1001, 2003], size: size.as_usizevec2().into() }),
    )
}

impl<T> Plane<T> {
    /// Each value from its place.
    pub fn from_fn(size: IVec2, mut value_at: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(size.as_usizevec2().element_product());
        places_between(IVec2::ZERO, size - 1).for_each(|at| values.push(value_at(at)));
        Self { size, values }
    }

    /// # Panics
    /// If the values do not fill it.
    pub fn from_values(size: IVec2, values: Vec<T>) -> Self {
        assert_eq!(values.len(), size.as_usizevec2().element_product(), "the values must fill the plane");
        Self { size, values }
    }

    /// The same value everywhere.
    pub fn filled(size: IVec2, value: T) -> Self
    where
        T: Clone,
    {
        Self { size, values: vec![value; size.as_usizevec2().element_product()] }
    }

    /// Columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// All values, in rows from the north.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All places, in the same order.
    pub fn places(&self) -> impl Iterator<Item = IVec2> + Clone + use<T> {
        places_between(IVec2::ZERO, self.size - 1)
    }

    /// Whether a place lies inside it.
    #[inline]
    pub fn contains(&self, at: IVec2) -> bool {
        (at.x as u32) < self.size.x as u32 && (at.y as u32) < self.size.y as u32
    }

    /// The value at a place, if that lies inside.
    #[inline]
    pub fn get(&self, at: IVec2) -> Option<&T> {
        self.contains(at).then(|| &self.values[(at.y * self.size.x + at.x) as usize])
    }

    /// As [`Plane::get`].
    #[inline]
    pub fn get_mut(&mut self, at: IVec2) -> Option<&mut T> {
        self.contains(at).then(|| &mut self.values[(at.y * self.size.x + at.x) as usize])
    }

    /// Another plane, with a value from each of these.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Plane<U> {
        Plane { size: self.size, values: self.values.iter().map(convert).collect() }
    }

    /// The places that can be reached from `start` through the sides of those whose value is wanted.
    pub(crate) fn flood(&self, start: IVec2, seen: &mut Plane<bool>, is_wanted: impl Fn(&T) -> bool) -> Vec<IVec2> {
        let mut enter = |at: &IVec2| self.get(*at).is_some_and(&is_wanted) && !std::mem::replace(&mut seen[*at], true);
        let (mut found, mut next) = (Vec::from_iter(Some(start).filter(&mut enter)), 0);
        while let Some(&at) = found.get(next) {
            found.extend(SIDES.map(|side| at + side).into_iter().filter(&mut enter));
            next += 1;
        }
        found
    }
}

impl<T> Index<IVec2> for Plane<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: IVec2) -> &T {
        self.get(at).expect("the place lies outside the plane")
    }
}

impl<T> IndexMut<IVec2> for Plane<T> {
    #[inline]
    fn index_mut(&mut self, at: IVec2) -> &mut T {
        self.get_mut(at).expect("the place lies outside the plane")
    }
}
