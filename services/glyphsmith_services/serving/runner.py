"""Runs the store's open jobs, one at a time and oldest first.

A running job's record is rewritten every second. One that has gone quiet was left by a server that
died, and is taken up again; a batch skips what it has finished. One that has not belongs to another
cluster on the same store, as during a rollout, and is left alone.
"""

import time
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import NoReturn

from ray.serve import metrics

from glyphsmith.client import messages
from glyphsmith.errors import GlyphsmithError
from glyphsmith.storage import StoreUnavailableError, open_store
from glyphsmith.v1 import jobs_pb2
from glyphsmith_services.batch.driver import run_batch
from glyphsmith_services.batch.outcome import Counts, Outcome
from glyphsmith_services.batch.worker import Batch
from glyphsmith_services.serving.archive import Archive
from glyphsmith_services.serving.jobs import JobBook, has_ended
from glyphsmith_services.serving.settings import Settings
from glyphsmith_services.serving.statuses import log, status_of

ABANDONED_SECONDS = 60


def batch_of(job: jobs_pb2.Job | jobs_pb2.SubmitJobRequest, settings: Settings) -> Batch:
    archive = Archive(open_store(settings.store))
    source, destination = archive.library(job.source), archive.library(job.destination)
    # On the CPU whatever the replicas use: a job must not wait for GPUs that they hold.
    return Batch(source, destination, messages.read_options(job.options), settings.model)


class JobRunner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._book = JobBook(open_store(settings.store))
        self._open = metrics.Gauge("glyphsmith_open_jobs", "Jobs queued or running")
        self._left = metrics.Gauge("glyphsmith_job_files_left", "Files left in the running job")
        self._files = metrics.Counter("glyphsmith_job_files", "Files dealt with", ("status",))

    def run_forever(self) -> NoReturn:
        while True:
            try:
                self._run_next()
            except GlyphsmithError as error:
                log.warning("jobs are waiting: %s", error)
            except Exception:
                log.exception("jobs are waiting")
            time.sleep(1)

    def _run_next(self) -> None:
        self._left.set(0)
        jobs = sorted(self._book.open_jobs(), key=lambda job: job.create_time.ToNanoseconds())
        self._open.set(len(jobs))
        for job in jobs:
            if has_ended(job):
                self._book.save(job)
                continue
            quiet_for = time.time() - job.update_time.ToSeconds()
            if job.state == jobs_pb2.JOB_STATE_QUEUED or quiet_for > ABANDONED_SECONDS:
                self._run(job)
            return

    def _run(self, job: jobs_pb2.Job) -> None:
        job.state = jobs_pb2.JOB_STATE_RUNNING
        self._book.save(job)

        def watch(counts: Counts, outcomes: list[Outcome]) -> None:
            job.counts.CopyFrom(jobs_pb2.JobCounts(**counts.model_dump()))
            self._left.set(counts.total - counts.done)
            for outcome in outcomes:
                self._files.inc(1, {"status": outcome.status})
            if time.time() - job.update_time.ToNanoseconds() / 1e9 >= 1:
                with suppress(StoreUnavailableError):
                    self._book.save(job)
                    if self._book.is_cancelled(job.id):
                        raise CancelledError

        try:
            counts = run_batch(batch_of(job, self._settings), watch)
            job.counts.CopyFrom(jobs_pb2.JobCounts(**counts.model_dump()))
            job.state = jobs_pb2.JOB_STATE_FINISHED
        except CancelledError:
            job.state = jobs_pb2.JOB_STATE_CANCELLED
        except StoreUnavailableError:
            raise
        except Exception as error:
            job.state, job.error = jobs_pb2.JOB_STATE_FAILED, status_of(error)[1]
        self._book.save(job)
        log.info("job ended", extra={"job": job.id, "state": jobs_pb2.JobState.Name(job.state)})
