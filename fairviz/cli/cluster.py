"""`fairviz cluster`: choose k centers, or audit a plan made elsewhere."""

import argparse
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fairviz import data
from fairviz.cli import inputs, options, output, places_inputs
from fairviz.data import Places
from fairviz.errors import InputError
from fairviz.progress import Progress
from fairviz.store import files, plans
from fairviz.studies.siting import comparing, complaints, planning, sites
from fairviz.studies.siting.comparing import Score
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.settings import METHODS, Siting
from fairviz.views.siting import sentences, tables

MOST_KS = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    places_inputs.add_places_inputs(parser)
    group = parser.add_argument_group("plan")
    group.add_argument(
        "-k", type=int, help="how many sites, existing ones included (for a given plan: its own)"
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--method", choices=list(METHODS), help="how to choose the sites (default: proportional)")
    add("--plan", metavar="FILE", help="only audit these sites, given by coordinates or by name")
    add("--center", action="append", metavar="X,Y|#N", help="as --plan, one site a flag; #N is candidate N")
    group.add_argument("--fix", metavar="N,N", help="keep these candidates open, numbered from 1")
    options.add_settings(group, Siting, skip=("k", "method"))
    group = parser.add_argument_group("more results")
    add = group.add_argument
    add("--compare", action="store_true", help="put the other quick methods beside the plan")
    add("--sweep", nargs="?", const="", metavar="FROM..TO", help="also try each k (default: nine, from 2 up)")
    add("--describe", metavar="COL", help="say who is in the coalition, by this column")
    add("--complaint-rho", type=options.number, default=1.0, metavar="X", help="count only gains above X")
    add("--fail-above", type=options.number, metavar="X", help="exit 1 when rho is above X")
    add("--out", metavar="FILE", help="write each point's site, as .csv or .geojson")
    add("--out-sites", metavar="FILE", help="write the sites, as .csv or .geojson, which --plan reads")
    add("--individuals", action="store_true", help="let the report show individual points and their names")
    add("--outline", metavar="FILE.geojson", help="draw this outline on the report's map")
    options.add_report(parser)
    options.add_json(parser)
    options.add_scheduler(parser)


def run(args: argparse.Namespace) -> int:
    from fairviz.parallel import scheduler

    read = [*inputs.input_paths(args), *filter(None, [args.plan, args.outline])]
    files.check_targets([args.out, args.out_sites, args.report], read)
    out_map, sites_map = _is_geojson("--out", args.out), _is_geojson("--out-sites", args.out_sites)
    if not 1 <= args.complaint_rho < 1e300:
        raise InputError(
            f"--complaint-rho must be a finite number of at least 1, not {args.complaint_rho:g}."
        )
    ks, progress = _range(args.sweep) if args.sweep else (), output.progress()
    places = places_inputs.places_from(args, progress)
    places = sites.with_fixed(places, sites.read_numbers(args.fix, places) if args.fix else ())
    output.say_reading(places.summary)
    column = args.describe and complaints.find_column(places, args.describe)
    if out_map or sites_map:
        plans.check_map(places)
    outline = sites.Outline.read(data.Source.at(args.outline)) if args.outline else None

    with scheduler(args.scheduler):
        outcome = planning.at_factor(_outcome(args, places, progress), args.complaint_rho, progress)
        settings = outcome.settings
        others = tuple(each for each in comparing.rivals(places) if each != outcome.plan.method)
        scores = comparing.compare(
            places, settings, others if args.compare or args.report else (), (settings.k,), progress
        )
        beside = comparing.beside(outcome.plan, list(scores))
        sweep = list(comparing.sweep(places, settings, ks, progress)) if args.sweep is not None else []

    if args.out:
        files.write(args.out, (plans.geojson if out_map else plans.assignments_csv)(outcome))
    if args.out_sites:
        files.write(args.out_sites, (plans.sites_geojson if sites_map else plans.sites_csv)(outcome))
    if args.report:
        from fairviz.views.siting.report import report

        files.write(args.report, report(outcome, beside, sweep, column, outline, args.individuals))
    makeup = complaints.makeup(outcome, column) if column else None
    if args.json:
        output.say_json(places.summary, _json(outcome, beside, sweep, makeup))
    else:
        _say(outcome, beside, sweep, makeup)
    return int(args.fail_above is not None and outcome.plan.rho > args.fail_above)


def _is_geojson(flag: str, name: str | None) -> bool:
    ending = Path(name).suffix.lower() if name else ".csv"
    if ending not in (".csv", ".geojson"):
        raise InputError(f"{flag} writes .csv or .geojson, and {name} is neither.")
    return ending == ".geojson"


def _range(text: str) -> tuple[int, ...]:
    match = re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", text.strip())
    if not match or not 0 <= int(match[2]) - int(match[1]) < MOST_KS or int(match[1]) < 1:
        raise InputError(f'--sweep takes a range such as 2..10, of at most {MOST_KS} values, not "{text}".')
    return tuple(range(int(match[1]), int(match[2]) + 1))


def _outcome(args: argparse.Namespace, places: Places, progress: Progress) -> Outcome:
    spots: tuple[sites.Spot, ...] = ()
    if args.plan:
        spots = planning.read_spots(data.Source.at(args.plan), places)
    elif args.center:
        spots = tuple(sites.read_spot(text, places) for text in args.center)
    if spots:
        output.say(sentences.taken(places, spots), sys.stderr)
    own_k = len(planning.with_existing(places, spots)) if spots else places.suggested_k
    k = own_k if args.k is None else args.k
    if k is None:
        raise InputError("Say how many sites to open with -k, or give a plan to audit with --plan.")
    chosen = argparse.Namespace(**vars(args) | {"k": k, "method": args.method or Siting.method})
    settings = options.settings_from(chosen, Siting)
    if spots:
        return planning.audit_plan(places, settings, spots, progress)
    return planning.make_plan(places, settings, progress)


def _say(
    outcome: Outcome,
    beside: Sequence[Score],
    sweep: Sequence[Score],
    makeup: Sequence[complaints.Makeup] | None,
) -> None:
    output.say(f"{sentences.finding(outcome)}\n{sentences.detail(outcome)}\n")
    output.say_stats(tables.stats(outcome, beside))
    output.say_table(tables.sites(outcome).text())
    output.say(sentences.wanted_site(outcome))
    if makeup is not None:
        output.say(sentences.who(outcome, makeup))
    if makeup:
        output.say_table(tables.makeup(makeup))
    for scores in (beside if len(beside) > 1 else (), sweep):
        if scores:
            output.say_table(tables.plans(outcome.places, scores).text())
        for line in sentences.refusals(scores) + sentences.off_the_list(outcome.places, scores):
            output.say(line)


def _json(
    outcome: Outcome,
    beside: Sequence[Score],
    sweep: Sequence[Score],
    makeup: Sequence[complaints.Makeup] | None,
) -> dict[str, Any]:
    places, plan, complaint = outcome.places, outcome.plan, outcome.complaint
    where = sites.coordinates_of(places, outcome.spots)
    result = asdict(Score.of(plan)) | {
        "columns": places.columns,
        "centers": outcome.spots if where is None else where,
        "center_names": outcome.site_names,
        "fixed": plan.is_fixed,
        "filled": plan.is_filled,
        "entitlement": plan.audit.entitlement,
        "proved": plan.proved,
        "lp_value": plan.lp_value,
        "complaint": complaint
        and {
            "blocks": complaint.blocks,
            "site": places.site_name(complaint.candidate),
            "weight": complaint.weight,
            "points": len(complaint.members),
        },
    }
    del result["refusal"]
    for name, scores in (("plans", beside if len(beside) > 1 else ()), ("sweep", sweep)):
        if scores:
            result[name] = [asdict(each) | {"price_of_fairness": each.price(scores)} for each in scores]
    return result if makeup is None else result | {"makeup": [asdict(each) for each in makeup]}
