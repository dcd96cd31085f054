//! An APK, and what its manifest declares.

mod binary_xml;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use self::binary_xml::Element;
use super::DeviceError;
use crate::screen::text::clean;

/// It is held in memory. Google Play takes none over 200 MB.
const MAX_APK: u64 = 1 << 30;
/// Android's own, the largest, has under 1 MiB.
const MAX_MANIFEST: u64 = 4 << 20;
const NAME: (&str, u32) = ("name", 0x0101_0003);
const VALUE: (&str, u32) = ("value", 0x0101_0024);
const TARGET_ACTIVITY: (&str, u32) = ("targetActivity", 0x0101_0202);
const IS_SPLIT_REQUIRED: (&str, u32) = ("isSplitRequired", 0x0101_0591);
const REQUIRED_SPLIT_TYPES: (&str, u32) = ("requiredSplitTypes", 0x0101_064e);
const BUILD_AGAIN: &str = "Build or download it again.";
const GET_ONE_APK: &str = "Make one APK with `bundletool build-apks --mode=universal`, \
    or install the parts with `adb install-multiple` and name the package.";

pub struct Apk {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub manifest: Manifest,
}

#[derive(Debug, Default, PartialEq)]
pub struct Manifest {
    pub package: String,
    /// Full class names.
    pub activities: BTreeSet<String>,
    /// Each alias, and the activity that it stands for.
    pub aliases: BTreeMap<String, String>,
    /// It is a split, or a base that cannot be installed without its splits.
    is_part: bool,
}

/// Whether a target names a file. A package's last word may be `apk` or `aab` too, but hardly ever is.
pub fn is_named_by(target: &str) -> bool {
    let extension = Path::new(target).extension().unwrap_or_default().to_ascii_lowercase();
    ["apk", "apks", "xapk", "apkm", "aab"].iter().any(|known| extension == *known)
}

impl Apk {
    pub fn open(path: &Path) -> Result<Self, DeviceError> {
        let refusal = |problem: String| DeviceError::Usage(format!("{} {problem}", path.display()));
        let unreadable = |error| refusal(format!("cannot be read: {error}. Check the path and its permissions."));
        let file = path.metadata().map_err(unreadable)?;
        if !file.is_file() || file.len() > MAX_APK {
            let remedy = "Install the app with `adb install`, and name its package.";
            return Err(refusal(format!("is not a file of up to {} MiB. {remedy}", MAX_APK >> 20)));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let manifest = Manifest::of_apk(&bytes).map_err(refusal)?;
        if manifest.is_part {
            return Err(refusal(format!("is one part of a split app. {GET_ONE_APK}")));
        }
        Ok(Self { path: path.to_owned(), bytes, manifest })
    }
}

impl Manifest {
    /// The error follows the file's name, and gives the remedy.
    pub fn of_apk(apk: &[u8]) -> Result<Self, String> {
        let mut archive = ZipArchive::new(Cursor::new(apk))
            .map_err(|_| format!("is no APK: it is not a zip archive, or is cut short. {BUILD_AGAIN}"))?;
        let Some(index) = archive.index_for_name("AndroidManifest.xml") else {
            let is_bundled = |name: &str| name.ends_with(".apk") || name.ends_with("/manifest/AndroidManifest.xml");
            let is_bundle = (0..archive.len()).any(|index| {
                archive.by_index_raw(index).is_ok_and(|it| is_bundled(&String::from_utf8_lossy(it.name_raw())))
            });
            return Err(match is_bundle {
                true => format!("is a bundle, not an APK. {GET_ONE_APK}"),
                false => "is no APK: it has no AndroidManifest.xml. Name the .apk that the app's build made.".into(),
            });
        };
        let mut bytes = Vec::new();
        let unpacked =
            archive.by_index(index).is_ok_and(|file| file.take(MAX_MANIFEST).read_to_end(&mut bytes).is_ok());
        Self::parse(&bytes)
            .filter(|_| unpacked)
            .ok_or_else(|| format!("has a manifest that is damaged, or not in Android's binary form. {BUILD_AGAIN}"))
    }

    /// From Android's binary XML.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        Self::of(&binary_xml::parse(bytes)?)
    }

    fn of(elements: &[Element]) -> Option<Self> {
        let root = elements.first().filter(|root| root.name == "manifest")?;
        let package = root.plain("package")?;
        let is_set = |value: Option<&str>| value.is_some_and(|value| !["", "false"].contains(&value));
        let is_part = is_set(root.plain("split")) || is_set(root.android(REQUIRED_SPLIT_TYPES));
        let mut manifest = Self { package: clean(package), is_part, ..Self::default() };
        let class = |name: &str| match name.find('.') {
            Some(0) => clean(&format!("{package}{name}")),
            Some(_) => clean(name),
            None => clean(&format!("{package}.{name}")),
        };
        for element in elements {
            manifest.is_part |= is_set(element.android(IS_SPLIT_REQUIRED));
            match (element.depth, element.name.as_str(), element.android(NAME)) {
                (2, "activity", Some(name)) => drop(manifest.activities.insert(class(name))),
                (2, "activity-alias", Some(name)) => {
                    manifest
                        .aliases
                        .extend(element.android(TARGET_ACTIVITY).map(|target| (class(name), class(target))));
                }
                (2, "meta-data", Some("com.android.vending.splits.required")) => {
                    manifest.is_part |= is_set(element.android(VALUE));
                }
                _ => {}
            }
        }
        Some(manifest)
    }
}
