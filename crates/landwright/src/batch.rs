//! Replacing several files of one folder, all or none.
//!
//! The new files are written to a temporary folder, and one rename of that makes them count. They
//! are then moved into place. Until they have been, readers take them from where they are, and the
//! next writer finishes the move. An empty file stands for one to delete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::output::{STAGED_PREFIX, sync_folder};

const PENDING: &str = ".saving";

/// A folder that is missing has none.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    match folder.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect(),
    }
}

/// The files of a folder that count but are not in place, each with whether it is deleted.
pub fn pending(folder: &Path) -> io::Result<Vec<(String, bool)>> {
    let entry = |name: String| Ok((name.clone(), folder.join(PENDING).join(name).metadata()?.len() == 0));
    names_in(&folder.join(PENDING))?.into_iter().map(entry).collect()
}

pub fn pending_file(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.join(PENDING).join(path.file_name()?)).filter(|pending| pending.exists())
}

/// Gives each name its text, or deletes it. Once this succeeds, that survives a power cut. The caller must be the only writer.
pub fn replace(folder: &Path, files: &[(&str, Option<&str>)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The folder itself may be new.
    folder.parent().into_iter().for_each(sync_folder);
    finish(folder)?;
    for name in names_in(folder)?.into_iter().filter(|name| name.starts_with(STAGED_PREFIX)) {
        // What a killed save left before it counted.
        drop(fs::remove_dir_all(folder.join(name)));
    }
    let staged = tempfile::Builder::new().prefix(STAGED_PREFIX).tempdir_in(folder)?;
    fs::set_permissions(staged.path(), folder.metadata()?.permissions())?;
    for (name, text) in files {
        let mut file = File::create_new(staged.path().join(name))?;
        file.write_all(text.unwrap_or_default().as_bytes()).and_then(|()| file.sync_all())?;
    }
    sync_folder(staged.path());
    fs::rename(staged.path(), folder.join(PENDING))?;
    sync_folder(folder);
    // They count now, whether or not they can be moved.
    drop(finish(folder));
    Ok(())
}

fn finish(folder: &Path) -> io::Result<()> {
    let waiting = folder.join(PENDING);
    for (name, is_deleted) in pending(folder)? {
        let (from, to) = (waiting.join(&name), folder.join(&name));
        if !is_deleted {
            fs::rename(from, to)?;
            continue;
        }
        if to.exists() {
            fs::remove_file(to)?;
            sync_folder(folder);
        }
        fs::remove_file(from)?;
    }
    if waiting.exists() {
        sync_folder(folder);
        fs::remove_dir(waiting)?;
    }
    Ok(())
}
