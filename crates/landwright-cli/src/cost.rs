//! What streaming will cost, as `check` prints it.

use std::io::{self, Write};

use landwright::{Cost, CostModel, Setting, Settings};
use serde_json::{Map, Value, json};

use crate::words::{bytes, count, length};

pub fn to_json(model: &CostModel, settings: &Settings, cost: &Cost) -> Value {
    let ranges = settings.ranges();
    let setting = |setting: &Setting| {
        let valid = model.range(settings, *setting).map(|range| [*range.start(), *range.end()]);
        (setting.key().into(), json!({ "value": settings.get(*setting), "range": valid }))
    };
    json!({
        "levels": cost.levels,
        "vertices": cost.vertices as u64,
        "chunk_bytes": cost.chunk_bytes as u64,
        "detail_texture_size": cost.detail_texture_size,
        "detail_bytes": cost.detail_bytes as u64,
        "macro_clipmap_layers": cost.macro_layers,
        "detail_clipmap_layers": cost.detail_layers,
        "clipmap_bytes": cost.clipmap_bytes as u64,
        "total_bytes": cost.total_bytes() as u64,
        "budget_bytes": (1e6 * settings.budget_megabytes) as u64,
        "view_distance": ranges.view,
        "first_distance": ranges.first,
        "collision_distance": ranges.collision,
        "prop_distance": ranges.props,
        "detail_distance": ranges.detail_fade.end,
        "settings": Setting::ALL.iter().map(setting).collect::<Map<_, _>>(),
    })
}

pub fn print(
    model: &CostModel,
    settings: &Settings,
    cost: &Cost,
    all_ranges: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let (ranges, Cost { levels, detail_texture_size: side, macro_layers, detail_layers, .. }) =
        (settings.ranges(), cost);
    let ([first, view], plural) = ([ranges.first, ranges.view].map(length), if *levels == 1 { "" } else { "s" });
    let [chunks, detail, clipmaps, total, budget] =
        [cost.chunk_bytes, cost.detail_bytes, cost.clipmap_bytes, cost.total_bytes(), 1e6 * settings.budget_megabytes]
            .map(bytes);
    let clipmaps = if settings.clipmaps.enabled { &clipmaps } else { "not enabled" };
    writeln!(out, "streaming      {levels} level{plural}, the finest to {first} and the coarsest to {view}")?;
    writeln!(out, "  chunks       about {} vertices, {chunks}", count(cost.vertices))?;
    writeln!(out, "  detail       a texture of {side} × {side}, {detail}")?;
    writeln!(out, "  clipmaps     {macro_layers} macro and {detail_layers} detail layers, {clipmaps}")?;
    writeln!(out, "  memory       about {total} of a budget of {budget}")?;
    let chief = [Setting::HeightResolution, Setting::FirstDistance, Setting::ViewDistance];
    for (setting, label) in
        if all_ranges { Setting::ALL } else { &chief }.iter().zip(["  ranges"].into_iter().chain(std::iter::repeat("")))
    {
        if let Some(range) = model.range(settings, *setting) {
            writeln!(
                out,
                "{label:<15}{setting} is {}, and may be from {} to {}",
                settings.get(*setting),
                range.start(),
                range.end()
            )?;
        }
    }
    Ok(())
}

/// A line for each of the user's distances that is not the one in force.
pub fn resolved(settings: &Settings) -> impl Iterator<Item = String> {
    let ranges = settings.ranges();
    let in_force = [
        (Setting::FirstDistance, ranges.first),
        (Setting::CollisionDistance, ranges.collision),
        (Setting::PropDistance, ranges.props),
        (Setting::DetailDistance, ranges.detail_fade.end),
    ];
    // Their defaults are meant to be cut.
    let if_stated = [(Setting::ForestDistance, ranges.forests), (Setting::GrassDistance, ranges.grass)];
    in_force
        .into_iter()
        .chain(if_stated.into_iter().filter(|(setting, _)| settings.is_stated(*setting)))
        .filter(|(setting, used)| (used / settings.get(*setting) - 1.0).abs() > 1e-9)
        .map(|(setting, used)| {
            let own = settings.get(setting);
            let why = if used > own {
                "the least that this resolution needs"
            } else {
                "to stay inside the distance around it"
            };
            format!("{setting} is {}, and {} is used, {why}", length(own), length(used))
        })
}
