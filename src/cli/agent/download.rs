//! One download, bounded in time and size.

use std::error::Error;
use std::time::Duration;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const TIMEOUT: Duration = Duration::from_secs(300);

/// Stops after `most` bytes.
pub fn get(url: &str, most: u64) -> Result<Vec<u8>, String> {
    // An error only says that a provider is installed already.
    #[allow(deprecated, reason = "the provider with post-quantum key exchange takes far longer to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|it| it.to_string())?;
    let body = runtime.block_on(fetch(url, most));
    // A plain drop would wait for a host name look-up that hangs.
    runtime.shutdown_background();
    body.map_err(|error| {
        let error = error.without_url();
        let chain = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
        chain.last().map(ToString::to_string).unwrap_or_default()
    })
}

async fn fetch(url: &str, most: u64) -> reqwest::Result<Vec<u8>> {
    let client = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT).build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let mut body = Vec::new();
    while (body.len() as u64) < most
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
