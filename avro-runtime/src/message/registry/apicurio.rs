//! Fetches a schema by one of Apicurio's own ids.
//!
//! These go to Apicurio's own API. In Confluent's, a setting of the server decides which of the two
//! kinds an id is, and the wrong kind would give another schema with no error.

use serde::Deserialize;

use super::address::escape;
use super::http::{Http, not_a_registry};
use super::references::{self, Document, Reference};
use crate::{Result, Schema};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactReference {
    name: String,
    group_id: Option<String>,
    artifact_id: String,
    version: String,
}

/// Returns the schema at `path`, which is below the root of Apicurio's API.
pub(super) fn schema(http: &Http, path: &str) -> Result<Schema> {
    references::link(document(http, path)?, &http.limits, |next| document(http, &next.path))
}

fn document(http: &Http, path: &str) -> Result<Document> {
    let text = http.get_from_apicurio(path, |reply| Ok(reply.get().to_owned()))?;
    // This saves most schemas a request, and old releases have no route for references.
    if Schema::parse_lenient(&text, &http.limits).is_ok() {
        return Ok(Document { text, references: Vec::new() });
    }
    let route = format!("{}/references", path.trim_end_matches('/'));
    let listed: Vec<ArtifactReference> = http.get_from_apicurio(&route, |reply| {
        serde_json::from_str(reply.get()).map_err(|_| not_a_registry("is no list of references"))
    })?;
    let locate = |ArtifactReference { name, group_id, artifact_id, version }| {
        let group = escape(group_id.as_deref().unwrap_or("default"));
        let (artifact, version) = (escape(&artifact_id), escape(&version));
        let path = format!("/groups/{group}/artifacts/{artifact}/versions/{version}");
        Reference { name, path, subject: artifact_id }
    };
    Ok(Document { text, references: listed.into_iter().map(locate).collect() })
}
