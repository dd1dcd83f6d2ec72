import os
import random
import signal
import traceback

import pytest
from distributed import Client, LocalCluster

from aggravation import Batched, run, simulate


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **settings) as cluster, Client(cluster) as it:
        yield it


def test_a_cluster_gives_the_bytes_of_one_machine(client, tmp_path):
    (tmp_path / "house.toml").write_text("marbles = 2")
    settings = {"games": 20_001, "players": 3, "by": "seat", "rules": "house.toml"}
    local = simulate("greedy,random", **settings)
    spread = simulate("greedy,random", **settings, client=client, out="out.csv")
    assert (spread, spread.summary) == (local, local.summary)
    assert (tmp_path / "out.csv").read_bytes() == spread.csv == local.csv


def test_there_may_be_more_shards_than_games(client, caplog):
    spread = simulate("greedy,random", games=3, client=client, shards=5)
    assert caplog.text.count("rounded up") == 1
    assert spread.csv == simulate("greedy,random", games=3).csv


def test_an_experiment_and_its_python_strategies_travel(client, tmp_path):
    (tmp_path / "grid.toml").write_text('strategies = "net,greedy"\ngames = 300\nseed = [1, 2]')
    bots = {"net": Batched(lambda observations, masks, seeds: masks.argmax(axis=1))}
    assert run("grid.toml", bots=bots, client=client).csv == run("grid.toml", bots=bots).csv


def test_an_exception_on_a_worker_reaches_the_caller(client):
    def broken(decision):
        raise LookupError("no such layer")

    with pytest.raises(LookupError, match="no such layer") as caught:
        simulate([broken, "greedy"], client=client)
    assert "broken" in [frame.name for frame in traceback.extract_tb(caught.tb)]


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"strategies": "gredy,random"}, ValueError, "Did you mean `greedy`"),
        ({"precision": "1%"}, ValueError, "`precision` does not work on a cluster"),
        ({"shards": 0}, ValueError, "1 to 10000"),
        ({"games": "1e12", "out": "/dev/null/out.csv"}, OSError, "out.csv"),
    ],
)
def test_bad_input_is_explained(client, settings, kind, message):
    with pytest.raises(kind, match=message):
        simulate(**{"strategies": "greedy,random", **settings}, client=client)


def test_ctrl_c_frees_the_workers(client, tmp_path):
    caller, began = os.getpid(), tmp_path / "began"

    def interrupter(decision):
        if not began.exists():
            began.touch()
            os.kill(caller, signal.SIGINT)
        return decision.moves[0]

    with pytest.raises(KeyboardInterrupt):
        simulate([interrupter, "greedy"], games="1e12", client=client, shards=1)
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result(timeout=60) == 1


def test_a_worker_may_be_killed_in_mid_run(client, tmp_path):
    caller, grave, seeds = os.getpid(), tmp_path / "killed", []

    def mortal(decision):
        if os.getpid() == caller:
            seeds.append(decision.seed)
        elif decision.seed == fatal_seed and not grave.exists():
            grave.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return random.Random(decision.seed).choice(decision.moves)

    local = simulate([mortal, "greedy"], games=400)
    fatal_seed = seeds[len(seeds) // 2]
    workers = client.run(os.getpid).values()
    assert simulate([mortal, "greedy"], games=400, client=client).csv == local.csv
    assert int(grave.read_text()) in workers
