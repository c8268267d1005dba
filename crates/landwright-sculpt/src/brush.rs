//! From a brush's command to edits of the trees.

mod edits;
mod forms;
mod smooth;

use edits::{Carve, Effect, Soft};
use glam::{DVec2, DVec3, Vec3Swizzles};
use landwright_field::{Aabb, Field, Rect, Span, VolumeLayer};

use crate::command::{Command, MAX_BRUSH_SIZE, Shape, Touch};
use crate::error::{Result, refused};
use crate::sculpt::{Footprint, Sculpt};
use crate::texel::{Bounds, Height, Paint, Texel, material_key};
use crate::tree::{Edit, TOP_LEVEL};

/// The most cells that a brush is kept in: on a shape's surface, on the ground, and throughout a volume.
const SHELL_CELLS: f64 = 20_000.0;
const GROUND_CELLS: f64 = 250_000.0;
const VOLUME_CELLS: f64 = 300_000.0;

/// What a command needs of the world that a layer lies on.
pub struct Surroundings<'a> {
    /// Its layers, up to this one. Only smoothing reads them.
    pub field: &'a Field,
    /// The names of its materials.
    pub materials: &'a [&'a str],
}

/// Carries out one command on a state.
struct Brush<'a> {
    sculpt: &'a mut Sculpt,
    footprint: Footprint,
}

/// The points within a radius of a line, which may have no length.
#[derive(Clone, Copy)]
struct Tube {
    ends: [DVec3; 2],
    radius: f64,
}

impl Surroundings<'_> {
    fn key(&self, name: &str) -> Result<u32> {
        match self.materials.iter().filter(|own| material_key(own) == material_key(name)).collect::<Vec<_>>()[..] {
            [own] if own.to_lowercase() == name.to_lowercase() => Ok(material_key(name)),
            [a, b, ..] => refused(format!("a layer cannot tell the materials `{a}` and `{b}` apart; rename one")),
            _ => refused(format!("there is no material `{name}`; the world has {}", self.materials.join(", "))),
        }
    }
}

/// Changes `sculpt`, in part if it fails, and says where.
pub fn apply(sculpt: &mut Sculpt, command: &Command, world: &Surroundings) -> Result<Footprint> {
    let mut brush = Brush { sculpt, footprint: Footprint::NONE };
    match command {
        Command::Dig { shape, material } | Command::Add { shape, material } => {
            let material = material.as_deref().map_or(Ok(0), |name| world.key(name))?;
            brush.carve(
                *shape,
                if matches!(command, Command::Add { .. }) { Effect::Add } else { Effect::Dig },
                material,
            )?;
        }
        Command::Coat { shape, material } => {
            let (form, material) = (shape.form()?, world.key(material)? | Bounds::PAINTED);
            let distance = |point| form.solid.distance(point);
            let change = |texel, point, _| if distance(point) <= 0.0 { Bounds { material, ..texel } } else { texel };
            brush.within(form.solid.bounds(0.0), form.volume, distance, change)?;
        }
        Command::Raise { area, height } => {
            let ((at, reach, weight), height) = (area.weights()?, forms::height("the height", *height)? as f32);
            let raised = |texel: Height, at| Height { rise: texel.rise + height * weight(at), ..texel };
            brush.on_ground(Tube::ball(DVec3::new(at.x, 0.0, at.y), reach), area.stamp.is_some(), raised)?;
        }
        Command::Paint { area, material } => {
            let ((at, reach, weight), paint) = (area.weights()?, Paint::pure(world.key(material)?));
            let painted = |texel: Paint, at| towards(texel, paint, weight(at));
            brush.on_ground(Tube::ball(DVec3::new(at.x, 0.0, at.y), reach), area.stamp.is_some(), painted)?;
        }
        Command::Flatten { area, height } => {
            let ((at, reach, weight), height) = (area.weights()?, forms::height("the height", *height)?);
            let ball = Tube::ball(DVec3::new(at.x, height, at.y), reach);
            brush.on_ground(ball, area.stamp.is_some(), |texel, at| towards(texel, level(height), weight(at)))?;
            if area.stamp.is_none() {
                brush.clear(ball, area.touch)?;
            }
        }
        Command::Ramp { from, to, width, touch } => {
            brush.ramp(forms::line(*from, *to)?, forms::length("the width", *width)?, *touch)?
        }
        Command::Smooth { centre, radius, touch } => {
            brush.smooth(
                world.field,
                Tube::ball(forms::point(*centre)?, forms::length("the radius", *radius)?),
                touch.profile()?,
            )?;
        }
        Command::Restore { centre, radius, touch } => {
            let (ball, profile) =
                (Tube::ball(forms::point(*centre)?, forms::length("the radius", *radius)?), touch.profile()?);
            let weight = |at: DVec2| profile(at.distance(ball.ends[0].xz()) / ball.radius);
            brush.on_ground(ball, false, |texel, at| towards(texel, Height::NONE, weight(at)))?;
            brush.on_ground(ball, false, |texel, at| towards(texel, Paint::NONE, weight(at)))?;
            brush.clear(ball, *touch)?;
        }
        Command::Begin | Command::End | Command::Undo | Command::Redo => unreachable!("the session takes these"),
    }
    Ok(brush.footprint)
}

fn towards<T: Texel>(texel: T, goal: T, weight: f32) -> T {
    match weight {
        ..=0.0 => texel,
        1.0.. => goal,
        _ => texel.mix(goal, weight),
    }
}

fn level(height: f64) -> Height {
    Height { keep: 0.0, rise: height as f32 }
}

impl Brush<'_> {
    /// The finest level that has at most `most` cells in a measure of `dimensions`, and its spacing.
    fn level_within(&self, measure: f64, dimensions: i32, most: f64) -> (u32, f64) {
        let spacing = |level: u32| self.sculpt.spacing() * f64::from(1 << level);
        let cell = |level| std::iter::repeat_n(spacing(level), dimensions as usize).product::<f64>();
        let level = (0..TOP_LEVEL).find(|level| measure <= most * cell(*level)).unwrap_or(TOP_LEVEL);
        (level, spacing(level))
    }

    fn carry_out<T: Texel>(&mut self, edit: &impl Edit<T>, halo: f64) -> Result<()> {
        let before = self.sculpt.trees[T::TREE].values().map(|link| link.id).collect::<Vec<_>>();
        let refined = self.sculpt.edit(edit)?;
        if !self.sculpt.trees[T::TREE].values().map(|link| link.id).eq(before) {
            // Finer levels interpolate between the texels that changed and the next.
            let (level, finest) = (edit.finest_level(), self.sculpt.spacing() * f64::from(1 << edit.finest_level()));
            let bounds = if level == 0 { edit.bounds(0.0) } else { edit.bounds(finest).padded(finest) };
            self.footprint = self.footprint.union(Footprint { bounds: bounds.union(refined), halo });
        }
        Ok(())
    }

    fn carve(&mut self, shape: Shape, effect: Effect, material: u32) -> Result<()> {
        let (form, cell) = (shape.form()?, self.sculpt.spacing());
        if matches!(shape, Shape::Block { size, .. } if size < cell) {
            return refused(format!(
                "the block is smaller than this layer's cells of {cell} m; a new layer gets the world's"
            ));
        }
        // A line costs a row of nodes, however thin it is.
        let [low, high] = form.solid.bounds(0.0).corners();
        let (finest_level, spacing) =
            self.level_within(form.area.max(4.0 * self.sculpt.spacing() * low.distance(high)), 2, SHELL_CELLS);
        if finest_level > 0 && 2.0 * spacing > form.thickness && effect != Effect::Restore {
            let least = 2.0 * spacing;
            return refused(format!(
                "the shape is too large for its thickness, which must be {least} m; make it in parts of up to {} m",
                50.0 * self.sculpt.spacing()
            ));
        }
        let carve = Carve { form, effect, material, finest_level };
        if effect == Effect::Add {
            self.sculpt.added = self.sculpt.added.union(carve.bounds(0.0).rect);
        }
        self.carry_out(&carve, carve.band(f64::INFINITY))
    }

    fn ramp(&mut self, ends: [DVec3; 2], width: f64, touch: Touch) -> Result<()> {
        // The falloff is as wide as the level part, at most.
        let tube = Tube { ends, radius: width / 2.0 + width * touch.falloff };
        let across = Touch { falloff: width * touch.falloff / tube.radius, ..touch };
        let profile = touch.profile().and(across.profile())?;
        let weight = |at: DVec2| profile(tube.seen_from_above(at).xz().distance(at) / tube.radius);
        self.on_ground(tube, false, |texel, at| towards(texel, level(tube.seen_from_above(at).y), weight(at)))?;
        self.clear(tube, across)
    }

    /// Changes a flat tree under a tube, or under the square around it.
    fn on_ground<T: Texel>(&mut self, tube: Tube, is_square: bool, change: impl Fn(T, DVec2) -> T) -> Result<()> {
        let rect: Rect = tube.bounds().rect;
        let across = (2.0 * tube.radius).max(64.0 * self.sculpt.spacing());
        let (finest_level, finest) =
            self.level_within(across * (across + tube.ends[0].xz().distance(tube.ends[1].xz())), 2, GROUND_CELLS);
        let slack = if finest_level > 0 { finest } else { 0.0 };
        let distance = |point: DVec3| {
            if is_square {
                0.0
            } else {
                tube.seen_from_above(point.xz()).xz().distance(point.xz()) - tube.radius - 1.5 * slack
            }
        };
        // Finer nodes of earlier edits get the brush as their neighbours do, from its own lattice.
        let change = |texel: T, point: DVec3, spacing: f64| {
            if spacing >= finest {
                return change(texel, point.xz());
            }
            let (cell, share) = ((point.xz() / finest).floor(), (point.xz() / finest).fract_gl().as_vec2());
            let corner = |x: f64, z: f64| change(texel, (cell + DVec2::new(x, z)) * finest);
            corner(0.0, 0.0)
                .mix(corner(1.0, 0.0), share.x)
                .mix(corner(0.0, 1.0).mix(corner(1.0, 1.0), share.x), share.y)
        };
        self.carry_out(
            &Soft { bounds: Aabb { rect: rect.padded(slack), span: Span::ALL }, finest_level, distance, change },
            0.0,
        )
    }

    fn within(
        &mut self,
        bounds: Aabb,
        volume: f64,
        distance: impl Fn(DVec3) -> f64,
        change: impl Fn(Bounds, DVec3, f64) -> Bounds,
    ) -> Result<()> {
        // Nodes are whole, so a thin brush costs as much as one that fills them.
        let ([low, high], node) = (bounds.corners(), 6.0 * self.sculpt.spacing());
        let (finest_level, _) = self.level_within(volume.max(node * low.distance_squared(high) / 8.0), 3, VOLUME_CELLS);
        self.carry_out(&Soft { bounds, finest_level, distance, change }, 0.0)
    }

    /// Takes shapes away where a brush has over half its effect. They cannot fade, since their distances are kept only near their surfaces.
    fn clear(&mut self, Tube { ends: [from, to], radius }: Tube, touch: Touch) -> Result<()> {
        let radius = (radius * (1.0 - touch.falloff / 2.0)).clamp(0.001, MAX_BRUSH_SIZE);
        if touch.strength > 0.5 {
            self.carve(Shape::Capsule { from: from.into(), to: to.into(), radius }, Effect::Restore, 0)?;
        }
        Ok(())
    }
}

impl Tube {
    fn ball(centre: DVec3, radius: f64) -> Self {
        Self { ends: [centre; 2], radius }
    }

    fn bounds(self) -> Aabb {
        Aabb::between(self.ends[0], self.ends[1]).padded(self.radius)
    }

    fn volume(self) -> f64 {
        std::f64::consts::PI
            * self.radius
            * self.radius
            * (4.0 / 3.0 * self.radius + self.ends[0].distance(self.ends[1]))
    }

    fn along(self, offset: f64, length_squared: f64) -> DVec3 {
        let share = (offset / length_squared.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }

    /// The point of its line that is nearest to a place on the map.
    fn seen_from_above(self, at: DVec2) -> DVec3 {
        let axis = (self.ends[1] - self.ends[0]).xz();
        self.along((at - self.ends[0].xz()).dot(axis), axis.length_squared())
    }

    fn distance(self, point: DVec3) -> f64 {
        let axis = self.ends[1] - self.ends[0];
        self.along((point - self.ends[0]).dot(axis), axis.length_squared()).distance(point) - self.radius
    }
}
