//! Views along parallel rays. Each is a square round the eye, so turning changes nothing, and it is kept between frames.

use glam::{DMat3, DMat4, DVec3, Vec4};

use crate::camera::{Bounds, Sight};
use crate::frame::SurveyRow;

/// How much wider it is than its reach.
const SPARE: f64 = 1.2;
/// How far the eye may move before it must be drawn again, as a share of its reach.
const LEASH: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub struct Plan {
    /// The unit vector towards the rays' source.
    pub towards: DVec3,
    /// How far from the eye it serves.
    pub reach: f64,
    /// How far towards the source things can be.
    pub depth: f64,
    /// Texels along its side.
    pub side: u32,
    /// It moves by this many texels at a time, so that nothing in it shimmers.
    pub stride: u32,
}

#[derive(Default)]
pub struct Survey {
    /// The plan and the eye that it was last drawn for.
    drawn: Option<(Plan, DVec3)>,
    /// Whether something in it has changed since.
    is_spoilt: bool,
}

impl Plan {
    fn texel(&self) -> f64 {
        2.0 * SPARE * self.reach / f64::from(self.side)
    }

    /// Right, up and back. From straight above, north is up.
    fn axes(&self) -> DMat3 {
        let right = DVec3::Y.cross(self.towards).try_normalize().unwrap_or(DVec3::X);
        DMat3::from_cols(right, self.towards.cross(right), self.towards)
    }

    fn middle(&self, eye: DVec3) -> DVec3 {
        let (axes, stride) = (self.axes(), self.texel() * f64::from(self.stride));
        axes * ((axes.transpose() * eye / stride).round() * stride)
    }

    /// How far from its middle, towards the source, depths of 0 and 1 lie.
    pub fn span(&self) -> [f64; 2] {
        [-SPARE * self.reach, self.depth.max(SPARE * self.reach)]
    }
}

impl Survey {
    /// Whether it no longer covers what it must.
    pub fn is_lost(&self, plan: &Plan, eye: DVec3) -> bool {
        self.drawn.is_none_or(|(own, place)| own != *plan || place.distance(eye) > LEASH * plan.reach)
    }

    pub fn is_spoilt(&self) -> bool {
        self.is_spoilt
    }

    pub fn move_to(&mut self, plan: Plan, eye: DVec3) {
        *self = Self { drawn: Some((plan, eye)), is_spoilt: false };
    }

    /// Notes that things have come or gone in some boxes.
    pub fn spoil(&mut self, changed: &[Bounds]) {
        let sight = self.drawn.and_then(|(_, eye)| self.sight(eye));
        self.is_spoilt |= sight.is_some_and(|sight| changed.iter().any(|bounds| sight.sees(bounds)));
    }

    /// As it was last moved, for a camera that is now at `eye`.
    pub fn sight(&self, eye: DVec3) -> Option<Sight> {
        let (plan, place) = self.drawn?;
        let [far, near] = plan.span();
        let clip_from_local = DMat4::from_scale(DVec3::new(-far, -far, near - far).recip())
            * DMat4::from_translation(DVec3::Z * -far)
            * DMat4::from_mat3(plan.axes().transpose())
            * DMat4::from_translation(eye - plan.middle(place));
        Some(Sight::new(eye, clip_from_local.as_mat4(), plan.towards.as_vec3()))
    }

    pub fn row(&self, eye: DVec3) -> SurveyRow {
        self.drawn.zip(self.sight(eye)).map_or_else(SurveyRow::default, |((plan, place), sight)| SurveyRow {
            clip_from_local: sight.clip_from_local,
            sizes: Vec4::new(plan.reach as f32, plan.texel() as f32, (plan.middle(place).y - eye.y) as f32, 0.0),
        })
    }
}
