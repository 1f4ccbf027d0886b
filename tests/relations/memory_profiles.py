"""Profiles from dense matrices of counts, with no store."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from ccds_spark.counting.settings import CountSettings
from ccds_spark.relations.learning import learn_profiles
from ccds_spark.relations.observations import Observations
from ccds_spark.relations.profiles import Profiles
from ccds_spark.store.tables import LAYOUTS
from ccds_spark.store.vocabulary import Vocabulary


def profiles_of(frequencies, windows, arguments, patterns, cues):
    """`frequencies` has the words, commonest first, in the order of the matrices' rows."""

    def sparse(matrices):
        return {key: csr_array(np.float32(matrix)) for key, matrix in matrices.items()}

    words, counts = pa.array(list(frequencies)), np.array(list(frequencies.values()))
    ids = np.arange(len(words), dtype=np.int32)
    matrices = csr_array(np.float32(windows)), *map(sparse, (arguments, patterns, cues))
    seen = Observations(words, ids, np.float32(counts), np.full(len(ids), -1), *matrices)
    listing = pa.table([words, ids, counts], schema=LAYOUTS["words"].schema).sort_by("word")
    return Profiles(Vocabulary(listing, CountSettings()), learn_profiles(seen).get)
