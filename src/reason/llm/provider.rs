//! The providers, and where a request to one of them goes.

use std::net::IpAddr;

use reqwest::Url;

use super::key::Key;
use super::wire::{LimitField, Protocol};

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub protocol: Protocol,
    base: &'static str,
    pub key_variable: &'static str,
    /// It runs on the user's own hardware: it needs no key, and costs nothing.
    pub self_hosted: bool,
    pub limit_field: LimitField,
    /// Most of its models take images.
    pub sees: bool,
}

const fn hosted(name: &'static str, base: &'static str, key_variable: &'static str) -> Provider {
    let limit_field = LimitField::MaxTokens;
    Provider { name, protocol: Protocol::OpenAi, base, key_variable, self_hosted: false, limit_field, sees: true }
}

const fn self_hosted(name: &'static str, base: &'static str, key_variable: &'static str) -> Provider {
    Provider { self_hosted: true, sees: false, ..hosted(name, base, key_variable) }
}

static PROVIDERS: [Provider; 7] = [
    Provider {
        limit_field: LimitField::MaxCompletionTokens,
        ..hosted("openai", "https://api.openai.com/v1", "OPENAI_API_KEY")
    },
    Provider { protocol: Protocol::Anthropic, ..hosted("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY") },
    hosted("gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    Provider { sees: false, ..hosted("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY") },
    self_hosted("ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY"),
    self_hosted("llama.cpp", "http://localhost:8080/v1", "LLAMA_API_KEY"),
    self_hosted("vllm", "http://localhost:8000/v1", "VLLM_API_KEY"),
];

/// A model, the address that serves it, and the key for that address.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub provider: &'static Provider,
    pub model: String,
    pub url: Url,
    pub key: Option<Key>,
}

impl Endpoint {
    /// `name` is `PROVIDER:MODEL`, and `variable` reads the environment.
    pub fn new(name: &str, base: Option<&str>, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let (provider, model) = name.split_once(':').unwrap_or((name, ""));
        let is_named = |it: &&Provider| it.name == provider || it.name.replace('.', "") == provider;
        let Some(provider) = PROVIDERS.iter().find(is_named) else {
            let names = PROVIDERS.iter().map(|it| it.name).collect::<Vec<_>>().join(", ");
            return Err(format!(
                "{provider:?} is no provider. Give --llm offline, or PROVIDER:MODEL with one of {names}."
            ));
        };
        if model.is_empty() || model.contains(char::is_control) {
            return Err(format!("--llm names no model. Give it as {}:MODEL.", provider.name));
        }
        let key = Key::parse(&variable(provider.key_variable).unwrap_or_default())
            .map_err(|problem| format!("{} {problem}. Set it to the key alone.", provider.key_variable))?;
        if key.is_none() && !provider.self_hosted && base.is_none() {
            return Err(format!("{0} needs a key, and {1} is not set. Set {1}.", provider.name, provider.key_variable));
        }
        let url = request_url(provider.protocol, base.unwrap_or(provider.base))?;
        Ok(Self { provider, model: model.to_owned(), url, key })
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// The address without its query, which may hold a secret.
    pub fn address(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }

    pub fn is_loopback(&self) -> bool {
        let address = self.host().trim_matches(['[', ']']).parse::<IpAddr>();
        self.host() == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }

    pub fn is_encrypted(&self) -> bool {
        self.url.scheme() == "https"
    }
}

/// Takes a bare host, a base such as `…/v1`, or the whole address.
fn request_url(protocol: Protocol, base: &str) -> Result<Url, String> {
    let url = Url::parse(base).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let mut url = url.ok_or("--llm-url is not an http or https address. Give one such as http://localhost:8080/v1.")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("--llm-url holds a user name or a password. Put the key in the provider's variable.".into());
    }
    let path = url.path().trim_end_matches('/');
    let path = match protocol {
        Protocol::OpenAi if path.is_empty() => "/v1/chat/completions".to_owned(),
        Protocol::OpenAi => format!("{}/chat/completions", path.trim_end_matches("/chat/completions")),
        Protocol::Anthropic => format!("{}/v1/messages", path.trim_end_matches("/messages").trim_end_matches("/v1")),
    };
    url.set_path(&path);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(name: &str, base: Option<&str>) -> Result<String, String> {
        Endpoint::new(name, base, |_| Some("key".into())).map(|endpoint| endpoint.address())
    }

    #[test]
    fn completes_an_address_however_much_of_it_is_given() {
        for base in ["http://localhost:1", "http://localhost:1/v1/", "http://localhost:1/v1/chat/completions?key=k"] {
            assert_eq!(address("vllm:m", Some(base)).unwrap(), "http://localhost:1/v1/chat/completions");
        }
        for base in [None, Some("https://api.anthropic.com/v1"), Some("https://api.anthropic.com/v1/messages")] {
            assert_eq!(address("anthropic:m", base).unwrap(), "https://api.anthropic.com/v1/messages");
        }
    }

    #[test]
    fn a_model_name_may_hold_colons() {
        assert_eq!(Endpoint::new("ollama:qwen3:8b", None, |_| None).unwrap().model, "qwen3:8b");
    }

    #[test]
    fn names_what_is_wrong_with_a_call() {
        assert!(address("acme:m", None).unwrap_err().contains("openrouter"));
        assert!(address("openai", None).unwrap_err().contains("openai:MODEL"));
        assert!(address("openai:m", Some("localhost:1")).unwrap_err().contains("http"));
        assert!(!address("openai:m", Some("http://me:hunter2@localhost")).unwrap_err().contains("hunter2"));
        assert!(Endpoint::new("gemini:m", None, |_| None).unwrap_err().contains("GEMINI_API_KEY"));
    }
}
