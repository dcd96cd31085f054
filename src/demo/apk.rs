//! A demo app as an APK: a manifest in Android's binary XML, and the app's data file in place of code.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::app::App;

const SOURCE: &str = "assets/app.toml";
const MAX_SOURCE: u64 = 32 << 20;
const NAMESPACE: &str = "http://schemas.android.com/apk/res/android";
/// They come first in the pool of strings, where a table gives each its resource id.
const ANDROID_ATTRIBUTES: [(&str, u32); 3] =
    [("name", 0x0101_0003), ("targetActivity", 0x0101_0202), ("versionName", 0x0101_021c)];
const NONE: u32 = u32::MAX;

/// Where the phone keeps it.
pub fn path(app: &App) -> String {
    format!("/data/app/{}-1/base.apk", app.package)
}

pub fn build(app: &App, source: &str) -> std::io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in [("AndroidManifest.xml", &manifest(app)[..]), (SOURCE, source.as_bytes())] {
        archive.start_file(name, options)?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// The data file of the app in an APK.
pub fn source(apk: &[u8]) -> Option<String> {
    let (mut archive, mut source) = (ZipArchive::new(Cursor::new(apk)).ok()?, String::new());
    archive.by_name(SOURCE).ok()?.take(MAX_SOURCE).read_to_string(&mut source).ok()?;
    Some(source)
}

fn manifest(app: &App) -> Vec<u8> {
    let activities: BTreeSet<String> = app.pages.values().map(|page| app.activity(page)).collect();
    let launcher = app.launcher_activity();
    let mut xml = Writer { strings: ANDROID_ATTRIBUTES.map(|(name, _)| name.to_owned()).into(), chunks: Vec::new() };
    let namespace = [xml.string("android"), xml.string(NAMESPACE)];
    xml.node(0x0100, &namespace);
    xml.element("manifest", &[("versionName", &app.version), ("package", &app.package)], |xml| {
        xml.element("application", &[], |xml| {
            for class in &activities {
                xml.element("activity", &[("name", class.strip_prefix(&app.package).unwrap_or(class))], |xml| {
                    if *class == launcher {
                        xml.element("intent-filter", &[], |xml| {
                            xml.element("action", &[("name", "android.intent.action.MAIN")], |_| ());
                            xml.element("category", &[("name", "android.intent.category.LAUNCHER")], |_| ());
                        });
                    }
                });
            }
            xml.element("activity-alias", &[("name", ".Shortcut"), ("targetActivity", &launcher)], |_| ());
        });
    });
    xml.node(0x0101, &namespace);
    let resources = chunk(0x0180, &[], &bytes(&ANDROID_ATTRIBUTES.map(|(_, id)| id)));
    chunk(0x0003, &[], &[xml.pool(), resources, xml.chunks].concat())
}

struct Writer {
    strings: Vec<String>,
    chunks: Vec<u8>,
}

impl Writer {
    fn string(&mut self, text: &str) -> u32 {
        let index = self.strings.iter().position(|known| known == text).unwrap_or(self.strings.len());
        self.strings.extend((index == self.strings.len()).then(|| text.to_owned()));
        index as u32
    }

    /// Its header is a line number and no comment.
    fn node(&mut self, kind: u16, body: &[u32]) {
        self.chunks.extend(chunk(kind, &[1, NONE], &bytes(body)));
    }

    fn element(&mut self, name: &str, attributes: &[(&str, &str)], inside: impl FnOnce(&mut Self)) {
        let name = self.string(name);
        // The attributes start at byte 20, and have 20 bytes each.
        let mut body = vec![NONE, name, 20 << 16 | 20, attributes.len() as u32, 0];
        for (key, value) in attributes {
            let is_androids = ANDROID_ATTRIBUTES.iter().any(|(name, _)| name == key);
            let (namespace, value) = (if is_androids { self.string(NAMESPACE) } else { NONE }, self.string(value));
            // The typed value has 8 bytes, and its type is 3, a string.
            body.extend([namespace, self.string(key), value, 3 << 24 | 8, value]);
        }
        self.node(0x0102, &body);
        inside(self);
        self.node(0x0103, &[NONE, name]);
    }

    /// In UTF-16, each after its length.
    fn pool(&self) -> Vec<u8> {
        let (mut offsets, mut texts) = (Vec::new(), Vec::new());
        for string in &self.strings {
            offsets.push(texts.len() as u32);
            let units = [string.encode_utf16().count() as u16].into_iter().chain(string.encode_utf16()).chain([0]);
            texts.extend(units.flat_map(u16::to_le_bytes));
        }
        texts.resize(texts.len().next_multiple_of(4), 0);
        let count = offsets.len() as u32;
        chunk(0x0001, &[count, 0, 0, 28 + 4 * count, 0], &[bytes(&offsets), texts].concat())
    }
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(kind: u16, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + 4 * header.len() as u32;
    [&bytes(&[header_size << 16 | u32::from(kind), header_size + body.len() as u32]), &bytes(header), body].concat()
}
