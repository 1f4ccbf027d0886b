"""Find the archives and compressed files whose contents lie in the corpus unpacked as well."""

from collections.abc import Collection

from ccds_spark._util import files
from ccds_spark.corpus import archives, streams
from ccds_spark.corpus.blocks import file_name
from ccds_spark.corpus.finding import digest
from ccds_spark.corpus.sources import Source
from ccds_spark.errors import CcdsError

_MEMBERS = {archives.ZIP: archives.zip_members, archives.TAR: archives.tar_members}


def already_unpacked(sources: Collection[Source]) -> set[str]:
    """The paths of the files that hold nothing but the bytes of other files among these.

    Only a name, or a first member's size, that another file has leads to more being read.
    """
    names = {file_name(source.path) for source in sources}
    sizes = {source.size for source in sources if source.format not in _MEMBERS}
    digests = {source.digest for source in sources}

    def is_unpacked(path: str) -> bool:
        if not files.stamp(path):
            return False
        with streams.open_file(path) as stream:
            if has_namesake(path) and digest(streams.decompress(stream, path)) in digests:
                return True
            if formats[path] not in _MEMBERS or not sizes:
                return False
            stream.seek(0)
            twice = total = 0
            for member in _MEMBERS[formats[path]](stream, path):
                member.stream.settle()
                if member.size in sizes and digest(member.stream) in digests:
                    twice += member.size
                elif not twice:
                    return False
                total += member.size
        if total / 2 < twice < total:
            raise CcdsError(
                f"{path}: most of it, but not all, is in the corpus unpacked too, and would be "
                "counted twice; unpack the rest, or move one of the two away"
            )
        return twice == total > 0

    def has_namesake(path: str) -> bool:
        compressed = path.lower().endswith(streams.COMPRESSED)
        return compressed and file_name(path).rpartition(".")[0] in names

    formats = {
        source.path: source.format
        for source in sources
        if (sizes and source.format in _MEMBERS) or has_namesake(source.path)
    }
    found = files.each(is_unpacked, formats)
    return {path for path, unpacked in zip(formats, found, strict=True) if unpacked}
