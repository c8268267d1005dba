//! `new` and `import`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use landwright::{Draft, Example, Override, SplatImage};

use crate::arguments::{numbers, size};
use crate::{Failure, say_notes};

#[derive(Args)]
pub struct New {
    /// A folder that is new or empty
    dir: PathBuf,
    /// What to start from
    #[arg(long, value_name = "NAME", default_value = "flat", value_parser = example())]
    example: Example,
}

#[derive(Args)]
pub struct Import {
    /// A heightmap (png, tif, exr, r8, r16, r32, raw, hgt or asc), a grid (cells, csv or tsv), a board (txt or bmp), or a NeL Ligo map (land)
    file: PathBuf,
    /// A folder that is new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Metres between samples, or X,Z for each axis [default: the file's own, or 1]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = spacing)]
    spacing: Option<[f64; 2]>,
    /// Heights of an integer file's lowest and highest possible values, or of 0 and 1 in a float file
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true, value_parser = numbers::<2>)]
    height_range: Option<[f64; 2]>,
    /// Columns and rows of a raw file that is not square
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u64; 2]>,
    /// A splat map, with the materials of its channels, as in grass,rock,dirt=splat.png; repeatable
    #[arg(long, value_name = "[NAMES=]FILE", value_parser = |text: &str| Ok::<_, String>(splat(text)))]
    splat: Vec<SplatImage>,
    /// A grey mask of one material, which is named after the file by default; repeatable
    #[arg(long, value_name = "[NAME=]FILE", value_parser = |text: &str| Ok::<_, String>(mask(text)))]
    mask: Vec<SplatImage>,
    /// A picture to drape over the ground
    #[arg(long, alias = "color", value_name = "FILE")]
    colour: Option<PathBuf>,
    /// A .ligotrans or .ligomat file, or a folder of them; repeatable [default: those beside the map]
    #[arg(long, alias = "profile", value_name = "PATH")]
    profiles: Vec<PathBuf>,
}

pub fn new(New { dir, example }: New, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    save(example.draft(), &dir, overrides, out)
}

pub fn import(arguments: Import, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let Import { file, output, spacing, height_range, size, splat, mask, colour, profiles } = arguments;
    let import =
        landwright::Import { file, spacing, height_range, size, splats: [splat, mask].concat(), colour, profiles };
    save(import.draft(overrides)?, &output, overrides, out)
}

pub fn save(draft: Draft, folder: &Path, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    say_notes(&draft.save(folder, overrides)?);
    Ok(writeln!(out, "{}", folder.join("world.toml").display())?)
}

fn example() -> impl TypedValueParser<Value = Example> {
    let named =
        |name: String| Example::ALL.into_iter().find(|example| example.name() == name).expect("clap checked the name");
    PossibleValuesParser::new(Example::ALL.map(Example::name)).map(named)
}

fn spacing(text: &str) -> Result<[f64; 2], &'static str> {
    let spacing = numbers(text).or(numbers(text).map(|[metres]| [metres; 2])).ok();
    spacing.filter(|[x, z]| x.min(*z) > 0.0).ok_or("expected metres above 0, or X,Z for each axis")
}

fn splat(text: &str) -> SplatImage {
    let (names, file) = text.split_once('=').filter(|_| !Path::new(text).exists()).unwrap_or(("", text));
    let materials = names.split_terminator(',').map(|name| name.trim().into()).collect();
    SplatImage { file: file.into(), materials, is_mask: false }
}

fn mask(text: &str) -> SplatImage {
    let mut image = SplatImage { is_mask: true, ..splat(text) };
    if image.materials.is_empty() {
        image.materials.push(image.file.file_stem().unwrap_or_default().to_string_lossy().into());
    }
    image
}
