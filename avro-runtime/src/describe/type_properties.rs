//! Properties that a derived field gives to its type, or to the types inside that.

use avro_idl::schema::Json;

use super::{Describer, Description};

/// Which of a field's types gets a property. An `Option` is no layer of its own.
#[derive(Clone, Copy)]
pub enum Layer {
    /// The field's own type.
    Outermost,
    /// The primitive inside all arrays and maps.
    Innermost,
    /// The array that lies inside so many others.
    Array(usize),
    /// The map that lies inside so many others.
    Map(usize),
}

impl Describer {
    /// Adds `properties`, whose values are JSON, to `ty`, which is the type of `field`.
    pub fn with_type_properties(
        &mut self,
        field: &str,
        mut ty: Description,
        properties: &[(Layer, &str, &str)],
    ) -> Description {
        for &(layer, key, json) in properties {
            if let Err(why) = add_property(&mut ty, layer, key, json) {
                self.fail(format_args!(
                    "the type of the field `{field}` can't have `{key}`: {why}"
                ));
            }
        }
        ty
    }
}

fn add_property(ty: &mut Description, layer: Layer, key: &str, json: &str) -> Result<(), String> {
    const NAMED: &str = "a union has no properties, and a named type has those of its definition";
    let mut layers = ty.only_value().map(|ty| ty.layers_mut()).unwrap_or_default().into_iter();
    // An array that stands for a map has its ids on the fields of its entries.
    let is_map = |(key, value): &(String, Json)| key == "logicalType" && *value == "map".into();
    let (_, properties) = match layer {
        Layer::Outermost => layers.next().ok_or(NAMED),
        Layer::Innermost => layers.find(|(kind, _)| !["array", "map"].contains(kind)).ok_or(NAMED),
        Layer::Array(depth) => layers
            .filter(|(kind, properties)| *kind == "array" && !properties.iter().any(is_map))
            .nth(depth)
            .ok_or("it has no array for it"),
        Layer::Map(depth) => {
            layers.filter(|(kind, _)| *kind == "map").nth(depth).ok_or("it has no map for it")
        }
    }?;
    if properties.iter().any(|(known, _)| known == key) {
        return Err("it has that property already".to_owned());
    }
    properties.push((key.to_owned(), json.parse::<Json>().map_err(|why| why.to_string())?));
    Ok(())
}
