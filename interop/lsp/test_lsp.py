"""`avroc lsp` through pytest-lsp, with the capabilities of real editors.

The client checks each message against the protocol's types, and warns of an answer that the editor
did not ask for. AVROC is the path of the command.
"""

import asyncio
import os

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.workspace import TextDocument
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = [
    pytest.mark.asyncio,
    pytest.mark.filterwarnings("error::pytest_lsp.LspSpecificationWarning"),
]

FILES = {
    "address.avsc": """{
  "type": "record",
  "name": "Address",
  "namespace": "shop",
  "doc": "Where parcels go.",
  "fields": [
    {"name": "city", "type": "string"}
  ]
}
""",
    "order.avdl": """namespace shop;

import schema "address.avsc";

record Order {
  /* 📦 */ Address home;
}
""",
}
# On `Address` in order.avdl. The parcel takes two columns.
ADDRESS = types.Position(5, 11)


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.version = 0

    def document(self, name):
        return types.TextDocumentIdentifier((self.folder / name).as_uri())

    def open(self, name):
        item = types.TextDocumentItem(self.document(name).uri, "avro", 0, FILES[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.document(name).uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def diagnostics(self, name, count):
        """Waits until the file has `count` diagnostics."""
        uri = self.document(name).uri
        async with asyncio.timeout(60):
            while uri not in self.client.diagnostics or len(self.client.diagnostics[uri]) != count:
                await asyncio.sleep(0.01)
        return self.client.diagnostics[uri]


def edited(text, edits):
    document = TextDocument("file:///text", text)
    for edit in reversed(edits):
        document.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
    return document.source


@pytest_lsp.fixture(
    params=["neovim", "visual-studio-code", "emacs"],
    config=ClientServerConfig(server_command=[os.environ["AVROC"], "lsp"]),
)
async def client(request, tmp_path, lsp_client: LanguageClient):
    @lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        return None

    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    folder = types.WorkspaceFolder(tmp_path.as_uri(), "shop")
    await lsp_client.initialize_session(
        types.InitializeParams(client_capabilities(request.param), workspace_folders=[folder])
    )
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    editor = Editor(client, tmp_path)
    editor.open("order.avdl")
    return editor


async def test_an_unsaved_edit_breaks_another_file(editor):
    await editor.diagnostics("order.avdl", 0)
    editor.open("address.avsc")
    editor.type("address.avsc", FILES["address.avsc"].replace("Address", "Place"))
    [error] = await editor.diagnostics("order.avdl", 1)
    assert error.message.startswith("unknown type `Address`")
    assert error.range == types.Range(ADDRESS, types.Position(5, 18))


async def test_definition_references_and_hover(client, editor):
    order, address = editor.document("order.avdl"), editor.document("address.avsc")
    found = await client.text_document_definition_async(types.DefinitionParams(order, ADDRESS))
    assert (found.uri, found.range.start.line) == (address.uri, 2)

    uses = await client.text_document_references_async(
        types.ReferenceParams(types.ReferenceContext(True), address, found.range.start)
    )
    assert [use.uri for use in uses] == [address.uri, order.uri]

    hover = await client.text_document_hover_async(types.HoverParams(order, ADDRESS))
    assert "string city;" in hover.contents.value
    assert hover.contents.value.endswith("Where parcels go.")


async def test_completion_and_outline_in_a_half_typed_file(client, editor):
    order, text = editor.document("order.avdl"), "record Order {\n  long id;\n  array<Add"
    editor.type("order.avdl", text)
    items = await client.text_document_completion_async(
        types.CompletionParams(order, types.Position(2, 11))
    )
    [item] = [item for item in items if item.filter_text == "Address"]
    assert edited(text, [item.text_edit]).endswith("array<shop.Address")

    [record] = await client.text_document_document_symbol_async(types.DocumentSymbolParams(order))
    assert [(field.name, field.detail) for field in record.children] == [("id", "long")]
    found = await client.workspace_symbol_async(types.WorkspaceSymbolParams("addr"))
    assert [symbol.name for symbol in found] == ["Address"]


async def test_a_rename_adds_the_alias(client, editor):
    order = editor.document("order.avdl")
    edit = await client.text_document_rename_async(types.RenameParams(order, ADDRESS, "Place"))
    texts = {name: edited(FILES[name], edit.changes[editor.document(name).uri]) for name in FILES}
    assert '"name": "Place",\n  "aliases": ["Address"],' in texts["address.avsc"]
    assert "/* 📦 */ Place home;" in texts["order.avdl"]
    with pytest.raises(JsonRpcException, match="is taken"):
        await client.text_document_rename_async(types.RenameParams(order, ADDRESS, "Order"))


async def test_a_quick_fix_and_formatting(client, editor):
    order, text = editor.document("order.avdl"), "record Order{string? note;}"
    editor.type("order.avdl", text)
    [lint] = await editor.diagnostics("order.avdl", 1)
    actions = await client.text_document_code_action_async(
        types.CodeActionParams(order, lint.range, types.CodeActionContext([lint]))
    )
    text = edited(text, actions[0].edit.changes[order.uri])
    editor.type("order.avdl", text)
    await editor.diagnostics("order.avdl", 0)

    edits = await client.text_document_formatting_async(
        types.DocumentFormattingParams(order, types.FormattingOptions(2, True))
    )
    assert edited(text, edits) == "record Order {\n  string? note = null;\n}\n"
