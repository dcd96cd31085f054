//! The options that choose a reasoner.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use etcetera::BaseStrategy;
use tokio_util::sync::CancellationToken;

use super::error::{Error, Outcome};
use super::output::progress;
use crate::reason::llm::{Config, Endpoint, Llm, Price, Prompts, dollars};
use crate::reason::{Offline, Reasoner};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(180);
const HEADING: &str = "Language model";

#[derive(Args, Clone, Default)]
pub struct ReasonerOptions {
    /// offline (the default), or PROVIDER:MODEL with openai, anthropic, gemini, openrouter, ollama, llama.cpp or vllm.
    /// A model is sent the text on the app's screens. See also --llm-images
    #[arg(long, value_name = "PROVIDER:MODEL", help_heading = HEADING)]
    pub llm: Option<String>,
    /// Another address that speaks the provider's protocol, such as http://localhost:8080/v1
    #[arg(long, value_name = "URL", requires = "llm", help_heading = HEADING)]
    pub llm_url: Option<String>,
    /// The most that the session may spend on the model, in US dollars. Past it, the offline reasoner answers
    #[arg(long, value_name = "USD", value_parser = dollars, help_heading = HEADING)]
    pub max_cost: Option<f64>,
    /// US dollars for a million input and output tokens, such as 0.25,2
    #[arg(long, value_name = "IN,OUT", help_heading = HEADING)]
    pub llm_price: Option<Price>,
    /// How long one request may take [default: 3m]
    #[arg(long, value_name = "TIME", value_parser = timeout, help_heading = HEADING)]
    pub llm_timeout: Option<Duration>,
    /// The most items in one prompt. Lower it for a model with a small context
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), help_heading = HEADING)]
    pub llm_batch: Option<u16>,
    /// Whether screenshots are sent for test cases. auto sends them to openai, anthropic and gemini [default: auto]
    #[arg(long, value_name = "WHEN", help_heading = HEADING)]
    pub llm_images: Option<Images>,
    /// Where answers are kept between sessions [default: epiweave/answers in the user's cache folder]
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub llm_cache: Option<PathBuf>,
    /// Neither read nor keep answers
    #[arg(long, conflicts_with = "llm_cache", help_heading = HEADING)]
    pub no_llm_cache: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Images {
    Auto,
    Always,
    Never,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let span = humantime::parse_duration(text).ok().filter(|span| !span.is_zero() && span.as_secs() <= 24 * 3600);
    span.ok_or("give a time such as 90s or 5m, up to 24h")
}

impl ReasonerOptions {
    /// A model is tried here, so that a wrong key or name is known before the device is touched.
    pub fn build(&self, cancel: CancellationToken) -> Outcome<Box<dyn Reasoner>> {
        let Some(name) = self.llm.as_deref().filter(|name| *name != "offline") else { return Ok(Box::new(Offline)) };
        let config = self.config(name).map_err(Error::usage)?;
        let endpoint = &config.endpoint;
        progress(&format!("Model: {} at {}", endpoint.model, endpoint.address()));
        if config.price.is_none() {
            progress("Its price is unknown, so its cost shows as 0 unless the server states it. See --llm-price.");
        }
        if endpoint.key.is_some() && !endpoint.is_encrypted() && !endpoint.is_loopback() {
            progress(&format!("The address is not https, so {} travels unencrypted.", endpoint.provider.key_variable));
        }
        Ok(Box::new(Llm::connect(config, &cancel).map_err(Error::usage)?))
    }

    fn config(&self, name: &str) -> Result<Config, String> {
        let endpoint = Endpoint::new(name, self.llm_url.as_deref(), |variable| std::env::var(variable).ok())?;
        let price = self.llm_price.or_else(|| Price::of(&endpoint));
        if self.max_cost.is_some() && price.is_none() {
            return Err(format!(
                "--max-cost cannot be kept, since the price of {} is unknown. Give it with --llm-price IN,OUT, in US \
                 dollars for a million tokens.",
                endpoint.model
            ));
        }
        let home = etcetera::choose_base_strategy().ok();
        let overrides = home.as_ref().map(|home| home.config_dir().join("epiweave").join("prompts"));
        let prompts = Prompts::load(overrides.as_deref())?;
        let images = match self.llm_images {
            None | Some(Images::Auto) => endpoint.provider.sees,
            Some(Images::Always) => true,
            Some(Images::Never) => false,
        };
        Ok(Config {
            images,
            endpoint,
            prompts,
            cache: self.cache_folder(home.map(|home| home.cache_dir()))?,
            timeout: self.llm_timeout.unwrap_or(DEFAULT_TIMEOUT),
            batch: self.llm_batch.map(usize::from),
            price,
            max_cost: self.max_cost,
        })
    }

    /// A folder that the user named must work. The default one may be missing.
    fn cache_folder(&self, user_cache: Option<PathBuf>) -> Result<Option<PathBuf>, String> {
        let Some(folder) = &self.llm_cache else {
            return Ok(user_cache.filter(|_| !self.no_llm_cache).map(|it| it.join("epiweave").join("answers")));
        };
        std::fs::create_dir_all(folder).map(|()| Some(folder.clone())).map_err(|error| {
            format!("cannot keep answers in {}: {error}. Name another folder with --llm-cache.", folder.display())
        })
    }
}
