"""Names the branch of each union in a value, since fastavro's writer guesses, and often wrongly."""

from typing import Any

KINDS: dict[type, tuple[str, ...]] = {
    type(None): ("null",),
    bool: ("boolean",),
    int: ("int", "long"),
    float: ("float", "double"),
    str: ("string", "enum"),
    bytes: ("bytes", "fixed"),
    list: ("array",),
    dict: ("map", "record"),
}


class Branches:
    """Rewrites values of one parsed schema in fastavro's notation, `(branch, value)`."""

    def __init__(self, schema: Any) -> None:
        self.named: dict[str, Any] = {}
        self.collect(schema)

    def collect(self, schema: Any) -> None:
        if isinstance(schema, list):
            for branch in schema:
                self.collect(branch)
        elif isinstance(schema, dict):
            if "name" in schema:
                self.named[schema["name"]] = schema
            self.collect([field["type"] for field in schema.get("fields", [])])
            self.collect([schema.get("items"), schema.get("values")])

    def definition(self, schema: Any) -> Any:
        return self.named.get(schema, {"type": schema}) if isinstance(schema, str) else schema

    def tag(self, schema: Any, value: Any) -> Any:
        schema = self.definition(schema)
        if isinstance(schema, list):
            return self.tag_union([self.definition(branch) for branch in schema], value)
        match schema["type"]:
            case "array":
                return [self.tag(schema["items"], item) for item in value]
            case "map":
                return {key: self.tag(schema["values"], item) for key, item in value.items()}
            case "record":
                return {f["name"]: self.tag(f["type"], value[f["name"]]) for f in schema["fields"]}
        return value

    def tag_union(self, branches: list[Any], value: Any) -> tuple[str, Any]:
        if isinstance(value, tuple):
            name, value = value
            return name, self.tag(name, value)
        # Where the reader tells named branches apart, a bare value is of an unnamed one.
        for kind in KINDS[type(value)]:
            for branch in branches:
                if branch["type"] == kind:
                    return branch.get("name", kind), self.tag(branch, value)
        raise ValueError(f"no branch of {branches} holds {value!r}")
