"""Who can reach the cluster that chempipe starts, and what happens when a cluster has no worker."""

import asyncio
import os
import threading

import psutil
import pytest
from distributed import LocalCluster, Security
from distributed.core import rpc

from chempipe.errors import ChempipeError
from chempipe.workers import cluster
from chempipe.workers.dispatch import dispatch


def ports(*pids):
    sockets = (socket for pid in pids for socket in psutil.Process(pid).net_connections())
    return {socket.laddr.port for socket in sockets if socket.status == "LISTEN"}


async def answers(address, security):
    arguments = security.get_connection_args("client")
    if arguments["ssl_context"]:  # a stranger need not care whom it talks to
        arguments["ssl_context"].verify_mode = 0
    try:
        async with rpc(address, timeout=1, connection_args=arguments) as server:
            return bool(await asyncio.wait_for(server.identity(), 5))
    except OSError:
        return False


def test_every_port_needs_this_runs_key():
    async def ask(protocol, security):
        return await asyncio.gather(
            *(answers(f"{protocol}://127.0.0.1:{port}", security) for port in opened)
        )

    before = ports(os.getpid())
    with cluster.own_cluster([""]) as client:
        opened = ports(os.getpid(), *client.run(os.getpid).values()) - before
        assert len(opened) == 3  # the scheduler, the nanny and the worker
        assert all(asyncio.run(ask("tls", client.security)))
        assert not any(asyncio.run(ask("tls", Security.temporary())))
        assert not any(asyncio.run(ask("tcp", Security())))


def test_losing_the_last_worker_of_an_existing_cluster_is_said(monkeypatch):
    said = threading.Event()
    monkeypatch.setattr(cluster, "say", lambda message: "no workers" in message and said.set())
    monkeypatch.setattr(cluster, "_WATCH_SECONDS", 0.05)
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, processes=False, **local) as theirs,
        cluster.existing_cluster(theirs.scheduler_address) as client,
    ):
        assert list(dispatch(client, abs, [-1])) == [(0, 1)] and not said.is_set()
        theirs.scale(0)
        assert said.wait(60)
        theirs.scale(1)
        assert list(dispatch(client, abs, [-2])) == [(0, 2)]


def test_our_cluster_gives_up_when_no_worker_can_be_started_again(monkeypatch):
    async def fail(self):
        raise MemoryError

    monkeypatch.setattr(cluster, "_WATCH_SECONDS", 0.05)
    monkeypatch.setattr(cluster, "_REPLACEMENT_SECONDS", 0.2)
    with pytest.raises(ChempipeError, match="cluster stopped"), cluster.own_cluster([""]) as client:
        monkeypatch.setattr(cluster._Nanny, "instantiate", fail)
        list(dispatch(client, os._exit, [1]))
