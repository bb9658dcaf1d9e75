"""`to_dataset`, `score` and `reward`."""

import pytest

pytestmark = pytest.mark.slow

TASK = "python-to-plain"
RUN = ("-n", 40, "--size", "small", "--plain", "-c", "arithmetic,vector", "--split", "70/0/30")


class Letters:
    """A tokenizer with a token for each character, and ten more for each message."""

    def apply_chat_template(self, messages, return_dict):
        return {"input_ids": [0] * sum(10 + len(message["content"]) for message in messages)}


def tokens(row):
    return len(Letters().apply_chat_template(row["prompt"] + row["completion"], True)["input_ids"])


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset(*RUN)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")


def test_what_does_not_fit_is_left_out_and_counted(package, dataset, capsys, tmp_path):
    whole = package.to_dataset(dataset, task=TASK)
    rows = [row for split in whole.values() for row in split]
    limit = sorted(map(tokens, rows))[len(rows) // 2]
    short = package.to_dataset(dataset, task=TASK, tokenizer=Letters(), max_tokens=limit)

    assert list(whole) == ["train", "test"]
    assert [message["role"] for message in rows[0]["prompt"] + rows[0]["completion"]] == [
        "user",
        "assistant",
    ]
    for name, split in whole.items():
        assert list(short[name]) == [row for row in split if tokens(row) <= limit]
    long = [row["category"] for row in rows if tokens(row) > limit]
    lines = [line.split() for line in capsys.readouterr().err.splitlines()]
    assert ["Left", "out", str(len(long)), "of", str(len(rows))] in [line[:5] for line in lines]
    assert ["vector", str(long.count("vector"))] in [line[:2] for line in lines]
    assert short["train"].to_parquet(tmp_path / "train.parquet") > 0


def test_other_data_can_be_excluded(package, dataset, make_dataset):
    fewer = make_dataset(*RUN[2:], "-n", 10)
    ids = [
        {
            name
            for split in package.to_dataset(path, task=TASK, **more).values()
            for name in split["id"]
        }
        for path, more in ((dataset, {}), (fewer, {}), (dataset, {"exclude": [fewer]}))
    ]
    assert ids[2] and ids[2] <= ids[0] - ids[1]


@pytest.mark.parametrize(
    "options",
    [{"max_tokens": 9}, {"tokenizer": Letters()}, {"tokenizer": Letters(), "max_tokens": 9}],
)
def test_a_budget_that_cannot_hold_is_an_error(package, dataset, options):
    with pytest.raises(ValueError, match="tokens"):
        package.to_dataset(dataset, task=TASK, **options)


def test_rewards_follow_the_verdicts(package, dataset):
    row = package.to_dataset(dataset, task=TASK)["train"][0]
    own = row["completion"][0]["content"]
    idle = own[: own.index("{", own.index('extern "C"'))] + "{}"
    completions = [row["completion"], idle, own.replace(";", ""), "No."]
    ids = [row["id"]] * len(completions)

    answers = [{"id": row["id"], "completion": text} for text in completions]
    verdicts = [found["verdict"] for found in package.score(dataset, answers, task=TASK)]
    assert verdicts == ["correct", "wrong", "does_not_compile", "no_code"]
    reward = package.reward(dataset, task=TASK)
    assert reward(completions, id=ids, prompts=[]) == [1.0, 0.1, 0.0, 0.0]
    with pytest.raises(ValueError, match="no record has the id 'r0'"):
        reward([own], id=["r0"])


def test_an_echo_of_a_rewrite_earns_no_more_than_an_idle_kernel(package, make_dataset):
    variants = make_dataset("-n", 20, "--kind", "variants")
    rows = package.to_dataset(variants, task="rewrite")["train"]
    row = next(row for row in rows if "launch_tiled" not in row["prompt"][0]["content"])
    own = row["completion"][0]["content"]
    old = row["prompt"][0]["content"].split("\n\n", 2)[2]
    idle = own[: own.index("wp.tid()")] + "wp.tid()"
    rewards = package.reward(variants, task="rewrite")([own, old, idle], id=[row["id"]] * 3)
    assert rewards[0] == 1.0 and rewards[1] <= rewards[2] == 0.1
