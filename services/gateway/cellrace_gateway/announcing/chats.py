"""The host's chats, which Apprise reaches. Importing it is slow, so only `--announce` does."""

import logging
import queue
import threading
import time

from apprise import Apprise, NotifyFormat

WAITING_POSTS = 20
# A post that has waited this long for a slow chat is no longer true.
STALE_SECONDS = 120

logger = logging.getLogger(__name__)


class Chat:
    """Each chat has a thread of its own, so a slow one holds up neither the others nor a stop.

    Its address is a secret. The log knows it by its `number` and its kind alone.
    """

    def __init__(self, url: str, number: int) -> None:
        # These libraries' warnings quote addresses.
        for library in ("apprise", "urllib3"):
            logging.getLogger(library).propagate = False
        service = Apprise.instantiate(url)
        if service is None:
            raise ValueError(f"Apprise does not understand address {number}")
        self._name = f"Chat {number} ({service.service_name})"
        self._apprise = Apprise(service)
        self._waiting: queue.Queue[tuple[float, str]] = queue.Queue(WAITING_POSTS)
        self._thread = threading.Thread(target=self._keep_sending, name="chat", daemon=True)

    def post(self, text: str) -> None:
        if self._thread.ident is None:
            self._thread.start()
        try:
            self._waiting.put_nowait((time.monotonic(), text))
        except queue.Full:
            logger.warning("%s is too slow, so an announcement was dropped", self._name)

    def _keep_sending(self) -> None:
        while True:
            posted_at, text = self._waiting.get()
            if time.monotonic() - posted_at > STALE_SECONDS:
                logger.warning("%s is too slow, so an announcement was dropped", self._name)
            elif not self._apprise.notify(text, body_format=NotifyFormat.TEXT):
                logger.warning("%s did not take an announcement", self._name)
