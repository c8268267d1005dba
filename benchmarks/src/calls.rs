//! The calls that a game makes, which have no peer. Each job returns how many it made.

use std::hint::black_box;

use landwright::bricks::{Brush, Command};
use landwright::field::Span;
use landwright::stream::{Event, Streamer, Viewer};
use landwright::{Aabb, DVec2, DVec3, Editor, Example, Place, Rect, Walker, World};

use crate::cases::Job;

const POINTS: u32 = 400;

/// How many collision-only viewers there are, and the metres between them.
const CROWDS: [(u32, f64); 5] = [(1, 0.0), (1000, 0.1), (1000, 10.0), (100, 200.0), (1000, 200.0)];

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
        ("flat", Example::Flat, [0.0, 0.0, 2560.0, 2560.0]),
        ("endless", Example::Endless, [0.0, 0.0, 4000.0, 4000.0]),
        ("highlands", Example::Highlands, [0.0, 0.0, 3600.0, 2880.0]),
        ("highlands, along the canyon", Example::Highlands, [2350.0, 1000.0, 2700.0, 1700.0]),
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
    jobs.chain([16, 1024].into_iter().flat_map(strokes)).chain([cold_route()]).chain(CROWDS.map(crowd)).collect()
}

/// Paints 3 × 3 cells clear of a map's rim, solves every cell that may have changed, and undoes that.
fn strokes(side: i32) -> [(String, Job); 2] {
    let paint = |set: &str, cells, passable| Command::Paint {
        set: set.into(),
        cells,
        brush: Brush::default(),
        passable,
        rings: false,
    };
    [false, true].map(|passable| {
        let mut editor = Editor::new(Example::Flat.draft().open(&[]).expect("it is valid")).expect("it has bricks");
        editor.apply(&paint("plain", [0, 0, side - 1, side - 1], false)).expect("it is allowed");
        let job = move || {
            for [column, row] in (0..POINTS as i32).map(|index| [389, 613].map(|step| 4 + index * step % (side - 11))) {
                let (edit, _) = editor
                    .apply(&paint("plateau", [column, row, column + 2, row + 2], passable))
                    .expect("it is allowed");
                edit.dirty.cells().for_each(|cell| _ = black_box(editor.bricks().solve(cell)));
                editor.undo();
            }
            POINTS as usize
        };
        (format!("stroke{} on {side} × {side} cells", if passable { " with ramps" } else { "" }), Box::new(job) as Job)
    })
}

/// Three routes across the island, each by a walker that has measured nothing.
fn cold_route() -> (String, Job) {
    const ROUTES: [[[f64; 2]; 2]; 3] =
        [[[420.0, 1140.0], [3420.0, 1380.0]], [[3350.0, 700.0], [700.0, 2150.0]], [[620.0, 470.0], [3250.0, 2050.0]]];
    let world = Example::Highlands.draft().open(&[]).expect("it is valid");
    let job = move || {
        for ends in ROUTES {
            let [from, to] = ends.map(|at| Place { at: at.into(), height: None });
            let route = Walker::new(&world).route(from, to).expect("the island is joined");
            assert!((3500.0..5000.0).contains(&route.length()), "{} m", route.length());
        }
        ROUTES.len()
    };
    ("cold route of about 4 km, on all threads: highlands".into(), Box::new(job))
}

/// Streams the colliders for a square crowd from cold.
fn crowd((count, apart): (u32, f64)) -> (String, Job) {
    let (world, side) = (Example::Endless.draft().open(&[]).expect("it is valid"), count.isqrt() + 1);
    let place = |index: u32| world.ground(apart * f64::from(index % side), apart * f64::from(index / side));
    let viewers: Vec<_> = (0..count).filter_map(place).map(|hit| Viewer::collision_only(hit.position)).collect();
    let job = move || {
        let (mut streamer, mut colliders) = (Streamer::with_threads(world.clone(), 0).expect("it fits"), 0);
        streamer.settle(&viewers, |event| colliders += usize::from(matches!(event, Event::Prepare(_))));
        colliders
    };
    (format!("streamed collider, with {count} viewers {apart} m apart"), Box::new(job))
}
