//! The calls that a game makes, which have no peer. Each job returns how many it made.

use std::hint::black_box;

use landwright::field::Span;
use landwright::{Aabb, DVec2, DVec3, Example, Rect, World};

use crate::cases::Job;

const POINTS: u32 = 100;

type Call = fn(&World, DVec3) -> usize;

const CALLS: [(&str, Call); 4] = [
    ("chunk with materials", |world, at| {
        black_box(world.mesh_column([at.x, at.z].map(|metres| metres as i64 / 32), 0)).len()
    }),
    ("chunk collider", |world, at| {
        let rect = Rect::around((DVec2::new(at.x, at.z) / 32.0).floor() * 32.0 + 16.0, 1.0);
        world.colliders(Aabb { rect, span: Span::ALL }).map(black_box).count()
    }),
    ("ground height", |world, at| black_box(world.ground(at.x, at.z)).iter().count()),
    ("ray of up to 100 m", |world, at| {
        black_box(world.raycast(at + 2.0 * DVec3::Y, DVec3::new(0.8, -0.05, 0.6), 100.0));
        1
    }),
];

pub fn all() -> Vec<(String, Job)> {
    let places = [
        ("flat", Example::Flat, [0.0, 0.0, 500.0, 500.0]),
        ("endless", Example::Endless, [0.0, 0.0, 4000.0, 4000.0]),
        ("highlands, among sharp solids", Example::Highlands, [1045.0, 1105.0, 1100.0, 1135.0]),
    ];
    let jobs = places.into_iter().flat_map(|(place, example, corners)| {
        let (world, area) = (example.draft().open(&[]).expect("the examples are valid"), Rect::from_corners(corners));
        let spread =
            (1..=POINTS).map(|index| area.min + area.size() * (DVec2::new(0.7549, 0.5698) * f64::from(index)).fract());
        let points: Vec<_> = spread.filter_map(|point| Some(world.ground(point.x, point.y)?.position)).collect();
        CALLS.map(|(name, call)| {
            let (world, points) = (world.clone(), points.clone());
            (format!("{name}: {place}"), Box::new(move || points.iter().map(|point| call(&world, *point)).sum()) as Job)
        })
    });
    jobs.collect()
}
