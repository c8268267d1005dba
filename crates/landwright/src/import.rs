//! Making a world from one file: a heightmap, a map of bricks, a grid of cells or a board.

mod ligo;
mod look;

use std::path::{Path, PathBuf};

use landwright_formats::{HeightFile, HeightFormat, MAX_FILE_BYTES, Picture, RawLayout};
use toml_edit::{Key, Value};

use crate::files::{WORLD_FILE, read_file};
use crate::heights::{self, Requested, Scaling};
use crate::load::Decoded;
use crate::{Draft, Error, Materials, Override};

const LAYER_NAME: &str = "ground";
/// What a splat map's channels become when they are not named.
const DEFAULT_CHANNELS: [&str; 8] = ["grass", "rock", "dirt", "sand", "snow", "forest", "gravel", "meadow"];

/// A file to import, and what goes with it. Whatever is left out gets a default and a note.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// A heightmap, a NeL Ligo `.land` map, a grid of cells (`.cells`, `.csv` or `.tsv`), or a board (`.txt` or `.bmp`).
    pub file: PathBuf,
    /// Metres between columns and between rows.
    pub spacing: Option<[f64; 2]>,
    /// The heights of an integer file's lowest and highest possible values, or of 0 and 1.
    pub height_range: Option<[f64; 2]>,
    /// The columns and rows of a raw file.
    pub size: Option<[u64; 2]>,
    /// Splat maps and grey masks.
    pub splats: Vec<SplatImage>,
    /// A picture to drape over the ground.
    pub colour: Option<PathBuf>,
    /// For a map: `.ligotrans` and `.ligomat` files, or folders of them, beside those that lie with it.
    pub profiles: Vec<PathBuf>,
}

/// An image of material weights.
#[derive(Clone, Debug)]
pub struct SplatImage {
    /// A PNG or JPEG file.
    pub file: PathBuf,
    /// The material of each channel. Starter materials stand in for those that are not named.
    pub materials: Vec<String>,
    /// Whether it must be grey.
    pub is_mask: bool,
}

impl Import {
    /// An import of `file` with defaults.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Reads the files, and describes a world that holds copies of them.
    ///
    /// The paint and the notes are fitted to the `overrides` that the draft will be opened or saved with.
    pub fn draft(&self, overrides: &[Override]) -> Result<Draft, Error> {
        let extension = self.file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !self.profiles.is_empty() && extension != "land" {
            return Err(Error::refused(&self.file, "profiles go with a `.land` map, and this is none"));
        }
        match &extension[..] {
            "land" => {
                self.takes_no_options("a map of bricks", "`--set bricks.cell_size=M`").and_then(|()| ligo::draft(self))
            }
            "cells" | "csv" | "tsv" => self
                .takes_no_options("a grid of cells", "`--set cells.size=M`")
                .and_then(|()| Draft::import_cells(&self.file)),
            "txt" | "bmp" => {
                self.takes_no_options("a board", "`cave --cell-size M`").and_then(|()| Draft::import_board(&self.file))
            }
            _ if HeightFormat::of(&self.file.to_string_lossy()).is_ok() => self.heightmap(overrides),
            _ => {
                let (heights, others) = (
                    HeightFormat::EXTENSIONS,
                    "a grid's in .cells, .csv or .tsv, a board's in .txt or .bmp, and a Ligo map's in .land",
                );
                Err(Error::refused(
                    &self.file,
                    format!(
                        "not a kind of file that Landwright reads; a heightmap's name must end in {heights}, {others}"
                    ),
                ))
            }
        }
    }

    fn takes_no_options(&self, kind: &str, scaling: &str) -> Result<(), Error> {
        match self {
            Self { spacing: None, height_range: None, size: None, colour: None, splats, .. } if splats.is_empty() => {
                Ok(())
            }
            _ => Err(Error::refused(
                &self.file,
                format!("it is {kind}, and takes none of a heightmap's options; {scaling} scales it"),
            )),
        }
    }

    fn heightmap(&self, overrides: &[Override]) -> Result<Draft, Error> {
        let given = |key: &str| overrides.iter().rev().find_map(|change| change.first_layer_numbers(LAYER_NAME, key));
        let one = |key| given(key)?.first().copied();
        let pair = |key| Some([one(key)?, given(key)?.pop()?]);
        let requested = Requested {
            spacing: pair("spacing").or(self.spacing),
            range: pair("height_range").or(self.height_range),
            scale: one("scale"),
            lift: one("height"),
        };

        let (mut draft, path) = (Draft::default(), self.file.as_path());
        let format = HeightFormat::of(&path.to_string_lossy()).map_err(Error::decode(path))?;
        let (name, bytes) = draft.copy_in(path, format.max_bytes())?;
        let layout =
            RawLayout { size: pair("size").map(|size| size.map(|side| side as u64)).or(self.size), byte_order: None };
        let file = HeightFile::decode(&name, bytes, layout).map_err(Error::decode(path))?;
        let scaling = Scaling::new(path, &file, requested)?;
        let metres = scaling.metres(&file);

        draft.notes.clone_from(&scaling.notes);
        if heights::is_8_bit(&file) {
            let step = (metres(1.0) - metres(0.0)).abs();
            draft.notes.push(format!(
                "{}: it has 8 bits, so steps of {step:.2} m; they were smoothed, by at most half a step",
                path.display()
            ));
        }
        let sidecars = ["tfw", "pgw", "prj"].map(|extension| path.with_extension(extension));
        if let Some(sidecar) = sidecars.iter().find(|sidecar| sidecar.exists() && requested.spacing.is_none()) {
            let [x, z] = scaling.spacing;
            draft.notes.push(format!(
                "{}: it is not read, so check that samples {x} × {z} m apart are right",
                sidecar.display()
            ));
        }
        let survey = look::Survey::new(&file, &scaling);
        let mut text = String::from("format = 1\nseed = 1\n\n[resolution]\nheight = 1.0\nsurface = 1.0\n");
        let view = (scaling.longer_side(&file) / 2000.0).round().clamp(8.0, 64.0) * 1000.0;
        text += &format!("\n[lod]\nfirst_distance = 160\nview_distance = {view}\n");
        if let Some(level) = survey.sea_level() {
            draft.notes.push(format!(
                "{}: much of it is at exactly 0 m, which was taken to be sea (`water.level`)",
                path.display()
            ));
            text += &format!("\n[water]\nlevel = {level}\n");
        }
        text += &self.heightmap_layer(&name, &scaling);
        text += &survey.paint_layers();
        text += &self.splat_layer(&mut draft)?;
        if let Some(colour) = &self.colour {
            let (name, _) = draft.copy_picture(colour)?;
            text += &format!("\n[[layer]]\nkind = \"colour\"\nfile = {}\n", Value::from(name));
        }
        draft.add_file(WORLD_FILE, text);
        draft.decoded = Some(Decoded { name, layout, file });
        Ok(draft)
    }

    fn heightmap_layer(&self, name: &str, scaling: &Scaling) -> String {
        let [x, z] = scaling.spacing;
        let spacing = if x == z { format!("{x:?}") } else { format!("[{x:?}, {z:?}]") };
        let mut text =
            format!("\n[[layer]]\nkind = \"heightmap\"\nname = \"{LAYER_NAME}\"\nfile = {}\n", Value::from(name));
        text += &format!("spacing = {spacing} # metres between columns and between rows\n");
        if let Some([low, high]) = scaling.range {
            text += &format!("height_range = [{low:?}, {high:?}] # metres at the lowest and highest possible value\n");
        }
        if let Some([columns, rows]) = self.size {
            text += &format!("size = [{columns}, {rows}]\n");
        }
        text
    }

    fn splat_layer(&self, draft: &mut Draft) -> Result<String, Error> {
        if self.splats.is_empty() {
            return Ok(String::new());
        }
        let is_named = |name: &&str| {
            self.splats.iter().flat_map(|splat| &splat.materials).any(|own| own.eq_ignore_ascii_case(name))
        };
        let defaults = DEFAULT_CHANNELS.into_iter().filter(|name| !is_named(name)).map(String::from);
        let mut spare = defaults.chain((1..).map(|number| format!("splat{number}")));
        let (mut files, mut materials) = (Vec::new(), Vec::new());
        for SplatImage { file, materials: named, is_mask } in &self.splats {
            let (name, picture) = draft.copy_picture(file)?;
            let channels = picture.into_weights().len();
            if *is_mask && channels > 1 {
                return Err(Error::refused(file, "it is a colour picture, and a mask must be grey"));
            }
            if named.len() > channels {
                return Err(Error::refused(
                    file,
                    format!(
                        "it has {channels} channels of weights (an alpha that is opaque throughout is none), and {} materials are named",
                        named.len()
                    ),
                ));
            }
            let own: Vec<_> = named.iter().cloned().chain(spare.by_ref()).take(channels).collect();
            if named.len() < channels {
                draft.notes.push(format!("{}: its channels were read as {}", file.display(), own.join(", ")));
            }
            files.push(name);
            materials.extend(own);
        }
        let mut text = format!(
            "\n[[layer]]\nkind = \"splat\"\nfiles = {}\nmaterials = {}\n",
            Value::from_iter(files),
            Value::from_iter(&materials)
        );
        let mut known: Vec<_> = Materials::default().list().iter().map(|material| material.name.clone()).collect();
        for name in materials {
            if !known.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                text += &format!("\n[materials.{}]\n{}\n", Key::new(&name), look::stand_in_keys(&name, known.len()));
                known.push(name);
            }
        }
        Ok(text)
    }
}

impl Draft {
    /// Adds a copy of a file, and returns its name in the world with its bytes.
    pub(crate) fn copy_in(&mut self, path: &Path, max_bytes: u64) -> Result<(String, &[u8]), Error> {
        let bytes = read_file(path, max_bytes).map_err(Error::io(path))?;
        let own = path.file_name().unwrap_or_default().to_string_lossy().replace('\\', "_");
        let mut name = format!("sources/{own}");
        while self.files.origins.keys().any(|taken| taken.eq_ignore_ascii_case(&name)) {
            name.insert("sources/".len(), '_');
        }
        self.files.origins.insert(name.clone(), path.into());
        Ok((name.clone(), self.files.contents.0.entry(name).or_insert(bytes)))
    }

    fn copy_picture(&mut self, path: &Path) -> Result<(String, Picture), Error> {
        let (name, bytes) = self.copy_in(path, MAX_FILE_BYTES)?;
        Ok((name, Picture::decode(bytes).map_err(Error::decode(path))?))
    }
}
