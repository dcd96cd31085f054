//! Pages and interactions in words, as cases are mapped by them.

use serde::{Deserialize, Serialize};

use super::{Knowledge, Move, PageId, StepId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Annotation {
    Page(PageAnnotation),
    Interaction(InteractionAnnotation),
}

/// A part that the page lacks is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageAnnotation {
    pub page: PageId,
    #[serde(rename = "type")]
    pub kind: String,
    pub header: String,
    pub content: String,
    pub footer: String,
    pub sidebar: String,
    pub function: String,
    /// `offline`, or a model's name.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InteractionAnnotation {
    /// A step that took the edge. Unlike a page, it stays right when states are regrouped.
    pub step: StepId,
    pub action: String,
    /// How the widget looks.
    pub description: String,
    pub function: String,
    /// `offline`, or a model's name.
    pub source: String,
}

impl Annotation {
    pub fn function(&self) -> &str {
        match self {
            Self::Page(page) => &page.function,
            Self::Interaction(interaction) => &interaction.function,
        }
    }

    pub fn source(&self) -> &str {
        match self {
            Self::Page(page) => &page.source,
            Self::Interaction(interaction) => &interaction.source,
        }
    }
}

impl Knowledge {
    pub fn page_annotation(&self, page: PageId) -> Option<&PageAnnotation> {
        self.page_annotations.get(&page)
    }

    /// None for an edge that was never taken, or not annotated.
    pub fn edge_annotation(&self, page: PageId, edge: &Move) -> Option<&InteractionAnnotation> {
        self.graph[page].edges.get(edge)?.iter().find_map(|step| self.interaction_annotations.get(step))
    }

    /// The annotation that one with the same subject would replace.
    pub fn annotation_like(&self, new: &Annotation) -> Option<Annotation> {
        match new {
            Annotation::Page(new) => self.page_annotation(new.page).cloned().map(Annotation::Page),
            Annotation::Interaction(new) => {
                self.interaction_annotations.get(&new.step).cloned().map(Annotation::Interaction)
            }
        }
    }

    pub(super) fn annotate(&mut self, annotation: Annotation) {
        match annotation {
            Annotation::Page(it) => drop(self.page_annotations.insert(it.page, it)),
            Annotation::Interaction(it) => drop(self.interaction_annotations.insert(it.step, it)),
        }
    }
}
