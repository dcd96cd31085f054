//! Android's binary XML: a pool of strings, and then a chunk for each tag.

const DOCUMENT: u16 = 0x0003;
const STRINGS: u16 = 0x0001;
const RESOURCE_IDS: u16 = 0x0180;
const START: u16 = 0x0102;
const END: u16 = 0x0103;
const UTF8_FLAG: u32 = 0x100;
const STRING_TYPE: u8 = 0x03;
const BOOLEAN_TYPE: u8 = 0x12;
/// A manifest's names are short. Without a limit, many attributes that share one huge string would fill the memory.
const MAX_STRING: usize = 1024;
const ATTRIBUTE_SIZE: usize = 20;

pub struct Element {
    /// 0 for the root.
    pub depth: usize,
    pub name: String,
    attributes: Vec<Attribute>,
}

struct Attribute {
    name: String,
    /// Android finds its own attributes by this, so obfuscators are free to spoil their names.
    resource: Option<u32>,
    value: String,
}

impl Element {
    pub fn plain(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.name == name).map(|it| it.value.as_str())
    }

    pub fn android(&self, (name, resource): (&str, u32)) -> Option<&str> {
        let is_it = |it: &&Attribute| it.resource.map_or(it.name == name, |own| own == resource);
        self.attributes.iter().find(is_it).map(|it| it.value.as_str())
    }
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The elements in document order. None if it is not binary XML, or is damaged.
pub fn parse(bytes: &[u8]) -> Option<Vec<Element>> {
    let mut rest = bytes.get(usize::from(u16_at(bytes, 2)?)..u32_at(bytes, 4)? as usize)?;
    (u16_at(bytes, 0)? == DOCUMENT).then_some(())?;
    let (mut strings, mut resources): (&[u8], &[u8]) = (&[], &[]);
    let (mut elements, mut depth) = (Vec::new(), 0_usize);
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at_checked((u32_at(rest, 4)? as usize).max(8))?;
        let body = chunk.get(usize::from(u16_at(chunk, 2)?)..)?;
        match u16_at(chunk, 0)? {
            STRINGS => strings = chunk,
            RESOURCE_IDS => resources = body,
            START => {
                elements.push(element(body, depth, strings, resources)?);
                depth += 1;
            }
            END => depth = depth.checked_sub(1)?,
            _ => {}
        }
        rest = after;
    }
    Some(elements)
}

fn element(body: &[u8], depth: usize, strings: &[u8], resources: &[u8]) -> Option<Element> {
    let [start, size, count] = [u16_at(body, 8)?, u16_at(body, 10)?, u16_at(body, 12)?].map(usize::from);
    let attribute = |index: usize| {
        let bytes = body.get(start + index * size.max(ATTRIBUTE_SIZE)..)?;
        let (name, raw, kind, data) = (u32_at(bytes, 4)?, u32_at(bytes, 8)?, *bytes.get(15)?, u32_at(bytes, 16)?);
        let value = match kind {
            STRING_TYPE => string(strings, data).or_else(|| string(strings, raw))?,
            BOOLEAN_TYPE => (data != 0).to_string(),
            _ => string(strings, raw).unwrap_or_else(|| format!("@{data:x}")),
        };
        let resource = u32_at(resources, (name as usize).checked_mul(4)?).filter(|id| *id != 0);
        Some(Attribute { name: string(strings, name).unwrap_or_default(), resource, value })
    };
    let attributes = (0..count).map(attribute).collect::<Option<_>>()?;
    Some(Element { depth, name: string(strings, u32_at(body, 4)?)?, attributes })
}

fn string(pool: &[u8], index: u32) -> Option<String> {
    (index < u32_at(pool, 8)?).then_some(())?;
    let offset = u32_at(pool, usize::from(u16_at(pool, 2)?).checked_add((index as usize).checked_mul(4)?)?)?;
    let bytes = pool.get(u32_at(pool, 20)? as usize..)?.get(offset as usize..)?;
    if u32_at(pool, 16)? & UTF8_FLAG != 0 {
        // The length in characters comes first, and then that in bytes.
        let (length, text) = short_length(short_length(bytes)?.1)?;
        return Some(String::from_utf8_lossy(text.get(..length.min(MAX_STRING))?).into_owned());
    }
    // A length with its top bit set goes on in a second unit, and is over the limit.
    let (length, start) =
        u16_at(bytes, 0).map(|it| if it < 0x8000 { (usize::from(it), 2) } else { (MAX_STRING, 4) })?;
    let units = (0..length.min(MAX_STRING)).map(|unit| u16_at(bytes, start + 2 * unit));
    Some(String::from_utf16_lossy(&units.collect::<Option<Vec<u16>>>()?))
}

fn short_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [high @ 0x80..=0xff, low, rest @ ..] => Some((usize::from(high & 0x7f) << 8 | usize::from(*low), rest)),
        [length, rest @ ..] => Some((usize::from(*length), rest)),
        [] => None,
    }
}
