"""ES modules joined into one. Each keeps its own scope, as a block, and runs in the order that it would."""

from collections.abc import Iterable, Mapping

from rollbook.api.bundling.modules import Import, Module, Unsupported, read_module


def join_modules(entries: Iterable[str], sources: Mapping[str, bytes]) -> str:
    """One script that runs these modules and all that they import. Raises `Unsupported`."""
    modules = _in_running_order(entries, sources)
    numbers = {name: number for number, name in enumerate(modules)}
    # A module in a circle runs before one that it imports, and gets those names once that one has run.
    lines = [
        "const $exports=[],$waiting=[];",
        "function $export(n,names){$exports[n]=names;for(const[m,bind]of $waiting)if(m===n)bind()}",
    ]
    for number, module in enumerate(modules.values()):
        lines.append(f"{{//{module.name}")
        for each in module.imports:
            _check_names(module, each, modules[each.module])
            lines += _bindings(each, numbers[each.module], has_run=numbers[each.module] < number)
        lines += [module.code, f";$export({number},{{{','.join(module.exports)}}})}}"]
    return "\n".join(lines) + "\n"


def _in_running_order(entries: Iterable[str], sources: Mapping[str, bytes]) -> dict[str, Module]:
    seen: set[str] = set()
    ordered: dict[str, Module] = {}

    def visit(name: str) -> None:
        if name in seen:
            return
        seen.add(name)
        module = read_module(name, sources[name])
        for each in module.imports:
            if each.module not in sources:
                raise Unsupported(name, each.line, f"There is no {each.module}.")
            visit(each.module)
        ordered[name] = module

    for entry in entries:
        visit(entry)
    return ordered


def _check_names(importer: Module, statement: Import, exporter: Module) -> None:
    for name, _ in statement.names:
        if name != "*" and name not in exporter.exports:
            raise Unsupported(importer.name, statement.line, f"{exporter.name} exports no `{name}`.")


def _bindings(statement: Import, number: int, has_run: bool) -> list[str]:
    """The code that gives an import's local names their values."""
    if not statement.names:
        return []
    if statement.names[0][0] == "*":
        pattern = statement.names[0][1]
    else:
        pattern = f"{{{','.join(n if n == local else f'{n}:{local}' for n, local in statement.names)}}}"
    if has_run:
        return [f"const {pattern}=$exports[{number}];"]
    declared = ",".join(local for _, local in statement.names)
    return [f"let {declared};$waiting.push([{number},()=>({pattern}=$exports[{number}])]);"]
