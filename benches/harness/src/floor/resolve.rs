//! Reading `Event` from another writer schema: a plan made once, then run by a match loop.
//! It has only the kinds of step that `event_old` needs.

use super::{Decode, Reader, Result};
use crate::model::*;
use serde_json::{Value, json};

pub struct Plan {
    steps: Vec<Step>,
    /// The reader's symbol for each of the writer's.
    event_types: Vec<EventType>,
}

macro_rules! steps {
    ($($field:ident)*) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy)]
        enum Step { $($field,)* RemapEventType, SequenceFromInt, SkipString, SkipStrings }

        fn read_unchanged(field: &str) -> Step {
            match field { $(stringify!($field) => Step::$field,)* _ => unreachable!() }
        }

        impl Plan {
            #[inline(never)]
            pub fn decode<'a, S: Decode<'a> + Default, M: Decode<'a> + Default>(
                &self,
                datum: &'a [u8],
            ) -> Result<Event<S, M>> {
                let r = &mut Reader::new(datum);
                let mut event = Event { schema_version: default_schema_version(), ..Event::default() };
                for step in &self.steps {
                    match step {
                        $(Step::$field => event.$field = Decode::get(r)?,)*
                        Step::RemapEventType => event.event_type = self.event_types[r.index(self.event_types.len())?],
                        Step::SequenceFromInt => event.sequence = r.int()?.into(),
                        Step::SkipString => _ = r.bytes()?,
                        Step::SkipStrings => while let n @ 1.. = r.block()? {
                            for _ in 0..n {
                                r.bytes()?;
                            }
                        },
                    }
                }
                r.finish()?;
                Ok(event)
            }
        }
    };
}

steps! {
    event_id timestamp event_type user_id session_id sequence url referrer page_title user_agent ip_address
    locale device city latitude longitude campaign search_query duration_ms revenue status_code is_bot
    experiment schema_version properties
}

impl Plan {
    pub fn new(writer: &str, reader: &str) -> Plan {
        let [writer, reader] = [writer, reader].map(|s| serde_json::from_str::<Value>(s).unwrap());
        let mut plan = Plan { steps: Vec::new(), event_types: Vec::new() };
        for field in writer["fields"].as_array().unwrap() {
            let (name, ty) = (&field["name"], &field["type"]);
            let named = |f: &&Value| {
                f["name"] == *name || f["aliases"].as_array().is_some_and(|a| a.contains(name))
            };
            plan.steps.push(match reader["fields"].as_array().unwrap().iter().find(named) {
                Some(f) if f["type"] == *ty => read_unchanged(f["name"].as_str().unwrap()),
                Some(f) if f["name"] == "sequence" && ty == "int" => Step::SequenceFromInt,
                Some(f) if f["name"] == "event_type" => {
                    plan.event_types = serde_json::from_value(ty["symbols"].clone()).unwrap();
                    Step::RemapEventType
                }
                None if ty == "string" => Step::SkipString,
                None if *ty == json!({"type": "array", "items": "string"}) => Step::SkipStrings,
                _ => panic!("no step for {field}"),
            });
        }
        plan
    }
}
