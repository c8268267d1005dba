//! The world-wide keys.

use landwright_mesh::Placement;

use super::HEIGHTS;
use super::table::Table;
use crate::{Agent, Error, Setting, Settings};

type Flag = fn(&mut Settings) -> &mut bool;

/// The keys that are true or false.
const FLAGS: [(&str, Flag); 3] = [
    ("lod.morph", |settings| &mut settings.lod.morph),
    ("detail.height_blend", |settings| &mut settings.detail.height_blend),
    ("clipmap.enabled", |settings| &mut settings.clipmaps.enabled),
];

pub fn read(root: &Table) -> Result<Settings, Error> {
    let mut settings = Settings::defaults(1.0, 1.0);
    for setting in Setting::ALL.iter().copied() {
        if let Some(value) = number(root, setting)? {
            settings = settings.with(setting, value);
        }
    }
    for (key, flag) in FLAGS {
        let (table, key) = holder(root, key)?;
        *flag(&mut settings) = table.flag(key)?.unwrap_or(*flag(&mut settings));
    }
    if settings.height_bounds.low >= settings.height_bounds.high {
        return Err(root.table("height_bounds")?.error("low", "`low` must be below `high`"));
    }

    let (agent, usual) = (root.section("agent", &["slope", "step", "radius", "height"])?, settings.agent);
    let placements = [("smooth", Placement::Smooth), ("cubic", Placement::Cubic)];
    settings.seed = root.whole("seed", 0..=u64::MAX)?.unwrap_or(settings.seed);
    settings.placement = root.choice("placement", &placements)?.unwrap_or(settings.placement);
    settings.water_level = root.section("water", &["level"])?.number("level", HEIGHTS)?;
    settings.agent = Agent {
        slope: agent.number("slope", 0.0..=90.0)?.unwrap_or(usual.slope),
        step: agent.number("step", 0.0..=100.0)?.unwrap_or(usual.step),
        radius: agent.number("radius", 0.0..=(32.0 * settings.height_resolution).max(0.5))?.unwrap_or(usual.radius),
        height: agent.number("height", 0.01..=1000.0)?.unwrap_or(usual.height),
    };
    Ok(settings)
}

fn number(root: &Table, setting: Setting) -> Result<Option<f64>, Error> {
    let ((table, key), limits) = (holder(root, setting.key())?, setting.limits());
    if setting.is_whole() {
        return Ok(table.whole(key, *limits.start() as u64..=*limits.end() as u64)?.map(|whole| whole as f64));
    }
    table.number(key, limits)
}

/// The table that holds a dotted key, and the key's last part. Unknown keys on the way are refused.
fn holder<'a>(root: &Table<'a>, key: &'static str) -> Result<(Table<'a>, &'static str), Error> {
    let (mut table, mut start) = (root.clone(), 0);
    for (dot, _) in key.match_indices('.') {
        let all = Setting::ALL.iter().map(|setting| setting.key()).chain(FLAGS.map(|(key, _)| key));
        let mut known: Vec<_> = all.filter_map(|other| other.strip_prefix(&key[..=dot])?.split('.').next()).collect();
        known.dedup();
        (table, start) = (table.section(&key[start..dot], &known)?, dot + 1);
    }
    Ok((table, &key[start..]))
}
