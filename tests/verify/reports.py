"""Reads what `farm verify` prints."""

import re


def faults_by_line(report):
    found = re.findall(r"^\S*pairs\.jsonl:(\d+)(?: \(.*?\))?: (.*(?:\n  .*)*)", report, re.M)
    return {int(line): fault for line, fault in found}
