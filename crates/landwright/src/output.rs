//! Writing that leaves nothing behind when it fails.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;

/// Starts the name of a file that is not yet published. A killed process may leave some.
pub const STAGED_PREFIX: &str = ".landwright-";

/// A folder to write in. If it had to be made and is still empty when this is dropped, it goes again.
pub struct OutputFolder {
    /// The folders that were made, innermost first.
    made: Vec<PathBuf>,
}

impl OutputFolder {
    /// Makes the folder and its parents, where they are missing.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let missing = path.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        let folder = Self { made: missing.map(Path::to_owned).collect() };
        if path.is_file() {
            return Err(Error::refused(path, "it is a file, and a folder is needed"));
        }
        std::fs::create_dir_all(path).map_err(Error::io(path))?;
        Ok(folder)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        // Removal fails on a folder that has files, which is the wanted outcome.
        let _ = self.made.iter().try_for_each(std::fs::remove_dir);
    }
}

/// A complete file under a temporary name. It is deleted unless it is published.
#[must_use]
pub struct StagedFile {
    temporary: TempPath,
    path: PathBuf,
    folder: OutputFolder,
}

impl StagedFile {
    /// Writes what is to become `path`, making its folder if need be.
    pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self, Error> {
        let parent = path.parent().unwrap_or(Path::new(""));
        let folder = OutputFolder::create(parent)?;
        let stage = || {
            // Opened plainly, so that it gets the usual permissions and not a temporary file's.
            let file = tempfile::Builder::new()
                .prefix(STAGED_PREFIX)
                .make_in(parent, |path| std::fs::File::create_new(path))?;
            let mut writer = BufWriter::new(file.as_file());
            contents(&mut writer)?;
            writer.flush()?;
            drop(writer);
            Ok(file.into_temp_path())
        };
        Ok(Self { temporary: stage().map_err(Error::io(path))?, path: path.to_owned(), folder })
    }

    /// Waits until its contents would survive a power cut.
    pub fn synced(self) -> Result<Self, Error> {
        let file = std::fs::File::options().write(true).open(&self.temporary);
        file.and_then(|file| file.sync_all()).map_err(Error::io(&self.path))?;
        Ok(self)
    }

    /// Puts it in place in one step, replacing any file of that name.
    pub fn publish(self) -> Result<(), Error> {
        let Self { temporary, path, folder } = self;
        let result = temporary.persist(&path).map_err(|failure| Error::io(&path)(failure.error));
        drop(folder);
        result
    }
}

/// Waits until the names in a folder would survive a power cut, on systems that can tell.
pub(crate) fn sync_folder(folder: &Path) {
    drop(std::fs::File::open(Path::new(".").join(folder)).and_then(|folder| folder.sync_all()));
}
