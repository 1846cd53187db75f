"""Files, places in them, and what to say of a fault at such a place."""

from typing import TYPE_CHECKING

from wainwright.rules.sources.front_doors import importing_lazily

if TYPE_CHECKING:
    from wainwright.rules.sources.files import (
        SAMPLES,
        Files,
        FileSnapshot,
        files_under,
        identity,
        is_within,
        toml_files,
    )
    from wainwright.rules.sources.locations import SHIPPED, Location, is_shipped
    from wainwright.rules.sources.names import (
        DESIGN_KEYS,
        RESERVED,
        a,
        file_title,
        find,
        listing,
        natural_order,
        nearest,
        normalized,
        normalized_address,
        spoken,
        suggest,
        titled,
    )
    from wainwright.rules.sources.positions import Keys, Span, Statement, statements, trivia
    from wainwright.rules.sources.problems import (
        CONTROL,
        FileNote,
        InputError,
        Problem,
        for_a_form,
        gathered,
        printable,
        refusal,
        refuse_any,
    )
    from wainwright.rules.sources.shipped import (
        absolute_path,
        design_path,
        is_a_file_path,
        picked_from_file,
        sample_paths,
        shipped_catalog_paths,
    )
    from wainwright.rules.sources.unit_warnings import (
        EATEN_DOLLAR,
        as_question,
        is_money,
        may_have_lost_a_dollar,
    )
    from wainwright.rules.sources.words import (
        gist,
        joined,
        mid_sentence,
        name_from,
        plural,
        sentence,
    )
else:
    __getattr__ = importing_lazily(__name__)
