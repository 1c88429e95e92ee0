"""GET /healthz: ready once the kernels are compiled."""

import logging
from threading import Event, Lock, Thread
from typing import Literal

from flask import Blueprint, Response

from carrotpy import kernels, pipeline
from carrotpy.parameters import Parameters
from carrotpy.web.process import freeze_loaded_objects
from carrotpy.web.replies import Reply, json_reply

blueprint = Blueprint("health", __name__)
log = logging.getLogger(__name__)

POLLING_SECONDS = 0.2

Status = Literal["starting", "ok", "failed"]


class Health(Reply):
    status: Status


class WarmUp:
    """Compiles or loads the kernels in the background. They belong to the process, not to an app."""

    def __init__(self) -> None:
        self.status: Status = "starting"
        self._started = Lock()
        self._can_group = Event()

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            Thread(target=self._run, name="warm-up", daemon=True).start()

    def is_compiling_default(self) -> bool:
        """Whether the default algorithm waits for the compiler. Mere loading is sat out here."""
        while self._started.locked() and not self._can_group.wait(POLLING_SECONDS):
            if kernels.compiling.is_set():
                return True
        return False

    def _run(self) -> None:
        try:
            pipeline.warm_up([Parameters().algorithm])
            self._can_group.set()
            pipeline.warm_up()
        except Exception:
            log.exception("The kernels could not be compiled.")
            self.status = "failed"
        else:
            freeze_loaded_objects()
            self.status = "ok"
        self._can_group.set()


warm_up = WarmUp()


@blueprint.get("/healthz")
def healthz() -> Response:
    warm_up.start()
    status = warm_up.status
    response = json_reply(Health(status=status), 200 if status == "ok" else 503)
    response.cache_control.no_store = True
    return response
