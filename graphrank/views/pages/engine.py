"""Jinja without the generality that our templates do not use, which is half of its time."""

from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any
from zlib import crc32

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, nodes
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup


def escaped(value: object) -> str:
    """As markupsafe's `escape`, but it does not make a `Markup` of what is only to be joined."""
    return value if type(value) is Markup else escape(str(value))


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escaped as escape")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """A plain call, as nothing that our templates call takes the context."""
        self.visit(node.node, frame)
        self.write("(*()")  # the signature begins with a comma
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


class _Compiled(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # as Python does with its own
            super().dump_bytecode(bucket)


class Engine(Environment):
    code_generator_class = _Compiler

    def __init__(self, folder: Path) -> None:
        here = Path(__file__)
        super().__init__(
            loader=FileSystemLoader(folder),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=_Compiled(
                f"{here.parent}/__pycache__", f"%s.{crc32(here.read_bytes())}"
            ),
        )

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Keys before attributes: failing to find an attribute first is slow."""
        return obj[attribute] if type(obj) is dict and attribute in obj else getattr(obj, attribute)
