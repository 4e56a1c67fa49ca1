//! The derive's attributes for ids, for properties of types, and for maps that are arrays.

use std::collections::{BTreeMap, HashMap};

use avro_runtime::Resolver;
use avro_runtime::logical::TimestampMicros;
use avro_runtime::prelude::*;
use avro_runtime::value::Value;

use crate::{assert_refused, by_id, datum, schema};

#[derive(Avro, Debug, PartialEq)]
struct Table {
    #[avro(field_id = 1, element_id = 2, element_id = 3)]
    grid: Option<Vec<Vec<i32>>>,
    #[avro(field_id = 4, key_id = 5, value_id = 6, element_id = 7)]
    tags: BTreeMap<String, Vec<i64>>,
    #[avro(field_id = 8, map_as_array, key_id = 9, value_id = 10, element_id = 11)]
    counts: Option<BTreeMap<i32, Option<Vec<i64>>>>,
    #[avro(field_id = 12, type_properties("adjust-to-utc" = true))]
    seen: Option<TimestampMicros>,
    #[avro(type_properties(sorted = true), item_properties(unit = "cm"))]
    sizes: Vec<Option<f32>>,
}

#[test]
fn each_id_and_property_goes_to_its_place() {
    let expected = schema(
        "{'type':'record','name':'Table','fields':[
          {'name':'grid','default':null,'field-id':1,'type':['null',
            {'type':'array','element-id':2,'items':{'type':'array','element-id':3,'items':'int'}}]},
          {'name':'tags','field-id':4,'type':{'type':'map','key-id':5,'value-id':6,
            'values':{'type':'array','element-id':7,'items':'long'}}},
          {'name':'counts','default':null,'field-id':8,'type':['null',
            {'type':'array','logicalType':'map','items':{'type':'record','name':'k9_v10','fields':[
              {'name':'key','type':'int','field-id':9},
              {'name':'value','default':null,'field-id':10,
               'type':['null',{'type':'array','element-id':11,'items':'long'}]}]}}]},
          {'name':'seen','default':null,'field-id':12,
           'type':['null',{'type':'long','logicalType':'timestamp-micros','adjust-to-utc':true}]},
          {'name':'sizes','type':{'type':'array','sorted':true,
            'items':['null',{'type':'float','unit':'cm'}]}}]}",
    );
    assert_eq!(Table::schema().to_json(), expected.to_json());
}

#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "stats")]
struct Maps<T> {
    #[avro(field_id = 1, map_as_array, key_id = 2, value_id = 3)]
    ordered: BTreeMap<i64, T>,
    #[avro(field_id = 4, map_as_array, key_id = 5, value_id = 6, default)]
    hashed: HashMap<String, i64>,
    #[avro(field_id = 7, map_as_array, key_id = 8, value_id = 9, default = vec![(true, vec![1])])]
    listed: Vec<(bool, Vec<u8>)>,
}

#[test]
fn a_map_as_an_array_has_the_bytes_of_its_schema() {
    let maps = Maps {
        ordered: BTreeMap::from([(1, "a".to_owned()), (-2, "b".to_owned())]),
        hashed: HashMap::from([("k".to_owned(), 3)]),
        listed: vec![(true, vec![]), (true, vec![])],
    };
    let json = "{'ordered':[{'key':-2,'value':'b'},{'key':1,'value':'a'}],'hashed':[{'key':'k','value':3}],
                 'listed':[{'key':true,'value':''},{'key':true,'value':''}]}";
    let bytes = datum(Maps::<String>::schema(), json);
    assert_eq!(maps.encode_to_vec().unwrap(), bytes);
    assert_eq!(Maps::decode(&bytes).unwrap(), maps);
    assert_eq!(
        Value::from_typed(&maps).unwrap().encode_to_vec(Maps::<String>::schema()).unwrap(),
        bytes
    );
    assert_refused(Maps::<String>::decode(&bytes[..6]), "ordered[1].value");
}

#[test]
fn a_map_as_an_array_is_resolved_like_any_record() {
    let writer = schema(
        "schema w; record e { float @field-id(3) v; null @field-id(99) gone; int @field-id(2) k; }
         record w { @key-id(5) @value-id(6) map<int> @field-id(4) y; array<e> @field-id(1) x; }",
    );
    let bytes = datum(&writer, "{'y':{'k':3},'x':[{'v':0.5,'gone':null,'k':7}]}");
    let resolver = Resolver::<Maps<f64>>::with_options(&writer, by_id()).unwrap();
    let expected = Maps {
        ordered: BTreeMap::from([(7, 0.5)]),
        hashed: HashMap::from([("k".to_owned(), 3)]),
        listed: vec![(true, vec![1])],
    };
    assert_eq!(resolver.decode(&bytes).unwrap(), expected);
    assert_eq!(resolver.writer_schema(), &writer);
}

#[test]
fn a_property_with_no_place_is_an_error_of_the_schema() {
    #[derive(Avro)]
    struct NoArray(#[avro(element_id = 1)] i32);
    #[derive(Avro)]
    struct NoMap(#[avro(key_id = 1)] Vec<i32>);
    #[derive(Avro)]
    struct OnNamed(#[avro(type_properties(a = 1))] Option<Table>);
    #[derive(Avro)]
    struct Twice(#[avro(type_properties(logicalType = "date"))] TimestampMicros);

    assert_refused(NoArray::try_schema(), "can't have `element-id`: it has no array for it");
    assert_refused(NoMap::try_schema(), "it has no map for it");
    assert_refused(OnNamed::try_schema(), "a named type has those of its definition");
    assert_refused(Twice::try_schema(), "it has that property already");
}
