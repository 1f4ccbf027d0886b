"""The options that several commands share. A command's own are declared above it."""

from click import Choice, Option, Path

from ccds_spark.cli.app import ListOption
from ccds_spark.datasets.options import METRICS
from ccds_spark.syntax.phrases.shapes import SHAPES

PATH = Path(readable=False)
"""The shell completes it as a file name. It is not checked here, as it may be a URI or a glob."""

STORE = Option(["--store"], type=PATH, metavar="URI", required=True, help="the store's folder")
OUT = Option(["--out"], type=PATH, help="where to write")
REQUIRED_OUT = Option(["--out"], type=PATH, required=True, help="where to write")
JSON = Option(["--json", "as_json"], is_flag=True, help="print JSON")

SETTINGS = [
    Option(["--config"], type=PATH, help="settings in TOML"),
    Option(["--set", "assignments"], metavar="KEY=VALUE", multiple=True, help="one setting"),
]
SPARK = [Option(["--master"], metavar="URL", help="Spark's; default: this machine"), *SETTINGS]

DATASET = ListOption(["--dataset"], type=PATH, help="files of pairs to score")
SHAPE = Option(["--shape"], type=Choice(SHAPES, case_sensitive=False), help="of untagged phrases")
ENCODING = Option(["--dataset-encoding"], default="utf-8", show_default=True)
READING = [
    ENCODING,
    SHAPE,
    ListOption(["--columns"], help="each ROLE=COLUMN, such as premise=2 label=answer"),
    ListOption(["--rows"], help="only rows with COLUMN=VALUE, such as fold=test"),
    ListOption(["--labels"], help="each LABEL=MEANING, such as 0=entailment 1=neutral"),
    ListOption(["--positive"], help="the labels that are entailments"),
    Option(["--positive-above"], type=float, help="a higher rating is an entailment"),
    Option(["--metric"], type=Choice(METRICS), help="the main one; default: the dataset's usual"),
]
SCORE_COLUMNS = ListOption(["--score-columns"], help="columns of scores from elsewhere, to compare")
