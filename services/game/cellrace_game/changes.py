"""What happened in a batch of commands. Nobody learns of it until the partition commits it."""

from cellrace_store.schema.effects import Effect
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.results import Result
from cellrace_store.schema.updates import Answer, Reply, Update


class Changes:
    def __init__(self) -> None:
        # In order: the gateway to tell (None for all followers), the room or event, the update.
        self.updates: list[tuple[str | None, str, Update]] = []
        self.effects: list[Effect] = []
        self.results: list[Result] = []

    def broadcast(self, subject: str, update: Update) -> None:
        self.updates.append((None, subject, update))

    def tell(self, gateway: str, subject: str, update: Update) -> None:
        self.updates.append((gateway, subject, update))

    def answer(self, origin: Origin | None, subject: str, reply: Reply) -> None:
        if origin is not None:
            self.updates.append((origin[0], subject, Answer(origin[1], reply)))
