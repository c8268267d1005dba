//! OpenEXR heightmaps: the Y channel, or else R, or else the only one.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers, read};

use super::HeightFile;
use crate::{Error, checked_size};

pub fn decode(bytes: &[u8]) -> Result<HeightFile, Error> {
    let damaged = Error::damaged("OpenEXR");
    for header in MetaData::read_from_buffered(Cursor::new(bytes), false).map_err(&damaged)?.headers {
        checked_size(header.layer_size.width() as u64, header.layer_size.height() as u64)?;
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().non_parallel().from_buffered(Cursor::new(bytes)).map_err(&damaged)?.layer_data;

    let channels = &layer.channel_data.list;
    let named = |wanted: &str| {
        channels.iter().find(|channel| {
            channel.name.to_string().rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
        })
    };
    let only = channels.first().filter(|_| channels.len() == 1);
    let channel = named("Y").or_else(|| named("R")).or(only).ok_or_else(|| {
        let names: Vec<_> = channels.iter().map(|channel| channel.name.to_string()).collect();
        Error::Unusable(format!("heights must be in a channel named Y or R, and it has {}", names.join(", ")))
    })?;
    let size = [layer.size.width(), layer.size.height()];
    Ok(HeightFile::new(size, channel.sample_data.values_as_f32().collect(), None))
}
