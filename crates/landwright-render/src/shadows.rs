//! What hides the sun, in cascades, and what hides the sky, in two views from above.

use glam::DVec3;
use landwright::Settings;

use crate::camera::{Bounds, Sight};
use crate::frame::{self, Frame};
use crate::gpu::{Bound, DEPTH_FORMAT, Gpu, Group, Image, Pass, Recorder};
use crate::survey::{Plan, Survey};
use crate::{DebugView, Options};

pub const CASCADES: usize = 5;
/// The reach of the first cascade. The last reaches the view distance.
const FIRST_REACH: f64 = 22.0;
const OVERHEAD_REACHES: [f64; 2] = [110.0, 2200.0];
const OVERHEAD_SIDE: u32 = 1024;
const COVER_LEVELS: u32 = 5;

/// The least frames between two drawings of each that changes call for. The wide ones cost most and change least.
const RESTS: [u32; CASCADES + 2] = [1, 2, 5, 15, 30, 2, 30];

pub struct Shadows {
    pub cascades: Image,
    /// For each view from above, the mean and the spread of its heights at ever coarser levels.
    pub cover: Image,
    overhead: Image,
    /// The cascades, and then the views from above.
    surveys: [Survey; CASCADES + 2],
    /// For each, the frames since it was drawn.
    ages: [u32; CASCADES + 2],
}

impl Shadows {
    pub fn new(gpu: &Gpu, options: &Options) -> Self {
        let (cascades, cover_side) = (if options.shadows { CASCADES as u32 } else { 0 }, OVERHEAD_SIDE / 2);
        Self {
            cascades: Image::stack(gpu, "shadows", DEPTH_FORMAT, options.shadow_size, cascades),
            cover: Image::new(gpu, "cover", wgpu::TextureFormat::Rg16Float, [cover_side, cover_side, 2], COVER_LEVELS),
            overhead: Image::stack(gpu, "overhead", DEPTH_FORMAT, OVERHEAD_SIDE, 1),
            surveys: Default::default(),
            ages: Default::default(),
        }
    }

    pub fn spoil(&mut self, changed: &[Bounds]) {
        self.surveys.iter_mut().for_each(|survey| survey.spoil(changed));
    }

    /// Makes the next frame draw them all.
    pub fn forget(&mut self) {
        self.surveys = Default::default();
    }

    /// Moves those that this frame is to draw, and returns them: any that the eye has left, and of those in
    /// which something has changed, the nearest and one more.
    pub fn plan(
        &mut self,
        settings: &Settings,
        options: &Options,
        eye: DVec3,
        frame: &mut Frame,
    ) -> Vec<(usize, Plan)> {
        let depth = settings.lod.view_distance;
        let plan = |index: usize| match index.checked_sub(CASCADES) {
            None => options.shadows.then(|| {
                let reach = FIRST_REACH * (depth / FIRST_REACH).max(2.0).powf(index as f64 / (CASCADES - 1) as f64);
                Plan { towards: frame::sun(&settings.sky), reach, depth, side: options.shadow_size, stride: 1 }
            }),
            Some(own) => options.occlusion.then_some(Plan {
                towards: DVec3::Y,
                reach: OVERHEAD_REACHES[own],
                depth,
                side: OVERHEAD_SIDE,
                stride: 1 << COVER_LEVELS,
            }),
        };
        self.ages = self.ages.map(|age| age.saturating_add(1));
        let overdue =
            |index: &usize| self.ages[*index].checked_sub(RESTS[*index]).filter(|_| self.surveys[*index].is_spoilt());
        let turn = (1..self.surveys.len()).filter(|index| overdue(index).is_some()).max_by_key(overdue);
        let mut due = Vec::new();
        for (index, survey) in self.surveys.iter_mut().enumerate() {
            match plan(index).filter(|_| options.view == DebugView::Shaded) {
                Some(plan)
                    if survey.is_lost(&plan, eye) || survey.is_spoilt() && (index == 0 || turn == Some(index)) =>
                {
                    survey.move_to(plan, eye);
                    self.ages[index] = 0;
                    due.push((index, plan));
                }
                Some(_) => {}
                None => *survey = Survey::default(),
            }
        }
        frame
            .cascades
            .iter_mut()
            .chain(&mut frame.overheads)
            .zip(&self.surveys)
            .for_each(|(row, own)| *row = own.row(eye));
        due
    }

    pub fn draw(
        &self,
        recorder: &mut Recorder,
        scene: &Group,
        eye: DVec3,
        (index, plan): (usize, Plan),
        casters: impl Fn(&mut Pass, &Sight),
    ) {
        let overhead = index.checked_sub(CASCADES).map(|own| own as u32);
        let target =
            if overhead.is_some() { self.overhead.target(0, 0) } else { self.cascades.target(index as u32, 0) };
        if let Some(sight) = self.surveys[index].sight(eye) {
            let mut pass = recorder.pass("shadows", &[], Some(&target), None);
            pass.look(&sight, scene);
            casters(&mut pass, &sight);
        }
        if let Some(layer) = overhead {
            let span = recorder.upload(&[plan.span().map(|metres| metres as f32); 2]);
            recorder.filter(
                "heights_fragment",
                &[self.overhead.bound(), Bound::Uniform(&span)],
                self.cover.target(layer, 0),
            );
            recorder.shrink("spreads_fragment", &self.cover, layer);
        }
    }
}
