"""wain why, wain blame and wain compare"""

import os
import sys

import click

from wainwright.engine.loading.evaluator import Evaluator
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.problems import InputError, refusal
from wainwright.tools.cli import options
from wainwright.tools.cli.options import Asked, Strings
from wainwright.tools.formats import tabular


@click.command()
@options.design_options
@click.argument("path", shell_complete=options.completer("paths"))
@options.formats("mermaid", "dot")
@click.option(
    "--depth", type=click.IntRange(0), help="How many levels to show, up to 200.  [default: 3]"
)
@click.option(
    "--amended", is_flag=True, help="Show only the branches that amendments touch, at any depth."
)
def why(
    design: str, path: str, asked: Asked, metric: bool, form: str, depth: int | None, amended: bool
) -> None:
    """Show how the value at PATH is worked out, and where each rule and figure comes from."""
    from wainwright.engine.audit.trace import Tracer
    from wainwright.engine.audit.why import DEEPEST, Why
    from wainwright.tools.formats import explanations

    model = Evaluator.bound(asked.request(design), Files())
    options.remark(model.compiled.notices)
    path = model.compiled.path_named(options.unquoted(path))
    answer = Why(Tracer(model.graph, model.evaluate(), metric))
    tree = answer.tree(path, (DEEPEST if amended else 3) if depth is None else depth, amended)
    if form == "json":
        doubts = [explanations.version_json(version) for version in answer.doubts(path)]
        hands = [amendment.id for amendment in answer.amendments(path)]
        options.say_json(explanations.as_json(tree) | {"amendments": hands, "doubtful": doubts})
    elif form == "text":
        options.say(explanations.as_text(tree, answer.amendments(path), answer.doubts(path)))
    else:
        options.say((explanations.as_mermaid if form == "mermaid" else explanations.as_dot)(tree))


@click.command()
@options.design_options
@click.argument("path", required=False, shell_complete=options.completer("paths"))
@options.formats("markdown", "csv", "html")
def blame(design: str, path: str | None, asked: Asked, metric: bool, form: str) -> None:
    """Show which amendments changed the value at PATH, and by how much.

    Without a path: every headline figure, and every rule that starts or stops being broken.
    """
    from wainwright.engine.audit.blame import first_printing
    from wainwright.tools.formats import blames

    model = Evaluator.bound(asked.request(design), Files())
    compiled = model.compiled
    options.remark(compiled.notices)
    result = model.evaluate()
    paths = [compiled.path_named(options.unquoted(path))] if path else []
    trail, needed = first_printing(model.graph)
    slots = [compiled.slot(key) for key in paths or compiled.headlines()]
    found = [
        trail.explain(trail.blame(slot))
        for slot in (slots if path else slots + trail.changed_checks())
    ]
    found = [each for each in found if path or each.changes or each.slot.key in result]
    if form == "json":
        documents = {each.slot.key: blames.as_json(each, needed, metric) for each in found}
        options.say_json(documents[paths[0]] if path else {"values": documents, "needed": needed})
    elif form == "text":
        options.say(blames.as_text(found, needed, metric))
    elif form == "html":
        from wainwright.tools.formats.pages import render

        options.say(
            render("blame.html", name=compiled.name, blames=found, needed=needed, metric=metric)
        )
    else:
        headings, rows = blames.as_table(found, metric)
        is_csv = form == "csv"
        options.say(
            tabular.csv_text([headings, *rows])
            if is_csv
            else "\n".join(tabular.markdown_table(rows, headings))
        )


@click.command()
@click.argument("designs", nargs=-1, required=True, shell_complete=options.completer("designs"))
@options.ruleset_options
@options.change_options
@options.formats("markdown", "csv", "html")
@click.option(
    "--all", "show_all", is_flag=True, help="Show every value, even those that do not differ."
)
def compare(designs: Strings, asked: Asked, metric: bool, form: str, show_all: bool) -> None:
    """Put rulesets side by side, for some designs or folders of them.

    Give --rules once for each ruleset. With fewer than two, the first is each design's own.
    """
    from wainwright.engine.audit import compare as comparing
    from wainwright.engine.checkup.checkup import designs_in
    from wainwright.tools.formats import comparisons

    names, variants = _variants(asked)
    files = Files()
    paths = [
        path
        for name in designs
        for path in (designs_in(os.path.abspath(name), files) if os.path.isdir(name) else [name])
    ]
    is_watched = len(paths) > 1 and sys.stderr.isatty()
    with click.progressbar(paths, file=sys.stderr, show_pos=True, hidden=not is_watched) as bar:
        requests = ([variant.request(path) for variant in variants] for path in bar)
        found = list(comparing.compare(requests, files, show_all))
    if all(all(each.refusals) for each in found):
        raise InputError(*(p for each in found for problems in each.refusals for p in problems))
    options.remark(dict.fromkeys(notice for each in found for notice in each.notices))
    report = comparisons.Report(names, found, metric, show_all)
    if form == "json":
        options.say_json(comparisons.as_json(report))
    else:
        options.say(comparisons.FORMATS[form](report))


def _variants(asked: Asked) -> tuple[list[str], list[Asked]]:
    if len(asked.rules) > 1:
        return list(asked.rules), asked.one_by_one()
    words = [*asked.rules, *(f"+{on}" for on in asked.also), *(f"-{off}" for off in asked.without)]
    if not words:
        fix = "name each ruleset, as in --rules A --rules B; or use --with or --without"
        raise refusal("there is nothing to compare with", None, fix)
    return ["own rules", ",".join(words)], [asked._replace(rules=(), also=(), without=()), asked]
