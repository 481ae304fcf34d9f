"""Job records. They live in the store, so any replica answers for any job, after a restart too.

The runner alone rewrites a record. Others leave markers beside it: `open` until the job has ended,
and `cancelled` to ask it to stop.
"""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from google.protobuf import json_format

from glyphsmith.storage import MissingObjectError, Store, checksum
from glyphsmith.v1 import jobs_pb2
from glyphsmith.v1.jobs_pb2 import Job
from glyphsmith_services.serving.archive import JOBS, checked_id

_LARGEST_PAGE = 100


def has_ended(job: Job) -> bool:
    return job.state not in (jobs_pb2.JOB_STATE_QUEUED, jobs_pb2.JOB_STATE_RUNNING)


class JobBook:
    def __init__(self, store: Store) -> None:
        self._records, self._open, self._cancelled = (
            store.under(f"{JOBS}/{kind}") for kind in ("records", "open", "cancelled")
        )

    def submit(self, request: jobs_pb2.SubmitJobRequest) -> Job:
        job_id = checksum((request.request_id or uuid.uuid4().hex).encode())[:32]
        try:
            job = self.get(job_id)
        except MissingObjectError:
            job = Job(
                id=job_id,
                source=request.source,
                destination=request.destination,
                options=request.options,
                state=jobs_pb2.JOB_STATE_QUEUED,
            )
            job.create_time.GetCurrentTime()
            self.save(job)
        # On a retry too, since the first try may have died before this line.
        if not has_ended(job):
            self._open.write(job_id, b"")
        return job

    def get(self, job_id: str) -> Job:
        try:
            record = self._records.read(checked_id(job_id, "job"))
        except MissingObjectError:
            raise MissingObjectError(f"there is no job {job_id}") from None
        job = json_format.Parse(record, Job(), ignore_unknown_fields=True)
        if job.state == jobs_pb2.JOB_STATE_QUEUED and self.is_cancelled(job_id):
            job.state = jobs_pb2.JOB_STATE_CANCELLED
        return job

    def save(self, job: Job) -> None:
        job.update_time.GetCurrentTime()
        self._records.write(job.id, json_format.MessageToJson(job).encode())
        if has_ended(job):
            self._open.delete(job.id)

    def cancel(self, job_id: str) -> Job:
        if not has_ended(self.get(job_id)):
            self._cancelled.write(job_id, b"")
        return self.get(job_id)

    def is_cancelled(self, job_id: str) -> bool:
        return self._cancelled.exists(job_id)

    def open_jobs(self) -> Iterator[Job]:
        for marker in self._open.objects():
            with suppress(MissingObjectError):
                yield self.get(marker.key)

    def page(self, request: jobs_pb2.ListJobsRequest) -> jobs_pb2.ListJobsResponse:
        size = min(request.page_size or _LARGEST_PAGE, _LARGEST_PAGE)
        later = (entry.key for entry in self._records.objects() if entry.key > request.page_token)
        ids = list(islice(later, size + 1))
        jobs = [self.get(job_id) for job_id in ids[:size]]
        for job in jobs:
            job.ClearField("options")
        token = ids[size - 1] if len(ids) > size else ""
        return jobs_pb2.ListJobsResponse(jobs=jobs, next_page_token=token)
