//! One HTTP request to an endpoint.

use std::error::Error;
use std::time::{Duration, SystemTime};

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::redirect::Policy;

use super::provider::Endpoint;
use super::wire::errors::retry_after;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_BODY: usize = 2 << 20;

pub struct Response {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// Cut at `MAX_BODY`.
    pub body: String,
}

pub enum Silence {
    /// The server took the request, and may charge for it.
    TimedOut,
    Broken(String),
}

pub struct Transport(reqwest::Client);

impl Transport {
    pub fn new(endpoint: &Endpoint, timeout: Duration) -> Result<Self, String> {
        // An error only says that a provider is installed already.
        #[allow(deprecated, reason = "the provider with post-quantum key exchange takes far longer to build")]
        rustls::crypto::ring::default_provider().install_default().ok();
        // A redirect would take the key and the screens' text to a host that the user did not name.
        let mut builder = reqwest::Client::builder()
            .redirect(Policy::none())
            .user_agent(concat!("epiweave/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(timeout);
        if endpoint.is_loopback() {
            builder = builder.no_proxy();
        }
        if !endpoint.is_encrypted() {
            // A local model must work on a machine that has no certificate store.
            builder = builder.tls_certs_only([]);
        }
        let failed = |error| format!("cannot set up HTTPS: {}. Check the system's CA certificates.", root_cause(error));
        builder.build().map(Self).map_err(failed)
    }

    pub async fn post(&self, endpoint: &Endpoint, body: String) -> Result<Response, Silence> {
        let mut request = self.0.post(endpoint.url.clone()).header(CONTENT_TYPE, "application/json").body(body);
        for (name, value) in endpoint.provider.protocol.headers(endpoint.key.as_ref().map(|key| key.expose())) {
            let mut value = HeaderValue::try_from(value).map_err(|error| Silence::Broken(error.to_string()))?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        let mut response = request.send().await.map_err(silence)?;
        let mut body = Vec::new();
        while body.len() < MAX_BODY
            && let Some(chunk) = response.chunk().await.map_err(silence)?
        {
            body.extend_from_slice(&chunk);
        }
        Ok(Response {
            status: response.status().as_u16(),
            retry_after: retry_after(response.headers(), SystemTime::now()),
            body: String::from_utf8_lossy(&body).into_owned(),
        })
    }
}

fn silence(error: reqwest::Error) -> Silence {
    if error.is_timeout() && !error.is_connect() { Silence::TimedOut } else { Silence::Broken(root_cause(error)) }
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}
