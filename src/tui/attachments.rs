//! What the panes need from blobs. It is read before a frame is painted, and kept while it is on show.

use std::collections::HashMap;

use super::transcript::Transcript;
use crate::model::{Call, Id, Knowledge, State, StateId, StepId};
use crate::screen::{MAX_DEPTH, Node, Tree};
use crate::session::Blobs;

/// The steps whose method names are kept.
const MOST_KEPT: usize = 4_000;

#[derive(Default)]
pub struct Attachments {
    pub transcript: Option<Transcript>,
    tree: Option<(StateId, Result<Tree, String>)>,
    /// By the step that gained them.
    methods: HashMap<StepId, Result<Vec<String>, String>>,
}

/// The step that first ran a method, and the method's place among those that it gained.
fn origin(knowledge: &Knowledge, method: u32) -> Option<(StepId, usize)> {
    let progress = knowledge.progress.all();
    let at = progress.partition_point(|at| at.methods <= method);
    let step = knowledge.steps.all().get(at)?;
    Some((StepId::from_index(at), (method + step.methods_gained() - progress[at].methods) as usize))
}

impl Attachments {
    pub fn read_transcript(&mut self, blobs: &Blobs, call: Option<(usize, &Call)>) {
        if self.transcript.as_ref().map(|it| it.call) != call.map(|(index, _)| index) {
            self.transcript = call.map(|(index, call)| Transcript::read(blobs, index, call));
        }
    }

    /// Whether it is another than before.
    pub fn read_tree(&mut self, blobs: &Blobs, state: &State) -> bool {
        if self.tree.as_ref().is_some_and(|(kept, _)| *kept == state.id) {
            return false;
        }
        let read = || {
            let blob = state.tree.as_ref().ok_or("No view tree is kept of a screen outside the app.")?;
            let bytes = blobs.get(blob).map_err(|error| format!("The view tree cannot be shown: {error}."))?;
            let tree = serde_json::from_slice::<Tree>(&bytes).ok();
            tree.filter(|tree| tree.nodes.iter().all(|node| node.depth <= MAX_DEPTH))
                .ok_or(format!("The view tree in blobs/{} is damaged. Restore it from a copy.", blob.0))
        };
        self.tree = Some((state.id, read()));
        true
    }

    pub fn tree(&self) -> Option<(StateId, Result<&Tree, &String>)> {
        self.tree.as_ref().map(|(state, tree)| (*state, tree.as_ref()))
    }

    pub fn nodes(&self) -> &[Node] {
        self.tree().and_then(|(_, tree)| tree.ok()).map_or(&[], |tree| &tree.nodes)
    }

    pub fn read_methods(&mut self, blobs: &Blobs, knowledge: &Knowledge, methods: &[u32]) {
        if self.methods.len() > MOST_KEPT {
            self.methods.clear();
        }
        for (step, _) in methods.iter().filter_map(|method| origin(knowledge, *method)) {
            let Some(gained) = &knowledge.steps[step].gained else { continue };
            self.methods.entry(step).or_insert_with(|| blobs.lines(&gained.names).map_err(|error| error.to_string()));
        }
    }

    /// The signature, or why it is not known.
    pub fn method(&self, knowledge: &Knowledge, method: u32) -> Result<&str, &str> {
        let missing = "the session does not have them";
        let (step, at) = origin(knowledge, method).ok_or(missing)?;
        let names = self.methods.get(&step).ok_or(missing)?.as_ref().map_err(String::as_str)?;
        names.get(at).map(String::as_str).ok_or(missing)
    }
}
