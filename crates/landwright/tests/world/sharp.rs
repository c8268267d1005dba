use landwright::mesh::open_edges;
use landwright::{DVec2, DVec3, Rect, World};
use proptest::prelude::*;

use crate::{seeded, triangles, world};

/// Ten times the rounding of a vertex.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
struct Solid {
    is_ramp: bool,
    centre: DVec3,
    size: DVec3,
    turn: f64,
}

impl Solid {
    fn layer(&self, more: &str) -> String {
        let Self { is_ramp, centre, size, turn } = self;
        let kind = if *is_ramp { "ramp" } else { "box" };
        format!("[[layer]]\nkind = '{kind}'\ncentre = {centre}\nsize = {size}\nturn = {turn}\n{more}\n")
    }

    fn volume(&self) -> f64 {
        self.size.element_product() / if self.is_ramp { 2.0 } else { 1.0 }
    }

    /// The world's (x, z) of a point given along the solid's own axes.
    fn place(&self, own: DVec2) -> DVec2 {
        DVec2::new(self.centre.x, self.centre.z) + DVec2::from_angle(-self.turn.to_radians()).rotate(own)
    }

    fn top(&self, own: DVec2) -> Option<f64> {
        let rise = if self.is_ramp { own.x / self.size.x } else { 0.5 };
        (own.x.abs() < self.size.x / 2.0 && own.y.abs() < self.size.z / 2.0)
            .then_some(self.centre.y + rise * self.size.y)
    }

    /// The greatest error in height, over and around it.
    fn worst_error(&self, world: &World, expected: impl Fn(Option<f64>) -> Option<f64>) -> f64 {
        let shares = (-7..7).map(|step| (f64::from(step) + 0.5) / 11.3);
        let points =
            shares.clone().flat_map(|x| shares.clone().map(move |z| DVec2::new(x * self.size.x, z * self.size.z)));
        let error = |own| {
            let found = world.ground(self.place(own).x, self.place(own).y).map(|hit| hit.position.y);
            (found.unwrap_or(-99.0) - expected(self.top(own)).unwrap_or(-99.0)).abs()
        };
        points.map(error).fold(0.0, f64::max)
    }
}

/// On the lattice, halfway between its points, or anywhere.
fn any_solid(turns: impl Strategy<Value = f64>) -> impl Strategy<Value = Solid> {
    let steps = prop::sample::select(vec![1.0, 0.5, 1e-3]);
    (any::<bool>(), prop::array::uniform3(-40.0..40.0), [4.0..24.0, 3.0..9.0, 3.0..14.0], steps, turns).prop_map(
        |(is_ramp, centre, size, step, turn)| {
            let [centre, size] = [centre, size].map(|metres| (DVec3::from(metres) / step).round() * step);
            Solid { is_ramp, centre, size, turn }
        },
    )
}

fn quarter_turns() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![0.0, 90.0, 180.0, -90.0])
}

fn volume_and_area(triangles: &[[DVec3; 3]]) -> (f64, f64) {
    let volume = triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
    (volume, triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum())
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_box_or_ramp_alone_is_exact(solid in any_solid(quarter_turns())) {
        let world = world(&solid.layer(""));
        let triangles = triangles(&world, Rect::ALL, 0);
        let (volume, area) = volume_and_area(&triangles);
        let DVec3 { x, y, z } = solid.size;
        let true_area = if solid.is_ramp { x * y + (x + y + x.hypot(y)) * z } else { 2.0 * (x * y + y * z + z * x) };
        prop_assert!((volume - solid.volume()).abs() < TOLERANCE * true_area / 10.0, "{volume} against {}", solid.volume());
        prop_assert!((area / true_area - 1.0).abs() < TOLERANCE, "{area} against {true_area}");
        prop_assert!(open_edges(triangles).is_empty());
        prop_assert!(solid.worst_error(&world, |top| top) < TOLERANCE);
    }

    #[test]
    fn a_box_or_ramp_on_the_ground_is_exact(solid in any_solid(quarter_turns()), sunk in prop::sample::select(vec![0.0, 0.37, 1.0])) {
        let ground = solid.centre.y - solid.size.y / 2.0 + sunk;
        let world = world(&format!("[[layer]]\nkind = 'flat'\nheight = {ground}\n{}", solid.layer("")));
        let error = solid.worst_error(&world, |top| Some(top.map_or(ground, |top| top.max(ground))));
        prop_assert!(error < TOLERANCE, "off by {error}");
        let downward = triangles(&world, Rect::around(solid.place(DVec2::ZERO), 20.0), 0).into_iter().map(|[a, b, c]| (c - a).cross(b - a).y.max(0.0));
        let downward: f64 = downward.sum();
 prop_assert!(downward < 0.01, "{downward} m² of faces are hidden or folded");
    }

    #[test]
    fn a_turned_box_or_ramp_is_exact(solid in any_solid(0.0..360.0)) {
        let world = world(&solid.layer(""));
        let (volume, _) = volume_and_area(&triangles(&world, Rect::ALL, 0));
        let error = solid.worst_error(&world, |top| top);
        prop_assert!(error < TOLERANCE, "off by {error}");
        prop_assert!((volume / solid.volume() - 1.0).abs() < TOLERANCE, "{volume} against {}", solid.volume());
    }

    #[test]
    fn a_subtracted_box_leaves_an_exact_pit(solid in any_solid(quarter_turns())) {
        let solid = Solid { is_ramp: false, ..solid };
        let world = world(&format!("[[layer]]\nkind = 'flat'\nheight = {}\n{}", solid.centre.y, solid.layer("blend = 'subtract'")));
        let error = solid.worst_error(&world, |top| Some(top.map_or(solid.centre.y, |top| top - solid.size.y)));
        prop_assert!(error < TOLERANCE, "off by {error}");
    }
}

#[test]
fn each_face_keeps_its_own_material_up_to_the_crease() {
    let solid = Solid { is_ramp: false, centre: DVec3::new(0.3, 1.0, 0.3), size: DVec3::splat(6.0), turn: 0.0 };
    let world = world(&format!("[[layer]]\nkind = 'flat'\n{}", solid.layer("material = 'rock'")));
    let materials = [3.25, 3.35].map(|x| world.material_name(&world.ground(x, 0.0).unwrap().surface));
    assert_eq!(materials, ["rock", "grass"]);
}

#[test]
fn sharpness_can_be_turned_off() {
    let solid = Solid { is_ramp: false, centre: DVec3::splat(0.3), size: DVec3::splat(6.0), turn: 0.0 };
    let (volume, _) = volume_and_area(&triangles(&world(&solid.layer("sharp = false")), Rect::ALL, 0));
    assert!((0.8..0.98).contains(&(volume / solid.volume())), "{volume}");
}

#[test]
fn a_cubic_box_on_whole_coordinates_has_its_size() {
    let solid =
        Solid { is_ramp: false, centre: DVec3::new(10.0, -3.0, 10.0), size: DVec3::new(8.0, 6.0, 4.0), turn: 0.0 };
    let alone = world(&format!("placement = 'cubic'\n{}", solid.layer("")));
    assert!((volume_and_area(&triangles(&alone, Rect::ALL, 0)).0 - solid.volume()).abs() < 1e-6);
    let flush = world(&format!("placement = 'cubic'\n[[layer]]\nkind = 'flat'\n{}", solid.layer("")));
    assert_eq!(flush.ground(10.0, 10.0).unwrap().position.y, flush.ground(30.0, 10.0).unwrap().position.y);
}
