//! The part of JSON Schema that every provider takes, and a check of a value against it.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

const MAX_TEXT: usize = 200;

/// How much of a schema a server is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// Also the lengths of texts and lists. Hosted models reject these, and a small local one rambles without them.
    Lengths,
    Shape,
}

#[derive(Clone, Debug)]
pub enum Schema {
    Text,
    Flag,
    OneOf(Vec<String>),
    List(Box<Schema>, RangeInclusive<usize>),
    /// Every field is required. A model writes them in this order.
    Object(Vec<(&'static str, Schema)>),
}

impl Schema {
    pub fn one_of(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::OneOf(names.into_iter().map(Into::into).collect())
    }

    pub fn json(&self, detail: Detail) -> Value {
        match self {
            Self::Text if detail == Detail::Lengths => json!({"type": "string", "maxLength": MAX_TEXT}),
            Self::Text => json!({"type": "string"}),
            Self::Flag => json!({"type": "boolean"}),
            Self::OneOf(names) => json!({"type": "string", "enum": names}),
            Self::List(entry, count) if detail == Detail::Lengths => {
                json!({"type": "array", "items": entry.json(detail), "minItems": count.start(), "maxItems": count.end()})
            }
            Self::List(entry, _) => json!({"type": "array", "items": entry.json(detail)}),
            Self::Object(fields) => {
                let properties: Map<_, _> =
                    fields.iter().map(|(name, it)| (name.to_string(), it.json(detail))).collect();
                let required: Vec<&String> = properties.keys().collect();
                json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
            }
        }
    }

    /// The value without any fields that were not asked for, or what is wrong with it. Readers bound the lengths.
    pub fn conform(&self, name: &str, value: &Value) -> Result<Value, String> {
        match (self, value) {
            (Self::Text, Value::String(_)) | (Self::Flag, Value::Bool(_)) => Ok(value.clone()),
            (Self::OneOf(names), Value::String(text)) if names.contains(text) => Ok(value.clone()),
            (Self::OneOf(_), Value::String(text)) => {
                Err(format!("\"{name}\" is {:?}, which was not offered", super::bounded(text, 40)))
            }
            (Self::List(entry, _), Value::Array(entries)) => entries.iter().map(|it| entry.conform(name, it)).collect(),
            (Self::Object(fields), Value::Object(_)) => {
                fields.iter().map(|(name, field)| Ok((*name, field.conform(name, &value[name])?))).collect()
            }
            (_, Value::Null) => Err(format!("\"{name}\" is missing")),
            _ => Err(format!("\"{name}\" has the wrong type")),
        }
    }
}
