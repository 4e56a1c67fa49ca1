//! What the editor asks the server. About a file that the server does not have, the answer is null.

use avro_analysis::RenameError;
use gen_lsp_types as lsp;
use lsp::LspRequestMethod as Method;
use lsp_server::{ErrorCode, Request, Response};
use serde_json::Value;

use super::server::Server;
use super::translate::{self, path};

type Refusal = (ErrorCode, String);

impl Server {
    pub(super) fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let outcome = match Method::from(&*method) {
            Method::TextDocumentDefinition => {
                call::<lsp::DefinitionRequest>(params, |it| Ok(self.definition(&it)))
            }
            Method::TextDocumentReferences => {
                call::<lsp::ReferencesRequest>(params, |it| Ok(self.references(&it)))
            }
            Method::TextDocumentHover => {
                call::<lsp::HoverRequest>(params, |it| Ok(self.hover(&it)))
            }
            Method::TextDocumentCompletion => {
                call::<lsp::CompletionRequest>(params, |it| Ok(self.completions(&it)))
            }
            Method::TextDocumentDocumentSymbol => {
                call::<lsp::DocumentSymbolRequest>(params, |it| Ok(self.outline(&it)))
            }
            Method::WorkspaceSymbol => {
                call::<lsp::WorkspaceSymbolRequest>(params, |it| Ok(Some(self.search(&it))))
            }
            Method::TextDocumentFormatting => {
                call::<lsp::DocumentFormattingRequest>(params, |it| Ok(self.format(&it)))
            }
            Method::TextDocumentCodeAction => {
                call::<lsp::CodeActionRequest>(params, |it| Ok(self.quick_fixes(&it)))
            }
            Method::TextDocumentPrepareRename => {
                call::<lsp::PrepareRenameRequest>(params, |it| self.prepare_rename(&it))
            }
            Method::TextDocumentRename => call::<lsp::RenameRequest>(params, |it| self.rename(&it)),
            _ => Err((ErrorCode::MethodNotFound, format!("the server has no `{method}`"))),
        };
        match outcome {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, reason)) => Response::new_err(id, code as i32, reason),
        }
    }

    fn definition(&self, params: &lsp::DefinitionParams) -> Option<lsp::DefinitionResponse> {
        let translator = self.translator();
        let (path, offset) = translator.cursor(&params.text_document_position_params)?;
        let location = translator.location(&self.workspace.definition(&path, offset)?)?;
        Some(lsp::Definition::Location(location).into())
    }

    fn references(&self, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        let translator = self.translator();
        let (path, offset) = translator.cursor(&params.text_document_position_params)?;
        let definition = self.workspace.definition(&path, offset);
        let definition = definition.filter(|_| params.context.include_declaration);
        let places = definition.into_iter().chain(self.workspace.references(&path, offset));
        places.map(|place| translator.location(&place)).collect()
    }

    fn hover(&self, params: &lsp::HoverParams) -> Option<lsp::Hover> {
        let translator = self.translator();
        let (path, offset) = translator.cursor(&params.text_document_position_params)?;
        let (lines, hover) = (translator.lines(&path)?, self.workspace.hover(&path, offset)?);
        Some(translate::hover(&lines, &hover, self.client.shows_markdown))
    }

    fn completions(&self, params: &lsp::CompletionParams) -> Option<lsp::CompletionResponse> {
        let translator = self.translator();
        let (path, offset) = translator.cursor(&params.text_document_position_params)?;
        let (lines, completions) =
            (translator.lines(&path)?, self.workspace.completions(&path, offset));
        let items = completions.into_iter().map(|it| translate::completion(&lines, it));
        Some(lsp::CompletionResponse::CompletionItemList(items.collect()))
    }

    fn outline(&self, params: &lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
        let (translator, path) = (self.translator(), path(&params.text_document.uri));
        let (lines, outline) = (translator.lines(&path)?, self.workspace.outline(&path));
        if self.client.nests_symbols {
            return Some(translate::nested_symbols(&lines, &outline).into());
        }
        let symbols = outline.iter().filter_map(|symbol| {
            translator.flat_symbol(symbol, symbol.parent.map_or("", |parent| &outline[parent].name))
        });
        Some(lsp::DocumentSymbolResponse::SymbolInformationList(symbols.collect()))
    }

    fn search(&self, params: &lsp::WorkspaceSymbolParams) -> lsp::WorkspaceSymbolResponse {
        let (translator, found) = (self.translator(), self.workspace.search(&params.query));
        let symbols =
            found.iter().filter_map(|symbol| translator.flat_symbol(symbol, &symbol.detail));
        lsp::WorkspaceSymbolResponse::SymbolInformationList(symbols.collect())
    }

    fn format(&self, params: &lsp::DocumentFormattingParams) -> Option<Vec<lsp::TextEdit>> {
        let path = path(&params.text_document.uri);
        let lines = self.translator().lines(&path)?;
        Some(self.workspace.format(&path).iter().map(|edit| lines.edit(edit)).collect())
    }

    /// Offers the fixes of every problem on the lines of the range, so the cursor need not be exact.
    fn quick_fixes(&self, params: &lsp::CodeActionParams) -> Option<Vec<lsp::CodeActionResponse>> {
        let kind = lsp::CodeActionKind::QuickFix;
        let mut actions = Vec::new();
        if params.context.only.as_ref().is_some_and(|only| !only.contains(&kind)) {
            return Some(actions);
        }
        let (translator, path) = (self.translator(), path(&params.text_document.uri));
        for problem in self.workspace.problems(&path) {
            let diagnostic = translator.diagnostic(&path, &problem)?;
            let lsp::Range { start, end } = diagnostic.range;
            if end.line < params.range.start.line || start.line > params.range.end.line {
                continue;
            }
            for fix in problem.fixes {
                let action = lsp::CodeAction {
                    edit: translator.workspace_edit([(&path, &fix.edits)]),
                    title: fix.title,
                    kind: Some(kind.clone()),
                    diagnostics: Some(vec![diagnostic.clone()]),
                    is_preferred: Some(fix.is_safe),
                    ..Default::default()
                };
                actions.push(action.into());
            }
        }
        Some(actions)
    }

    fn prepare_rename(
        &self,
        params: &lsp::PrepareRenameParams,
    ) -> Result<Option<lsp::PrepareRenameResult>, RenameError> {
        let translator = self.translator();
        let Some((path, offset)) = translator.cursor(&params.text_document_position_params) else {
            return Ok(None);
        };
        let range = self.workspace.prepare_rename(&path, offset)?;
        Ok(translator.lines(&path).map(|lines| lines.range(&range).into()))
    }

    fn rename(
        &mut self,
        params: &lsp::RenameParams,
    ) -> Result<Option<lsp::WorkspaceEdit>, RenameError> {
        // An edit for an outdated text would damage the file.
        self.workspace.refresh();
        let translator = self.translator();
        let Some((path, offset)) = translator.cursor(&params.text_document_position_params) else {
            return Ok(None);
        };
        Ok(translator.workspace_edit(&self.workspace.rename(&path, offset, &params.new_name)?))
    }
}

/// Calls the handler of the request `R`, with JSON on the way in and out.
fn call<R: lsp::Request>(
    params: Value,
    handler: impl FnOnce(R::Params) -> Result<R::Result, RenameError>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    let result = handler(params).map_err(|error| (ErrorCode::RequestFailed, error.to_string()))?;
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}
