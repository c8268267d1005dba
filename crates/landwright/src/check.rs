//! Findings, and the checks that need no walking.

use glam::{DVec2, Vec3Swizzles};
use landwright_bricks::{Bricks, EditError, RampSite};
use landwright_field::{Grid, Layer, Rect};

use crate::{Place, World};

/// Something that is not as it was meant to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What was tested.
    pub kind: FindingKind,
    /// Its x and z, if it has a place in the world.
    pub at: Option<DVec2>,
    /// What is wrong, and where.
    pub message: String,
}

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// A brick breaks its template.
    Brick,
    /// A ramp cannot be walked.
    Ramp,
    /// A cliff can be climbed.
    Cliff,
    /// A village or a city cannot be reached.
    Village,
    /// A `[[route]]` does not hold.
    Route,
}

impl FindingKind {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brick => "brick",
            Self::Ramp => "ramp",
            Self::Cliff => "cliff",
            Self::Village => "village",
            Self::Route => "route",
        }
    }
}

/// `message` is given the place in words.
pub fn finding(kind: FindingKind, at: DVec2, message: impl FnOnce(String) -> String) -> Finding {
    Finding { kind, at: Some(at), message: message(format!("x {:.0}, z {:.0}", at.x + 0.0, at.y + 0.0)) }
}

impl World {
    /// What can be found at once: bricks that break their templates, and ramps in `area` that are too high.
    pub fn check(&self, area: Rect) -> Vec<Finding> {
        let faults = self.kit_files.faults.iter().map(|fault| Finding {
            kind: FindingKind::Brick,
            at: None,
            message: fault.clone(),
        });
        let ramps = self.bricks.iter().flat_map(|bricks| {
            bricks.ramps(bricks.cells_in(area)).into_iter().filter_map(|ramp| {
                let refusal = self.check_ramp(bricks, &ramp).err()?;
                Some(finding(FindingKind::Ramp, bricks.middle(ramp.edge), |_| refusal.to_string()))
            })
        });
        faults.chain(ramps).collect()
    }

    /// What is odd but allowed, a line each: pins on other sets than their own, and props and markers without ground.
    pub fn remarks(&self) -> Vec<String> {
        let misfits = self.bricks.iter().filter_map(|bricks| {
            let pins = bricks.misfits();
            let (name, at) = (&bricks.kit().brick(pins.first()?.brick).name, pins[0].at);
            let advice = "placing one again repaints its corners";
            Some(format!(
                "pinned bricks on other sets than their own: {}, such as `{name}` at {},{}; {advice}",
                pins.len(),
                at.x,
                at.y
            ))
        });
        let props = self.scenery.props.iter().map(|prop| ("prop", &self.models()[prop.model].name, prop.place));
        let markers = self.scenery.markers.iter().map(|marker| ("marker", &marker.name, marker.place));
        let adrift = props.chain(markers).filter(|(.., place)| self.position(*place).is_none());
        misfits
            .chain(adrift.map(|(kind, name, Place { at, .. })| {
                format!("{kind} `{name}` at {},{} has no ground under it", at.x, at.y)
            }))
            .collect()
    }

    /// Refuses a ramp that is too high, as the kit makes it or as later height layers tilt it.
    pub(crate) fn check_ramp(&self, bricks: &Bricks, ramp: &RampSite) -> Result<(), EditError> {
        let mut later = self.field.layers().iter().skip_while(|layer| !layer.is_land());
        if !later.any(Layer::is_heights) {
            return bricks.check_ramp(ramp, 1.0);
        }
        let heights = [0.2, 0.35, 0.5, 0.65, 0.8].map(|along| {
            let meant = bricks.on_ramp(ramp, along);
            (meant.y, f64::from(self.field.ground(Grid::at(meant.xz())).heights[0]))
        });
        let stretches = heights.array_windows().map(|[from, to]| (to.1 - from.1) / (to.0 - from.0));
        // This is measured, so it needs less of the margin that the kit's heights are given.
        let stretch = stretches.fold(1.0, f64::max);
        bricks.check_ramp(ramp, (stretch / 1.2).max(1.0)).or_else(|_| bricks.check_ramp(ramp, stretch))
    }
}
