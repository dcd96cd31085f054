//! Changes the file's text as little as it can: other entries, and everyone's comments, stay as they were typed.

use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, RawString, Table, Value};

use crate::model::{Ruling, Verdicts};

/// The order of a file that only epiweave has written.
const KEYS: [&str; 5] = ["app", "page", "mse", "dependency", "crash"];
/// A longer list gets a line for each item.
const MAX_WIDTH: usize = 100;

type Rewritten<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub fn rewrite(text: &str, target: &str, old: &Verdicts, new: &Verdicts) -> Rewritten<String> {
    let mut document: DocumentMut = text.parse()?;
    if !document.contains_key("app") {
        // A file of comments alone has them at its end, and they are its heading.
        let heading = raw(Some(document.trailing())).to_owned();
        let end = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
        document = format!("{heading}{end}app = {}\n", Value::from(target)).parse()?;
    }
    revise(&mut document, "page", &old.pages, &new.pages)?;
    revise(&mut document, "mse", &old.mses, &new.mses)?;
    revise(&mut document, "dependency", &old.dependencies, &new.dependencies)?;
    revise(&mut document, "crash", &old.crashes, &new.crashes)?;
    let rank = |key: &str| KEYS.iter().position(|known| *known == key);
    document.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
    // A hand-made order of the kinds gives way, or a new entry could land among another kind's.
    let mut position = 0;
    number(document.as_table_mut(), &mut position);
    // A letter that the app itself has lost must not read as a fault of the file's encoding.
    let written = document.to_string().replace("\r\n", "\n").replace(char::REPLACEMENT_CHARACTER, "\\uFFFD");
    Ok(if text.contains("\r\n") { written.replace('\n', "\r\n") } else { written })
}

fn number(table: &mut Table, position: &mut isize) {
    table.set_position(Some(*position));
    *position += 1;
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => number(inner, position),
            Item::ArrayOfTables(tables) => tables.iter_mut().for_each(|inner| number(inner, position)),
            _ => {}
        }
    }
}

fn revise<T: Ruling>(document: &mut DocumentMut, key: &str, old: &[T], new: &[T]) -> Rewritten<()> {
    if old == new {
        return Ok(());
    }
    let filed = document.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let mut entries: Vec<(&T, Table)> = Vec::new();
    let mut orphans = String::new();
    for ((old, new), mut table) in old.iter().zip(new).zip(filed) {
        if new != old && new.is_blank() {
            orphans += &comments_of(&table);
            continue;
        }
        if new != old {
            orphans += &update(&mut table, &table_of(old)?, &table_of(new)?);
        }
        if !orphans.is_empty() {
            let prefix = format!("\n{}{}", std::mem::take(&mut orphans), raw(table.decor().prefix()));
            table.decor_mut().set_prefix(prefix);
        }
        entries.push((new, table));
    }
    for added in new[old.len()..].iter().filter(|added| !added.is_blank()) {
        let place = entries.iter().position(|(entry, _)| *entry > added).unwrap_or(entries.len());
        entries.insert(place, (added, table_of(added)?));
    }
    if !orphans.is_empty() {
        let trailing = format!("\n{orphans}{}", raw(Some(document.trailing())));
        document.set_trailing(trailing);
    }
    if !entries.is_empty() {
        document
            .insert(key, Item::ArrayOfTables(ArrayOfTables::from_iter(entries.into_iter().map(|(_, table)| table))));
    }
    Ok(())
}

fn table_of(ruling: &impl Ruling) -> Rewritten<Table> {
    let mut inline = String::new();
    ruling.serialize(toml::ser::ValueSerializer::new(&mut inline))?;
    let mut table = Table::new();
    for (key, value) in inline.parse::<Value>()?.as_inline_table().into_iter().flatten() {
        let mut value = value.clone();
        value.decor_mut().clear();
        if let Some(list) = value.as_array_mut().filter(|list| list.len() > 1 && list.to_string().len() > MAX_WIDTH) {
            list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
        table.insert(key, Item::Value(value));
    }
    Ok(table)
}

/// Rewrites the keys that differ between `old` and `new`. Returns the comments of those that it removes.
fn update(table: &mut Table, old: &Table, new: &Table) -> String {
    for (key, item) in new.iter().filter(|(key, item)| old.get(key).map(Item::to_string) != Some(item.to_string())) {
        let mut item = item.clone();
        if let Some((value, typed)) = item.as_value_mut().zip(table.get(key).and_then(Item::as_value)) {
            *value.decor_mut() = typed.decor().clone();
        }
        table[key] = item;
    }
    let mut removed = Table::new();
    for (key, item) in old.iter().filter(|(key, _)| !new.contains_key(key)).filter_map(|it| table.remove_entry(it.0)) {
        removed.insert_formatted(&key, item);
    }
    comments_of(&removed)
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// The comments above and beside a table's lines, one a line.
fn comments_of(table: &Table) -> String {
    let keys = table.iter().filter_map(|(key, _)| table.get_key_value(key));
    let of_lines = keys.flat_map(|(key, item)| [Some(key.leaf_decor()), item.as_value().map(Value::decor)]).flatten();
    let decors = [table.decor()].into_iter().chain(of_lines);
    let lines = decors.flat_map(|decor: &Decor| [raw(decor.prefix()), raw(decor.suffix())]).flat_map(str::lines);
    lines.map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}
