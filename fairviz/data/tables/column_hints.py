"""What a column is for, judged from its name and its values."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from fairviz.data.tables import cells
from fairviz.data.tables.table import TWIN, Table

PEOPLE = (
    "pop|population|totpop|popestimate|residents|people|persons|inhabitants|einwohner|einwohnerzahl"
    "|bevölkerung|habitants|habitantes|abitanti|inwoners|poblaci[oó]n|popula[cç][aã]o|popolazione"
)
NO_RATE = r"^(?!.*\b(density|pct|percent|share|rate|per|change|growth|rank|class|code|id)\b)"
MODEL = (
    r"\b(model|clf|classifier|ml|ai|algo|algorithm|xgb|xgboost|lgb|lgbm|lightgbm|catboost|gbm|gbdt|rf|forest|lr"
    r"|logreg|glm|svm|svc|knn|nn|mlp|cnn|lstm|bert|roberta|gpt|llm|ensemble|sigmoid|softmax)\b"
)

# Each pattern is searched in the column's name, written as lower-case words with single spaces.
NAMES = {
    "id": r"\b(id|ids|uuid|guid|key|objectid|fid|rowid)$|^id\b|^(index|idx|row|no|nr|#)$"
    r"|^row (number|num|no)$|^unnamed\b|^index level|^serial\b",
    "code": r"\b(zip|zipcode|postal|postcode|postleitzahl|plz|fips|geoid|phone)\b",
    "label": r"^(y|label|labels|target|class|outcome|species|gold|truth|actual|y true|ground truth)$"
    r"|\b(label|target)$|^label\b",
    "likely label": r"^(income|hired|approved|admitted|toxic|emotion|sentiment|default|survived|result)$",
    "prediction": r"\b(preds?|predict|predicted|predictions?|probs?|probas?|logits?|[yp] ?hat|ypred|oof)\b"
    r"|\b(probabil\w+|pr[eé]di(ction|cci[oó]n|[cç][aã]o|zione)|vorhersage|wahrscheinlichkeit|voorspelling)\b"
    r"|^(y )?scores?\b|^scored labels?$|\b(risk|decile) score$|^decision function$"
    rf"|{MODEL}.* (scores?|outputs?|out|risk|decision|margin)$",
    "model": MODEL,
    "output": r"\b(scores?|risk|outputs?|p|conf|confidence|likelihood|propensity|chance|decision|posterior)\b",
    "trait": r"\b(credit|fico|test|exam|quiz|sat|act|gre|gmat|lsat|iq|math|maths|reading|writing|verbal|interview"
    r"|skills?|aptitude|personality|satisfaction|review|pain|apgar|z|value|tolerance|appetite|aversion)\b",
    "attribute": r"\b(sex|gender|race|ethnicity|ethnic|age|religion|nationality|country|disability|dialect"
    r"|geschlecht|alter)\b",
    "person": r"^(person|respondent|user|author|patient|subject|participant|speaker|customer)( id| no)?$",
    "split": r"^(split|fold|partition|subset)$|\bsplit$",
    "sample weight": r"^(fnlwgt|sample weight)$",
    "population": rf"{NO_RATE}.*\b({PEOPLE})\b",
    "weight": rf"{NO_RATE}.*\b({PEOPLE}|weight|weights|demand|households)\b",
    "name": r"\b(name|title|station|standort|description|site|place|label)\b",
    "latitude": r"\b(lat|latt?itude|latitud|breitengrad|breite|latitudine|intptlat|breedtegraad|enlem"
    r"|широта|纬度|緯度|위도)\b",
    "longitude": r"\b(lon|lng|long|longt?itude|longitud|längengrad|laengengrad|länge|longitudine|intptlong?"
    r"|lengtegraad|boylam|долгота|经度|[經経]度|경도)\b",
    "x": r"^(x|easting|rechtswert|xcoord)\b(?! \d)|\bx$|^east$",
    "y": r"^(y|northing|hochwert|ycoord)\b(?! \d)|\by$|^north$",
    "address": r"\b(address|adresse|street|strasse|location|zip|zipcode|postal|postcode|geometry|geom|wkt)\b",
    "cost": r"\b(cost|costs|distance|dist|time|duration|minutes|seconds|km|miles|meters|metres|length)\b",
    "origin": r"\b(from|origin|source|point|home|demand|client|customer)\b",
    "site": r"\b(to|site|facility|depot|store|candidate|center|centre)\b",
    "destination": r"\b(destination|dest|target)\b",
    "route detail": r"\b(rank|order|mode)\b",
    "area": r"\b(county|city|town|village|district|tract|municipality|neighbou?rhood|ward|borough|zone"
    r"|households|demand)\b",
    "geometry": r"\b(geometry|geom|geography|geog|wkb|wkt|shape|location|point|centroid)\b",
    "position": r"\b(geo|coord|loc|pos|point|centro|center|centre|gps|lat|lon|lng)",
    "tokens": r"\b(mask|ids|offsets?|offset mapping)$",
    "class scores": r"\b(logits|probs|probabilities|probability|scores|labels|raw prediction)$",
    "embedding": r"\b(emb|embs|embed|embeddings?|vec|vecs|vectors?|features)\b",
}
SPLITS = {
    **dict.fromkeys(("train", "training"), 0),
    **dict.fromkeys(("dev", "valid", "validation", "val"), 1),
    **dict.fromkeys(("test", "testing"), 2),
}


@lru_cache(20_000)
def words_of(name: str) -> str:
    """A name as lower-case words: TotPop90 gives tot pop 90."""
    name = re.sub(TWIN, "", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", cells.key(spaced)))


@lru_cache(100_000)
def sounds_like(name: str, *roles: str) -> bool:
    return any(re.search(NAMES[role], words_of(name)) for role in roles)


def without(name: str, role: str) -> str:
    """The words of a name, less those that suggest the role."""
    return re.sub(NAMES[role], "", words_of(name))


def named(table: Table, role: str, *kinds: str) -> list[str]:
    """The columns whose names suggest a role, and whose cells are of one of these kinds."""
    alike = [name for name in table.columns if sounds_like(name, role)]
    return table.of_kind(*kinds or ("number", "text"), among=alike)


def weight_columns(table: Table) -> list[str]:
    """The columns that could weigh each row: everyone before a part of them, and the latest year first."""

    def merit(name: str) -> tuple[bool, bool, int]:
        year = re.search(r"\b(?:19|20)?(\d\d)$", words_of(name))
        plain = rf"\b({PEOPLE}|weights?|demand|total|tot|all|est|estimate)\b|\b(19|20)?\d\d$|\s"
        recency = (int(year[1]) + 50) % 100 if year else 100  # 90 comes before 20
        return bool(re.sub(plain, "", words_of(name))), not sounds_like(name, "population"), -recency

    return sorted(named(table, "weight", "number"), key=merit)


def is_row_number(table: Table, name: str) -> bool:
    profile = table.profile(name)
    if not (profile.whole and profile.unique and profile.filled > 1):
        return False
    values = table.numbers(name)
    if name == "column 1" and table.has_header:  # an index, as pandas and R write it
        return True
    return table.n >= 20 and values[0] in (0, 1) and bool(np.mean(np.diff(values) == 1) > 0.9)


def is_identifier(table: Table, name: str) -> bool:
    """A column that names rows or codes them, and measures nothing."""
    profile = table.profile(name)
    if sounds_like(name, "id") or is_row_number(table, name):
        return True
    if profile.kind == "list" or (cells.is_typed_number(table.data[name]) and not profile.whole):
        return False
    counted = profile.whole or profile.kind == "text"
    if counted and profile.unique and re.search(r"(id|key|\bno|\bnr|number|code)$", words_of(name)):
        return True
    padded = pc.match_substring_regex(cells.texts(table.sample[name]), r"^0(\d+|\d{3,}\.\d+)$")
    return profile.distinct > profile.filled / 2 and bool(pc.any(padded).as_py())


def id_column(table: Table) -> str:
    """The column that best tells rows apart, or ""."""
    unique = [name for name in table.columns if table.profile(name).unique and table.profile(name).filled]
    found = [name for name in unique if is_identifier(table, name)]
    return min(found, key=lambda name: (is_row_number(table, name), not sounds_like(name, "id")), default="")


def is_split(table: Table, name: str) -> bool:
    profile = table.profile(name)
    if profile.kind != "text" or not 1 < profile.distinct <= len(SPLITS):
        return False
    return all(cells.key(value) in SPLITS for value in table.sample_values(name).categories)


def is_bookkeeping(table: Table, name: str) -> bool:
    """An ID, row number, label, split or prediction: never a feature or a coordinate unasked."""
    roles = ("code", "label", "prediction", "person", "split", "sample weight")
    return sounds_like(name, *roles) or is_split(table, name) or is_identifier(table, name)


def free_columns(table: Table, names: Iterable[str]) -> list[str]:
    return [name for name in names if not is_bookkeeping(table, name)]


def longest_series(names: list[str]) -> list[str]:
    """The dimensions of a vector, named like e0, e1, e2; empty unless they are many, or all there is."""
    stems = [re.sub(r"\d+", "#", name) for name in names]
    stem, count = Counter(stems).most_common(1)[0] if names else ("", 0)
    series = [name for name, each in zip(names, stems, strict=True) if each == stem]
    return series if count >= 16 or count == len(names) > 1 else []
