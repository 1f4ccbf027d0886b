"""Read a manifest of store format 1 as one of today's."""

from ccds_spark._util.plain import Json, dotted

_DERIVED = "pairs triples arguments clauses patterns frame vectors densities profiles"

_DEFAULTS = {
    "refresh": {"keep": 2, "max_removal": 0.2, "pin_frame": False, "lease_seconds": 300},
    "score": {
        "seed": 0, "smoothing": 0.01, "alpha": 0.99, "argument_weighting": "token",
        "skew_features": 298, "skew_weighting": "ratio", "resamples": 1000,
        "recast_resamples": 200, "recast_pairs": 3000, "recast_all_pairs": False,
    },
}  # fmt: skip
"""Format 1 recorded every setting. One that still has its default of then was not chosen."""


def upgrade(manifest: Json) -> Json:
    """Only the manifest differs: the data files are read as they are."""
    for holder in manifest, *manifest["segments"]:
        for part in holder.values():
            if isinstance(part, dict) and "recipe" in part:
                part["inputs"] = part.pop("recipe")
    built, learnt = manifest["meanings"], {}
    if built:
        tables, built["tables"] = built["tables"], {}
        learnt = {name: {name: tables.pop(name)} for name in ("vectors", "densities")}
        learnt["profiles"] = tables
    unchosen = dotted(_DEFAULTS).items()
    return manifest | {
        "settings": dict(item for item in manifest["settings"].items() if item not in unchosen),
        "versions": dict.fromkeys(_DERIVED.split(), 1),
        "built": built,
        "learnt": learnt,
    }
