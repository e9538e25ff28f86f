"""The arguments that say which places to load."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from fairviz import data
from fairviz.cli.inputs import NAMES, add_file, add_reading, given, is_example, source_at
from fairviz.data.examples.catalogue import PLACES_EXAMPLES
from fairviz.data.name_lists import split_names
from fairviz.data.places.choices import METRICS, OPTIONS, PlacesChoices
from fairviz.errors import InputError
from fairviz.progress import Progress, silent


def add_places_inputs(parser: ArgumentParser) -> None:
    """For `cluster`."""
    add_file(parser, "a table with a row for each place", PLACES_EXAMPLES)
    add = parser.add_argument_group(
        "places", "With no columns named, the proposed ones are used."
    ).add_argument
    add("--columns", **NAMES, help="the coordinates (FIRST..LAST for a run), or one column holding both")
    add("--lat", metavar="COL", help="latitude in degrees; distances are then great-circle km")
    add("--lon", metavar="COL", help="longitude in degrees")
    add(
        "--metric",
        choices=METRICS,
        help="distance between --columns (default: haversine for degrees, else euclidean)",
    )
    add("--unit", help="what to call one unit of distance or cost")
    add("--weight", metavar="COL", help='how many people a row stands for; "" for one each')
    add("--name", metavar="COL", help="what to call each place")
    add("--id", metavar="COL", help="identifies each row in exports")
    add("--candidates", metavar="FILE", help="sites where a center may open (default: the places)")
    add("--existing", metavar="FILE", help="sites that must stay open; they count toward k")
    add("--costs", metavar="FILE", help="travel costs, as a matrix or a list of pairs")
    add("--cost-columns", type=split_names, metavar="POINT,SITE,COST", help="the columns of a list of pairs")
    add = parser.add_argument_group("answers", "Needed only where the files do not show them.").add_argument
    add("--pair-order", choices=OPTIONS["pair_order"], metavar="ORDER", help="lat,lon or lon,lat in one cell")
    add("--cost-key", metavar="COL", help='the column of FILE that the costs refer to; "" for row order')
    add("--cost-rows", choices=OPTIONS["cost_rows"], help="what each row of a cost matrix stands for")
    add("--cost-sites", choices=OPTIONS["cost_sites"], help="whether a site is the point of the same name")
    add("--cost-direction", choices=OPTIONS["cost_direction"], help="whether a cost holds for the way back")
    add("--cost-absent", choices=OPTIONS["cost_absent"], help="what becomes of a point that the costs omit")
    add("--cost-ignore", **NAMES, help="names in the costs that are no sites")
    add("--unreachable", **NAMES, help="costs that stand for no route, such as 9999")
    add("--cost-keep", **NAMES, help="doubtful sites or costs that are real, such as Total or 0")
    add_reading(parser)


def places_from(args: Namespace, progress: Progress = silent) -> "data.Places":
    choices = PlacesChoices(**given(args, PlacesChoices))
    if args.lat or args.lon:
        if not (args.lat and args.lon) or args.columns or args.metric not in (None, "haversine"):
            raise InputError("Give --lat and --lon together, without --columns or --metric.")
        choices = replace(choices, columns=(args.lat, args.lon), metric="haversine")
    elif args.columns and args.metric == "haversine":
        choices = replace(choices, columns=data.in_order(args.columns, args.metric))
    files = [source_at(name) for name in (args.candidates, args.existing, args.costs)]
    if is_example(args, choices != PlacesChoices() or any(files)):
        return data.places_example(args.example)
    return data.load_places(data.Source.at(args.file), choices, files[0], files[1], files[2], progress)
