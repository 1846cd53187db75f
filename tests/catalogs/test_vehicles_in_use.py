"""Vehicles away from the design table: at part power, on other worlds, and with loads aboard."""

import re
from itertools import pairwise

import pytest
from pytest import approx

from support import built, catalog, gcs, load, post, wain, wain_json, write, written
from wainwright.engine.sheets.sheet import sheet_of

pytestmark = pytest.mark.exhaustive


def findings(line):
    """Each broken rule's and caution's message, by its path."""
    problems = wain_json(f"build {line}", None)["problems"]
    return {f"{p['part']}.{p['check']}".lstrip("."): p["message"] for p in problems}


def vehicle(text, tl=7):
    return write("v.toml", f'kind = "vehicle"\nrules = ["errata"]\ntl = {tl}\n{text}')


# Fuel use follows the output.

CAR = """
wheels = {}
pin.loaded_weight = "4000 lb"
body.drivetrain.power = "90 kW"
body.fuel_tank.capacity = "15 gal"
"""
ENGINE = 'body.engine.power = "root.power_needed"\n'


def test_a_car_goes_farther_at_part_throttle():
    # 16 x the root of 22.5 / 2 is 53.7 mph, on 22.5 x 0.04 gal/h.
    found = built(f"{vehicle(CAR + ENGINE)} --set throttle=25%")
    assert found["body.engine.power"] == 90
    assert found["fuel_budget.gasoline.use"] == approx(0.9)
    assert found["ground.range"] == approx(16 * (22.5 / 2) ** 0.5 * 15 / 0.9)
    assert "Range at 53.7 mph" in wain("build v.toml --set throttle=25%").stdout


def test_equipment_draws_as_much_as_ever():
    lamp = 'body.custom = { weight = "1 lb", volume = "1 cf", cost = "$1", power_draw = "10 kW" }'
    found = built(f"{vehicle(CAR + ENGINE + lamp)} --set throttle=50%")
    assert found["fuel_budget.gasoline.use"] == approx((45 + 10) * 0.04)


def test_energy_banks_last_longer_at_part_throttle():
    electric = vehicle(CAR + 'body.battery.energy = "45 kWh"')
    speed = 16 * (22.5 / 2) ** 0.5
    assert built(f"{electric} --set throttle=25%")["ground.range"] == approx(speed * 45 / 22.5)


def test_a_small_engine_needs_no_battery_at_part_throttle():
    hybrid = vehicle(CAR + 'body.engine.power = "45 kW"\nbody.battery.energy = "9000 kWs"')
    assert built(f"{hybrid} --set throttle=75%")["endurance"] == approx(9000 / 22.5 / 3600)
    assert built(f"{hybrid} --set throttle=25%")["endurance"] == approx(15 / 0.9)


@pytest.mark.parametrize(
    ("sample", "mode"),
    [
        ("runabout", "ground"),
        ("tank", "ground"),
        ("submarine", "water"),
        ("submarine", "submerged"),
        ("propeller_plane", "air"),
        ("jet", "air"),
    ],
)
def test_going_slower_does_not_shorten_the_range(sample, mode):
    ranges = [built(f"{sample} --set throttle={n}%")[f"{mode}.range"] for n in (100, 50, 25)]
    assert ranges[0] < ranges[1] < ranges[2]


def faster_goes_farther(line, mode):
    """The cautions that say so."""
    said = findings(line)
    return [text for path, text in said.items() if path.startswith(mode) and "farther" in text]


@pytest.mark.parametrize(
    ("sample", "mode"),
    [("jeep", "ground"), ("airship", "air"), ("helicopter", "air"), ("submarine", "water")],
)
def test_rounding_never_shortens_the_range(sample, mode):
    ranges = load(sample).sweep({"throttle": [f"{n}%" for n in range(100, 9, -1)]})[f"{mode}.range"]
    assert all(faster < slower for faster, slower in pairwise(ranges))


def test_a_top_speed_that_is_rounded_up_keeps_its_gain():
    # 16 x the root of 84 / 2 is 103.7 mph, or 105. Half that speed goes twice as far.
    line = f"{vehicle(CAR + ENGINE)} --set body.drivetrain.power=84kW --set throttle=25%"
    assert built(line)["ground.range"] == approx(2 * 105 * 15 / (84 * 0.04))


def test_a_pinned_top_speed_is_the_one_that_range_goes_by():
    line = f"{vehicle(CAR + ENGINE)} --set throttle=25% --pin ground.top_speed=30mph"
    assert built(line)["ground.range"] == approx(30 * 15 / 0.9)


LAMP = 'body.custom = { weight = "1 lb", volume = "1 cf", cost = "$1", power_draw = "18 kW" }\n'
BOAT = """
flotation_hull = true
pin.loaded_weight = "100000 lb"
body.water_drive.power = "90 kW"
body.fuel_tank.capacity = "15 gal"
"""
BANK = 'body.battery.energy = "45 kWh"\n'


# Range goes as the root of the throttle over the power in use, so it is greatest when the drive
# takes as much as the equipment. In water it is the cube root, and half as much.
@pytest.mark.parametrize(
    ("text", "mode", "best"),
    [
        (CAR + ENGINE, "ground", 20),
        (CAR + BANK, "ground", 20),
        (CAR + BANK + 'body.engine.power = "4.5 kW"\n', "ground", 15),
        (BOAT + ENGINE, "water", 10),
        (BOAT + ENGINE + BANK + "submersible = true\n", "submerged", 10),
    ],
)
def test_a_crawl_that_shortens_the_range_says_so(text, mode, best):
    above, below = (f"{vehicle(text + LAMP)} --set throttle={best + n}%" for n in (1, -1))
    assert faster_goes_farther(above, mode) == []
    assert "equipment takes" in faster_goes_farther(below, mode)[0]


def test_an_endurance_that_is_given_gains_nothing_by_the_throttle():
    line = f"{vehicle(CAR + ENGINE)} --set throttle=50% --set ground.endurance=10h"
    assert "last no longer" in faster_goes_farther(line, "ground")[0]


@pytest.mark.parametrize(
    ("throttle", "says_so"), [(60, False), (55, True), (20, True), (19, False)]
)
def test_a_hull_that_stops_planing_says_so(throttle, says_so):
    # It planes on 10% of its weight, which is 55.6% of 1,350 lbf. Range in water goes as the
    # throttle to the power -2/3, so it is made good at 1 / 2^1.5 of that throttle: 19.6%.
    boat = vehicle(BOAT.replace("100000", "7500") + ENGINE)
    said = faster_goes_farther(f"{boat} --set throttle={throttle}%", "water")
    assert ["it planes from 56% throttle" in each for each in said] == [True] * says_so


@pytest.mark.parametrize(("throttle", "says_so"), [(22, False), (21, True), (17, False)])
def test_a_car_too_slow_for_its_streamlining_says_so(throttle, says_so):
    # 50 mph takes 21.7% of its power, and the tenth that it loses is made good at 17.9%.
    car = vehicle(f'streamlining = "good"{CAR}{ENGINE}')
    assert len(faster_goes_farther(f"{car} --set throttle={throttle}%", "ground")) == says_so


PLANE_WITH_DRAG = """
wing.copies = 2
pin.loaded_weight = "1000 lb"
air.pin.drag = 100
body.fuel_tank = { fuel = "jet_fuel", capacity = "600 gal" }
"""


def test_a_turbo_ramjet_that_loses_its_bonus_says_so():
    # 375 mph on a drag of 100 takes 1,875 lbf, or 46.9% of its thrust.
    plane = vehicle(PLANE_WITH_DRAG + 'body.jet = { type = "turbo_ramjet", thrust = "4000 lbf" }')
    assert "ramjets work from 47%" in faster_goes_farther(f"{plane} --set throttle=45%", "air")[0]


@pytest.mark.parametrize(("throttle", "rate"), [(50, 0.045 + 0.125), (45, 0.045)])
def test_a_ramjet_burns_fuel_only_while_it_works(throttle, rate):
    jets = 'body.jet = [{ thrust = "4000 lbf" }, { type = "ramjet", thrust = "4000 lbf" }]'
    line = f"{vehicle(PLANE_WITH_DRAG + jets)} --set throttle={throttle}%"
    assert built(line, None)["fuel_budget.jet_fuel.use"] == approx(4000 * throttle / 100 * rate)
    assert faster_goes_farther(line, "air") == []


def test_a_ramjet_that_saves_a_rocket_s_fuel_says_so():
    plane = vehicle(
        PLANE_WITH_DRAG
        + """
        body.jet = { type = "ramjet", thrust = "4000 lbf" }
        body.rocket.thrust = "4000 lbf"
        body.second = { kind = "fuel_tank", fuel = "rocket_fuel", capacity = "600 gal" }
        """
    )
    assert "ramjets work from 47%" in faster_goes_farther(f"{plane} --set throttle=45%", "air")[0]


@pytest.mark.parametrize(("thrust", "ramjet_use"), [(1000, 0), (1500, 3.5 * 0.125 * 4000)])
def test_a_ramjet_s_afterburner_burns_only_if_the_others_light_it(thrust, ramjet_use):
    # Lit, the turbojet gives half as much again, against the 1,875 lbf that 375 mph takes.
    plane = vehicle(
        PLANE_WITH_DRAG
        + f"""
        body.jet = {{ thrust = "{thrust} lbf", afterburner = true }}
        body.ram = {{ kind = "jet", type = "ramjet", thrust = "4000 lbf", afterburner = true }}
        """
    )
    lasts = built(plane, None)["fuel_budget.jet_fuel.afterburner_endurance"]
    assert lasts == approx(600 / (3.5 * 0.045 * thrust + ramjet_use))


def test_a_ramjet_burns_nothing_in_a_way_of_moving_that_is_too_slow():
    jets = 'body.jet = [{ thrust = "4000 lbf" }, { type = "ramjet", thrust = "4000 lbf" }]'
    rolling = PLANE_WITH_DRAG.replace('"1000 lb"', '"20000 lb"') + "wheels = {}\n"
    figures = built(vehicle(rolling + jets), None)
    assert figures["air.running_time"] == approx(600 / (4000 * (0.045 + 0.125)))
    assert figures["ground.running_time"] == approx(600 / (4000 * 0.045))


@pytest.mark.parametrize(("thrust", "is_short"), [(1000, True), (1850, False)])
def test_a_ramjet_that_never_lights_powers_nothing(thrust, is_short):
    # A jet makes 1 kW for each 100 lbf, and the lamp takes 18 kW.
    jets = f'body.jet = [{{ thrust = "{thrust} lbf" }}, {{ type = "ramjet", thrust = "4000 lbf" }}]'
    assert ("ramjets_give_no_power" in findings(vehicle(PLANE_WITH_DRAG + LAMP + jets))) is is_short


def test_a_ramjet_that_is_the_only_engine_has_its_fuel_counted():
    drone = vehicle(PLANE_WITH_DRAG + 'body.jet = { type = "ramjet", thrust = "4000 lbf" }')
    assert built(drone, None)["fuel_budget.jet_fuel.use"] == approx(500)


def test_a_mag_lev_train_owes_nothing_to_the_throttle():
    train = vehicle(f"""
        body.maglev_lifter.lift = "20000 lbf"
        body.fuel_tank.capacity = "15 gal"
        {ENGINE}
    """)
    full, half = (f"{train} --set throttle={n}%" for n in (100, 50))
    assert built(half, None)["maglev.range"] == approx(built(full, None)["maglev.range"])
    assert faster_goes_farther(half, "maglev") == []


def test_afterburners_burn_as_much_at_any_throttle():
    jet = vehicle("""
        throttle = "50%"
        body.jet = { type = "turbofan", thrust = "10000 lbf", afterburner = true }
        body.fuel_tank = { fuel = "jet_fuel", capacity = "600 gal" }
    """)
    found = built(jet, None)
    # 0.03 gal/h for each lbf, and four times that when lit.
    assert found["fuel_budget.jet_fuel.endurance"] == approx(600 / 150)
    assert found["fuel_budget.jet_fuel.afterburner_endurance"] == approx(600 / 1200)


@pytest.mark.parametrize(
    "drive",
    [
        'rocket.thrust = "1000 lbf"\nbody.fuel_tank = { fuel = "rocket_fuel", capacity = "9 gal" }',
        'solid_rocket = { thrust = "1000 lbf", burn_time = "1 min" }',
        "orion_engine = { kilotons = 1, bombs_per_second = 1, bombs = 100 }",
    ],
)
def test_the_throttle_costs_no_delta_v(drive):
    ship = vehicle(f"body.{drive}", tl=9)
    full, half = (built(f"{ship} --set throttle={n}%", None)["space.delta_v"] for n in (100, 50))
    assert half == approx(full)


# Thrust and engines fall off with the air.

PLANE = """
wing.copies = 2
pin = { loaded_weight = "2000 lb", area = "300 sf", lift_area = "100 sf" }
body.fuel_tank.capacity = "10 gal"
"""
PROPELLER = 'body.propeller.power = "100 kW"\n'


@pytest.mark.parametrize(
    ("drive", "density", "share"),
    [
        (PROPELLER + ENGINE, 0.125, 0.125 * 0.5),
        (PROPELLER + 'body.engine.power = "400 kW"', 0.125, 0.5 * 0.5),
        (PROPELLER + 'body.battery.energy = "100 kWh"', 0.125, 0.5),
        (PROPELLER + 'body.turbine = { power = "100 kW", closed_cycle = true }', 0.125, 0.5),
        (PROPELLER + ENGINE, 8, 2),
        (PROPELLER + ENGINE, 0, 0),
        ('body.ducted_fan.power = "100 kW"\n' + ENGINE, 0.125, 0.125 * 0.5),
        ('body.jet.thrust = "1000 lbf"', 0.125, 0.125),
        ('body.jet.thrust = "1000 lbf"', 8, 1),
        ('body.rocket.thrust = "1000 lbf"', 0.125, 1),
    ],
)
def test_thrust_follows_the_air(drive, density, share):
    plane = vehicle(PLANE + drive)
    at_home, there = (built(f"{plane} --set air_density={n}", None) for n in (1, density))
    assert at_home["air.thrust"] > 0
    assert there["air.thrust"] == approx(share * at_home["air.thrust"])


@pytest.mark.parametrize("density", [0.2, 0.01])
def test_a_light_plane_is_no_faster_in_thin_air(density):
    line = f"propeller_plane --set air_density={density}"
    assert built(line)["air.top_speed"] < built("propeller_plane")["air.top_speed"]


def test_a_light_plane_cannot_fly_in_a_trace_of_air():
    assert "air.outruns_stall" in findings("propeller_plane --set air_density=0.01")


def test_afterburners_need_air_too():
    assert built("jet --set air_density=0.2")["air.afterburner.thrust"] == approx(15000 * 1.65 / 5)


def test_a_car_is_slower_in_thin_air_and_burns_less():
    found = built(f"{vehicle(CAR + ENGINE)} --set air_density=0.25")
    assert (found["ground.top_speed"], found["fuel_budget.gasoline.use"]) == (55, approx(0.9))


def test_thin_air_does_not_slow_a_boat_that_runs_on_batteries_below():
    assert built("submarine --set air_density=0.2", None)["submerged.thrust"] == approx(
        built("submarine")["submerged.thrust"]
    )


# A top speed that does not last says so.


def test_a_submarine_with_only_a_starter_battery():
    boat = vehicle(f'submersible = true{BOAT}{ENGINE}body.battery.energy = "1800 kWs"')
    assert "only 20 seconds" in findings(boat)["submerged.banks_last"]
    assert wain(f"build {boat}", None).stdout.count("mph for 20 seconds") == 1
    assert "mph for 20 seconds" in wain(f"build {boat} --as writeup", None).stdout


def test_a_car_with_only_its_starter_battery():
    # 2,000 kWs at 76 kW.
    write("car.toml", 'from = "runabout"\nwithout = ["body.engine"]')
    assert "only 26 seconds" in findings("car.toml")["plant_drives_it"]
    assert "125 mph for 26 seconds" in wain("build car.toml").stdout
    headlines = sheet_of(load("car.toml").evaluate()).headlines
    assert "125 mph for 26 seconds" in ["".join(run.text for run in cell) for _, cell in headlines]
    assert "Add an engine" in wain("mend car.toml", None).stdout


def test_an_electric_car_needs_no_engine():
    electric = vehicle(CAR + 'body.battery.energy = "45 kWh"')
    assert "plant_drives_it" not in findings(electric)
    assert "mph for" not in wain(f"build {electric}").stdout


@pytest.mark.parametrize(
    "part",
    [
        'kind = "engine"\npower = "10 kW"',
        'kind = "propeller"\npower = "10 kW"',
        'kind = "jet"\nthrust = "100 lbf"',
        'kind = "solid_rocket"\nthrust = "10 lbf"\nburn_time = "1 min"',
    ],
)
def test_machinery_by_itself_needs_no_throttle_or_air(part):
    write("part.toml", f'rules = ["errata"]\ntl = 7\n{part}')
    assert built("part.toml", 1)["weight"] > 0


# A rule on top speed reaches the afterburners.


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("address", "formula", "expected"),
    [
        ("air.top_speed", "min(previous, 300 mph)", 300),
        ("movement.top_speed", "min(previous, 333 mph)", 333),
        ("air.speed_limit", "min(previous, 1500 mph)", 1500),
        # Lit, the root of 7,500 x 24,750 / 100 is 1,360. Unlit, with 15,000, it is 1,060.
        ("air.top_speed", "previous * 2", 2720),
        ("air.top_speed", "previous * 0.9", 1224),
        ("air.top_speed", "previous - 100 mph", 1260),
        ("air.top_speed", "min(previous, 1200 mph)", 1200),
        ("air.top_speed", "min(previous, 1060 mph)", 1060),
        ("air.top_speed", "max(previous, 1100 mph)", 1360),
        ("air.top_speed", "300 mph", 300),
        ("air.top_speed", "2120 mph", 2725),
    ],
)
def test_a_rule_on_top_speed_reaches_the_afterburners(address, formula, expected):
    catalog(f'[amendment.a]\nsummary = "A."\nset."{address}" = "{formula}"', "house", ["errata"])
    drag = 50 if address == "air.speed_limit" else 100
    found = built(f"jet --with ./house.toml --pin air.drag={drag}", None)
    assert found["air.afterburner.top_speed"] == approx(expected)
    assert "rror" not in wain("why jet air.afterburner.top_speed --with ./house.toml --full").output


def test_a_rule_on_acceleration_reaches_the_afterburners():
    catalog('[amendment.a]\nset."air.acceleration" = "previous * 3"', "house", ["errata"])
    path = "air.afterburner.acceleration"
    assert built("jet --with ./house.toml")[path] == approx(3 * built("jet")[path])


ARMORY = 'kind = "armory"\nrules = ["errata"]\n{}[gun]\nbore = "47 mm"\naction = "breechloader"\n'


@pytest.mark.parametrize("said", ["tl = 6\n", ""])
def test_a_gun_is_the_same_gun_wherever_it_is_taken(said):
    armory = built(write("armory.toml", ARMORY.format(said)), None)
    write("car.toml", 'from = "runabout"\n[body.gun]\nfrom = "./armory.toml#gun"')
    write("van.toml", 'from = "runabout"\ntl = 8\n[body.gun]\nfrom = "./car.toml#body.gun"')
    for found in (built("car.toml", None), built("van.toml", None)):
        for name in ("tl", "weight", "cost"):
            assert found[f"body.gun.{name}"] == armory[f"gun.{name}"]
    assert armory["gun.tl"] == (6 if said else 16)


@pytest.mark.parametrize(("said", "tl"), [('without = ["tl"]', 7), ("tl = 5", 5)])
def test_a_gun_that_is_taken_can_be_built_at_another_tl(said, tl):
    write("armory.toml", ARMORY.format("tl = 6\n"))
    write("car.toml", f'from = "runabout"\n[body.gun]\nfrom = "./armory.toml#gun"\n{said}')
    assert built("car.toml", None)["body.gun.tl"] == tl


@pytest.mark.exhaustive
def test_a_gun_that_is_taken_keeps_its_tl_through_edits(client):
    write("served/armory.toml", ARMORY.format("tl = 6\n"))
    write("served/car.toml", 'from = "jeep"\n[body.gun]\nfrom = "./armory.toml#gun"')
    write("served/van.toml", 'from = "./car.toml"')
    post(client, "/design/move", "van.toml", part="body.gun", to="open_mount.")
    assert [
        v
        for k, v in built("served/van.toml", None).items()
        if re.match(r"open_mount.gun.*\.tl$", k)
    ][-1] == 6
    post(client, "/design/set", "car.toml", part="body.gun", name="tl", value="")
    found = built("served/car.toml", None)
    assert found["body.gun.tl"] == found["tl"]


def test_a_ships_beam_is_the_same_beam_on_another_ship():
    write("ship.toml", 'from = "raider"\n[big]\nfrom = "patrol_cruiser#spinal_beam"')
    assert built("ship.toml")["big.wound_potential"] == 10 + 1 + 6


@pytest.mark.parametrize("kind", ['"gun", bore = "20 mm"', '"beam_weapon", energy = "900 kJ"'])
def test_a_house_rule_on_the_printed_damage_reaches_the_target(kind):
    rule = """[amendment.a]\nsummary = "A."\nwrap."designed_weapon.damage" = "'6dx10(2)'\""""
    catalog(rule, "house", ["vehicle-targets"])
    attack = f"""
        kind = "attack"
        rules = ["./house.toml"]
        weapon = {{ tl = 8, kind = {kind} }}
        target = {{ kind = "spaceship", sm = 10 }}
    """
    assert built(write("attack.toml", attack))["weapon.average_damage"] == approx(210)


# What is carried is named, with its weapons.


@pytest.mark.parametrize(
    ("carrier", "slot"),
    [("hardpoint", "store"), ("weapon_bay", "store"), ("carried_vehicle", "craft")],
)
def test_a_pod_is_named_with_its_weapons(carrier, slot):
    pod = """
        kind = "vehicle"
        name = "Gun pod"
        tl = 7
        body.weapon = { name = "Rifle", quantity = 3, weight = "9 lb", cost = "$9", damage = "7d" }
        body.beam_weapon = { name = "Dazzler", tl = 8, energy = "400 kJ" }
    """
    write("pod.toml", pod)
    rating = "" if slot == "craft" else 'rated_load = "500 lb"'
    vehicle(f'[body.{carrier}]\nquantity = 2\n{slot}.from = "pod.toml"\n{rating}')
    components, _, rest = wain("build v.toml", None).stdout.partition("Weapons of pods")
    assert "Gun pod" in components
    rows = [line.split() for line in rest.splitlines()]
    assert ["Rifle", "6", "Gun", "pod", "7d"] in rows
    assert any(row[:2] == ["Dazzler", "2"] and "6d" in row for row in rows)


# Crew with no place of their own take a seat.

BUGGY = """
wheels = {}
body.station = {}
body.thrower = { from = "ready_made_beams_and_launchers#ballista", loaders = 1 }
"""


@pytest.mark.parametrize("place", ["seat", "standing_room"])
@pytest.mark.parametrize(("number", "passengers"), [(1, 0), (3, 2)])
def test_a_seat_mends_a_loaders_want_of_one(place, number, passengers):
    assert "room_for_all" in findings(vehicle(BUGGY))
    buggy = vehicle(f"{BUGGY}body.{place}.quantity = {number}")
    assert "room_for_all" not in findings(buggy)
    found = built(buggy, None)
    assert (found["crew"], found["passengers"]) == (2, passengers)


def test_a_steward_takes_a_seat_too():
    # Fifty passengers in steerage call for half a steward, which rounds to one.
    found = built(vehicle("body.station = {}\nbody.seat.quantity = 50"), None)
    assert (found["crew"], found["passengers"], found["places"]) == (2, 49, 51)


@pytest.mark.parametrize("how", ["--set", "--pin"])
def test_passengers_that_are_given_keep_their_seats_and_stewards(how):
    line = f"{vehicle(BUGGY + 'body.seat = {}')} {how} passengers=200"
    assert "room_for_all" in findings(line)
    assert built(line, None)["roster.stewards"] == 2


# A stardrive needs a bank for its energy.


@pytest.mark.parametrize(
    ("drive", "energy"),
    [
        ('hyperdrive.rating = "500 ton"', 180_000_000),
        ('hyperdrive = { rating = "250 ton", copies = 2 }', 180_000_000),
        ('jump_drive = { rating = "10 ton", quantity = 2 }', 72_000_000),
        ('teleportation_drive.rating = "10 ton"', 360_000_000),
    ],
)
def test_a_stardrive_needs_its_energy_in_a_bank(drive, energy):
    def is_short(bank):
        ship = vehicle(f"body.{drive}\n{bank}", tl=16)
        return any(path.endswith("has_energy") for path in findings(ship))

    assert is_short("")
    assert "Add rechargeable cells" in wain("mend v.toml", None).stdout
    assert is_short(f'body.power_cell.energy = "{energy - 1000} kWs"')
    assert not is_short(f'body.power_cell.energy = "{energy} kWs"')


# A change of engine changes what the tank holds.


@pytest.mark.parametrize(
    ("engine", "fuel"), [("diesel", "diesel"), ("hp_gasoline", "aviation_gas")]
)
def test_the_first_remedy_changes_the_fuel_in_the_tank(engine, fuel):
    write("car.toml", f'from = "runabout"\nbody.engine.type = "{engine}"')
    assert set(findings("car.toml")) == {
        f"fuel_budget.{fuel}.carried",
        "fuel_budget.gasoline.burned",
    }
    wain("mend car.toml --use 1")
    found = built("car.toml")
    assert (found["body.fuel_tank.fuel"], found[f"fuel_budget.{fuel}.capacity"]) == (fuel, 15)
    assert findings("car.toml") == {}


def test_fuel_that_is_cargo_or_for_an_idle_engine_is_left_alone():
    cargo = 'body.cargo_tank = { kind = "fuel_tank", fuel = "diesel", capacity = "9 gal" }'
    write("car.toml", f'from = "runabout"\n{cargo}')
    assert "fuel_budget.diesel.burned" in findings("car.toml")
    assert findings("car.toml --set body.cargo_tank.running=false") == {}
    assert "fuel_budget.gasoline.burned" not in findings("runabout --set body.engine.running=false")


# The erratum to p. 125 delays a small particle beam's damage, and not its price.


@pytest.mark.parametrize(
    ("energy", "cost", "dice"),
    [
        # 33 lb and 42 lb, at $300 x 7.5 x 0.25. Twice the root of the output is its dice at first.
        (8000, 19_000, 2 * 8000**0.5 * 1.2857),
        (10_000, 24_000, 2 * 100 * 1.5714),
    ],
)
def test_a_smaller_antiparticle_beam_costs_less(energy, cost, dice):
    beam = f'kind = "beam_weapon"\ntl = 14\ntype = "antiparticle"\nenergy = "{energy} kJ"'
    found = built(write("beam.toml", f'rules = ["errata"]\n{beam}'))
    assert (found["cost"], found["beam_dice"]) == (cost, approx(dice))


def test_range_is_never_worked_out_above_a_house_rules_limit():
    catalog('[amendment.a]\nset."ground.top_speed" = "min(previous, 100 mph)"', "house", ["errata"])
    found = built("runabout --with ./house.toml --set throttle=78%")
    assert found["ground.range"] == approx(100 * found["endurance"])


def test_a_house_rule_that_makes_dr_a_fraction_breaks_a_rule():
    catalog('[amendment.a]\nwrap."armor.dr" = "previous + 0.5"', "house", ["errata"])
    assert "must be a whole number" in wain("build runabout --with ./house.toml", 1).stdout


def test_a_table_of_designs_says_how_long_a_brief_top_speed_lasts():
    write("pram.toml", 'from = "runabout"\nbody.without = ["engine", "fuel_tank"]')
    assert re.search(r"mph for \d+ s", wain("build pram.toml runabout", None).stdout)


def test_the_exports_have_the_weapons_of_a_pod():
    pod = 'kind = "vehicle", name = "Pod", tl = 7, body.vulcan.from = "ready_made_guns#gatling_20"'
    write(
        "jet.toml", f'from = "jet"\n[body.hardpoint]\nrated_load = "2000 lb"\nstore = {{ {pod} }}'
    )
    assert "In Pod: " in written("jet.toml")
    [trait] = [each for each in gcs("jet.toml")["traits"] if each["name"].endswith(", in Pod")]
    assert "d" in trait["weapons"][0]["calc"]["damage"]
