use landwright::{DVec2, Example, NoRoute, Rect, Walker};

use crate::{at, flat, place, world};

const WOODS: &str = "water.level = -3
    layer = [{ kind = 'noise', wavelength = 120, amplitude = 30, octaves = 3 }, { kind = 'paint', material = 'forest', mask.rect = [-999, -999, 50, 999] }]
    scatter = [{ model = ['oak', 'pine'], density = 150, on = 'forest', max_slope = 20 }]";

#[test]
fn scatter_keeps_to_its_rule_whatever_the_chunking() {
    let world = world(WOODS);
    let mut whole = world.props(Rect::from_corners([-200.0, -200.0, 200.0, 200.0]));
    let strips = [-200.0, -171.3, 0.0, 17.0, 200.0]
        .array_windows()
        .map(|[west, east]| Rect::from_corners([*west, -200.0, *east, 200.0]));
    let mut joined: Vec<_> = strips.flat_map(|strip| world.props(strip)).collect();
    [&mut whole, &mut joined].into_iter().for_each(|props| props.sort_by_key(|prop| prop.site.id));
    assert!(whole == joined && whole.len() > 300 && whole.array_windows().all(|[a, b]| a.site.id != b.site.id));
    for prop in &whole {
        let hit = world.ground(prop.position.x, prop.position.z).unwrap();
        assert!(
            hit.position == prop.position && hit.slope() < 26.0 && hit.position.y > -3.6 && hit.position.x < 53.0,
            "{hit:?}"
        );
    }
}

#[test]
fn density_counts_props_to_a_hectare() {
    let world = world(
        "layer = [{ kind = 'flat' }]\nscatter = [{ model = 'bush', density = 25 }, { model = 'bush', density = 25 }]",
    );
    let mut places: Vec<_> =
        world.prop_sites(Rect::from_corners([0.0, 0.0, 200.0, 200.0])).iter().map(|site| site.place.at.x).collect();
    places.sort_by(f64::total_cmp);
    places.dedup();
    assert_eq!(places.len(), 200);
}

#[test]
fn only_the_solid_parts_of_props_on_the_same_floor_are_in_the_way() {
    let fenced =
        |prop: &str| world(&format!("bounds = [0, 0, 60, 60]\nlayer = [{{ kind = 'flat' }}]\nprop = [{prop}]"));
    let cross = |prop| {
        Walker::new(&fenced(prop)).route(at(&[5.0, 30.0]), at(&[55.0, 30.0])).map(|route| route.length().round())
    };
    assert_eq!(
        cross("{ model = 'wall', at = [30.5, 30], turn = 90, scale = [9, 1, 0.01] }"),
        Err(NoRoute::Apart("start"))
    );
    assert_eq!(cross("{ model = 'wall', at = [30, 6, 30], turn = 90, scale = [9, 1, 1] }"), Ok(50.0));
    assert_eq!(cross("{ model = 'bush', at = [30, 30], scale = 30 }"), Ok(50.0));
    assert!(cross("{ model = 'wall', at = [30, 30], turn = 90, scale = [4, 1, 1] }").unwrap() > 62.0);

    let world = fenced("{ model = 'wall', at = [30, 30], turn = 45, scale = [4, 1, 1] }");
    let can_stand = |x, z| Walker::new(&world).can_stand(&world.ground(x, z).unwrap());
    assert_eq!([can_stand(40.0, 20.0), can_stand(40.0, 40.0)], [false, true]);
}

#[test]
fn a_bricks_props_and_markers_turn_and_flip_with_it() {
    let mut editor = flat(&[]);
    for (turn, flip, marker) in [(0, false, [126.0, 104.0]), (1, false, [104.0, 194.0]), (0, true, [194.0, 104.0])] {
        editor.apply(&place("village", [2, 2], turn, flip)).unwrap();
        let (world, marker) = (editor.world(), DVec2::from(marker) + 320.0);
        assert_eq!(world.find_marker("Village@2,2").unwrap().at, marker);
        let props = world.prop_sites(Rect::around(marker, 30.0));
        assert!(props.iter().any(|prop| world.models()[prop.model].name == "well"));
    }
    editor.apply(&place("village", [8, 8], 0, false)).unwrap();
    assert!(editor.world().find_marker("village").unwrap_err().contains("`village@8,8`"));
}

#[test]
fn highlands_is_walked_as_it_is_meant_and_shows_the_whole_kit() {
    let world = Example::Highlands.draft().open(&[]).unwrap();
    assert_eq!([world.check(world.default_area()), Walker::new(&world).check(world.default_area()).unwrap()], [[], []]);
    let bricks = world.bricks().unwrap();
    let laid: Vec<_> = bricks.map().cells().map(|cell| bricks.solve(cell).unwrap().name(bricks.kit())).collect();
    assert!(
        ["arch", "tunnel", "village", "city", "stones", "stack"].iter().all(|name| laid.contains(&name.to_string()))
    );
    for (id, set) in (0..).zip(bricks.kit().sets()) {
        let generic = bricks.kit().bricks().iter().filter(|brick| brick.set == id && brick.has_tag("generic"));
        assert!(
            generic.clone().count() >= 6 && generic.clone().any(|brick| laid.contains(&brick.name)),
            "{}",
            set.name
        );
    }
}
