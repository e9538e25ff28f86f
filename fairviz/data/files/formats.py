"""The endings of the files that can be read. Any may be followed by .gz."""

DELIMITED = (".csv", ".tsv", ".txt", ".vec")
JSON_LINES = (".jsonl", ".ndjson")
JSON = (".geojson", ".json")
WORKBOOKS = (".xlsx", ".xls", ".ods")
ARRAYS = (".npy", ".npz", ".safetensors")
GIS = (
    ".kml",
    ".kmz",
    ".shp",
    ".shx",
    ".dbf",
    ".prj",
    ".gpkg",
    ".gpx",
    ".gml",
    ".fgb",
    ".osm",
    ".pbf",
    ".topojson",
)
TABLES = (*DELIMITED, ".parquet", *JSON_LINES, *JSON, *WORKBOOKS)
ALL = (*TABLES, *ARRAYS)
