//! V8's function coverage, merged across reloads, against a total from the scripts' own text.

mod functions;
mod script;
mod tokens;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

pub use self::script::Script;
use crate::device::cdp::{CdpError, Client, Event, Reaction};
use crate::model::Functions;

/// Gives what has run since the last time.
pub const TAKE: &str = "Profiler.takePreciseCoverage";
/// The answer to every pause, an app's own `debugger` included.
pub const ON_PAUSE: Reaction = Reaction::Ask(&[TAKE, "Debugger.resume"]);
/// A page that is left takes its counts with it, those of the click that left it too. This gives time to take them.
const PAUSE_ON_LEAVING: &str = "addEventListener('beforeunload', () => { debugger; })";

/// A script that V8 has announced.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Source {
    url: String,
    hash: String,
    inline: bool,
}

#[derive(Default)]
pub struct Coverage {
    /// A script is left out if its address holds one of these.
    excluded: Vec<String>,
    /// By V8's id, which does not outlive a page.
    announced: HashMap<String, Source>,
    /// The ids whose text is still to be fetched.
    unread: Vec<String>,
    scripts: HashMap<Source, Script>,
    /// Each function that has run, and its name. V8 may name the same one differently in another page.
    names: HashMap<String, String>,
    /// Those that have run since the app was started.
    ran: HashSet<String>,
    unreported: Vec<String>,
    at_load: Option<u32>,
    has_news: bool,
}

impl Coverage {
    pub fn new(excluded: Vec<String>) -> Self {
        Self { excluded, ..Self::default() }
    }

    /// Must come before the tab loads anything.
    pub fn start(client: &mut Client) -> Result<(), CdpError> {
        client.call("Debugger.enable", json!({}))?;
        client.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": PAUSE_ON_LEAVING }))?;
        client.call("Profiler.enable", json!({}))?;
        client.call("Profiler.startPreciseCoverage", json!({ "callCount": true, "detailed": false })).map(drop)
    }

    /// Must be shown every event.
    pub fn note(&mut self, event: &Event) {
        match event.method.as_str() {
            "Debugger.scriptParsed" => self.announce(event),
            TAKE => self.count(&event.params),
            _ => {}
        }
    }

    fn announce(&mut self, event: &Event) {
        let text = |name: &str| event.params[name].as_str().unwrap_or_default().to_owned();
        let (id, url) = (text("scriptId"), text("url"));
        // What has no address was made by `eval`, or by us.
        let is_left_out = url.is_empty() || self.excluded.iter().any(|part| url.contains(part));
        if is_left_out || text("scriptLanguage") == "WebAssembly" {
            self.announced.remove(&id);
            return;
        }
        let inline = ["startLine", "startColumn"].iter().any(|name| event.params[name].as_u64() > Some(0));
        self.unread.push(id.clone());
        self.announced.insert(id, Source { url, hash: text("hash"), inline });
    }

    /// Takes in the answer to [`TAKE`], once the events before it have been noted.
    pub fn take_in(&mut self, client: &mut Client, taken: &Value) -> Result<(), CdpError> {
        let read = self.read_scripts(client);
        self.count(taken);
        read
    }

    /// A script that is gone by now stays out of the count and the total alike.
    fn read_scripts(&mut self, client: &mut Client) -> Result<(), CdpError> {
        while let Some(id) = self.unread.last() {
            if let Some(source) = self.announced.get(id).filter(|source| !self.scripts.contains_key(source)) {
                let reply = match client.call("Debugger.getScriptSource", json!({ "scriptId": id })) {
                    Err(CdpError::Refused { .. }) => Value::Null,
                    reply => reply?,
                };
                if let Some(text) = reply["scriptSource"].as_str().filter(|text| !text.is_empty()) {
                    self.scripts.insert(source.clone(), Script::read(&source.url, source.inline, text));
                    self.has_news = true;
                }
            }
            self.unread.pop();
        }
        Ok(())
    }

    fn count(&mut self, taken: &Value) {
        list(&taken["result"]).iter().for_each(|script| self.count_in_script(script));
    }

    fn count_in_script(&mut self, taken: &Value) {
        let source = taken["scriptId"].as_str().and_then(|id| self.announced.get(id));
        let Some(script) = source.and_then(|source| self.scripts.get_mut(source)) else { return };
        let count = script.count();
        for function in list(&taken["functions"]) {
            let (name, range) = (function["functionName"].as_str().unwrap_or_default(), &function["ranges"][0]);
            let number = |key: &str| range[key].as_u64().unwrap_or(0) as usize;
            // Those that have not run are looked up too, as a check on the total.
            let identity = script.identify(name, number("startOffset")..number("endOffset"));
            if let Some(identity) = identity.filter(|it| number("count") > 0 && self.ran.insert(it.clone())) {
                let name = self.names.entry(identity).or_insert_with_key(|identity| script.describe(name, identity));
                self.unreported.push(name.clone());
            }
        }
        self.has_news |= script.count() != count;
    }

    /// The app has been started anew.
    pub fn restart(&mut self) {
        self.ran.clear();
    }

    /// The functions that have run since the previous call. V8 reports one each time that it runs, and every click
    /// runs a framework's dispatcher, so each is given only once after a start, as AndroLog does.
    pub fn report(&mut self) -> Vec<String> {
        self.at_load.get_or_insert(self.names.len() as u32);
        std::mem::take(&mut self.unreported)
    }

    /// All the scripts so far, if that has changed since the previous call.
    pub fn loaded(&mut self) -> Option<Functions> {
        let at_load = self.at_load.filter(|_| std::mem::take(&mut self.has_news))?;
        let (mut scripts, mut uncounted) = (BTreeMap::new(), BTreeSet::new());
        for (source, script) in &self.scripts {
            match script.count() {
                Some(0) => {}
                Some(count) => drop(scripts.insert(script.key.clone(), count)),
                None => drop(uncounted.insert(script::short(script::without_query(&source.url)))),
            }
        }
        Some(Functions { scripts, uncounted, at_load })
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
