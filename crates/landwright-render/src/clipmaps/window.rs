//! A square of texels that follows the eye. Texel `i` of the endless lattice is kept at `i` modulo the size,
//! so moving it replaces only the strips that come into it.

use glam::{DVec2, I64Vec2, Vec4};
use landwright::field::indices_between;
use landwright::{Clipmap, Rect};

use crate::frame::WindowRow;

/// A rectangle of texels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Texels {
    pub first: I64Vec2,
    pub end: I64Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub size: i64,
    /// Metres between texels.
    pub spacing: f64,
    /// How many texels the eye may be from its middle.
    margin: f64,
    pub held: Texels,
}

impl Texels {
    pub fn size(&self) -> I64Vec2 {
        (self.end - self.first).max(I64Vec2::ZERO)
    }

    pub fn count(&self) -> u64 {
        self.size().element_product() as u64
    }

    pub fn within(&self, other: &Self) -> Self {
        Self { first: self.first.max(other.first), end: self.end.min(other.end) }
    }

    /// Cut at every multiple of `step`.
    pub fn cut(self, step: i64) -> impl Iterator<Item = Self> {
        let [first, last] = [self.first, self.end - 1].map(|corner| corner.div_euclid(I64Vec2::splat(step)));
        let squares = (self.count() > 0).then(|| indices_between(first, last)).into_iter().flatten();
        squares.map(move |square| self.within(&Self { first: square * step, end: (square + 1) * step }))
    }
}

impl Window {
    pub fn new(size: u32, spacing: f64, margin: f64) -> Self {
        Self { size: size.into(), spacing, margin: margin * f64::from(size), held: Texels::default() }
    }

    /// A clipmap's windows, from the finest.
    pub fn stack(clipmap: &Clipmap, layers: u32) -> Vec<Self> {
        let spacing = |layer: u32| clipmap.resolution * clipmap.scale_base.powi(layer as i32);
        (0..layers).map(|layer| Self::new(clipmap.size, spacing(layer), clipmap.margin)).collect()
    }

    /// Centres it on the eye if that has left the margin, and returns the texels that are new.
    pub fn follow(&mut self, eye: DVec2) -> Vec<Texels> {
        let (eye, before) = (eye / self.spacing, self.held);
        let drift = (eye - (before.first + self.size / 2).as_dvec2()).abs().max_element();
        if before.count() > 0 && drift <= self.margin {
            return Vec::new();
        }
        let first = eye.round().as_i64vec2() - self.size / 2;
        self.held = Texels { first, end: first + self.size };
        let (all, kept) = (self.held, self.held.within(&before));
        if kept.count() == 0 {
            return vec![all];
        }
        let strips = [
            Texels { end: all.end.with_y(kept.first.y), ..all },
            Texels { first: all.first.with_y(kept.end.y), ..all },
            Texels { first: kept.first.with_x(all.first.x), end: kept.end.with_x(kept.first.x) },
            Texels { first: kept.first.with_x(kept.end.x), end: kept.end.with_x(all.end.x) },
        ];
        strips.into_iter().filter(|strip| strip.count() > 0).collect()
    }

    /// Those that it holds in an area and one texel around.
    pub fn over(&self, area: Rect) -> Texels {
        let area = area.padded(self.spacing);
        let [first, last] = [area.min / self.spacing, area.max / self.spacing]
            .map(|own| own.clamp(DVec2::splat(-1e17), DVec2::splat(1e17)));
        self.held.within(&Texels { first: first.floor().as_i64vec2(), end: last.ceil().as_i64vec2() + 1 })
    }

    pub fn area(&self, texels: &Texels) -> Rect {
        Rect { min: texels.first.as_dvec2() * self.spacing, max: (texels.end - 1).as_dvec2() * self.spacing }
    }

    /// Where a texel is kept.
    pub fn address(&self, texel: I64Vec2) -> I64Vec2 {
        texel.rem_euclid(I64Vec2::splat(self.size))
    }

    /// It says nothing of where the window lies but which texels are `valid`, so the picture does not depend on the eye's past.
    pub fn row(&self, eye: DVec2, valid: &Texels) -> WindowRow {
        let under = (eye / self.spacing).floor();
        let [first, last] = [valid.first, valid.end - 1].map(|corner| (corner.as_dvec2() - under).as_vec2());
        let reach = (self.size as f64 / 2.0 - self.margin - 3.0) * self.spacing;
        WindowRow {
            valid: Vec4::from((first, last)),
            within: (eye / self.spacing - under).as_vec2(),
            address: self.address(under.as_i64vec2()).as_vec2(),
            sizes: Vec4::new(self.spacing.recip() as f32, reach as f32, self.size as f32, 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn an_image_holds_its_window_after_any_walk(
            size in 8_u32..40,
            margin in 0.0..0.25,
            steps in prop::collection::vec((-30.0..30.0, -30.0..30.0, 0.0..1.0_f64), 1..20),
        ) {
            let (mut window, mut eye) = (Window::new(size, 0.7, margin), DVec2::new(-1e7, 3.0));
            let mut image = std::collections::HashMap::new();
            for (x, z, share) in steps {
                eye += DVec2::new(x, z) * share.powi(3);
                for patch in window.follow(eye).into_iter().flat_map(|strip| strip.cut(size.into())) {
                    for texel in indices_between(patch.first, patch.end - 1) {
                        let replaced = image.insert(window.address(patch.first) + texel - patch.first, texel);
                        prop_assert_ne!(replaced, Some(texel), "it was there already");
                    }
                }
                for texel in indices_between(window.held.first, window.held.end - 1) {
                    prop_assert_eq!(image.get(&window.address(texel)), Some(&texel));
                }
                let reach = f64::from(window.row(eye, &window.held).sizes.y);
                prop_assert!(window.area(&window.held).depth_of(eye) >= reach);
            }
        }
    }
}
