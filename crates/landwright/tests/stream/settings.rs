//! Settings: their nesting, their cost and the advice on them.

use landwright::stream::{Event, Streamer, Viewer};
use landwright::{CostModel, DVec3, Error, Example, Setting, Settings, World};
use rayon::prelude::*;

use crate::consumer::Consumer;
use crate::{Random, fresh, hills, run_jobs, viewer, world};

/// The examples that are too large to be streamed whole.
const LANDSCAPES: [Example; 3] = [Example::Flat, Example::Highlands, Example::Endless];

fn example(example: Example) -> World {
    example.draft().open(&[]).unwrap()
}

#[test]
fn a_fine_resolution_needs_a_short_first_distance() {
    for world in LANDSCAPES.map(example) {
        let model = CostModel::new(&world);
        let with = |height, first| {
            world.settings().with(Setting::HeightResolution, height).with(Setting::FirstDistance, first)
        };
        assert!(model.check(&with(0.1, 50.0)).is_ok() && model.check(&with(1.0, 500.0)).is_ok());
        let refusal = model.check(&with(0.1, 500.0)).unwrap_err();
        for setting in [Setting::HeightResolution, Setting::FirstDistance] {
            let advice = refusal.advice.iter().find(|advice| advice.setting == setting).unwrap();
            let (nearest, nearer) =
                (advice.nearest.unwrap(), advice.nearest.unwrap() * if advice.value > 1.0 { 1.11 } else { 0.89 });
            assert!(model.check(&with(0.1, 500.0).with(setting, nearest)).is_ok());
            assert!(model.check(&with(0.1, 500.0).with(setting, nearer)).is_err());
            assert!(
                refusal
                    .to_string()
                    .contains(&format!("{setting} is {}; the nearest value that fits is {nearest}", advice.value))
            );
        }
        let refusal = model.check(&world.settings().with(Setting::DetailClipmapScaleBase, 1.1)).unwrap_err();
        assert_eq!(
            (refusal.advice[0].setting, refusal.advice[0].nearest),
            (Setting::DetailClipmapScaleBase, Some(1.4))
        );
    }
}

#[test]
fn any_resolution_alone_fits_the_budget() {
    for metres in [0.01, 0.1, 7.0, 1000.0] {
        let world = world(&format!("resolution.height = {metres}\nlayer = [{{ kind = 'flat' }}]"));
        CostModel::new(&world).check(world.settings()).unwrap();
    }
}

#[test]
fn changing_a_resolution_moves_the_defaults_that_follow_it_and_no_others() {
    for stated in ["", "resolution.surface = 1", "lod.first_distance = 160\ndetail.distance = 200"] {
        let changed = world(stated).settings().with(Setting::HeightResolution, 0.05);
        assert_eq!(changed, *world(&format!("resolution.height = 0.05\n{stated}")).settings());
        assert_eq!(changed.lod.first_distance, if stated.starts_with("lod") { 160.0 } else { 8.0 });
        assert_eq!(changed.detail.distance, if stated.is_empty() { 50.0 } else { 200.0 });
    }
}

#[test]
fn distances_nest_by_one_rule_and_the_users_numbers_are_kept() {
    let edits = [
        (Setting::FirstDistance, 100.0),
        (Setting::ViewDistance, 50.0),
        (Setting::DetailDistance, 200.0),
        (Setting::CollisionDistance, 70.0),
    ];
    for first in 0..edits.len() {
        let mut streamer = Streamer::with_threads(hills(8000.0), 0).unwrap();
        for (setting, value) in edits.into_iter().cycle().skip(first).take(edits.len()) {
            streamer.set_settings(streamer.world().settings().with(setting, value)).unwrap();
        }
        let ranges = streamer.ranges();
        assert_eq!(
            (ranges.levels, ranges.first, ranges.collision, ranges.detail_fade.clone()),
            (1, 50.0, 50.0, 37.5..50.0)
        );

        let mut wider = streamer.world().settings().with(Setting::ViewDistance, 1000.0);
        let ranges = wider.ranges();
        assert_eq!((ranges.levels, ranges.first, ranges.collision, ranges.detail_fade.end), (4, 160.0, 70.0, 200.0));
        assert!((0..3).all(|level| {
            ranges.morph(level).is_some_and(|range| !range.is_empty() && range.end < ranges.reach(level))
        }));
        wider.lod.morph = false;
        assert_eq!(
            (wider.ranges().first, wider.ranges().morph(0), ranges.morph(3), wider.lod.first_distance),
            (128.0, None, None, 100.0)
        );
    }
}

#[test]
fn refused_settings_change_nothing() {
    let mut streamer = Streamer::with_threads(example(Example::Highlands), 0).unwrap();
    let before = streamer.world().settings().clone();
    let mut reseeded = before.clone();
    reseeded.seed += 1;
    assert!(matches!(streamer.set_settings(reseeded), Err(Error::Refused { .. })));
    // The last is too coarse for the world's scatter.
    for (setting, value) in
        [(Setting::ViewDistance, f64::NAN), (Setting::HeightResolution, 0.01), (Setting::HeightResolution, 900.0)]
    {
        assert!(matches!(streamer.set_settings(before.with(setting, value)), Err(Error::Settings(_))));
    }
    assert_eq!(*streamer.world().settings(), before);
}

#[test]
fn a_change_of_resolution_gives_the_world_that_opening_with_it_does() {
    let (mut changed, opened) = (
        example(Example::Highlands),
        Example::Highlands.draft().open(&["resolution.height=8".parse().unwrap()]).unwrap(),
    );
    changed.set_settings(changed.settings().with(Setting::HeightResolution, 8.0)).unwrap();
    assert!(
        (0..15)
            .flat_map(|x| (0..12).map(move |z| [x, z]))
            .all(|index| changed.mesh_column(index, 0) == opened.mesh_column(index, 0))
    );
}

#[test]
fn the_number_of_levels_can_change_with_jobs_pending() {
    let (viewers, mut consumer) = ([viewer(0.0, 0.0, 0.0)], Consumer::default());
    let mut streamer = Streamer::with_threads(hills(1200.0), 0).unwrap();
    let mut pending = Vec::new();
    for (view, levels) in [(1200.0, 4), (20_000.0, 8), (100.0, 1), (1200.0, 4)] {
        streamer.set_settings(streamer.world().settings().with(Setting::ViewDistance, view)).unwrap();
        assert_eq!(streamer.ranges().levels, levels);
        streamer.update(&viewers);
        streamer.jobs().take().unwrap().run();
        pending.extend(std::iter::from_fn(|| streamer.jobs().take()).take(20));
    }
    pending.into_iter().for_each(|job| job.run());
    run_jobs(&streamer);
    consumer.settle(&mut streamer, &viewers);
    assert!(consumer.grounds() == fresh(&hills(1200.0), &viewers).1.grounds());
}

#[test]
fn a_longer_view_keeps_the_detail_that_is_shown() {
    let viewers = [viewer(0.0, 0.0, 0.0)];
    let (mut streamer, mut consumer) = fresh(&hills(500.0), &viewers);
    let finest = |consumer: &Consumer| consumer.grounds().keys().filter(|(level, _)| *level == 0).count();
    let before = finest(&consumer);
    streamer.set_settings(streamer.world().settings().with(Setting::ViewDistance, 8000.0)).unwrap();
    streamer.settle(&viewers, |event| {
        consumer.apply(&event);
        consumer.unacknowledged.clear();
        assert!(!matches!(event, Event::Commit { .. }) || finest(&consumer) == before);
    });
    assert!(before > 100 && consumer.grounds().keys().any(|(level, _)| *level == 6));
}

fn random_settings(random: &mut Random, usual: &Settings) -> Settings {
    let mut settings = usual
        .with(Setting::Budget, random.between(10.0, 60.0))
        .with(Setting::ViewDistance, random.between(50.0, 400.0));
    (settings.lod.morph, settings.clipmaps.enabled) = (random.one_in(2), random.one_in(8));
    for _ in 0..random.below(4) {
        let setting = random.pick(Setting::ALL);
        let wild = random.pick(&[
            0.0,
            -1.0,
            f64::NAN,
            f64::INFINITY,
            1e300,
            1e-300,
            *setting.limits().start(),
            *setting.limits().end(),
        ]);
        let value =
            if random.one_in(2) { wild } else { settings.get(setting) * 10_f64.powf(random.between(-2.0, 2.0)) };
        settings = settings.with(setting, value);
    }
    // A test cannot afford a budget that is huge and valid.
    let is_dear = (100.0..=*Setting::Budget.limits().end()).contains(&settings.budget_megabytes);
    if is_dear { settings.with(Setting::Budget, 100.0) } else { settings }
}

#[test]
fn random_settings_are_refused_with_advice_that_passes_or_run_within_their_budget() {
    let world = example(Example::Endless);
    let model = CostModel::new(&world);
    let runs = (0..160).into_par_iter().map(|seed| {
        let settings = random_settings(&mut Random(seed), world.settings());
        let mut streamer = Streamer::with_threads(world.clone(), 0).unwrap();
        if let Err(error) = streamer.set_settings(settings.clone()) {
            let Error::Settings(refusal) = error else { panic!("{error}") };
            let repaired =
                refusal.together.iter().fold(settings.clone(), |all, (setting, value)| all.with(*setting, *value));
            let is_stuck = refusal.advice.iter().all(|advice| advice.nearest.is_none());
            assert!(!is_stuck || model.check(&repaired).is_ok(), "seed {seed}: {refusal}");
            for (setting, value) in refusal.advice.iter().filter_map(|advice| Some((advice.setting, advice.nearest?))) {
                streamer.set_settings(settings.with(setting, value)).unwrap();
            }
            return 0;
        }
        let cost = model.check(&settings).unwrap();
        streamer.settle(&[Viewer::at(DVec3::Y * streamer.world().height(0.0, 0.0).unwrap())], drop);
        let bytes = streamer.status().peak_bytes as f64 + cost.detail_bytes + cost.clipmap_bytes;
        assert!(streamer.status().is_covered && bytes <= 1e6 * settings.budget_megabytes, "seed {seed}: {bytes}");
        1
    });
    assert!((40..130).contains(&runs.sum::<u32>()));
}

#[test]
fn every_value_in_a_valid_range_passes_and_those_beyond_it_do_not() {
    for seed in 0..40 {
        let (mut random, world) = (Random(seed), example(LANDSCAPES[seed as usize % 3]));
        let (model, settings) = (CostModel::new(&world), random_settings(&mut random, world.settings()));
        let settings = settings
            .with(Setting::Budget, random.between(50.0, 3000.0))
            .with(Setting::ViewDistance, random.between(100.0, 9000.0));
        for (setting, range) in
            Setting::ALL.iter().filter_map(|setting| Some((*setting, model.range(&settings, *setting)?)))
        {
            let (low, high) = range.into_inner();
            let passes = |value: f64| model.check(&settings.with(setting, value)).is_ok();
            let inside = (0..20).map(|_| low + (high - low) * random.between(0.0, 1.0).powi(4));
            assert!(inside.chain([low, high]).all(passes), "seed {seed}: {setting} from {low} to {high}");
            if matches!(setting, Setting::FirstDistance | Setting::HeightResolution) {
                assert!(!passes(low * 0.89) && !passes(high * 1.11), "seed {seed}: {setting} from {low} to {high}");
            }
        }
    }
}

#[test]
fn the_estimate_is_within_a_factor_of_two_on_the_examples() {
    for (example, placement) in LANDSCAPES.into_iter().flat_map(|example| [(example, "smooth"), (example, "cubic")]) {
        let world = example.draft().open(&[format!("placement={placement}").parse().unwrap()]).unwrap();
        let area = world.default_area();
        let centre = area.min.midpoint(area.max);
        let at = |step: f64| Viewer::at(world.ground(centre.x + step, centre.y).unwrap().position);
        let mut streamer = Streamer::new(world.clone()).unwrap();
        [0.0, 60.0, 120.0].into_iter().for_each(|step| streamer.settle(&[at(step)], drop));
        let ratio = CostModel::new(&world).estimate(world.settings()).chunk_bytes / streamer.status().peak_bytes as f64;
        assert!((0.5..2.0).contains(&ratio), "{example:?}, {placement}: {ratio}");
    }
}
