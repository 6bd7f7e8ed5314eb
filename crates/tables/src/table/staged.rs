//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// A file being written beside its final place. Dropped unpublished, it is removed.
///
/// Its name is always the final one with `.part` added, so the next writer clears what a killed one
/// left. The caller must therefore be the only writer of that path.
pub struct Staged {
    pub file: File,
    temporary: PathBuf,
    path: PathBuf,
    published: bool,
}

impl Staged {
    /// Begins a file that will lie at `path`, in a folder that exists.
    pub fn create(path: &Path) -> io::Result<Self> {
        let temporary = path.with_added_extension("part");
        // A leftover may belong to another user of a shared folder, so it is replaced and not reopened.
        match fs::remove_file(&temporary) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        Ok(Self { file: File::create_new(&temporary)?, temporary, path: path.to_owned(), published: false })
    }

    /// Puts the file in its place, so that neither its bytes nor its name are lost in a power cut.
    pub fn publish(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.temporary, &self.path)?;
        self.published = true;
        // Not every system can open or sync a folder, and the file is whole either way.
        if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if !self.published {
            fs::remove_file(&self.temporary).ok();
        }
    }
}
