"""Prints docs/examples.md; `make examples` rewrites it. Usage: write_examples.py FARM"""

import json
import subprocess
import sys

HEADING = """\
# Examples

The first medium-sized kernel of each category, unedited, under its description.
`make examples` rewrites this page.
"""


def output_of(farm, *arguments):
    return subprocess.run([farm, *arguments], check=True, capture_output=True, text=True).stdout


def section(farm, category):
    command = ["sample", "-c", category, "--size", "medium"]
    description = json.loads(output_of(farm, *command, "--json"))["metadata"]["description"]
    source = output_of(farm, *command, "--source")
    return (
        f"\n## {category}\n\n{description}\n\n"
        f"`farm {' '.join(command)} --source`\n\n```python\n{source}```\n"
    )


def page(farm):
    categories = [line.split()[0] for line in output_of(farm, "categories").splitlines()]
    return HEADING + "".join(section(farm, category) for category in categories)


if __name__ == "__main__":
    print(page(sys.argv[1]), end="")
