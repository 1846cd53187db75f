"""The law of editing, over random campaigns and every intention, through the workbench's requests.

What each edit must come to is worked out here by other means than the program's own check: on a
plain tree of a fresh build's figures, and by adding up the house rules' amounts.
"""

import copy
import html
import importlib
import inspect
import math
import os
import pkgutil
import random
import re
import shutil
import tempfile
import tomllib
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import Phase, settings, stateful
from hypothesis import strategies as st
from pytest import approx

from html_forms import forms_in
from random_campaigns import THEIR_FORMS, write_campaign
from random_layouts import comments_in
from support import post, text_of, wain
from wainwright.engine import InputError, load
from wainwright.engine.sheets.states import in_state
from wainwright.tools.editing import edits, intentions
from wainwright.tools.workbench.app import create_app

KG = 1 / 0.45359237
MOST_PARTS = 40
# An edit may be refused for these reasons, and for no other.
BY_A_VARIANT = ("is made from this design", "would no longer build")
BY_NUMBER = ("by number", "name this one", *BY_A_VARIANT)


@dataclass
class Node:
    """A part, by the figures that it comes to."""

    kind: str
    says: dict
    held: list = field(default_factory=list)
    part: object = None

    def walk(self):
        yield self
        for each in self.held:
            yield from each.walk()

    def plain(self):
        says = {k: round(v, 6) if isinstance(v, float) else v for k, v in self.says.items()}
        return repr((self.kind, sorted(says.items()), sorted(each.plain() for each in self.held)))

    def unlike(self, other):
        """What each has of parts that the other lacks, to explain a failure."""
        one, two = (Counter(Node(e.kind, e.says).plain() for e in n.walk()) for n in (self, other))
        return one - two, two - one

    def twin(self, with_states=True):
        """Like a new part, it is in every state as it is designed."""
        says = {k: v for k, v in self.says.items() if with_states or not k.startswith("in ")}
        return Node(self.kind, says, [each.twin(with_states) for each in self.held])


@dataclass
class Design:
    top: Node
    price: float
    toll: float
    broken: Counter
    on: frozenset
    states: list

    def copies(self, node, together):
        place = node.part.written_at(together)
        same = (each for each in self.top.walk() if each.part and each.kind == node.kind)
        same = [each for each in same if each.part.written_at(together) == place]
        return [each for each in same if each.part.path.count(".") == node.part.path.count(".")]

    def holder(self, node):
        return next(each for each in self.top.walk() if any(node is e for e in each.held))

    def take_out(self, nodes):
        for node in nodes:
            holder = self.holder(node)
            holder.held = [each for each in holder.held if each is not node]


def built(path):
    """None if it does not build."""
    try:
        model = load(path)
        result = model.evaluate()
        states = {s.name: in_state(model, s).evaluate() for s in model.graph.design.states}
    except InputError:
        return None
    for each in states.values():
        assert len(each.compiled.part_names) == len(result.compiled.part_names), "a state's stray"

    def node_of(part):
        names = [n for n, m in part.kind.members.items() if m.sort == "input" and n != "lid"]
        says = {name: result.plain(part.key(name)) for name in names if part.key(name) in result}
        says |= {f"pin {name}": result.plain(part.key(name)) for name in part.pins}
        says |= {f"waive {name}": reason for name, reason in part.waivers.items()}
        says |= {"note": part.note} if part.note else {}
        says |= {"name": part.plan.given_name} if part.plan.label else {}
        for state in model.graph.design.states:
            given = {setting.value for setting in state.settings}
            size = states[state.name].plain(part.key("size")) if part.kind.name == "ball" else 0
            if any(f"{size:g} lb" == each for each in given):
                says[f"in {state.name}"] = size
        return Node(part.kind.name, says, [*map(node_of, part.held)], part)

    broken = Counter(each.check for each in result.problems if each.level == "rule")
    price, toll, on = result.plain("price"), result.plain("toll"), model.graph.book.ruleset.on
    return Design(node_of(model.graph.top), price, toll, broken, on, [*states])


@dataclass
class Rule:
    """A house rule, by the answers of its pieces' forms."""

    pieces: list  # each a sort, an address, and answers
    summary: str = ""
    is_off: bool = False


def step(method):
    """A rule of the machine, with dice of its own."""

    def rolled(self, seed):
        self.dice = random.Random(seed + len(self.past))
        self.metric = self.dice.random() < 0.3
        self.client.environ_base["HTTP_X_METRIC"] = str(int(self.metric))
        method(self)

    rolled.__name__ = method.__name__
    return stateful.rule(seed=st.integers(0, 10**9))(rolled)


class Campaign(stateful.RuleBasedStateMachine):
    @stateful.initialize(seed=st.integers(0, 10**9))
    def begin(self, seed):
        self.folder = Path(tempfile.mkdtemp(dir=os.getcwd()), "served").resolve()
        self.folder.mkdir()
        write_campaign(self.folder, random.Random(seed))
        self.client = create_app(str(self.folder)).test_client()
        written = tomllib.loads(self.files()["house-rules.toml"].decode("utf-8-sig"))["amendment"]
        self.rules = {
            name: Rule([copy.deepcopy(form)], written[name].get("summary", ""))
            for name, form in THEIR_FORMS.items()
        }
        self.book = {}
        self.past, self.future, self.numbers = [], [], iter(range(100, 10**6))
        self.designs = self.all_built()

    # What holds of every edit

    def files(self):
        return {each.name: each.read_bytes() for each in self.folder.iterdir()}

    def twin(self):
        return Path(shutil.copytree(self.folder, Path(tempfile.mkdtemp(dir=os.getcwd()), "twin")))

    def all_built(self):
        others = ("game.toml", "house-rules.toml", "my-book.toml")
        paths = (each for each in sorted(self.folder.glob("*.toml")) if each.name not in others)
        return {path.name: built(path) for path in paths}

    def edit(
        self, route, file, may_change, refusals=(), may_lose=lambda tag, keys: False, **fields
    ):
        """Returns the reply, or None if it is refused. `may_change` is a test of a file's name."""
        before, was = self.files(), self.all_built()
        reply = post(self.client, route, file, **fields)
        if reply.json.get("question"):
            assert self.files() == before
            self.question = reply.json["question"]
            reply = post(self.client, route, file, agreed="1", **fields)
        after = self.files()
        if reply.status_code != 200:
            said = text_of(reply.json["error"])
            assert any(each in said for each in refusals), (route, file, fields, said)
            assert after == before
            self.designs = was
            return None
        changed = {name for name in before | after if before.get(name) != after.get(name)}
        assert all(map(may_change, changed)), changed
        self.check_comments(before, after, may_lose)
        self.designs = self.all_built()
        for name, old in was.items():
            now = self.designs.get(name, old)
            assert now or not old, f"{name} no longer builds"
            if old and not old.broken and now.broken:
                assert re.search(rf"{name}\b[^!]*becomes illegal", reply.json["notice"]), reply.json
        if changed:
            self.past.append((before, copy.deepcopy((self.rules, self.book))))
            self.future = []
            assert post(self.client, "/design/redo", "").json["notice"] == ""
            for way, files in (("undo", before), ("redo", after)):
                said = post(self.client, f"/design/{way}", "").json["notice"]
                assert self.files() == files
                assert not re.search(r"[\[\]=]", said.partition(".")[0]), said
        return reply.json

    def check_comments(self, before, after, may_lose):
        was, now = (Counter(comments_in(b"\n".join(e.values()).decode())) for e in (before, after))
        for comment in was - now:
            _, _, tag, *keys = comment.split()
            assert tag != "free" and may_lose(tag, " ".join(keys).split(".")), comment
        for name in (each for each in before if each in after):
            old, new = (each[name].decode().replace("\r\n", "\n") for each in (before, after))
            assert (b"\r\n" in before[name]) == (b"\r\n" in after[name])
            for free in re.findall(r"\n\n# c\d+ free\n\n", old):
                assert free.rstrip() in new, "the blank line above a comment has gone"

    def check_rules(self):
        """Every design's price and toll, by plain arithmetic; and every form, as it opens."""
        for design in filter(None, self.designs.values()):
            book = self.book if any(each.startswith("my-book/") for each in design.on) else {}
            wood = design.top.says["wood"]
            cost = book.get(f"timber.{wood}.cost", {"pine": 100, "oak": 400}[wood])
            toll, extra = book.get("toll", 20), 7 if "game/levy" in design.on else 0
            on = (rule for name, rule in self.rules.items() if f"house-rules/{name}" in design.on)
            for sort, address, answers in (piece for rule in on for piece in rule.pieces):
                if sort == "grid":
                    cost *= 1 + int(answers.get(f"cell.{wood}.cost", "0% more")[:-6]) / 100
                elif sort == "option" and design.top.says[answers["label"].lower()]:
                    extra += int(answers["amount.1"][1:])
                elif (sort, address) == ("change", "thing.toll"):
                    toll *= 1 + int(answers["formula"]) / 100
                elif sort == "change":
                    amount = math.prod(map(int, re.findall(r"\d+", answers["formula"])))
                    extra += amount if answers["way"] == "plus" else -amount
            assert (design.price, design.toll) == approx((cost + extra, toll))

    def rule_forms(self):
        """Each saved piece's form, by way of its Correct button."""
        page = self.client.get("/rules?under=./game.toml").text
        links = map(html.unescape, re.findall(r'href="([^"]+)">Correct', page))
        own = (link for link in links if "rule=house-rules" in link)
        return [forms_in(self.client.get(link).text)["writing"] for link in own]

    def form_of(self, forms, name, piece):
        _, address, answers = piece
        found = [
            form
            for form in forms
            if (form["rule"], form["address"]) == (f"house-rules/{name}", address)
            if form.items() >= answers.items()
        ]
        assert found, f"{piece} of {name} does not open as it was saved"
        assert found[0]["summary"] == self.rules[name].summary
        return found[0]

    def check_forms(self):
        forms, before = self.rule_forms(), self.files()
        pieces = [(name, piece) for name, rule in self.rules.items() for piece in rule.pieces]
        assert len(forms) == len(pieces)
        for name, piece in pieces:
            self.form_of(forms, name, piece)
        for name, piece in self.dice.sample(pieces, min(2, len(pieces))):
            form = self.form_of(forms, name, piece)
            reply = post(self.client, f"/rules/{piece[0]}", "", under="./game.toml", **form)
            assert (reply.status_code, self.files()) == (200, before), reply.text

    # Designs

    def pick(self, *kinds):
        """A design that builds, one of its parts, and the request's fields for it. Or None."""
        found = [
            (file, node)
            for file, design in self.designs.items()
            for node in (design.top.walk() if design else ())
            if node.kind in kinds
        ]
        if not found:
            return None
        self.file, node = self.dice.choice(found)
        self.design, self.question = self.designs[self.file], ""
        self.together = self.dice.random() < 0.6
        self.nodes = self.design.copies(node, self.together)
        self.fields = {"part": node.part.path, "together": "1" if self.together else ""}
        return node

    def has_room(self):
        return len([*self.design.top.walk()]) < MOST_PARTS

    def change(self, route, refusals=(), may_lose=lambda tag, keys: False, is_open=None, **fields):
        """The picked design must come to its tree, as the caller has changed that."""
        wanted, file, fields = self.design, self.file, self.fields | fields
        preview = post(self.client, f"/design/{route}", file, preview="1", **fields).json
        reply = self.edit(f"/design/{route}", file, file.__eq__, refusals, may_lose, **fields)
        if reply is None:
            return None
        if is_open:
            is_open(self.designs[file])
        else:
            found, meant = self.designs[file].top, wanted.top
            assert found.plain() == meant.plain(), (route, fields, found.unlike(meant))
        if sheet := preview["regions"].get("sheet"):
            fresh = create_app(str(self.folder)).test_client()
            query = {"file": file, "state": fields.get("state", "")}
            page = fresh.get("/design", query_string=query, headers={"X-Metric": int(self.metric)})
            assert sheet.strip() in page.text
        self.check_rules()
        return reply

    def size_typed(self, least):
        number = self.dice.randint(least, least + 19)
        return (
            (f"{number} lb", number)
            if least > 1
            else (number, number * (KG if self.metric else 1.0))
        )

    def theirs(self, nodes):
        """A test for the comments of these parts, and of lines elsewhere that name a part."""
        tags = {f"{each.says['tag']:g}" for node in nodes for each in node.walk()}
        by_path = ("states", "pin", "ball", "orb", "box", "tin")
        return lambda tag, keys: (
            tag in tags or (tag == "top" and keys[0] in by_path) or "copies" in keys
        )

    @step
    def set_an_input(self):
        if self.pick("ball"):
            typed, size = self.size_typed(1)
            name, typed, value = self.dice.choice(
                [("size", typed, size)] * 3 + [("name", "Orb 2", "Orb 2"), ("note", "# x", "# x")]
            )
            for node in self.nodes:
                node.says[name] = value
            self.change("set", may_lose=lambda _, keys: self.together, name=name, value=typed)

    @step
    def empty_an_input(self):
        def only_sizes_differ(now):
            for design in (self.design, now):
                for node in design.top.walk():
                    if node.part.path in [each.part.path for each in self.nodes]:
                        node.says.pop("size")
            assert now.top.plain() == self.design.top.plain()
            self.designs = self.all_built()

        if self.pick("ball"):
            own = lambda _, keys: keys[-1] == "size"  # noqa: E731
            self.change("set", BY_A_VARIANT, own, only_sizes_differ, name="size", value="")

    @step
    def set_the_top(self):
        if top := self.pick("thing"):
            options = [name for name, value in top.says.items() if isinstance(value, bool)]
            name = self.dice.choice(["wood", *options, *options])
            top.says[name] = self.dice.choice(["pine", "oak"] if name == "wood" else [True, False])
            self.change("set", BY_A_VARIANT, name=name, value=str(top.says[name]).lower())

    @step
    def use_a_state(self):
        if not self.pick("ball"):
            return
        states = self.design.states
        if not states or self.dice.random() < 0.15:
            self.change("states/new", title=f"State {next(self.numbers)}")
        elif self.dice.random() < 0.15:
            state = self.dice.choice(states)

            def others_stand(now):
                for node in (*self.design.top.walk(), *now.top.walk()):
                    node.says.pop(f"in {state}", None)
                assert now.top.plain() == self.design.top.plain()
                self.designs = self.all_built()

            own = lambda _, keys: keys[0] == "states"  # noqa: E731
            self.change("states/remove", ["another design"], own, others_stand, state=state)
        else:
            state, (typed, size) = self.dice.choice(states), self.size_typed(60)
            for node in self.nodes:
                node.says[f"in {state}"] = float(size)
            own = lambda _, keys: keys[0] == "states" and self.together  # noqa: E731
            self.change("set", BY_A_VARIANT, own, name="size", value=typed, state=state)

    @step
    def pin(self):
        if not (node := self.pick("ball")):
            return
        own = lambda _, keys: "pin" in keys  # noqa: E731
        if "pin worth" in node.says and self.dice.random() < 0.6:

            def only_pins_differ(now):
                paths = [each.part.path for each in self.nodes]
                for each in (*self.design.top.walk(), *now.top.walk()):
                    each.says.pop("pin worth" if each.part.path in paths else "", None)
                assert now.top.plain() == self.design.top.plain()
                self.designs = self.all_built()

            self.change("pin", ["It is pinned"], own, only_pins_differ, name="worth", unpin="1")
            return
        for each in self.nodes:
            each.says["pin worth"] = 77.0
        self.change("pin", may_lose=own, name="worth", value="77")

    @step
    def waive(self):
        if not (node := self.pick("ball")):
            return
        own, fields = lambda _, keys: "waive" in keys, {"owner": node.part.path, "check": "small"}
        if self.dice.random() < 0.15:

            def only_waivers_differ(now):
                for each in (*self.design.top.walk(), *now.top.walk()):
                    each.says.pop("waive small", None)
                assert now.top.plain() == self.design.top.plain()
                self.designs = self.all_built()

            if self.change("waive", (), own, only_waivers_differ, on="everywhere", **fields):
                self.design = self.designs[self.file]
                self.change("enforce", (), own, only_waivers_differ, check="small")
            return
        is_waived = "waive small" in node.says
        for each in self.nodes:
            each.says.pop("waive small", None)
            each.says |= {} if is_waived else {"waive small": "Why not"}
        self.change("waive", (), own, on="" if is_waived else "1", reason="Why not", **fields)

    @step
    def add_a_part(self):
        if not ((node := self.pick("thing", "box")) and self.has_room()):
            return
        kind = self.dice.choice(["ball", "box", *(["bead"] if node.kind == "thing" else [])])
        says = {"tag": float(tag := next(self.numbers))} | ({"size": 1.0} if kind == "ball" else {})
        for each in self.nodes:
            each.held.append(Node(kind, dict(says)))
        self.change("add", ["given elsewhere"], kind=kind, **{"input-tag": tag})

    @step
    def borrow_a_part(self):
        lid = self.pick("flat", "domed")
        if lid and self.dice.random() < 0.5:
            lid.kind = "domed" if lid.kind == "flat" else "flat"
            self.change("kind", BY_A_VARIANT, value=lid.kind)
        elif (lent := self.pick("ball")) and lent.part.written_at(True) == lent.part.path:
            source = self.file
            if self.pick("thing") and self.has_room() and self.file != source:
                self.design.top.held.append(lent.twin(with_states=False))
                refusals = ["in a circle", "from the list"]
                self.change("borrow", refusals, entry=f"./{source}#{lent.part.path}")

    @step
    def remove_a_part(self):
        if self.pick("ball", "box", "bead"):
            own = self.theirs(self.nodes)
            self.design.take_out(self.nodes)
            self.change("remove", BY_NUMBER, own)

    @step
    def bring_back(self):
        if not self.pick("thing"):
            return
        page = self.client.get("/design", query_string={"file": self.file}).text
        paths = [form["path"] for key, form in forms_in(page).items() if "left-out" in str(key)]

        def nothing_is_lost(now):
            was, found = (
                Counter(e.says.get("tag") for e in d.top.walk()) for d in (self.design, now)
            )
            assert not was - found

        if paths:
            self.change(
                "bring-back", BY_NUMBER, is_open=nothing_is_lost, path=self.dice.choice(paths)
            )

    @step
    def duplicate_a_part(self):
        if self.pick("ball", "box", "bead") and self.has_room():
            for node in self.nodes:
                self.design.holder(node).held.append(node.twin(with_states=False))
            self.change("duplicate", ["cannot be added to"])

    @step
    def move_a_part(self):
        if not ((node := self.pick("ball", "box")) and self.has_room()):
            return
        design, nodes, is_to_all = self.design, self.nodes, self.dice.random() < 0.5
        barred = [each for one in nodes for each in (*one.walk(), design.holder(one))]
        places = (
            design.copies(e, is_to_all) for e in design.top.walk() if e.kind in ("thing", "box")
        )
        places = [each for each in places if not any(a is b for a in each for b in barred)]
        if not places:
            return
        holders = self.dice.choice(places)
        share = math.ceil(len(nodes) / len(holders))
        design.take_out(nodes)
        for number in range(share * len(holders)):
            holders[number // share].held.append(nodes[number % len(nodes)].twin())
        # Its comments go with it, but for those on lines that said something of some copies.
        lines = self.theirs([])
        own = lambda tag, keys: lines(tag, keys) or "2" in keys or bool(nodes[1:])  # noqa: E731
        to = holders[0].part.path + ("*" if is_to_all else ".")
        if self.change("move", ["always alike", *BY_NUMBER], own, to=to, part=node.part.path):
            assert bool(self.question) == (share * len(holders) != len(nodes))

    @step
    def shift_a_part(self):
        if not (node := self.pick("ball", "box", "bead")):
            return

        def tags(design):
            return [each.says["tag"] for each in design.top.walk() if "tag" in each.says]

        before, way = tags(self.design), self.dice.choice(["up", "down"])
        if self.change("shift", ["already", "cannot change places", *BY_NUMBER], way=way):
            assert tags(self.designs[self.file]) != before or before.count(node.says["tag"]) > 1

    @step
    def set_copies(self):
        if not ((node := self.pick("ball", "box")) and self.has_room()):
            return
        design, count = self.design, self.dice.randint(1, 3)
        holders = {id(h): h for h in map(design.holder, self.nodes)}.values()
        copies, wanted = design.copies(node, True), {}
        for holder in holders:
            group = [each for each in holder.held if any(each is e for e in copies)]
            wanted[holder.part.path] = [each.plain() for each in group[:count]]
            wanted[holder.part.path, "others"] = len(holder.held) - len(group)

        def the_rest_stand(now):
            for holder in (each for each in now.top.walk() if each.part.path in wanted):
                assert len(holder.held) == wanted[holder.part.path, "others"] + count
                found = Counter(each.plain() for each in holder.held)
                assert not Counter(wanted[holder.part.path]) - found

        own = lambda _, keys: any(map(str.isdecimal, keys)) or {"copies", "states"} & {*keys}  # noqa: E731
        self.change("copies", BY_NUMBER, own, the_rest_stand, value=count)

    @step
    def accept_a_remedy(self):
        if top := self.pick("thing"):
            top.says["room"] = 1.0
            self.change("set", name="room", value="1 lb")
            self.design = self.designs[self.file]
            page = self.client.get("/design/remedies", query_string={"file": self.file}).text
            if offer := forms_in(page).get(None):
                balls = (each for each in self.design.top.walk() if each.kind == "ball")
                least = sum(each.says["size"] for each in balls)

                def it_fits(now):
                    assert now.top.says.pop("room") == approx(least, rel=1e-3)
                    self.design.top.says.pop("room")
                    assert now.top.plain() == self.design.top.plain()
                    self.designs = self.all_built()

                self.change("accept", is_open=it_fits, **offer)

    # House rules

    def any_piece(self, sort=None, address=None):
        dice, number = self.dice, next(self.numbers)
        sort = sort or dice.choice(["change", "change", "option", "option", "grid", "limit"])
        if sort == "change" and (address or dice.choice(["thing.toll", "", ""])) == "thing.toll":
            return sort, "thing.toll", {"way": "more", "formula": str(number % 90 + 1)}
        amount = dice.choice([f"${number}", f"${number} * 2"])
        answers = {
            "change": {"way": dice.choice(["plus", "minus"]), "formula": amount},
            "option": {"label": f"Extra{number}", "figure.1": "price", "way.1": "plus"}
            | {"amount.1": f"${number}"},
            "grid": {f"cell.{dice.choice(['pine', 'oak'])}.cost": f"{number % 90 + 1}% more"},
            "limit": {"figure": "weight", "bound": f"{number % 100} lb", "label": f"Cap{number}"},
        }[sort]
        return sort, {"change": "thing.price", "grid": "timber"}.get(sort, "thing"), answers

    def write_rule(self, sort, refusals=(), may_lose=lambda tag, keys: False, **fields):
        """From the campaign's page. What it previews is what each design then builds to."""
        fields |= {"under": "./game.toml"}
        while (preview := post(self.client, f"/rules/{sort}", "", preview="1", **fields).json).get(
            "again"
        ):
            pass
        prices = {name: each.price for name, each in self.designs.items() if each}
        changes = "house-rules.toml".__eq__
        if reply := self.edit(f"/rules/{sort}", "", changes, refusals, may_lose, **fields):
            for name, was in prices.items():
                shown = re.search(
                    rf'>{name}(?![^/]*if it adopts)(?:(?!</tbody>).)*?<tr title="price">(.*?)</tr>',
                    preview["regions"]["preview"],
                    re.DOTALL,
                )
                figure = text_of(shown[1]).split()[-2] if shown else str(was)
                now = float(re.sub(r"[$,]", "", figure).replace("\N{MINUS SIGN}", "-"))
                assert now == approx(self.designs[name].price, abs=0.51)
        return reply

    def ids(self):
        return [
            *tomllib.loads(self.files()["house-rules.toml"].decode("utf-8-sig")).get(
                "amendment", ()
            )
        ]

    @step
    def add_a_rule(self):
        sort, address, answers = piece = self.any_piece()
        before, summary = self.ids(), f"Because {next(self.numbers)}."
        self.write_rule(sort, address=address, summary=summary, **answers)
        [name] = set(self.ids()) - set(before)
        self.rules[name] = Rule([piece], summary)
        self.check_rules()
        self.check_forms()

    @step
    def add_a_piece(self):
        for name in self.dice.sample([n for n, r in self.rules.items() if not r.is_off] or [""], 1):
            for _ in range(self.dice.randint(1, 2) if name else 0):
                sort, address, answers = piece = self.any_piece(self.dice.choice(["option", None]))
                if sort != "grid" or all(each[0] != sort for each in self.rules[name].pieces):
                    self.write_rule(sort, address=address, part_of=f"house-rules/{name}", **answers)
                    self.rules[name].pieces.append(piece)
        self.check_rules()
        self.check_forms()

    def any_saved(self):
        name = self.dice.choice([*self.rules])
        piece = self.dice.choice(self.rules[name].pieces)
        return name, piece, self.form_of(self.rule_forms(), name, piece)

    @step
    def correct_a_piece(self):
        if self.rules:
            _, (sort, address, answers), form = self.any_saved()
            new = {k: v for k, v in self.any_piece(sort, address)[2].items() if k != "label"}
            self.write_rule(sort, **form | new)
            answers |= new
            self.check_rules()
            self.check_forms()

    @step
    def switch_or_remove_a_rule(self):
        if not self.rules:
            return
        (name, piece, form), action = (
            self.any_saved(),
            self.dice.choice(["switch", "rule", "piece"]),
        )
        fields, own = {"id": f"house-rules/{name}", "under": "./game.toml"}, self.rules[name]
        its, anything = lambda tag, keys: tag == name or "rules" in keys, lambda _: True
        if action == "switch":
            on = "1" if own.is_off else ""
            if self.edit(
                "/rules/switch", "", "house-rules.toml".__eq__, BY_A_VARIANT, on=on, **fields
            ):
                own.is_off = not own.is_off
        else:
            which = {"form": piece[0], "address": piece[1], "piece": form["piece"]}
            fields |= which if action == "piece" else {}
            if self.edit("/rules/remove", "", anything, BY_A_VARIANT, its, **fields):
                own.pieces = [e for e in own.pieces if e is not piece and action == "piece"]
                self.rules = {key: each for key, each in self.rules.items() if each.pieces}
        self.check_rules()
        self.check_forms()

    @step
    def change_a_designs_rules(self):
        if not self.pick("thing"):
            return
        design, file, dice = self.design, self.file, self.dice
        refusals = ("has no input", *BY_A_VARIANT)
        uses_them = any(name.startswith("house-rules/") for name in design.on)
        own = lambda _, keys: "rules" in keys  # noqa: E731
        if dice.random() < 0.6:
            names = [f"house-rules/{name}" for name in self.rules if uses_them]
            name = dice.choice(["game/levy", *names])
            on = "" if name in design.on else "on"
            if self.edit("/variants/switch", file, file.__eq__, refusals, own, id=name, on=on):
                assert self.designs[file].on == design.on ^ {name}
        elif uses_them:
            self.edit(
                "/variants/catalogs", file, file.__eq__, refusals, own, drop="./house-rules.toml"
            )
        elif dice.random() < 0.5:
            self.edit("/variants/catalogs", file, file.__eq__, add="./house-rules.toml")
        else:
            self.edit("/rules/adopt", file, file.__eq__, catalog="house-rules.toml", only_this="1")
        self.check_rules()

    @step
    def answer_from_the_book(self):
        key = self.dice.choice(["timber.pine.cost", "timber.oak.cost", "game/instead-thing-toll"])
        figure = "toll" if key.startswith("game") else key
        is_first = "my-book.toml" not in self.files()
        changes = lambda name: name == "my-book.toml" or is_first  # noqa: E731
        verdict = self.dice.choice(
            ["same", "says", "forget", *(["other"] if figure == "toll" else [])]
        )
        fields = {"forget": key} if verdict == "forget" else {"keys": key, "verdict": verdict}
        fields |= {f"says-0-{key}": (number := next(self.numbers))} if verdict == "says" else {}
        if self.edit("/book/answer", "", changes, ["uses that figure", "not checked"], **fields):
            self.book.pop(figure, None)
            self.book |= {figure: number} if verdict == "says" else {}
            self.book |= {figure: 30} if verdict == "other" else {}
        self.check_rules()

    # Whole designs

    @step
    def use_the_library(self):
        dice, title = self.dice, f"Design {next(self.numbers)}"
        new, was = f"{title.lower().replace(' ', '-')}.toml", self.designs
        deleted = [each.removesuffix(".deleted") for each in self.files() if ".deleted" in each]
        action = dice.choice(["copy", "variant", "rename", "delete", *["restore"] * len(deleted)])
        if not self.pick("thing"):
            return
        file = dice.choice(deleted) if action == "restore" else self.file
        if action in ("copy", "variant") and len(was) > 5:
            return
        twin = self.twin()
        fields = {"design": file, "action": action, "title": title}
        refusals = ["made from it", "deleted too"]
        reply = self.edit("/library/act", "", lambda _: True, refusals, **fields)
        with chdir(twin):  # the command line makes the same intentions
            wain(f"library {action} {file} '{title}'", 0 if reply else 2)
        assert {each.name: each.read_bytes() for each in twin.iterdir()} == self.files()
        for name, old in was.items():
            if old and name in self.designs:
                assert self.designs[name].top.plain() == old.top.plain() or action == "rename"
        if reply and action in ("copy", "variant", "rename"):
            was[file].top.says["name"] = title
            if action != "variant":
                assert self.designs[new].top.plain() == was[file].top.plain()

    @step
    def start_a_file(self):
        """From the command line, in a twin of the folder, since that has no part in the history."""
        if self.pick("thing"):
            before = self.files()
            with chdir(twin := self.twin()):
                wain(f"new design fresh --from {self.file}")
                wain("new rules more --rules ./game.toml")
            assert {e.name: e.read_bytes() for e in twin.iterdir()}.items() > before.items()
            fresh = built(twin / "fresh.toml").top
            assert [e.plain() for e in fresh.held] == [e.plain() for e in self.design.top.held]
            self.designs = self.all_built()

    @step
    def mend_a_design(self):
        for file in (
            name for name, each in self.designs.items() if not each and name == "wreck.toml"
        ):
            forms = self.client.get("/design", query_string={"file": file}).text
            fault = re.findall(r'name="fault" value="(\d+)">\s*<label[^>]*>Room', forms)
            own = lambda _, keys: keys == ["colour"]  # noqa: E731
            if fault:
                self.edit("/mend/set", file, file.__eq__, fault=fault[0], value="15 lb")
            elif self.dice.random() < 0.5:
                self.edit("/mend/remove", file, file.__eq__, (), own, fault="0")
            else:
                text = (
                    self.files()[file].decode("utf-8-sig").replace('colour = "red"', 'wood = "oak"')
                )
                self.edit("/mend/text", file, file.__eq__, name=file, text=text)

    @step
    def undo_or_redo(self):
        for _ in range(self.dice.randint(1, 3)):
            is_back = not self.future or self.dice.random() < 0.5
            source, target = (self.past, self.future) if is_back else (self.future, self.past)
            if source:
                target.append((self.files(), (self.rules, self.book)))
                files, (self.rules, self.book) = source.pop()
                file = self.dice.choice(["", *self.designs])  # wherever it is pressed
                assert post(self.client, f"/design/{'undo' if is_back else 'redo'}", file).json
                assert self.files() == files
                self.designs = self.all_built()
        self.check_rules()


def run(examples, steps):
    phases = [Phase.generate]  # shrinking seeds for dice gains nothing
    stateful.run_state_machine_as_test(
        Campaign, settings=settings(max_examples=examples, stateful_step_count=steps, phases=phases)
    )


def test_the_law_briefly():
    run(6, 15)


@pytest.mark.exhaustive
def test_the_law_at_length_and_over_every_intention(monkeypatch):
    saved, save = set(), edits.Edit.save

    def noting(edit, *arguments):
        saved.add(type(edit.intention).__name__)
        return save(edit, *arguments)

    monkeypatch.setattr(edits.Edit, "save", noting)
    run(60, 30)
    modules = (each.name for each in pkgutil.iter_modules(intentions.__path__))
    found = (vars(importlib.import_module(f"{intentions.__name__}.{name}")) for name in modules)
    classes = (each for names in found for each in names.values() if inspect.isclass(each))
    every = {each.__name__ for each in classes if "write" in vars(each)}
    assert every - saved == {"Intention", "PieceWriter"}
