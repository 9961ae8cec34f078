"""On a cluster of two executors, each a process of its own."""

import os
import sys
from collections import Counter, defaultdict

import pytest
from harness import P256, decoded, expected, judged, sample, snippets

import sigsieve

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark
    from pyspark.sql import SparkSession

    os.environ["SPARK_HOME"] = os.path.dirname(pyspark.__file__)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["SPARK_WORKER_DIR"] = str(tmp_path_factory.mktemp("workers"))
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "500",
        # No job starts before both executors are there.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
    }
    session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
    with session.getOrCreate() as started:
        yield started


def test_each_row_gets_the_programs_verdict(spark):
    import sigsieve.spark

    records = [*sample(P256, 2000, bad=0.1, signers=9), *sample("bls-g1-basic", 100, bad=0.1)]
    records += [{**records[0], name: None} for name in ("scheme", "key", "message", "signature")]
    fields = ("scheme", "key", "message", "signature")
    rows = [(at, *map(decoded(one).get, fields)) for at, one in enumerate(records)]
    schema = "`row.number` int, scheme string, `Public Key` binary, message binary, sig binary"
    frame = spark.createDataFrame(rows, schema)
    result = sigsieve.spark.verify(frame)
    assert result.columns == [*frame.columns, "verdict", "reason", "detail"]
    verified = sorted(map(tuple, result.collect()))
    assert [row[:5] for row in verified] == rows
    assert [row[5:] for row in verified] == judged(records)
    assert sigsieve.spark.verify(frame.limit(0)).collect() == []


def test_a_hot_key_is_spread_over_both_executors_and_cold_keys_meet(spark):
    from pyspark.sql import functions

    import sigsieve.spark

    hot, cold = sample(P256, 60_000, bad=0.01, signers=1), sample(P256, 2000, bad=0.1, signers=100)
    cold = [one for one in cold if one["key"] != hot[0]["key"]]
    frame = spark.createDataFrame(hot + cold).repartition(5)
    # Python's workers are forked from one daemon for each executor.
    executor = functions.udf(lambda: os.getppid(), "int").asNondeterministic()
    verified = sigsieve.spark.verify(frame, P256, partitions=8)
    rows = verified.select(
        "id", "key", "verdict", functions.spark_partition_id().alias("task"), executor().alias("by")
    ).collect()
    assert len(rows) == len(hot + cold)
    assert [row.verdict for row in rows] == expected(rows)

    tasks = defaultdict(set)
    for row in rows:
        tasks[row.key].add(row.task)
    assert len(tasks.pop(hot[0]["key"])) == 8
    assert len({row.by for row in rows if row.key == hot[0]["key"]}) == 2
    assert max(Counter(row.task for row in rows).values()) < len(rows) / 4
    assert sum(len(places) - 1 for places in tasks.values()) <= 2


def test_pins_reach_the_executors_without_their_files(spark, tmp_path):
    import sigsieve.spark

    records, table = sample(P256, 30), tmp_path / "keys.txt"
    table.write_text(records[0]["key"])
    verified = sigsieve.spark.verify(spark.createDataFrame(records), keys=table)
    table.unlink()
    reasons = {(row.key == records[0]["key"], row.reason) for row in verified.collect()}
    assert reasons == {(True, None), (False, "unknown-key")}


def test_mistakes_are_errors_on_the_driver(spark):
    from sigsieve.spark import verify

    frame = spark.createDataFrame(sample(P256, 30))
    for attempt, cause in [
        (lambda: verify(frame, "rsa"), "unknown scheme"),
        (lambda: verify(frame.drop("signature")), "no column for the signature"),
        (lambda: verify(frame.withColumnRenamed("id", "Verdict")), "'Verdict' already"),
    ]:
        with pytest.raises(sigsieve.Error, match=cause):
            attempt()


def test_the_manual(spark):
    (snippet,) = (one for one in snippets("docs/python.md") if "sigsieve.spark" in one)
    scope = {"frame": spark.createDataFrame(sample(P256, 30, bad=0.3))}
    exec(snippet, scope)
    assert [row.id[:4] for row in scope["rejected"].collect()] == ["bad-"] * 9
