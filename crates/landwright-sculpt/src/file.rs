//! A layer's SQLite file; `docs/saves.md` gives its format.

mod commit;
pub mod rows;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension};
pub use writer::Writer;

use crate::error::{Result, SculptError};
use crate::node::{Node, lock};
use crate::sculpt::Sculpt;
use crate::vault::Vault;

/// The version of the files that this program reads and writes.
pub const FORMAT: i32 = 1;
/// "LWSC".
const APPLICATION_ID: i32 = 0x4C57_5343;
/// How long to wait while another program commits.
const PATIENCE: Duration = Duration::from_secs(30);

/// The states of a layer that can be reached by undo and redo, oldest first.
#[derive(Clone)]
pub struct History {
    pub states: Vec<Sculpt>,
    pub current: usize,
}

pub struct Reader {
    /// As it was given, for messages.
    pub path: PathBuf,
    /// Holds if the working directory changes.
    pub location: PathBuf,
    /// `None` until there is a file.
    connection: Mutex<Option<Connection>>,
    /// The file's revision when this program last knew all of it.
    pub revision: Mutex<i64>,
}

/// Never makes a file. It writes only to roll back a commit that was interrupted.
fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // The dot keeps a name that starts with "file:" a name.
    let connection = Connection::open_with_flags(Path::new(".").join(path), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

impl History {
    /// A layer that has no edits, and no file yet.
    pub fn blank(path: &Path, spacing: f64) -> Self {
        Self { states: vec![Sculpt::blank(Vault::new(Reader::new(path, None), spacing, 0))], current: 0 }
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::read(path, connect(path))
    }

    /// `path` only names it in messages.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        let load = |mut connection: Connection| {
            connection.deserialize_read_exact(MAIN_DB, bytes, bytes.len(), true).map(|()| connection)
        };
        Self::read(path, Connection::open_in_memory().and_then(load))
    }

    pub fn current(&self) -> &Sculpt {
        &self.states[self.current]
    }

    /// Reads the states' roots, and no node.
    fn read(path: &Path, connection: rusqlite::Result<Connection>) -> Result<Self> {
        let failed = |error| storage(path, error);
        let mut connection = connection.map_err(failed)?;
        let transaction = connection.transaction().map_err(failed)?;
        let pragma = |name| transaction.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(failed);
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION_ID, FORMAT) => {}
            (APPLICATION_ID, newer) if newer > FORMAT => {
                return Err(damaged(
                    path,
                    format!("format {newer} is newer than this Landwright, which reads format {FORMAT}"),
                ));
            }
            _ => return Err(damaged(path, "it is no sculpt layer, or its start is damaged")),
        }
        let (revision, head): (i64, Vec<u8>) =
            transaction.query_row("SELECT revision, data FROM head", [], |row| row.try_into()).map_err(failed)?;
        let rows: Vec<(i64, Vec<u8>)> = transaction
            .prepare("SELECT id, data FROM states ORDER BY id")
            .and_then(|mut query| query.query_map([], |row| row.try_into())?.collect())
            .map_err(failed)?;
        drop(transaction);

        let decode = || {
            let head = rows::unseal(0, &head)?;
            let ([current, last_id], spacing): ([u64; 2], f64) =
                (rows::take(&mut &head[..])?, rows::take(&mut head.get(16..)?)?);
            let vault = Vault::new(
                Reader { revision: revision.into(), ..Reader::new(path, Some(connection)) },
                spacing,
                last_id,
            );
            let state =
                |(id, data): &(i64, Vec<u8>)| rows::read_state(&vault, *id as u64, &rows::unseal(*id as u64, data)?);
            let states = rows.iter().map(state).collect::<Option<Vec<_>>>()?;
            Some(Self { current: states.iter().position(|state| state.id == current)?, states })
        };
        decode().ok_or_else(|| damaged(path, "its list of strokes is damaged"))
    }
}

impl Reader {
    fn new(path: &Path, connection: Option<Connection>) -> Self {
        Self {
            path: path.into(),
            location: std::path::absolute(path).unwrap_or_else(|_| path.into()),
            connection: connection.into(),
            revision: 0.into(),
        }
    }

    pub fn node(&self, id: u64, tree: usize) -> Result<([u64; 8], Node)> {
        let (mut connection, failed) = (lock(&self.connection), |error| storage(&self.path, error));
        let connection = match &mut *connection {
            Some(connection) => connection,
            none => none.insert(connect(&self.location).map_err(failed)?),
        };
        let mut query = connection.prepare_cached("SELECT data FROM nodes WHERE id = ?").map_err(failed)?;
        let data: Option<Vec<u8>> = query.query_row([id as i64], |row| row.get(0)).optional().map_err(failed)?;
        let revision =
            || connection.query_row("SELECT revision FROM head", [], |row| row.get::<_, i64>(0)).map_err(failed);
        match data {
            None if revision()? != *lock(&self.revision) => {
                Err(SculptError::Changed { path: self.path.display().to_string() })
            }
            None => Err(damaged(&self.path, format!("chunk {id} is missing"))),
            Some(data) => rows::unseal(id, &data)
                .and_then(|bytes| rows::read_node(tree, &bytes))
                .ok_or_else(|| damaged(&self.path, format!("chunk {id} is damaged"))),
        }
    }
}

fn damaged(path: &Path, cause: impl Into<String>) -> SculptError {
    SculptError::Damaged { path: path.display().to_string(), cause: cause.into() }
}

fn storage(path: &Path, error: rusqlite::Error) -> SculptError {
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => damaged(path, "it is no sculpt layer, or its start is damaged"),
        Some(ErrorCode::DatabaseCorrupt) => damaged(path, format!("it is damaged: {error}")),
        _ => SculptError::Storage { path: path.display().to_string(), cause: error.to_string() },
    }
}
