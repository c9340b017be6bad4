//! The JSON Schema of the configuration, for editors and validators other than ours.

use super::keys::{Key, MAX_REASON_CHARACTERS, SETTINGS, Shape, VERSION};
use super::names::Names;
use serde_json::{Map, Value, json};

pub fn schema() -> Value {
    let mut schema = or_null(of_shape(&SETTINGS));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("The configuration of agentmd");
    schema
}

fn of_shape(shape: &Shape) -> Value {
    match shape {
        Shape::Version => json!({ "enum": [VERSION.parse::<u32>().ok(), VERSION] }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Number { max } => json!({ "type": "integer", "minimum": 0, "maximum": max }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Reason => json!({ "type": "string", "minLength": 1, "maxLength": MAX_REASON_CHARACTERS }),
        Shape::Glob => json!({ "type": "string", "pattern": "^[^!]" }),
        Shape::Date => json!({ "type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$" }),
        Shape::Call => json!({ "type": "string", "minLength": 1 }),
        // A runtime may also go by its product's name, in any spelling.
        Shape::Name(Names::Runtime) => json!({ "type": "string", "examples": Names::Runtime.all() }),
        Shape::Name(names) => json!({ "enum": names.all() }),
        Shape::List(item) => json!({ "type": "array", "items": of_shape(item) }),
        Shape::FilledList(item) => json!({ "type": "array", "items": of_shape(item), "minItems": 1 }),
        Shape::Map { key, value } => {
            json!({ "type": "object", "propertyNames": of_shape(key), "additionalProperties": of_shape(value) })
        }
        Shape::Record { keys, .. } => {
            let properties: Map<String, Value> = keys.iter().map(|key| (key.name.to_owned(), of_key(key))).collect();
            let required: Vec<&str> = keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
        }
    }
}

fn of_key(key: &Key) -> Value {
    let mut schema = of_shape(&key.shape);
    schema["description"] = json!(key.doc);
    if key.is_required { schema } else { or_null(schema) }
}

/// A key without a value counts as left out.
fn or_null(mut schema: Value) -> Value {
    if let Some(name) = schema.get("type").cloned() {
        schema["type"] = json!([name, "null"]);
    }
    schema
}
