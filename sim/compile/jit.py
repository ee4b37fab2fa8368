"""The project's Numba options, and the decorators that mark compiled functions."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.imputils import lower_builtin
from numba.core.types import Any as AnyType, Dispatcher, Function as FunctionType, Integer, int64
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global

from sim.compile.cache import KernelCache
from sim.compile.notice import announce_compiling
from sim.compile.record import Record

Function = TypeVar("Function", bound=Callable[..., Any])
# No allocation, reference counting or division checks: callers own every buffer.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_kernels: set[object] = set()
_implementations: dict[tuple[str, frozenset[str]], Any] = {}


# Compiling a function that is only ever linked into kernels.
#
# Numba optimises each function together with all that it calls, and generates machine code for it.
# So a routine ten calls deep would be compiled ten times. With `LinkOnly`, those two steps are done
# only for the kernel. This relies on Numba's internals, which is why pyproject.toml pins Numba to
# one minor version.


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


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: on first use, with a message, and cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    _kernels.add(compiled)
    return compiled


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return _internal(function, forceinline=False)


def inline(function: Function) -> Function:
    """Like `routine`, and always inlined."""
    return _internal(function, forceinline=True)


def _internal(function: Function, forceinline: bool) -> Function:
    compiled = numba.njit(
        pipeline_class=LinkOnly, no_cpython_wrapper=True, forceinline=forceinline, **_OPTIONS
    )(function)
    resolve = compiled.get_call_template

    # Numba would compile a copy for each integer width and each constant that callers pass.
    # Taking every integer as int64 compiles one, and keeps unsigned arithmetic from creeping in.
    def resolve_widened(args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        widened = (int64 if isinstance(arg, Integer) else unliteral(arg) for arg in args)
        return resolve(tuple(widened), keywords)

    compiled.get_call_template = resolve_widened
    return compiled


def generic(declaration: Function) -> Function:
    """Declare a function that each kind of record implements in its own way.

    The type of the first argument picks the implementation. That happens while compiling, so a call
    costs no more than a direct one.
    """

    def chosen(first: Any) -> Any:
        return Dispatcher(_implementations[declaration.__name__, frozenset(first.fields)])

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            return chosen(args[0]).get_call_type(self.context, args, keywords)

    Template.key = declaration
    infer_global(declaration, FunctionType(Template))

    @lower_builtin(declaration, VarArg(AnyType))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_function(chosen(signature.args[0]), signature)(builder, args)

    return declaration


def implement(record: type[Record], **functions: Callable[..., Any]) -> None:
    """Give a kind of record its implementations of the `generic` functions with these names."""
    for name, function in functions.items():
        _implementations[name, frozenset(record.dtype.names or ())] = function


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in _kernels:
            announce_compiling()

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
