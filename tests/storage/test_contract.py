"""One contract, which a folder and a real S3 server both have to meet."""

import io
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.errors import InputError
from glyphsmith.storage import (
    DamagedObjectError,
    MissingObjectError,
    ObjectInfo,
    StoreError,
    StoreUnavailableError,
    checksum,
    open_store,
)
from glyphsmith.storage.store import checked_key
from tests.support.servers import S3Server


@pytest.fixture(scope="module")
def s3_server(tmp_path_factory):
    with S3Server(tmp_path_factory.mktemp("s3")).running() as server:
        yield server


@pytest.fixture
def s3(s3_server, monkeypatch):
    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    return s3_server


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    if request.param == "folder":
        return open_store(tmp_path / "store")
    return open_store(f"s3://{request.getfixturevalue('s3').new_bucket()}/some/prefix/")


@pytest.fixture
def put_behind_its_back(store, request):
    def put(key, data, claimed=None):
        if not store.uri.startswith("s3://"):
            Path(store.uri).mkdir(exist_ok=True)
            Path(store.uri, key).write_bytes(data)
            return
        bucket, _, prefix = store.uri.removeprefix("s3://").partition("/")
        metadata = {"sha256": checksum(claimed)} if claimed else None
        client = request.getfixturevalue("s3").client
        client.put_object(bucket, f"{prefix}/{key}", io.BytesIO(data), len(data), metadata=metadata)

    return put


@pytest.mark.parametrize("size", [0, 1, 12 * 2**20])
def test_what_is_written_is_read(store, size):
    store.write("a/b.bin", b"older")
    store.write("a/b.bin", data := random.Random(0).randbytes(size))
    assert store.read("a/b.bin") == data
    assert store.size("a/b.bin") == size
    assert list(store.objects()) == [ObjectInfo("a/b.bin", size)]


def test_missing_objects(store):
    assert list(store.objects()) == []
    store.write("a/b", b"1")
    for key in ("a", "a/c", "a/b/c"):
        assert not store.exists(key)
        with pytest.raises(MissingObjectError):
            store.read(key)
    assert store.exists("a/b")
    store.delete("a/b")
    store.delete("a/b")
    assert not store.exists("a/b")


def test_keys_are_listed_in_order_and_stay_text(store):
    keys = ["a b+c%20&?#.ttf", "a.ttf", "a/z.ttf", "a0.ttf", "ab/x.ttf", "글꼴/Ž.otf"]
    for key in reversed(keys):
        store.write(key, key.encode())
    assert [entry.key for entry in store.objects()] == keys
    assert [store.read(key).decode() for key in keys] == keys
    assert [entry.key for entry in store.under("a").objects()] == ["z.ttf"]


@pytest.mark.parametrize(
    "key", ["", "/etc/x", "../x", "a/../../x", "a//b", "s3://b/k", "a\\b", "a\0", "x" * 300]
)
def test_keys_cannot_leave_the_store(store, key):
    for use in (store.read, store.exists, store.delete, store.under, lambda k: store.write(k, b"")):
        with pytest.raises(InputError, match="name"):
            use(key)


@settings(derandomize=True, deadline=None)
@given(st.text("a./\\:é", max_size=8))
def test_an_accepted_key_names_a_path_below_the_root(key):
    try:
        checked_key(key)
    except InputError:
        return
    assert Path("/store") in Path("/store", key).resolve().parents


def test_damage_is_noticed_and_foreign_objects_are_read(store, put_behind_its_back):
    store.write("ours", b"written")
    put_behind_its_back("ours", b"wrItten", claimed=b"written")
    put_behind_its_back("theirs", b"as it is")
    with pytest.raises(DamagedObjectError):
        store.read("ours")
    assert store.read("theirs") == b"as it is"


def test_readers_see_whole_objects_while_writers_race(store):
    versions = [bytes([n]) * 200_000 for n in range(4)]

    def write_then_read(turn):
        store.write("contested", versions[turn % 4])
        return store.read("contested")

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_then_read, range(40))) <= set(versions)


def test_a_used_store_can_be_pickled_and_reopened(store):
    store.write("model/weights", b"1")
    assert pickle.loads(pickle.dumps(store)).read("model/weights") == b"1"
    assert open_store(store.under("model").uri).read("weights") == b"1"


def test_a_write_that_dies_before_its_last_step_leaves_the_old_file(tmp_path, monkeypatch):
    store, replace = open_store(tmp_path), Path.replace
    store.write("font", b"old")

    def die_at_the_file(self, target):
        if target == tmp_path / "font":
            raise KeyboardInterrupt
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", die_at_the_file)
    with pytest.raises(KeyboardInterrupt):
        store.write("font", b"new")
    assert store.read("font") == b"old"


def test_s3_faults_become_our_own_errors(s3, monkeypatch, tmp_path):
    with pytest.raises(StoreError, match="NoSuchBucket"):
        open_store("s3://no-such-bucket").read("a")
    bucket = s3.new_bucket()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
    with pytest.raises(StoreError, match="Signature"):
        open_store(f"s3://{bucket}").write("a", b"")
    with S3Server(tmp_path).running() as stopped:
        monkeypatch.setenv("AWS_ENDPOINT_URL", stopped.environment["AWS_ENDPOINT_URL"])
    with pytest.raises(StoreUnavailableError) as caught:
        open_store(f"s3://{bucket}").read("a")
    assert "127.0.0.1" not in str(pickle.loads(pickle.dumps(caught.value)))


def test_other_schemes_are_refused():
    with pytest.raises(InputError, match="neither a folder"):
        open_store("ftp://127.0.0.1/fonts")
