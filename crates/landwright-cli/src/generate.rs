//! `generate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use landwright::mapgen::strategy::{self, Comparison, Fairness, Strategy, StrategyMap, Template};
use landwright::{Draft, Error, Override, strategy_json};
use landwright_formats::text;

use crate::arguments::SeedArgument;
use crate::{Failure, say, say_notes};

#[derive(Args)]
pub struct Generate {
    /// A folder that is new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// From 2 to 8 [default: 2, or the fewest that a template allows]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Tiles along a side, from 24 to 512 [default: 72 to 144 by the players, or a template's least]
    #[arg(long, value_name = "TILES")]
    size: Option<u32>,
    #[command(flatten)]
    seed: SeedArgument,
    /// Towns for each player, with the one that they start in, up to 8 [default: 2, if there is room]
    #[arg(long, value_name = "N", conflicts_with = "template")]
    towns: Option<u32>,
    /// How many mines and how much treasure, from 1 to 5
    #[arg(long, value_name = "N", default_value_t = 3)]
    richness: u32,
    /// How strong the guards are, from 1 to 5
    #[arg(long, value_name = "N", default_value_t = 3)]
    difficulty: u32,
    /// How many ways lead between the zones, from 1 to 5
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "template")]
    branching: u32,
    /// Make parts of the map exact copies; it takes an even number of players and of tiles
    #[arg(long, value_enum, ignore_case = true, default_value = "none", conflicts_with = "template")]
    symmetry: Symmetry,
    /// A file of VCMI random-map templates, in place of the grammar
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Which of its templates [default: the smallest that suits the players and the size]
    #[arg(long, value_name = "NAME", requires = "template")]
    template_name: Option<String>,
    /// The side of a tile, from 6 to 64
    #[arg(long, value_name = "M", default_value_t = Draft::USUAL_TILE_SIZE)]
    tile_size: f64,
    /// Print the map as one JSON object, as it is in map.json
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Symmetry {
    /// Like zones and objects, on ground of their own
    None,
    /// West and east; with 4 or 8 players, north and south too
    Mirror,
    /// By half turns; with 4 or 8 players, by quarter turns
    #[value(alias = "rotation")]
    Rotate,
}

pub fn run(arguments: Generate, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let Generate { ref output, size, towns, richness, difficulty, branching, tile_size, .. } = arguments;
    let template = arguments.template.as_ref().map(|path| arguments.pick_template(path)).transpose()?;
    let players = arguments.players.or(template.as_ref().and_then(usual_players)).unwrap_or(2);
    let symmetry = [strategy::Symmetry::None, strategy::Symmetry::Mirror, strategy::Symmetry::Rotation]
        [arguments.symmetry as usize];
    let strategy = Strategy {
        seed: arguments.seed.or_fresh(),
        players,
        size,
        towns,
        richness,
        difficulty,
        branching,
        symmetry,
        template,
    };
    let map = match &arguments.template {
        Some(path) => strategy.generate().map_err(Error::mapgen(path))?,
        None => strategy.generate()?,
    };
    say_notes(&Draft::from_strategy(&map, tile_size)?.save(output, overrides)?);
    if arguments.json {
        return Ok(writeln!(out, "{}", strategy_json(&map, tile_size))?);
    }
    print(&map, out)?;
    Ok(["world.toml", "map.json", "overview.png"]
        .iter()
        .try_for_each(|name| writeln!(out, "{}", output.join(name).display()))?)
}

fn usual_players(template: &Template) -> Option<usize> {
    template.players().iter().copied().min_by_key(|players| (*players < 2, *players))
}

impl Generate {
    fn pick_template(&self, path: &Path) -> Result<Template, Error> {
        let bytes = landwright::read_file(path, Template::MAX_FILE_BYTES).map_err(Error::io(path))?;
        let all = Template::read_all(&text::decode(&bytes)).map_err(Error::mapgen(path))?;
        let names: Vec<_> = all.iter().map(|template| template.name.as_str()).collect();
        if let Some(name) = &self.template_name {
            let named = all.iter().find(|template| template.name.eq_ignore_ascii_case(name));
            return named.cloned().ok_or_else(|| Error::refused(path, text::unknown("template", name, &names)));
        }
        let misfit = |template: &&Template| {
            let size = self.size.filter(|side| !template.suits(*side)).map(|side| side.abs_diff(template.least_side()));
            (self.players.is_some_and(|players| !template.players().contains(&players)), size)
        };
        let best = all.iter().min_by_key(misfit).expect("a file has a template");
        if all.len() > 1 {
            say(format_args!(
                "note: {}: `{}` is used; `--template-name` picks any of {}",
                path.display(),
                best.name,
                names.join(", ")
            ));
        }
        Ok(best.clone())
    }
}

fn print(map: &StrategyMap, out: &mut impl Write) -> io::Result<()> {
    let (measures, side) = (map.measures(), map.tiles.size().x);
    let strategy::Measures { zones, towns, mines, portals, treasure_value, guard_strength, .. } = measures;
    writeln!(
        out,
        "{:<17}{side} × {side} tiles, {} of them open; openness {:.2}",
        "map", measures.open_tiles, measures.openness
    )?;
    writeln!(
        out,
        "{:<17}{zones}, with {:.1} passages each; pairs of portals: {portals}",
        "zones", measures.passages_per_zone
    )?;
    writeln!(
        out,
        "{:<17}{towns} towns, {mines} mines, treasure worth {treasure_value}, guards of strength {guard_strength}",
        "objects"
    )?;
    let Fairness { distance_spread, guard_spread, area_spread, areas, nearest, .. } = &map.fairness;
    let [distances, guards, area] = [distance_spread, guard_spread, area_spread].map(|spread| 100.0 * spread);
    writeln!(
        out,
        "{:<17}distances differ by up to {distances:.0}%, guards by {guards:.0}% and areas by {area:.0}%\n",
        "fairness"
    )?;
    let mut row = |name: &str, cells: &mut dyn Iterator<Item = usize>| {
        writeln!(out, "{name:<17}{}", cells.map(|cell| format!("{cell:>7}")).collect::<String>())
    };
    row("player", &mut (1..=map.players))?;
    row("open tiles", &mut areas.iter().copied())?;
    for Comparison { to, tiles, .. } in nearest {
        row(&format!("to {to}"), &mut tiles.iter().map(|tiles| tiles.round() as usize))?;
    }
    writeln!(out)
}
