use std::path::Path;

use epiweave::model::{Stability, Status};
use epiweave::session::Session;

#[test]
fn the_sample_sessions_open_whole() {
    let open = |name| Session::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_sessions").join(name)).unwrap();
    let (full, epidroid) = (open("full"), open("epidroid"));
    for session in [&full, &epidroid, &open("todomvc")] {
        assert!(session.knowledge.ending.is_some());
        for blob in session.knowledge.states.iter().flat_map(|state| state.tree.iter().chain(&state.picture)) {
            assert!(!session.blobs.get(blob).unwrap().is_empty());
        }
    }
    assert!(full.knowledge.dependencies.iter().any(|dependency| dependency.status == Status::Confirmed));
    assert!(epidroid.knowledge.fragments.iter().any(|fragment| fragment.stability == Stability::Stable));
}
