//! Ends the idle threads of every renderer in the process.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::crew::Crew;

/// Every crew, with the process that made it. A forked child has its parent's crews, but not their threads.
static CREWS: Mutex<Vec<(u32, Weak<Crew>)>> = Mutex::new(Vec::new());

pub(super) fn listed(crew: Crew) -> Arc<Crew> {
    let crew = Arc::new(crew);
    let mut crews = CREWS.lock();
    crews.retain(|(_, crew)| crew.strong_count() > 0);
    crews.push((std::process::id(), Arc::downgrade(&crew)));
    crew
}

/// Ends the worker threads of every renderer that has no work for them, and waits until they are gone. Each renderer
/// starts new ones when it needs them.
///
/// It is for a host that must have only one thread when it forks. A GPU's driver has threads of its own, which stay.
pub fn stop_idle_threads() {
    let process = std::process::id();
    let crews = CREWS.lock();
    for crew in crews.iter().filter(|(maker, _)| *maker == process).filter_map(|(_, crew)| crew.upgrade()) {
        crew.stop_if_idle();
    }
}
