"""Batch jobs through the Jobs service."""

import json

import pytest

from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.errors import InputError
from glyphsmith.v1 import jobs_pb2
from glyphsmith.v1.jobs_pb2_grpc import JobsStub
from tests.services.conftest import COMPOSED, FOREIGN


@pytest.fixture(scope="module")
def library(store, font):
    store.write("library/good.ttf", font)
    store.write("library/junk.ttf", b"junk")
    return "library"


def test_a_job_is_submitted_once_and_watched_to_its_end(client, store, library):
    first, again = (client.submit_job(library, "out", COMPOSED, "one-job") for _ in range(2))
    assert first.id == again.id
    *_, job = client.watch_job(first.id)
    assert job.state == jobs_pb2.JOB_STATE_FINISHED
    assert job.counts == jobs_pb2.JobCounts(total=2, complete=1, failed=1)
    assert json.loads(store.read("out/summary.json"))["finished"]
    assert client.submit_job(library, "out", COMPOSED, "one-job") == job
    assert client.cancel_job(job.id) == job
    with pytest.raises(InputError, match="different request"):
        client.submit_job(library, "elsewhere", COMPOSED, "one-job")


def test_running_and_queued_jobs_are_cancelled_and_listed(service, channel, client, store, library):
    endless = Options(selection=Selection(FOREIGN), tune=20_000)
    running, queued = (client.submit_job(library, name, endless).id for name in ("a", "b"))
    next(job for job in client.watch_job(running) if job.counts.total)
    assert client.cancel_job(queued).state == jobs_pb2.JOB_STATE_CANCELLED
    client.cancel_job(running)
    assert list(client.watch_job(running))[-1].state == jobs_pb2.JOB_STATE_CANCELLED
    assert not store.exists("a/good.ttf")
    assert not store.exists("b/summary.json")

    listed = [job.id for job in client.list_jobs()]
    assert {running, queued} <= set(listed)
    request = jobs_pb2.ListJobsRequest(page_size=1)
    for expected in listed:
        page = JobsStub(channel).ListJobs(request, metadata=service.metadata)
        assert [job.id for job in page.jobs] == [expected]
        request.page_token = page.next_page_token
    assert not request.page_token


@pytest.mark.parametrize(
    ("source", "destination", "cause"),
    [
        ("library", "../out", "inside the store"),
        ("s3://bucket/fonts", "out", "inside the store"),
        ("", "out", "inside the store"),
        ("library", "service/v1/styles", "reserved"),
        ("library", "library", "overwritten"),
        ("nowhere", "out", "no files"),
    ],
)
def test_bad_jobs_are_refused_at_once(client, library, source, destination, cause):
    with pytest.raises(InputError, match=cause):
        client.submit_job(source, destination, COMPOSED)


def test_an_unknown_job_is_named(client):
    with pytest.raises(InputError, match="there is no job"):
        client.cancel_job("0" * 32)
