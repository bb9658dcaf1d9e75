"""Makes data, fine-tunes a model to write plain CUDA, and scores it before and after.

It needs `pip install './deploy/python[training]' trl torch` and a C++ compiler, and uses a GPU if
there is one.
"""

import argparse
import copy
import math
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import farm

TASK = "python-to-plain"
COMPILED = ("correct", "wrong", "crashed", "timed_out")
Z = 1.96  # for intervals of 95%
ON_GPU = torch.cuda.is_available()


def generate(folder: Path, count: int, seed: int) -> None:
    """Runs with equal shares hold out the same algorithms."""
    run = ["--count", str(count), "--seed", str(seed), "--size", "small", "--plain"]
    split = ["--split", "80/0/20", "--split-by", "algorithm"]
    subprocess.run(["farm", *run, *split, "--output", folder], check=True)


def answer_loss(model: Any, tokenizer: Any, row: dict[str, Any]) -> float:
    """For each token of the record's own answer."""
    prompt = tokenizer.apply_chat_template(row["prompt"], add_generation_prompt=True)["input_ids"]
    whole = tokenizer.apply_chat_template(row["prompt"] + row["completion"], return_tensors="pt")
    tokens = whole["input_ids"].to(model.device)
    labels = tokens.clone()
    labels[:, : len(prompt)] = -100
    with torch.no_grad():
        return float(model(tokens, labels=labels).loss)


def answer(model: Any, tokenizer: Any, rows: Dataset, tokens: int) -> list[dict[str, str]]:
    answers = []
    for batch in rows.iter(batch_size=25):
        prompts = tokenizer.apply_chat_template(
            batch["prompt"], add_generation_prompt=True, padding=True, return_tensors="pt"
        ).to(model.device)
        written = model.generate(**prompts, max_new_tokens=tokens, do_sample=False, use_cache=True)
        texts = tokenizer.batch_decode(
            written[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True
        )
        answers += [{"id": a, "completion": b} for a, b in zip(batch["id"], texts, strict=True)]
    return answers


def share(hits: int, count: int) -> str:
    """With Wilson's interval, which holds near 0% too."""
    centre = (hits + Z**2 / 2) / (count + Z**2)
    reach = Z * math.sqrt(hits * (count - hits) / count + Z**2 / 4) / (count + Z**2)
    return f"{hits / count:.0%} ({max(centre - reach, 0):.0%} to {centre + reach:.0%})"


def evaluate(model: Any, tokenizer: Any, rows: Dataset, options: argparse.Namespace) -> str:
    model = copy.deepcopy(model).to(torch.bfloat16 if options.bf16 else torch.float32).eval()
    losses = [answer_loss(model, tokenizer, row) for row in rows]
    reach = Z * statistics.stdev(losses) / math.sqrt(len(losses))
    answers = answer(model, tokenizer, rows, options.answer_tokens)
    scored = farm.score(options.output / "test", answers, task=TASK)
    verdicts = [found["verdict"] for found in scored if found["verdict"] != "ungradable"]
    compiles = share(sum(verdict in COMPILED for verdict in verdicts), len(verdicts))
    passes = share(verdicts.count("correct"), len(verdicts))
    return f"{len(verdicts)} | {statistics.mean(losses):.3f} ± {reach:.3f} | {compiles} | {passes}"


def train(model: Any, tokenizer: Any, rows: Dataset, options: argparse.Namespace) -> None:
    common = {
        "output_dir": str(options.output / "trainer"),
        "per_device_train_batch_size": options.batch_size,
        "save_strategy": "no",
        "report_to": "none",
        "use_cpu": not ON_GPU,
        "bf16": options.bf16,
        "gradient_checkpointing": False,
    }
    supervised = SFTConfig(
        **common, max_steps=options.steps, learning_rate=options.rate, max_length=options.tokens
    )
    SFTTrainer(model, supervised, train_dataset=rows, processing_class=tokenizer).train()
    if options.grpo_steps > 0:
        reinforced = GRPOConfig(
            **common,
            max_steps=options.grpo_steps,
            num_generations=options.batch_size,
            max_completion_length=options.answer_tokens,
        )
        reward = farm.reward(options.output / "train", task=TASK)
        prompts = rows.remove_columns("completion")
        GRPOTrainer(model, reward, reinforced, prompts, processing_class=tokenizer).train()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--output", type=Path, default=Path("data/finetune"))
    parser.add_argument("--count", type=int, default=10_000, help="kernels to generate")
    parser.add_argument("--tests", type=int, default=100, help="kernels in each test")
    parser.add_argument("--tokens", type=int, default=680, help="of a prompt with its answer")
    parser.add_argument("--answer-tokens", type=int, default=400)
    parser.add_argument("--steps", type=int, default=400)
    parser.add_argument("--grpo-steps", type=int, default=0)
    parser.add_argument("--batch-size", type=int, default=2)
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--bf16", action="store_true", help="faster, where the hardware has it")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    model.to("cuda" if ON_GPU else "cpu")

    seen, fresh = options.output / "train", options.output / "test"
    generate(seen, options.count, seed=1)
    generate(fresh, 40 * options.tests, seed=2)
    examples = farm.to_dataset(seen, task=TASK, tokenizer=tokenizer, max_tokens=options.tokens)
    unseen = farm.to_dataset(
        fresh, task=TASK, tokenizer=tokenizer, max_tokens=options.tokens, exclude=[seen]
    )
    tests = {"trained": unseen["train"], "held out": unseen["test"]}

    table = ["| Model | Algorithms | Kernels | Loss | Compiles | pass@1 |", "|---" * 6 + "|"]
    for stage in ("before", "after"):
        if stage == "after":
            train(model, tokenizer, examples["train"], options)
        for name, rows in tests.items():
            figures = evaluate(model, tokenizer, rows.take(options.tests), options)
            table.append(f"| {stage} | {name} | {figures} |")
            print(table[-1], file=sys.stderr)
    model.save_pretrained(options.output / "model")
    tokenizer.save_pretrained(options.output / "model")
    print(*table, sep="\n")


if __name__ == "__main__":
    main()
