"""Compiling a function that is only ever linked into kernels.

Numba optimises each function, with all that it calls, and makes machine code of it. So a routine
ten calls down is compiled ten times over. Here only the kernel is. This leans on Numba's internals,
which is why pyproject.toml holds it to one minor version.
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
