//! Flights and edits under a scheduler that delays, reorders and cancels jobs, and a consumer that dawdles.

use landwright::field::indices_between;
use landwright::sculpt::{Area, Command, Sculptor, Shape, Touch};
use landwright::stream::{Content, Event, Ground, Job, Streamer, Viewer};
use landwright::{Aabb, Collider, DVec2, DVec3, I64Vec2, Placement, Rect, Setting, Surface, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::consumer::{Consumer, ancestors};
use crate::ledger::{Ledger, Probes};
use crate::{Random, fresh, world};

/// All ground lies within this many metres of its mean height.
const RELIEF: f64 = 45.0;

/// `has_collision` also needs the chunks within this many metres, at the coarsest resolution and near a sharp solid.
const OVERHANG: f64 = 6.0;

struct Simulation {
    random: Random,
    streamer: Streamer,
    sculptor: Sculptor,
    consumer: Consumer,
    ledger: Ledger,
    probes: Probes,
    /// Where the viewers roam, at the ground's mean height.
    area: Rect,
    height: f64,
    viewers: Vec<Viewer>,
    velocity: DVec3,
    /// Where the first viewer was before it last jumped.
    former: DVec3,
    running: Vec<Job>,
    /// The probes, and the places with collision, that have been covered and in range ever since.
    owed: FxHashSet<I64Vec2>,
    owed_collision: Vec<DVec3>,
    /// The sides of the coarsest cells under all settings so far. Loaded ground ends on their borders.
    root_widths: Vec<f64>,
}

#[test]
fn no_frame_has_a_hole_an_overlap_or_an_open_edge() {
    // A count, or a range such as `17..18`.
    let wanted = std::env::var("LANDWRIGHT_STREAM_SEEDS").unwrap_or("240".into());
    let (first, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    let seeds: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    let run = |seed| {
        std::panic::catch_unwind(|| Simulation::new(seed).run()).unwrap_or_else(|_| panic!("seed {seed} failed"))
    };
    let owed: usize = seeds.par_iter().copied().map(run).sum();
    assert!(owed > 500 * seeds.len(), "only {owed} probes were ever tested");
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let far = random.pick(&[0.0, 0.0, 300.0, 6.5e6]);
        let (centre, height) =
            (DVec2::new(random.between(-far, far), random.between(-far, far)), random.pick(&[0.0, 13.0, 64.0, -90.0]));
        let half = DVec2::from(random.pick(&[[55.0, 450.0], [450.0, 55.0]]));
        let (area, is_endless) = (Rect { min: centre - half, max: centre + half }, random.one_in(10));
        let DVec2 { x, y: z } = centre;
        let features = [
            "{ kind = 'overhangs', wavelength = 12, amplitude = 6 }".into(),
            "{ kind = 'tunnels', wavelength = 40, radius = 2.5, depth = 12 }".into(),
            format!(
                "{{ kind = 'box', centre = [{x}, {height}, {z}], size = [24, 50, 9], turn = {}, material = 'sand' }}",
                seed % 360
            ),
            "{ kind = 'paint', material = 'rock', min_slope = 35 }".into(),
        ];
        let features: Vec<String> = features.into_iter().filter(|_| random.one_in(3)).collect();
        let mut world = world(&format!(
            "seed = {seed}\nplacement = '{}'\n{}\nlod = {{ view_distance = {}, morph = {} }}
            scatter = [{{ model = 'oak', density = 3 }}]
            layer = [{{ kind = 'noise', wavelength = 70, amplitude = {}, octaves = 4, height = {height} }}, {}]",
            random.pick(&["smooth", "smooth", "cubic"]),
            if is_endless { String::new() } else { format!("bounds = {:?}", area.corners()) },
            if is_endless { 200.0 } else { random.between(100.0, 800.0) },
            random.one_in(2),
            random.pick(&[1.5, 18.0]),
            features.join(", "),
        ));
        let inland = area.padded(-30.0);
        let probes =
            Probes { first: inland.min + 0.37, spacing: 23.0, last: ((inland.size() - 1.0) / 23.0).as_i64vec2() };
        let start = DVec3::new(x, height, z);
        Self {
            random,
            sculptor: Sculptor::in_memory(&mut world),
            streamer: Streamer::with_threads(world, 0).unwrap(),
            consumer: Consumer::default(),
            ledger: Ledger::new(probes),
            probes,
            area,
            height,
            viewers: vec![Viewer::at(start)],
            velocity: DVec3::ZERO,
            former: start,
            running: Vec::new(),
            owed: FxHashSet::default(),
            owed_collision: Vec::new(),
            root_widths: Vec::new(),
        }
    }

    /// Returns how many probes were held to their cover, over all frames.
    fn run(mut self) -> usize {
        let mut tested = 0;
        for _ in 0..8 {
            // Spells in which the jobs, or the consumer, are quick, slow or stalled.
            let (jobs, events) = (self.random.pick(&[0, 4, 30, 30]), self.random.pick(&[0, 30, 1000, 1000]));
            for _ in 0..10 {
                self.wander();
                tested += self.frame(jobs, events);
            }
        }
        for frames in 0.. {
            tested += self.frame(30, 1000);
            assert!(frames < 2000, "it never comes to rest");
            if self.streamer.is_settled() {
                break;
            }
        }
        self.compare_with_fresh_load();
        tested
    }

    fn wander(&mut self) {
        let Self { random, area, viewers, .. } = self;
        let mut anywhere =
            DVec3::new(random.between(area.min.x, area.max.x), self.height, random.between(area.min.y, area.max.y));
        anywhere.y += random.pick(&[0.0, 0.0, 30.0, -150.0, 300.0]);
        let position = &mut viewers[0].position;
        match random.below(60) {
            0..6 => self.velocity = (anywhere - *position).normalize_or_zero() * random.between(0.0, 12.0),
            6..9 => self.velocity = -self.velocity,
            9 => self.former = std::mem::replace(position, anywhere),
            10 => self.former = std::mem::replace(position, anywhere + DVec3::Y * 5000.0),
            11..14 => std::mem::swap(position, &mut self.former),
            14 if viewers.len() > 1 => viewers.truncate(1),
            14 => viewers.push(Viewer::at(anywhere).with_view_distance(random.pick(&[0.0, 70.0, 250.0]))),
            15..17 => self.change_settings(),
            17..23 => self.edit(),
            _ => {}
        }
        self.viewers[0].position += self.velocity;
    }

    /// Anywhere, or where the levels meet, and never beyond the [`RELIEF`].
    fn edit(&mut self) {
        let (random, mut world) = (&mut self.random, self.streamer.world().clone());
        let near = self.viewers[0].position + DVec3::from([(); 3].map(|()| random.pick(&[0.0, 20.0, -170.0, 190.0])));
        let at = DVec2::new(near.x, near.z).clamp(self.area.min, self.area.max);
        let (centre, radius) = ([at.x, self.height + random.between(-12.0, 12.0), at.y], random.between(1.0, 14.0));
        let (shape, touch) = (Shape::Sphere { centre, radius }, Touch::default());
        let area = Area { at: at.into(), radius: 3.0 * radius, touch, stamp: None };
        let command = match random.below(8) {
            0 if self.sculptor.depths()[0] > 0 => Command::Undo,
            0..3 => Command::Dig { shape, material: None },
            3..5 => Command::Add { shape, material: Some("snow".into()) },
            5 => Command::Flatten { area, height: centre[1] },
            6 => Command::Paint { area, material: "dirt".into() },
            _ => Command::Smooth { centre, radius, touch },
        };
        let change = self.sculptor.apply(&mut world, &command).unwrap();
        self.streamer.edit(&world, change).unwrap();
    }

    fn change_settings(&mut self) {
        let (random, world) = (&mut self.random, self.streamer.world());
        let (mut settings, farthest) =
            (world.settings().clone(), if world.field().extent().is_finite() { 800.0 } else { 300.0 });
        match random.below(7) {
            0 => settings.lod.morph ^= true,
            1 => settings.placement = random.pick(&[Placement::Smooth, Placement::Cubic]),
            2 => settings.height_resolution = random.pick(&[1.0, 1.3, 2.0]),
            3 => settings.lod.first_distance = random.between(1.0, 220.0),
            4 => settings = settings.with(Setting::HighestHeight, self.height + random.between(0.0, 20.0)),
            _ => settings.lod.view_distance = random.between(60.0, farthest),
        }
        self.streamer.set_settings(settings).unwrap();
    }

    fn frame(&mut self, jobs: usize, events: usize) -> usize {
        let width = 64.0 * self.streamer.world().cell_size(self.streamer.ranges().levels - 1);
        self.root_widths.extend((!self.root_widths.contains(&width)).then_some(width));
        self.streamer.update(&self.viewers);
        self.forgive_what_is_out_of_range();
        for _ in 0..jobs {
            while self.running.len() < 6
                && let Some(job) = self.streamer.jobs().take()
            {
                self.running.push(job);
            }
            if !self.running.is_empty() {
                let job = self.running.swap_remove(self.random.below(self.running.len()));
                if !self.random.one_in(12) {
                    job.run();
                }
            }
        }
        for _ in 0..events {
            let waiting = &mut self.consumer.unacknowledged;
            if !waiting.is_empty() && self.random.one_in(2) {
                self.streamer.acknowledge(waiting.swap_remove(self.random.below(waiting.len())));
            } else if let Some(event) = self.streamer.poll() {
                self.apply(event);
            }
        }
        self.check_cover()
    }

    fn apply(&mut self, event: Event) {
        self.consumer.apply(&event);
        match event {
            Event::Commit { show, hide } => {
                hide.into_iter().for_each(|id| self.ledger.hide(id));
                for id in show {
                    if let Content::Ground(ground) = &self.consumer.pieces[&id] {
                        self.ledger.show(id, ground);
                    }
                }
                self.check_edges();
            }
            Event::Problem(problem) => panic!("{problem}"),
            Event::Prepare(_) | Event::Drop(_) => {}
        }
    }

    fn is_in_sight(&self, point: DVec3) -> bool {
        let view = self.streamer.ranges().view;
        self.viewers
            .iter()
            .any(|viewer| viewer.position.distance(point) + 30.0 < viewer.view_distance.unwrap_or(view).min(view))
    }

    fn sees_all_of(&self, probe: I64Vec2) -> bool {
        let at = self.probes.first + probe.as_dvec2() * self.probes.spacing;
        [-RELIEF, 0.0, RELIEF].iter().all(|rise| self.is_in_sight(DVec3::new(at.x, self.height + rise, at.y)))
    }

    fn forgive_what_is_out_of_range(&mut self) {
        self.owed = self.owed.iter().copied().filter(|probe| self.sees_all_of(*probe)).collect();
        let reach = self.streamer.ranges().collision - OVERHANG;
        self.owed_collision.retain(|place| self.viewers.iter().any(|viewer| viewer.position.distance(*place) < reach));
    }

    fn check_cover(&mut self) -> usize {
        let winding = |probe: &I64Vec2| self.ledger.windings.get(probe).copied().unwrap_or(0);
        self.owed.iter().for_each(|probe| assert_eq!(winding(probe), 1, "at probe {probe}"));
        let covered = indices_between(I64Vec2::ZERO, self.probes.last)
            .filter(|probe| winding(probe) == 1 && self.sees_all_of(*probe));
        self.owed = covered.collect();

        for place in &self.owed_collision {
            assert!(self.streamer.has_collision(*place, 0.0), "collision was lost at {place}");
        }
        let (world, here) = (self.streamer.world(), self.viewers[0].position);
        let is_on_ground = self.area.holds(DVec2::new(here.x, here.z))
            && here.y < world.settings().height_bounds.high.min(self.height);
        self.owed_collision.extend((is_on_ground && self.streamer.has_collision(here, OVERHANG)).then_some(here));
        self.owed.len()
    }

    /// Ground may end only at the world's rim, and beside a coarsest cell of which nothing is shown.
    fn check_edges(&self) {
        let grounds = self.consumer.grounds();
        for &(level, chunk) in grounds.keys() {
            assert!(ancestors((level, chunk)).all(|above| !grounds.contains_key(&above)), "levels overlap");
            for corner in 0..8 {
                let touching = [0, 1, 2].map(|axis| chunk[axis] + 2 * (corner >> axis & 1) - 1);
                assert!(ancestors((level, touching)).skip(1).all(|above| !grounds.contains_key(&above)), "levels jump");
            }
        }
        let widest = grounds.values().map(|ground| ground.cube().rect.size().x).fold(0.0, f64::max);
        let can_be_root = |width: &&f64| (1..8).any(|up| (**width / widest / f64::from(1 << up) - 1.0).abs() < 1e-6);
        let roots_of = |width: &f64| {
            let roots =
                grounds.values().map(|ground| ((ground.cube().corners()[0] + 1.0) / width).floor().as_i64vec3());
            (*width, roots.collect::<FxHashSet<_>>())
        };
        let shown_roots: Vec<_> = self.root_widths.iter().filter(can_be_root).map(roots_of).collect();
        for vertex in self.ledger.open.values().filter(|vertex| !self.is_on_rim(vertex.position, vertex.cell_size)) {
            let is_beside_gap = |(width, roots): &(f64, FxHashSet<_>)| {
                let steps =
                    (0..8).map(|corner| DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -3.0 } else { 3.0 })));
                steps
                    .map(|step| vertex.position + step * vertex.cell_size)
                    .any(|near| !roots.contains(&(near / width).floor().as_i64vec3()))
            };
            assert!(shown_roots.iter().any(is_beside_gap), "an open edge at {}", vertex.position);
        }
    }

    fn is_on_rim(&self, point: DVec3, cell_size: f64) -> bool {
        self.streamer.world().field().extent().depth_of(DVec2::new(point.x, point.z)) < 3.0 * cell_size
    }

    fn compare_with_fresh_load(&self) {
        assert!(self.consumer.pieces.keys().eq(&self.consumer.shown), "a piece was neither shown nor dropped");
        for vertex in self.ledger.open.values().filter(|vertex| self.is_in_sight(vertex.position)) {
            assert!(self.is_on_rim(vertex.position, vertex.cell_size), "an open edge in sight at {}", vertex.position);
        }
        assert!(
            indices_between(I64Vec2::ZERO, self.probes.last)
                .all(|probe| self.owed.contains(&probe) || !self.sees_all_of(probe))
        );

        let (_, new) = fresh(self.streamer.world(), &self.viewers);
        let (ours, theirs, ranges) = (self.consumer.grounds(), new.grounds(), self.streamer.ranges());
        for (chunk, ground) in &theirs {
            assert!(ancestors(*chunk).all(|above| !ours.contains_key(&above)), "{chunk:?} lacks detail");
            // Hysteresis next door may change a chunk's seams, but nothing else of it.
            if let Some(own) = ours.get(chunk).filter(|own| *own != ground) {
                assert!(interior(own) == interior(ground), "{chunk:?} is not as a fresh load has it");
            }
        }
        for (&(level, chunk), ground) in ours.iter().filter(|(chunk, _)| !theirs.contains_key(chunk)) {
            let width = 2.0 * ground.cube().rect.size().x;
            let corner = DVec3::from(chunk.map(|index| (index >> 1) as f64)) * width;
            let [low, high] = Aabb::between(corner, corner + width).corners();
            let reach = (ranges.first * f64::from(1 << level)).max(2.0 * width) + 0.21 * width;
            assert!(
                self.viewers.iter().any(|viewer| viewer.position.distance(viewer.position.clamp(low, high)) <= reach),
                "{chunk:?} is left over"
            );
        }
        let (colliders, props) = (self.consumer.colliders(), self.consumer.props());
        for (chunk, meant) in new.colliders() {
            // An edit elsewhere in a column can move a collider's origin.
            let corners = |own: &Collider| {
                own.vertices.iter().map(|at| own.origin + Vec3::from(*at).as_dvec3()).collect::<Vec<_>>()
            };
            assert_eq!(colliders[&chunk].triangles, meant.triangles);
            assert!(
                corners(colliders[&chunk])
                    .into_iter()
                    .zip(corners(meant))
                    .all(|(own, meant)| own.distance(meant) < 1e-4)
            );
        }
        assert!(new.props().iter().all(|(id, prop)| props.get(id) == Some(prop)));
    }
}

/// The triangles that lie clear of a chunk's sides, with their targets and materials.
fn interior(ground: &Ground) -> Vec<[(DVec3, DVec3, Surface); 3]> {
    let mesh = ground.mesh();
    let (inner, vertex) = (ground.cube().padded(-6.0 * mesh.cell_size()), |vertex: u32| {
        let [position, target] =
            [&mesh.positions, &mesh.targets].map(|points| mesh.world_point(points[vertex as usize]));
        // Only the order of a triangle's materials depends on the rest of its chunk.
        (
            position,
            target,
            Surface::strongest(mesh.surfaces[vertex as usize].shares().map(|(own, weight)| (own, weight.into()))),
        )
    });
    let triangles = mesh.triangles.iter().map(|corners| corners.map(vertex));
    triangles.filter(|corners| corners.iter().all(|(at, ..)| inner.meets(Aabb::between(*at, *at)))).collect()
}
