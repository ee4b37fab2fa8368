"""Compiling a function that is only ever linked into kernels.

Numba optimises each function together with all that it calls, and generates machine code for it. So
a routine ten calls deep would be compiled ten times. With `LinkOnly`, those two steps are done only
for the kernel. This relies on Numba's internals, which is why pyproject.toml pins Numba to one
minor version.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        # With no machine code, there is nowhere to note the function's Python environment.
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnly(Compiler):  # type: ignore[misc]
    """A `pipeline_class` for `numba.njit`."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)
