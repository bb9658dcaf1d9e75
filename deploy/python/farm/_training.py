"""Turns records into a Hugging Face dataset that TRL trains on as it is."""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._dataset import SPLITS
from ._executable import flag
from ._tasks import AnyPath, as_argument, export

if TYPE_CHECKING:
    from datasets import DatasetDict

Row = dict[str, Any]


def to_dataset(
    path: AnyPath,
    *,
    task: str,
    tokenizer: Any = None,
    max_tokens: int | None = None,
    clean: bool = True,
    exclude: Sequence[AnyPath] = (),
) -> "DatasetDict":
    """Each split's prompts and completions as conversations, with `id`, `category` and `algorithm`.

    `tokenizer` is a tokenizer or a model's name. A record is left out if its conversation has more
    than `max_tokens` tokens under that model's chat template.
    """
    try:
        from datasets import Dataset, DatasetDict
    except ImportError as error:
        raise ImportError("to_dataset needs the extra `training` of warp-farm") from error
    budget = _Budget(tokenizer, max_tokens)
    others = [exclude] if isinstance(exclude, str | Path) else exclude
    options = ["--format=chat", f"--task={task}", *(f"--exclude={as_argument(p)}" for p in others)]
    options += ["--clean"] if flag("clean", clean) else []
    splits = {}
    with tempfile.TemporaryDirectory() as folder:
        for split, chosen in _splits(Path(as_argument(path))).items():
            chats = export(path, Path(folder, f"{split}.chats.jsonl"), *options, *chosen)
            rows = Path(folder, f"{split}.jsonl")
            with rows.open("w") as file:
                file.writelines(f"{json.dumps(row)}\n" for row in budget.fitting(_rows(chats)))
            if rows.stat().st_size > 0:
                splits[split] = Dataset.from_json(str(rows))
    budget.report()
    if not splits:
        raise ValueError(f"no record of {path} fits in {max_tokens} tokens")
    return DatasetDict(splits)


def _splits(path: Path) -> dict[str, list[str]]:
    """The options that export each. Data other than a dataset is all for training."""
    found = [split for split in SPLITS if any(path.glob(f"batch_*/{split}.jsonl.zst"))]
    return {split: [f"--split={split}"] for split in found} or {"train": []}


def _rows(chats: Path) -> Iterator[Row]:
    with chats.open("rb") as lines:
        for chat in map(json.loads, lines):
            prompt, completion = chat["messages"]
            labels = {key: chat["metadata"].get(key, "") for key in ("category", "algorithm")}
            yield {"id": chat["id"], "prompt": [prompt], "completion": [completion]} | labels


class _Budget:
    def __init__(self, tokenizer: Any, max_tokens: int | None) -> None:
        if (tokenizer is None) != (max_tokens is None):
            raise ValueError("tokenizer and max_tokens go together: give both, or neither")
        if max_tokens is not None and (type(max_tokens) is not int or max_tokens < 1):
            raise ValueError(f"max_tokens must be a whole number above 0, not {max_tokens!r}")
        if isinstance(tokenizer, str | Path):
            from transformers import AutoTokenizer

            tokenizer = AutoTokenizer.from_pretrained(tokenizer)
        self._tokenizer = tokenizer
        self._max_tokens = max_tokens
        self._seen: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()

    def fitting(self, rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            self._seen[row["category"]] += 1
            if self._max_tokens is None or self._count(row) <= self._max_tokens:
                yield row
            else:
                self._left_out[row["category"]] += 1

    def _count(self, row: Row) -> int:
        messages = row["prompt"] + row["completion"]
        return len(self._tokenizer.apply_chat_template(messages, return_dict=True)["input_ids"])

    def report(self) -> None:
        if self._max_tokens is None:
            return
        counts = f"{self._left_out.total():,} of {self._seen.total():,} records"
        print(f"Left out {counts}, which have over {self._max_tokens:,} tokens", file=sys.stderr)
        for category, count in sorted(self._left_out.items()):
            print(f"  {category:<18}{count:>8,} of {self._seen[category]:,}", file=sys.stderr)
