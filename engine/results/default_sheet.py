"""What the sheet of a design shows, if its catalogs lay none out."""

from wainwright.engine.results.result import Result


def default_paths(result: Result, show_all: bool = False) -> dict[str, list[str]]:
    """The values under each part: all of them, but only the headlines of a design that is held.

    A held design that has no headlines shows its own values, and not its parts'.
    """
    compiled = result.compiled
    held = set(() if show_all else compiled.held_designs)
    headings: dict[str, str] = {}
    for part in compiled.part_names:  # a holder comes before its parts
        holder = part.rpartition(".")[0]
        while holder and holder not in headings:
            holder = holder.rpartition(".")[0]
        headings[part] = headings[holder] if headings.get(holder) in held else part
    paths: dict[str, list[str]] = {heading: [] for heading in headings.values()}
    for path in result:
        paths[headings[path.rpartition(".")[0]]].append(path)
    for design in held:
        own = (path for path in paths[design] if path.rpartition(".")[0] == design)
        paths[design] = [path for path in paths[design] if compiled.slot(path).headline] or [*own]
    return paths
