"""Running totals down a list."""

import random

import pytest

from support import figures, game, refusal, wain

LEDGER = """
    holds = ["account", "entry"]
    [kind.account]
    [kind.entry]
    input.account = { part = "account" }
    input.payer = { part = "account", optional = true }
    input.amount = { default = 0 }
    value.balance = "otherwise(preceding(account).balance, 0) + amount"
    value.payers_balance = "otherwise(preceding(account, payer).balance, -1)"
"""
ACCOUNTS = "".join(f'{name}.kind = "account"\n' for name in "abc")


@pytest.mark.parametrize("seed", range(3))
def test_each_account_has_a_running_total_of_its_own(seed):
    dice = random.Random(seed)
    entries = [(*dice.choices("abc", k=2), dice.randint(1, 9)) for _ in range(12)]
    text = '[[entry]]\naccount = "{}"\npayer = "{}"\namount = {}\n'
    found, balances = figures(LEDGER, ACCOUNTS + "".join(text.format(*e) for e in entries)), {}
    for number, (account, payer, amount) in enumerate(entries, 1):
        assert found[f"entry.{number}.payers_balance"] == balances.get(payer, -1)
        balances[account] = balances.get(account, 0) + amount
        assert found[f"entry.{number}.balance"] == balances[account]


def test_a_part_that_stands_alone_has_none_before_it():
    assert figures(LEDGER, ACCOUNTS + '[entry]\naccount = "a"\namount = 4')["entry.balance"] == 4


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("preceding(amount).amount", "needs an input that names a part"),
        ("preceding(account, 3).amount", "where a part is wanted"),
        ("preceding(account).amount", "uses a preceding part, but there is none"),
    ],
)
def test_a_slip_is_named(formula, said):
    rules = f'{LEDGER}    value.x = "{formula}"'
    assert said in refusal(figures, rules, ACCOUNTS + '[[entry]]\naccount = "a"')


def test_why_names_the_preceding_part():
    game(LEDGER, ACCOUNTS + '[[entry]]\naccount = "a"\namount = 2\n' * 2)
    assert "entry 1" in wain("why design.toml entry.2.balance").stdout.lower()
