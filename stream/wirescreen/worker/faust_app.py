"""The Faust app. Faust runs the agents, their supervisor and the web server; confluent-kafka does the Kafka I/O."""

import asyncio
import logging
import socket
import threading
from collections.abc import AsyncIterable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor

import faust
import mode
from aiohttp import web
from faust.app.base import BootStrategy as FaustBootStrategy
from faust.web.drivers.aiohttp import Web

from wirescreen.kafka.messages import ConsumedMessage
from wirescreen.worker.commit_loop import CommitLoop

type _QueuedBatch = tuple[list[ConsumedMessage], asyncio.Future[None]]  # the future completes after processing

_FAUST_LOG = logging.getLogger("faust")


class _BoundSocketWeb(Web):
    """Faust's web server, on a socket that is already bound."""

    logger = _FAUST_LOG

    def __init__(self, app: faust.App, listener: socket.socket) -> None:
        super().__init__(app)
        self._listener = listener
        self._socket_runner: web.AppRunner | None = None

    def init_server(self) -> None:
        """Do not register Faust's built-in pages."""

    async def start_server(self) -> None:
        self._socket_runner = web.AppRunner(self.web_app, access_log=None, shutdown_timeout=1)
        await self._socket_runner.setup()
        await web.SockSite(self._socket_runner, self._listener).start()

    async def stop_server(self) -> None:
        if self._socket_runner:
            await self._socket_runner.cleanup()


class WorkerApp(faust.App):
    """Runs until `stop_event` is set or an agent fails."""

    logger = _FAUST_LOG

    class BootStrategy(FaustBootStrategy):
        enable_kafka = False

    def __init__(self, listener: socket.socket, stop_event: threading.Event) -> None:
        super().__init__("wirescreen", agent_supervisor=mode.CrashingSupervisor, web_in_thread=False)
        self.web = web_server = _BoundSocketWeb(self, listener)
        self.web_app: web.Application = web_server.web_app
        self.first_error: Exception | None = None
        self._stop_event = stop_event
        self._batch_pollers: list[Callable[[], Coroutine[None, None, None]]] = []

    def add_agent(self, name: str, commit_loop: CommitLoop, poll_delay_seconds: float = 0) -> None:
        """Register an agent, with a dedicated thread for the blocking calls of `commit_loop`.

        The agent waits `poll_delay_seconds` after each batch that is not full.
        """
        channel = self.channel(maxsize=1)
        executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)
        event_loop = asyncio.get_running_loop()

        async def process_batches(stream: AsyncIterable[_QueuedBatch]) -> None:
            async for batch, completion in stream:
                try:
                    await event_loop.run_in_executor(executor, commit_loop.process_batch, batch)
                except Exception as error:
                    completion.set_exception(error)
                    raise
                completion.set_result(None)

        async def poll_batches() -> None:
            try:
                # Only one batch is in flight, because the next poll may revoke its partitions.
                while batch := await event_loop.run_in_executor(executor, commit_loop.poll_batch, poll_delay_seconds):
                    completion = event_loop.create_future()
                    await channel.put((batch, completion))  # type: ignore[arg-type]  # streams accept plain values
                    await completion
            except Exception as error:
                self.first_error = self.first_error or error
            finally:
                self._stop_event.set()
                await event_loop.run_in_executor(executor, commit_loop.close)
                executor.shutdown()

        self.agent(channel, name=name)(process_batches)
        self._batch_pollers.append(poll_batches)

    async def run_until_stopped(self) -> None:
        """Start the app, run the agents until they end, and stop it. Re-raise the first error of an agent."""
        await self.start()
        self.flow_control.resume()  # normally done by Faust's consumer; channels block until then
        await asyncio.gather(*(poll_batches() for poll_batches in self._batch_pollers))
        await self.stop()
        if self.first_error:
            raise self.first_error

    async def on_first_start(self) -> None:
        """Do not create Faust's table directories: no tables are used, and the file system may be read-only."""

    async def on_started(self) -> None:
        """Do not wait for table recovery, which never completes without Faust's consumer."""
