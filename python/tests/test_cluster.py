import os
import random
import shutil
import signal
import traceback

import pytest
from distributed import Client, KilledWorker, LocalCluster

from aggravation import Batched, Formula, run, simulate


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


def test_finished_shards_outlast_one_that_kills_every_worker(client, tmp_path, caplog):
    caller, cursed, seeds = os.getpid(), tmp_path / "cursed", []

    def mortal(decision):
        if os.getpid() == caller:
            seeds.append(decision.seed)
        elif decision.seed == fatal_seed and cursed.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        return decision.moves[0]

    local = simulate([mortal, "greedy"], games=40, kernel="scalar")
    fatal_seed = seeds[-1]
    settings = {"games": 40, "client": client, "out": "a.csv"}
    cursed.touch()
    with pytest.raises(KilledWorker):
        simulate([mortal, "greedy"], **settings, shards=5)
    assert "shards are kept. To finish it, add `resume=True`" in caplog.text

    cursed.unlink()
    with pytest.raises(ValueError, match=r"another run than the checkpoint: it has seed `2`"):
        simulate([mortal, "greedy"], **settings, seed=2, resume=True)
    assert simulate([mortal, "greedy"], **settings, resume=True).csv == local.csv
    notes = [it.message for it in caplog.records if it.name == "aggravation"]  # Dask logs too.
    assert "of 5 shards" in notes[-1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "a.csv.checkpoint"]


@pytest.mark.parametrize("version", [1, 2])
def test_kept_shards_of_each_format_still_resume(version, client, repository, caplog):
    shutil.copy(repository / f"tests/samples/cluster-v{version}.checkpoint", "a.csv.checkpoint")
    result = simulate("greedy,random", games=100, client=client, out="a.csv", resume=True)
    assert result.csv == simulate("greedy,random", games=100).csv
    assert "resuming after 2 of 3 shards" in caplog.text


def test_formulas_travel(client, tmp_path):
    (tmp_path / "my.bot").write_text(text := "def score(move): return move.gain + 3 * move.hit")
    lineup = ["my.bot", Formula(text)]
    assert simulate(lineup, games=500, client=client).csv == simulate(lineup, games=500).csv


def test_nothing_that_the_job_reads_or_an_earlier_one_played_is_replaced(client, tmp_path):
    (tmp_path / "house").write_text("marbles = 2")
    (tmp_path / "grid.toml").write_text('strategies = "greedy,random"\nrules = "house"')
    with pytest.raises(ValueError, match="reads it"):
        run("grid.toml", out="house", client=client)
    with pytest.raises(ValueError, match="reads it"):
        simulate("exec:cmd='sh house',greedy", out="house", client=client)
    simulate("greedy,random", games=1000, out="big.csv")
    simulate("greedy,random", games=10, out="big.csv", client=client)
    assert (tmp_path / "big.csv.checkpoint.old1").exists()
