//! Consumers that stall, layers that fail and ground that outgrows the budget.

use landwright::field::{
    Block, Coat, Grid, Ground, HeightBlend, HeightLayer, Heights, Layer, PaintLayer, Pigment, Span, Volume,
    VolumeBlend, VolumeLayer,
};
use landwright::mesh::open_edges;
use landwright::stream::{Content, Event, Problem, Streamer, Viewer};
use landwright::{DVec2, DVec3, Rect, Setting};

use crate::consumer::Consumer;
use crate::{fresh, hills, run_jobs, viewer, world};

#[test]
fn a_consumer_that_stalls_causes_no_growth_and_then_catches_up() {
    for polls in [false, true] {
        let world = hills(200.0);
        let (mut streamer, mut consumer) = fresh(&world, &[viewer(0.0, 0.0, 0.0)]);
        let (usual_bytes, usual_pieces) = (streamer.status().bytes, consumer.prepared);
        for step in 1..=25 {
            streamer.update(&[viewer(120.0 * f64::from(step), 0.0, 0.0)]);
            run_jobs(&streamer);
            std::iter::from_fn(|| polls.then(|| streamer.poll())?).for_each(|event| consumer.apply(&event));
        }
        assert!(streamer.status().peak_bytes < 2 * usual_bytes && consumer.pieces.len() < 2 * usual_pieces);
        let last = [viewer(9000.0, 0.0, 0.0)];
        consumer.settle(&mut streamer, &last);
        assert!(consumer.prepared < 5 * usual_pieces, "it was sent the ground that it missed");
        assert!(consumer.grounds() == fresh(&world, &last).1.grounds());
    }
}

/// Fails within 8 m of x 100, z 100, at the finest level only.
#[derive(Clone, Copy)]
enum Faulty {
    Panics,
    Gives(f32),
}

impl Faulty {
    fn values(self, grid: &Grid) -> Vec<f32> {
        grid.map(|point| match self {
            _ if grid.spacing > 1.0 || point.distance(DVec2::splat(100.0)) > 8.0 => 0.0,
            Self::Panics => panic!("the volcano is not written yet"),
            Self::Gives(value) => value,
        })
    }
}

impl HeightLayer for Faulty {
    fn heights(&self, grid: &Grid) -> Heights {
        Heights { metres: self.values(grid), coverage: None }
    }
}

impl VolumeLayer for Faulty {
    fn prepare(&self, _: Ground, _: f64) -> Option<Volume<'_>> {
        let fill =
            |block: &Block, values: &mut [f32]| values.copy_from_slice(&self.values(&block.grid).repeat(block.planes));
        Some(Volume { span: Span::ALL, depth: 1.0, fill: Box::new(fill) })
    }
}

impl PaintLayer for Faulty {
    fn coats(&self, grid: &Grid) -> Vec<Coat> {
        vec![Coat::new(Pigment::Material(1), Some(self.values(grid)))]
    }
}

#[test]
fn a_faulty_layer_is_an_error_and_leaves_coarser_ground_in_its_place() {
    for (fault, words) in
        [(Faulty::Panics, "volcano"), (Faulty::Gives(f32::NAN), "NaN"), (Faulty::Gives(f32::INFINITY), "inf")]
    {
        for layer in
            [Layer::heights(fault, HeightBlend::Add), Layer::volume(fault, VolumeBlend::Displace), Layer::paint(fault)]
        {
            let mut world = world("bounds = [0, 0, 200, 200]\nlayer = [{ kind = 'flat', height = 9 }]");
            world.field_mut().push(layer);
            let (mut streamer, mut consumer) = (Streamer::with_threads(world.clone(), 2).unwrap(), Consumer::default());
            consumer.settle(&mut streamer, &[viewer(100.0, 10.0, 100.0)]);

            let is_there = |problem: &Problem| matches!(problem, Problem::Layer { area, .. } if area.depth_of(DVec2::splat(100.0)) > -9.0);
            assert!(!consumer.problems.is_empty() && consumer.problems.iter().all(is_there));
            assert!(consumer.problems[0].to_string().contains(words), "{}", consumer.problems[0]);
            let inland = Rect::from_corners([20.0, 20.0, 180.0, 180.0]);
            assert!(open_edges(consumer.triangles()).iter().all(|[end, _]| !inland.holds(DVec2::new(end.x, end.z))));
            assert!(consumer.grounds().contains_key(&(1, [1, 0, 1])) && !streamer.status().is_detailed);
            assert!(world.guarded(|world| world.ground(100.0, 100.0)).unwrap_err().message.contains(words));
            assert!(world.guarded(|world| world.ground(50.0, 50.0)).unwrap().is_some());
        }
    }
}

/// Has no height at the origin, at any level.
struct Pole;

impl HeightLayer for Pole {
    fn heights(&self, grid: &Grid) -> Heights {
        Heights { metres: grid.map(|point| point.length().recip() as f32), coverage: None }
    }
}

#[test]
fn a_fault_at_every_level_leaves_only_a_small_gap_near_the_viewer() {
    let mut world = hills(1000.0);
    world.field_mut().push(Layer::heights(Pole, HeightBlend::Add));
    let (streamer, consumer) = fresh(&world, &[viewer(0.0, 0.0, 0.0)]);
    assert!(!consumer.problems.is_empty() && !streamer.status().is_covered);
    let is_drawn = |x: f64| consumer.grounds().values().any(|ground| ground.cube().rect.holds(DVec2::new(x, 5.0)));
    assert!(!is_drawn(5.0) && [-900.0, -300.0, -70.0, 70.0, 140.0, 600.0].into_iter().all(is_drawn));
}

#[test]
fn colliders_do_not_wait_for_slow_uploads() {
    let (mut streamer, mut consumer) = (Streamer::with_threads(hills(300.0), 0).unwrap(), Consumer::default());
    for x in [0.0, 500.0] {
        for _ in 0..3 {
            streamer.update(&[viewer(x, 0.0, 0.0)]);
            run_jobs(&streamer);
            while let Some(event) = streamer.poll() {
                consumer.apply(&event);
                let is_collider = |id: &mut _| matches!(consumer.pieces[id], Content::Collider(_));
                consumer.unacknowledged.extract_if(.., is_collider).for_each(|id| streamer.acknowledge(id));
            }
        }
        assert!(streamer.has_collision(DVec3::X * x, 20.0) && consumer.grounds().is_empty());
    }
}

#[test]
fn one_job_a_frame_is_enough_for_a_viewer_that_never_stands_still() {
    let (mut streamer, mut consumer) = (Streamer::with_threads(hills(100.0), 0).unwrap(), Consumer::default());
    for frame in 0..120 {
        streamer.update(&[viewer(0.01 * f64::from(frame), 0.0, 0.0)]);
        streamer.jobs().take().into_iter().for_each(|job| job.run());
        while let Some(event) = streamer.poll() {
            consumer.apply(&event);
            consumer.unacknowledged.drain(..).for_each(|id| streamer.acknowledge(id));
        }
    }
    assert!(streamer.status().is_detailed);
}

#[test]
fn absurd_heights_end_at_the_height_bounds() {
    let mut world = world("bounds = [80, 80, 120, 120]\nlayer = [{ kind = 'flat' }]");
    world.field_mut().push(Layer::heights(Faulty::Gives(1e30), HeightBlend::Add));
    let (_, consumer) = fresh(&world, &[viewer(100.0, 0.0, 100.0)]);
    assert!(consumer.problems.is_empty() && consumer.grounds().contains_key(&(0, [3, 4, 3])));
}

#[test]
fn ground_that_outgrows_the_budget_loses_detail_and_not_cover() {
    let sponge = world(
        "lod.view_distance = 330\nbudget.megabytes = 60
        layer = [{ kind = 'flat' }, { kind = 'caverns', wavelength = 9, octaves = 1, threshold = 0, depth = 60 }]",
    );
    let (mut streamer, mut consumer) = (Streamer::with_threads(sponge, 12).unwrap(), Consumer::default());
    consumer.settle(&mut streamer, &[viewer(0.0, 0.0, 0.0)]);
    assert_eq!(consumer.problems, [Problem::OverBudget]);
    consumer.settle(&mut streamer, &[viewer(100.0, 0.0, 0.0)]);
    assert!(streamer.status().is_covered && streamer.has_collision(DVec3::X * 100.0, 30.0));
    assert!((35_000_000..=60_000_000).contains(&streamer.status().peak_bytes), "{:?}", streamer.status());

    streamer.update(&[viewer(100.0, 0.0, 0.0)]);
    assert!(run_jobs(&streamer) == 0 && streamer.poll().is_none(), "it thrashes");
}

#[test]
fn a_crowd_cannot_outgrow_the_budget() {
    let mut world = hills(50.0);
    world.set_settings(world.settings().with(Setting::Budget, 12.0)).unwrap();
    let crowd: Vec<_> =
        (0..100).map(|index| Viewer::collision_only(DVec3::X * 512.0 * f64::from(index) + 16.0)).collect();
    let (streamer, consumer) = fresh(&world, &crowd);
    assert!(consumer.problems == [Problem::OverBudget] && streamer.status().peak_bytes <= 12_000_000);
    assert!(crowd.iter().all(|viewer| streamer.has_collision(viewer.position, 10.0)));
}

#[test]
fn another_world_replaces_the_old_in_one_commit() {
    let flat =
        |height: f64| world(&format!("lod.view_distance = 300\nlayer = [{{ kind = 'flat', height = {height} }}]"));
    let viewers = [viewer(0.0, 10.0, 0.0)];
    let (mut streamer, mut consumer) = fresh(&flat(5.0), &viewers);
    streamer.set_world(flat(20.0)).unwrap();
    streamer.settle(&viewers, |event| {
        consumer.apply(&event);
        consumer.unacknowledged.clear();
        if matches!(event, Event::Commit { .. }) {
            let triangles = consumer.triangles();
            assert!(consumer.colliders().len() >= 4 && consumer.grounds().len() > 50);
            assert!(triangles.iter().flatten().all(|corner| (corner.y - triangles[0][0].y).abs() < 0.01));
        }
    });
    assert!(consumer.grounds() == fresh(&flat(20.0), &viewers).1.grounds());
}
