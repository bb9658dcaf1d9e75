"""farm analyze gives the figures that Python works out, and a page in which text stays text."""

import ast
import json
import statistics
from collections import Counter
from html.parser import HTMLParser

import pytest

from support.pairs import bare_pair, write_lines


def analyze(farm, path, *options):
    return json.loads(farm("analyze", path, "--json", *options).stdout)


def count_lines(text):
    return sum(bool(line.strip()) for line in text.split("\n"))


def test_lengths_and_balance_are_those_that_python_finds(farm, dataset, records):
    analysis = analyze(farm, dataset)
    assert analysis == json.loads((dataset / "analysis.json").read_text())
    keys = {"python": "python_source", "cuda": "cuda_forward", "cpp": "cpp_forward"}
    for language, key in keys.items():
        for unit, measure in {"lines": count_lines, "chars": len}.items():
            values = sorted(measure(record[key]) for record in records)
            assert analysis[f"{language}_{unit}"] == {
                "min": values[0],
                "max": values[-1],
                "avg": pytest.approx(statistics.mean(values)),
                "median": statistics.median_high(values),
            }
            assert analysis["percentiles"][f"{language}_{unit}"]["p90"] == values[81]
    categories = Counter(record["metadata"]["category"] for record in records)
    deviation = statistics.pstdev(categories.values())
    assert analysis["categories"] == categories
    assert analysis["category_balance"]["std_dev"] == pytest.approx(deviation)
    assert analysis["balance_score"] == pytest.approx(1 - deviation * len(categories) / 90)
    assert analysis["distinct_shapes"] == len({record["metadata"]["shape"] for record in records})


def test_features_are_those_that_pythons_parser_finds(farm, dataset, records):
    kinds = {
        "if": ast.If,
        "for": ast.For,
        "while": ast.While,
        "break_continue": (ast.Break, ast.Continue),
        "and_or": ast.BoolOp,
        "ternary": ast.IfExp,
        "augmented": ast.AugAssign,
        "bit_ops": (ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift),
        "struct": ast.ClassDef,
    }
    trees = [list(ast.walk(ast.parse(record["python_source"]))) for record in records]
    features = analyze(farm, dataset)["features"]
    for name, kind in kinds.items():
        assert features[name] == sum(any(isinstance(n, kind) for n in tree) for tree in trees), name


SOURCE = '''\
GAIN = 2.0

@wp.kernel
def minimal(a: wp.array(dtype=float), b: wp.array2d(dtype=float)):
    """A sin + a cos, in words only."""
    i, j = wp.tid()
    if i > 9:
        return
    elif j > 9:
        a[i] += -1.0  # for abs(x) * 2
    wp.atomic_min(a, 0, min(b[i, j] * GAIN, wp.sin(a[j])))
'''


def test_operations_are_counted_in_code_and_not_in_words(farm, tmp_path):
    pair = bare_pair(SOURCE, "wp::atomic_min(wp::vec_t<3>)")
    analysis = analyze(farm, write_lines(tmp_path / "one.jsonl", [pair]))
    assert analysis["operations"] == {"min": 2, " + ": 1, " * ": 1, "if": 1, "sin": 1}
    assert analysis["builtins"] == {"tid": 1, "atomic_min": 1, "sin": 1}
    assert (analysis["operation_count"]["max"], analysis["statement_count"]["max"]) == (6, 7)
    assert +Counter(analysis["patterns"]) == {"atomics": 1, "vectors": 1}
    assert set(+Counter(analysis["features"])) == {
        *("if", "early_return", "augmented", "unpacking", "multi_index", "constant", "docstring")
    }
    assert analysis["cpp_lines"] is None
    assert list(tmp_path.iterdir()) == [tmp_path / "one.jsonl"]


def test_shapes_ignore_names_and_numbers_and_bad_sources_are_counted(farm, tmp_path):
    sources = ["a = b + 1\n", "x = y + 2  # same\n", "a = b - 1\n", "a = (\n"]
    analysis = analyze(farm, write_lines(tmp_path / "pairs.jsonl", map(bare_pair, sources)))
    assert (analysis["total_pairs"], analysis["distinct_shapes"]) == (4, 2)
    assert analysis["unparsed_sources"] == 1


def test_reports_do_not_depend_on_the_workers(farm, dataset):
    def reports(workers):
        farm("analyze", dataset, "-w", workers)
        return [(dataset / name).read_bytes() for name in ("analysis.json", "report.html")]

    assert reports(1) == reports(4)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_shows_a_pair_of_each_category(farm, dataset, records):
    farm("analyze", dataset)
    page = Page(dataset / "report.html")
    assert not page.attributes & {"src", "href"} and "script" not in page.tags
    shown = [
        record["metadata"]["category"]
        for record in records
        if record["python_source"] in page.text and record["cuda_forward"] in page.text
    ]
    assert sorted(shown) == sorted({record["metadata"]["category"] for record in records})


def test_text_from_records_stays_text_in_the_page(farm, tmp_path):
    def page_of(name, text):
        pair = bare_pair(text, text, kernel_name=text, category=text, description=text)
        path = write_lines(tmp_path / f"{name}.jsonl", [pair])
        farm("analyze", path, "--html", tmp_path / f"{name}.html")
        return Page(tmp_path / f"{name}.html")

    markup = "\"'></pre><img src=x>&lt;"
    marked, plain = page_of("<u>", markup), page_of("plain", "(")
    assert (marked.tags, marked.attributes) == (plain.tags, plain.attributes)
    assert marked.text.count(markup) == 6
