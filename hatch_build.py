"""Points a wheel's imports at `agents`, `store` and `pages` as subpackages of `refund_desk`."""

import ast
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NESTED = ("agents", "store", "pages")


def nest_imports(source: bytes, file_name: str) -> bytes:
    """Rewrites `from agents... import` and `import_module("agents...")`. No line moves."""
    lines = source.splitlines(keepends=True)
    starts = []
    for node in ast.walk(ast.parse(source, file_name)):
        match node:
            case ast.ImportFrom(level=0):
                starts.append((node.lineno, node.col_offset))
            case ast.Call(func=called, args=[ast.Constant() | ast.JoinedStr() as name, *_]):
                if ast.unparse(called).endswith("import_module"):
                    starts.append((name.lineno, name.col_offset))
            case ast.Import(names=names) if any(n.name.split(".")[0] in NESTED for n in names):
                raise ValueError(f"{file_name}:{node.lineno}: write this as `from ... import ...`.")
    before_name = re.compile(rf"""(from\s+|f?["'])(?=({"|".join(NESTED)})\b)""".encode())
    for number, column in sorted(starts, reverse=True):
        line = lines[number - 1]
        if found := before_name.match(line, column):
            lines[number - 1] = line[: found.end()] + b"refund_desk." + line[found.end() :]
    return b"".join(lines)


class NestPackages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        if version == "editable":
            return
        files = self.build_config.builder.recurse_included_files()
        sources = {file.distribution_path: file.path for file in files if file.path.endswith(".py")}
        sources["refund_desk/_app/app.py"] = Path(self.root, "app.py")
        for target, source in sources.items():
            copy = Path(self.scratch.name, target)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(nest_imports(Path(source).read_bytes(), str(source)))
            build_data["force_include"][str(copy)] = target

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
