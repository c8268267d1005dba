//! Bringing a file from one history to another, in one transaction.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use landwright_field::math::derive_seed;
use rusqlite::{Connection, TransactionBehavior};
use rustc_hash::FxHashSet;

use super::{APPLICATION_ID, FORMAT, History, Reader, connect, rows, storage};
use crate::error::{Result, SculptError};
use crate::node::{Link, Node, lock};
use crate::sculpt::Sculpt;

const SCHEMA: &str = "
    CREATE TABLE head (revision INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE states (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE nodes (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    INSERT INTO head VALUES (0, x'');";

/// The rows that change.
struct Rows<'a> {
    history: &'a History,
    new_states: Vec<&'a Sculpt>,
    old_states: Vec<&'a Sculpt>,
    new_nodes: Vec<(Arc<Link>, Arc<Node>)>,
    old_nodes: FxHashSet<u64>,
}

/// `saved` are the states that the file has; none if there is no file yet.
pub fn commit(saved: &[Sculpt], history: &History) -> Result<()> {
    let (vault, rows) = (&history.current().vault, Rows::between(saved, history));
    let (reader, revision) = (&vault.reader, *lock(&vault.reader.revision));
    let update = || connect(&reader.location).and_then(|mut file| rows.write(&mut file, revision));
    let written = if saved.is_empty() {
        create(reader, &rows)?
    } else {
        update().map_err(|error| storage(&reader.path, error))?
    };
    *lock(&reader.revision) =
        written.ok_or_else(|| SculptError::Changed { path: reader.path.display().to_string() })?;
    rows.new_nodes.iter().for_each(|(link, node)| vault.saved(link, node.bytes()));
    Ok(())
}

/// The file gets its name only once it is whole. `None` if another program has made one meanwhile.
fn create(Reader { path, location, .. }: &Reader, rows: &Rows) -> Result<Option<i64>> {
    let failed =
        |error: std::io::Error| SculptError::Storage { path: path.display().to_string(), cause: error.to_string() };
    let folder = location.parent().unwrap_or(location);
    std::fs::create_dir_all(folder).map_err(failed)?;
    // Opened plainly, so that it gets the usual permissions and not a temporary file's.
    let staged =
        tempfile::Builder::new().prefix(".landwright-").make_in(folder, |path| std::fs::File::create_new(path));
    let staged = staged.map_err(failed)?.into_temp_path();
    let fill = |mut file: Connection| {
        file.execute_batch(&format!("PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; {SCHEMA}"))?;
        rows.write(&mut file, 0)
    };
    let revision = connect(&staged).and_then(fill).map_err(|error| storage(path, error))?;
    let _turn = std::fs::File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
    if location.exists() {
        return Ok(None);
    }
    // SQLite would roll the journal of a deleted file back into this one.
    let mut journal = location.clone().into_os_string();
    journal.push("-journal");
    if std::fs::exists(&journal).map_err(failed)? {
        std::fs::remove_file(journal).map_err(failed)?;
    }
    staged.persist_noclobber(location).map_err(|failure| failed(failure.error))?;
    // The folder may be new too. Some systems cannot sync one, and the file is in place regardless.
    folder
        .ancestors()
        .take(2)
        .for_each(|folder| drop(std::fs::File::open(folder).and_then(|folder| folder.sync_all())));
    Ok(revision)
}

impl<'a> Rows<'a> {
    fn between(saved: &'a [Sculpt], history: &'a History) -> Self {
        let is_in =
            |states: &[Sculpt], state: &Sculpt| states.binary_search_by_key(&state.id, |other| other.id).is_ok();
        let new_states: Vec<_> = history.states.iter().filter(|state| !is_in(saved, state)).collect();
        let (kept, old_states): (Vec<_>, Vec<_>) = saved.iter().partition(|state| is_in(&history.states, state));
        let (mut new_nodes, mut old_nodes, mut seen) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for (_, root) in new_states.iter().flat_map(|state| state.trees.iter().flatten()) {
            find_unsaved(root, &mut seen, &mut new_nodes);
        }
        // A node belongs to an unbroken run of states, so one that outlives a dropped state is in
        // the first that is left, or in the last before the redo that was given up.
        let keepers = [history.states.first(), kept.last().copied()];
        // A snapshot of the first state may be from the middle of its stroke.
        let is_outlived = |id: u64| history.states[1..].binary_search_by_key(&id, |state| state.id).is_err();
        let must_keep = history.current().vault.watched().into_iter().any(is_outlived);
        for (index, root) in old_states.iter().flat_map(|state| state.trees.iter().flatten()) {
            sweep(root, keepers.map(|state| state?.trees[root.tree].get(index).cloned()), must_keep, &mut old_nodes);
        }
        Self { history, new_states, old_states, new_nodes, old_nodes }
    }

    /// The new revision: a hash of the old one and of all that was written, so that no other history
    /// shares it. `None`, and nothing written, if the file is no longer at `revision`.
    fn write(&self, file: &mut Connection, revision: i64) -> rusqlite::Result<Option<i64>> {
        // Without spilling, readers are shut out only while the commit itself is written.
        file.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF")?;
        let (current, mut head) = (self.history.current(), Vec::new());
        rows::put(&mut head, [current.id, current.vault.last_id.load(Relaxed)]);
        rows::put(&mut head, current.spacing());
        let transaction = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if transaction.query_row("SELECT revision FROM head", [], |row| row.get::<_, i64>(0))? != revision {
            return Ok(None);
        }
        let mut revision = revision as u64;
        let mut seal = |id: u64, bytes: &[u8]| {
            let sealed = rows::seal(id, bytes);
            revision = derive_seed(revision, bytemuck::pod_read_unaligned(&sealed[..8]));
            sealed
        };
        let head = seal(0, &head);
        let delete = |sql, id: u64| transaction.prepare_cached(sql)?.execute([id as i64]).map(drop);
        self.old_states.iter().try_for_each(|state| delete("DELETE FROM states WHERE id = ?", state.id))?;
        self.old_nodes.iter().try_for_each(|id| delete("DELETE FROM nodes WHERE id = ?", *id))?;
        let mut insert = |sql, id: u64, bytes: Vec<u8>| {
            transaction.prepare_cached(sql)?.execute((id as i64, seal(id, &bytes))).map(drop)
        };
        self.new_states
            .iter()
            .try_for_each(|state| insert("INSERT INTO states VALUES (?, ?)", state.id, rows::state_bytes(state)))?;
        self.new_nodes
            .iter()
            .try_for_each(|(link, node)| insert("INSERT INTO nodes VALUES (?, ?)", link.id, rows::node_bytes(node)))?;
        transaction.execute("UPDATE head SET revision = ?, data = ?", (revision as i64, head))?;
        transaction.commit().map(|()| Some(revision as i64))
    }
}

fn find_unsaved(link: &Arc<Link>, seen: &mut FxHashSet<u64>, found: &mut Vec<(Arc<Link>, Arc<Node>)>) {
    if let Some(node) = link.unsaved().filter(|_| seen.insert(link.id)) {
        node.children.iter().flatten().for_each(|child| find_unsaved(child, seen, found));
        found.push((link.clone(), node));
    }
}

/// Finds the nodes from `link` down that are not among the `keepers`, which lie at the same place.
/// Where one cannot be read, all under it is left in the file.
fn sweep(link: &Arc<Link>, keepers: [Option<Arc<Link>>; 2], must_keep: bool, found: &mut FxHashSet<u64>) {
    if found.contains(&link.id) || keepers.iter().flatten().any(|keeper| keeper.id == link.id) {
        return;
    }
    let [first, second] = keepers.map(|keeper| keeper.map(|keeper| keeper.node()).transpose());
    let (Ok(first), Ok(second), Ok(node)) =
        (first, second, if must_keep { link.take_from_file() } else { link.node() })
    else {
        return;
    };
    found.insert(link.id);
    for (slot, child) in node.children.iter().enumerate().filter_map(|(slot, child)| Some((slot, child.as_ref()?))) {
        sweep(child, [&first, &second].map(|keeper| keeper.as_ref()?.children[slot].clone()), must_keep, found);
    }
}
