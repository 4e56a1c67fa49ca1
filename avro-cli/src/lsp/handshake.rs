//! The start of a connection: what the editor can do, and what the server can.

use std::path::PathBuf;

use gen_lsp_types as lsp;
use lsp::Request as _;
use lsp_server::{Connection, Request};
use serde_json::{Value, json};

use crate::failure::Result;

/// What the server has to know of the editor.
pub(super) struct Client {
    pub(super) folders: Vec<PathBuf>,
    /// Whether it tells of changes on the disk.
    pub(super) watches_files: bool,
    pub(super) shows_markdown: bool,
    pub(super) nests_symbols: bool,
}

pub(super) fn initialize(connection: &Connection) -> Result<Client> {
    let (id, params) = connection.initialize_start()?;
    let client = Client::new(&params);
    let result = lsp::InitializeResult {
        capabilities: capabilities(),
        server_info: Some(lsp::ServerInfo {
            name: "avroc".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    };
    connection.initialize_finish(id, serde_json::to_value(result)?)?;
    if client.watches_files {
        let patterns = ["**/*.avdl", "**/*.avsc", "**/*.avpr", "**/avroc.toml"];
        let watchers = patterns.map(|pattern| json!({ "globPattern": pattern }));
        let registration = lsp::Registration {
            id: "schemas".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(json!({ "watchers": watchers })),
        };
        let params = lsp::RegistrationParams { registrations: vec![registration] };
        let method = lsp::RegistrationRequest::METHOD.to_string();
        connection.sender.send(Request::new(0.into(), method, params).into())?;
    }
    Ok(client)
}

impl Client {
    /// Picks out only what is needed, so that an oddity among the hundreds of other capabilities
    /// does not keep an editor out.
    fn new(params: &Value) -> Self {
        let capability = |path| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let uris = match params["workspaceFolders"].as_array() {
            Some(folders) if !folders.is_empty() => folders.iter().map(|it| &it["uri"]).collect(),
            _ => vec![&params["rootUri"]],
        };
        let folder = |uri: &Value| lsp::Uri::parse(uri.as_str()?).ok()?.to_file_path().ok();
        let hover_formats = capability("/textDocument/hover/contentFormat").as_array();
        Self {
            folders: uris.into_iter().filter_map(folder).collect(),
            watches_files: capability("/workspace/didChangeWatchedFiles/dynamicRegistration")
                == true,
            shows_markdown: hover_formats.is_some_and(|all| all.contains(&"markdown".into())),
            nests_symbols: capability(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ) == true,
        }
    }
}

fn capabilities() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some(["\"", "@", "<", "."].map(String::from).into()),
        ..Default::default()
    };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let folders = lsp::WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    lsp::ServerCapabilities {
        position_encoding: Some(lsp::PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        workspace: Some(lsp::WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    }
}
