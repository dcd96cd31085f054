//! Puts one batch to the model, and has an invalid answer repaired once.

use serde_json::Value;

use super::batch::Batch;
use super::bounded;
use super::client::{Client, Fault};
use super::prompts::Prompts;
use super::wire::{Finish, Request};
use crate::model::Usage;

/// The most characters of a reply that are journalled, or quoted back to the model.
const MAX_KEPT: usize = 40_000;

#[derive(Default)]
pub struct Consultation {
    /// One for each item.
    pub answers: Vec<Option<Value>>,
    pub prompt: String,
    pub reply: String,
    pub usage: Usage,
    pub fault: Option<Fault>,
    pub refused_images: bool,
}

pub fn transcript(request: &Request) -> String {
    format!("{}\n\n{}", request.system, request.turns[0])
}

/// A reply with its lines kept, and without what a terminal would obey.
pub fn printable(reply: &str) -> String {
    let kept: String = reply.chars().take(MAX_KEPT).collect();
    kept.lines().map(|line| bounded(line, MAX_KEPT)).collect::<Vec<_>>().join("\n")
}

pub async fn consult(client: &Client, prompts: &Prompts, batch: &Batch) -> Consultation {
    let mut request = batch.request(prompts);
    let has_pictures = batch.pictures.iter().any(Option::is_some);
    let _turn = if has_pictures { client.image_trial().await } else { None };
    if has_pictures && client.sends_images() {
        let batch = batch.clone();
        request.images = tokio::task::spawn_blocking(move || batch.images()).await.unwrap_or_default();
    }
    let images = request.images.len();
    let mut consultation = converse(client, prompts, batch, request).await;
    if images > 0 {
        consultation.refused_images = !client.sends_images();
        let fate = if consultation.refused_images { "refused" } else { "attached" };
        consultation.prompt += &format!("\n\n--- images {fate}: {images} ---");
    }
    consultation
}

async fn converse(client: &Client, prompts: &Prompts, batch: &Batch, mut request: Request) -> Consultation {
    let answers = vec![None; batch.items.len()];
    let mut so_far = Consultation { answers, prompt: transcript(&request), ..Consultation::default() };
    let cause = loop {
        let reply = match client.ask(&request, &mut so_far.usage).await {
            Ok(reply) => reply,
            Err(fault) => break fault,
        };
        let text = printable(&reply.text);
        so_far.reply += &text;
        if reply.finish == Finish::Refused {
            break format!("The model refused. {}", bounded(&text, 160)).trim_end().to_owned();
        }
        let problems = so_far.take_in(batch.read(&reply.text));
        let Some(problem) = problems.first() else { return so_far };
        if reply.finish == Finish::CutOff {
            break "The model's answer was cut off.".into();
        }
        if request.turns.len() > 1 {
            break format!("The model's answer was invalid, and so was its repair ({problem}).");
        }
        let repair = prompts.render("repair", &[("problems", &problems.join("\n"))]);
        so_far.prompt += &format!("\n\n--- repair ---\n{repair}");
        so_far.reply += "\n\n--- repair ---\n";
        // Providers reject a turn with no text.
        request.turns.extend([if text.trim().is_empty() { "{}".into() } else { text }, repair]);
    };
    let lacking = so_far.answers.iter().filter(|answer| answer.is_none()).count();
    so_far.fault = Some(format!("{cause} Items without an answer: {lacking} of {}.", batch.items.len()));
    so_far
}

impl Consultation {
    /// Fills in the answers that were lacking, and returns the problems of those that still are.
    fn take_in(&mut self, read: Vec<Result<Value, String>>) -> Vec<String> {
        let lacking = self.answers.iter_mut().zip(read).filter(|(answer, _)| answer.is_none());
        lacking.filter_map(|(answer, read)| read.map(|value| *answer = Some(value)).err()).collect()
    }
}
