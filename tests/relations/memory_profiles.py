"""A taxonomy from dense matrices of counts, with no store."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ccds_spark.counting.settings import CountSettings
from ccds_spark.relations.learning import Observations, learn_profiles
from ccds_spark.relations.profiles import Profiles
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.vocabulary import Vocabulary


def profiles_of(frequencies, windows, arguments, patterns):
    """`frequencies` has the words, commonest first, in the order of the matrices' rows."""

    def sparse(matrices):
        return {key: csr_array(np.float32(matrix)) for key, matrix in matrices.items()}

    words, counts = list(frequencies), np.array(list(frequencies.values()))
    names = np.array([word.endswith("/PROPN") for word in words])
    seen = Observations(
        counts, names, csr_array(np.float32(windows)), sparse(arguments), sparse(patterns)
    )
    ids = np.arange(len(words), dtype=np.int32)
    tables = dict(learn_profiles(seen).tables(ids))
    listing = pa.table([words, ids, counts], schema=LAYOUTS["words"].schema).sort_by("word")
    return Profiles(Vocabulary(listing, CountSettings()), tables.get)
