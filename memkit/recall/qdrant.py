"""Vectors in a Qdrant collection, which several people and folders may share.

A point is one chunk, named by the hash of its text, so what a teammate has embedded is not
embedded again. Its payload lists the folders that hold it, and no text or path. It is deleted
when the last of them lets go.
"""

import re
import uuid
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import url2pathname

from memkit.model.errors import MemkitError
from memkit.recall.embedding import Matrix
from memkit.recall.extras import missing_extra
from memkit.recall.vectors import SizeChanged
from memkit.system.http import check_url, is_loopback, shown

try:
    from qdrant_client import QdrantClient, models
except ImportError:
    raise missing_extra("qdrant") from None

_PAGE = 1000


class QdrantVectors:
    """Each model has its own collection, so one person's change of model harms no one else."""

    def __init__(self, url: str, key: str, seconds: int, model: str, holder: str) -> None:
        self._url, self._holder = url, holder
        server, _, name = url.rstrip("/").partition("/collections/")
        self._family = name or "memkit"
        self._collection = f"{self._family}-{model}"
        held = models.FieldCondition(key=f"holders.{holder}", match=models.MatchValue(value=True))
        self._held = models.Filter(must=[held])
        with self._explained():
            self._client = _connect(server, key, seconds)

    def keys(self) -> set[str]:
        with self._explained():
            return set(self._held_in(self._collection).values())

    def keep_only(self, keys: Collection[str]) -> int:
        with self._explained():
            self._leave_other_models()
            held = self._held_in(self._collection)
            gone = [point for point, key in held.items() if key not in keys]
            self._release(self._collection, gone)
            self._share(sorted(set(keys) - set(held.values())))
            return len(gone)

    def add(self, vectors: Mapping[str, Matrix]) -> None:
        with self._explained():
            self._prepare(next(iter(vectors.values())).shape[1])
            # In a rebuild a point may exist already, and its other holders must keep it.
            stored = self._client.retrieve(self._collection, [_point(key) for key in vectors])
            holders = {old.payload["key"]: old.payload["holders"] for old in stored if old.payload}
            points = [
                models.PointStruct(
                    id=_point(key),
                    vector=matrix.tolist(),
                    payload={"key": key, "holders": {**holders.get(key, {}), self._holder: True}},
                )
                for key, matrix in vectors.items()
            ]
            self._client.upsert(self._collection, points)

    def nearest(self, query: Matrix, limit: int) -> dict[str, float]:
        with self._explained():
            found = self._client.query_points(
                self._collection,
                query.tolist(),
                query_filter=self._held,
                limit=limit,
                with_payload=["key"],
            )
            return {point.payload["key"]: point.score for point in found.points if point.payload}

    def close(self) -> None:
        self._client.close()

    def _prepare(self, size: int) -> None:
        if self._client.collection_exists(self._collection):
            stored = self._client.get_collection(self._collection).config.params.vectors
            if getattr(stored, "size", None) == size:
                return
            if self._client.count(self._collection).count:
                raise SizeChanged
            self._client.delete_collection(self._collection)
        best_passage = models.MultiVectorConfig(comparator=models.MultiVectorComparator.MAX_SIM)
        self._client.create_collection(
            self._collection,
            models.VectorParams(
                size=size, distance=models.Distance.COSINE, multivector_config=best_passage
            ),
        )

    def _held_in(self, collection: str) -> dict[str, str]:
        """Point -> key."""
        held: dict[str, str] = {}
        offset = None
        more = self._client.collection_exists(collection)
        while more:
            points, offset = self._client.scroll(
                collection, self._held, limit=_PAGE, offset=offset, with_payload=["key"]
            )
            held |= {str(point.id): point.payload["key"] for point in points if point.payload}
            more = offset is not None
        return held

    def _share(self, keys: Sequence[str]) -> None:
        if not self._client.collection_exists(self._collection):
            return
        for page in _pages([_point(key) for key in keys]):
            if found := self._client.retrieve(self._collection, page, with_payload=False):
                points = [point.id for point in found]
                holder = {self._holder: True}
                self._client.set_payload(self._collection, holder, points, key="holders")

    def _release(self, collection: str, points: Sequence[str]) -> None:
        for page in _pages(points):
            self._client.set_payload(collection, {self._holder: False}, [*page], key="holders")
            unheld = [
                point.id
                for point in self._client.retrieve(collection, page)
                if point.payload and not any(point.payload["holders"].values())
            ]
            if unheld:
                self._client.delete(collection, models.PointIdsList(points=unheld))

    def _leave_other_models(self) -> None:
        is_family = re.compile(rf"{re.escape(self._family)}-[0-9a-f]{{12}}").fullmatch
        for name in [other.name for other in self._client.get_collections().collections]:
            if name != self._collection and is_family(name) and (held := self._held_in(name)):
                self._release(name, list(held))
                if not self._client.count(name).count:
                    self._client.delete_collection(name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except MemkitError:
            raise
        except Exception as error:  # the client's errors share no base class
            reason = " ".join(str(error).split())[:200] or type(error).__name__
            raise MemkitError(f"cannot use Qdrant at {shown(self._url)}: {reason}") from error


def _connect(server: str, key: str, seconds: int) -> QdrantClient:
    if server.startswith("file://"):
        return QdrantClient(
            path=url2pathname(urlsplit(server).path), force_disable_check_same_thread=True
        )
    check_url(server)
    return QdrantClient(
        url=server,
        port=None,  # the URL's own
        api_key=key or None,
        timeout=seconds,
        check_compatibility=False,
        trust_env=not is_loopback(server),
    )


def _point(key: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, key))


def _pages(points: Sequence[str]) -> Iterator[Sequence[str]]:
    return (points[start : start + _PAGE] for start in range(0, len(points), _PAGE))
