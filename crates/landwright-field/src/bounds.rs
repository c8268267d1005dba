//! Intervals, rectangles and boxes in metres. All are closed, and may be endless or empty.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// How far from the origin ground can lie along x and z, in metres.
pub const MAX_COORDINATE: f64 = 1e9;

/// The greatest height, depth or vertical size that a layer may be given, in metres.
pub const MAX_HEIGHT: f64 = 1e5;

/// A range of heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The lowest height.
    pub low: f64,
    /// The highest height.
    pub high: f64,
}

impl Span {
    /// Every height.
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    /// No height.
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// Whether it holds no height.
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Extended by `margin` at both ends.
    pub fn padded(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// The nearest height in it.
    pub fn clamp(self, height: f64) -> f64 {
        height.max(self.low).min(self.high)
    }

    /// The least span that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The heights in both.
    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}

/// An area seen from above. The vectors hold (x, z).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The north-west corner.
    pub min: DVec2,
    /// The south-east corner.
    pub max: DVec2,
}

impl Rect {
    /// The endless plane.
    pub const ALL: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    /// No point.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// The rectangle between two opposite corners, given in any order.
    pub fn from_corners([x0, z0, x1, z1]: [f64; 4]) -> Self {
        let (a, b) = (DVec2::new(x0, z0), DVec2::new(x1, z1));
        Self { min: a.min(b), max: a.max(b) }
    }

    /// West, north, east and south.
    pub fn corners(self) -> [f64; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }

    /// The square that reaches `radius` from `centre` along both axes.
    pub fn around(centre: DVec2, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    /// Its length along x and z.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// Whether it is neither endless nor [`Rect::EMPTY`].
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Whether a point lies inside it, or on its west or north side.
    pub fn holds(self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    /// How far inside the nearest side a point lies; negative outside.
    pub fn depth_of(self, point: DVec2) -> f64 {
        (point - self.min).min(self.max - point).min_element()
    }

    /// Extended by `margin` on every side.
    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The points in both.
    pub fn intersection(self, other: Self) -> Self {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if shared.is_empty() { Self::EMPTY } else { shared }
    }
}

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// Its footprint.
    pub rect: Rect,
    /// Its heights.
    pub span: Span,
}

impl Aabb {
    /// All of space.
    pub const ALL: Self = Self { rect: Rect::ALL, span: Span::ALL };
    /// No point.
    pub const EMPTY: Self = Self { rect: Rect::EMPTY, span: Span::EMPTY };

    /// The box between two opposite corners, given in any order.
    pub fn between(a: DVec3, b: DVec3) -> Self {
        let (min, max) = (a.min(b), a.max(b));
        Self { rect: Rect { min: min.xz(), max: max.xz() }, span: Span { low: min.y, high: max.y } }
    }

    /// Extended by `margin` on every side.
    pub fn padded(self, margin: f64) -> Self {
        Self { rect: self.rect.padded(margin), span: self.span.padded(margin) }
    }

    /// Whether it shares a point with another.
    pub fn meets(self, other: Self) -> bool {
        !self.rect.intersection(other.rect).is_empty() && !self.span.intersection(other.span).is_empty()
    }

    /// Its least and its greatest corner.
    pub fn corners(self) -> [DVec3; 2] {
        let Self { rect: Rect { min, max }, span } = self;
        [DVec3::new(min.x, span.low, min.y), DVec3::new(max.x, span.high, max.y)]
    }

    /// The least box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { rect: self.rect.union(other.rect), span: self.span.union(other.span) }
    }
}
