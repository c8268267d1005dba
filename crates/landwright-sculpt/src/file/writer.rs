//! The thread that saves a layer. It always goes straight to the newest history, so it never falls behind by more than one commit.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;

use super::History;
use super::commit::commit;
use crate::error::{Result, SculptError};
use crate::node::lock;
use crate::sculpt::Sculpt;

pub struct Writer {
    shared: Arc<(Mutex<Desk>, Condvar)>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Desk {
    waiting: Option<History>,
    is_writing: bool,
    /// Of the last commit.
    failure: Option<SculptError>,
    is_closed: bool,
}

impl Writer {
    /// `saved` are the states that the file has.
    pub fn start(mut saved: Vec<Sculpt>) -> std::io::Result<Self> {
        let shared = Arc::new((Mutex::new(Desk::default()), Condvar::new()));
        let own = shared.clone();
        let work = move || {
            let (desk, changed) = &*own;
            loop {
                let mut state = changed
                    .wait_while(lock(desk), |desk| desk.waiting.is_none() && !desk.is_closed)
                    .unwrap_or_else(PoisonError::into_inner);
                let Some(history) = state.waiting.take() else { return };
                state.is_writing = true;
                drop(state);
                let failure = commit(&saved, &history).map(|()| saved = history.states).err();
                let mut state = lock(desk);
                (state.is_writing, state.failure) = (false, failure);
                changed.notify_all();
            }
        };
        Ok(Self { shared, thread: Some(std::thread::Builder::new().name("landwright save".into()).spawn(work)?) })
    }

    pub fn save(&self, history: History) {
        let _superseded = lock(&self.shared.0).waiting.replace(history);
        self.shared.1.notify_all();
    }

    /// Whether all that was given to it is on disk. An error is that of the last try.
    pub fn is_saved(&self) -> Result<bool> {
        let desk = lock(&self.shared.0);
        desk.failure.clone().map_or(Ok(desk.waiting.is_none() && !desk.is_writing), Err)
    }

    pub fn wait(&self) -> Result<()> {
        let desk = self.shared.1.wait_while(lock(&self.shared.0), |desk| desk.waiting.is_some() || desk.is_writing);
        desk.unwrap_or_else(PoisonError::into_inner).failure.clone().map_or(Ok(()), Err)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        lock(&self.shared.0).is_closed = true;
        self.shared.1.notify_all();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
