"""Kernel bodies that mix the language's constructs at random, for tests/compiler's surroundings.

Unlike the generator's kernels they mean nothing, and they go where people rarely do: names bound in
one branch only, references as conditions, jumps out of unrolled loops, statements over many lines.
"""

import random
import re

# {kind} is an expression of that kind, and <kind> a local that has been assigned.
# fmt: off
EXPRESSIONS = {
    "float": [
        "x", "<float>", "<float>", "HALF", "1.5", "-2.0", "wp.pi", "a[{int}]", "g[{int}, {int}]",
        "g[{int}][{int}]", "({vec})[{int}]", "v.y", "vs[{int}].z", "m[{int}, 1]", "ms[{int}][0][1]",
        "o.inner.w", "ins[{int}].w", "o.grid[i, {int}]", "outs[i][{int}].inner.dir[0]",
        "<struct>.w",
        "({float} + {float})", "({float} *\n {float})", "-{float}", "wp.sin({float})",
        "wp.max(\n{float},\n{float})", "twice({float})", "float({int})", "wp.dot({vec}, {vec})",
        "({float} if {bool} else {float})", "wp.atomic_add(a, {int}, {float})", "make({float}).w",
    ],
    "int": [
        "i", "n", "<int>", "<int>", "N", "0", "-1", "ns[{int}]", "a.shape[0]", "ins[{int}].id",
        "({int} + {int})", "({int} & {int})", "int({float})", "one()", "len(a)", "CELL[0]",
    ],
    "bool": [
        "ok", "<bool>", "YES", "False", "flags[{int}]", "o.on", "({float} < {float})",
        "({int} == {int})", "(0 < n <= i)", "({bool} and {bool})", "({bool} or\n{bool} or {bool})",
        "(not {bool})",
    ],
    "vec": [
        "v", "<vec>", "UP", "vs[{int}]", "o.points[{int}]", "<struct>.dir", "m[{int}]", "ts[i].p",
        "wp.vec3({float}, {float}, 0.0)", "({vec} * {float})", "twice({vec})", "m[:, 0]",
        "({vec} if {bool} else {vec})",
    ],
    "struct": ["<struct>", "ins[{int}]", "o.inner", "make({float})", "Inner()"],
}
TARGETS = {
    "float": [
        "a[{int}]", "g[{int}, {int}]", "g[{int}][0]", "v[{int}]", "v.x", "m[0, {int}]",
        "vs[{int}].y", "<struct>.w", "<struct>.dir.z", "ins[{int}].w", "o.inner.data[{int}]", "x",
    ],
    "int": ["ns[{int}]", "n", "ins[{int}].id", "cells[{int}].x", "c3[i][{int}, 0]"],
    "vec": ["vs[{int}]", "m[{int}]", "<struct>.dir", "t.p", "ins[i].dir", "v"],
    "struct": ["ins[{int}]", "o.inner"],
}
RANGES = ["2", "1, N", "0", "LONG", "LONG, 0, -2", "{int}", "{int}, ns[i]"]
# fmt: on
DYNAMIC_START = {"float": "float({float})", "int": "int({int})", "bool": "bool({bool})"}


class RandomBody:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.locals = {kind: [] for kind in EXPRESSIONS}
        self.counters = "jk"

    def text(self):
        starts = [self.define(kind) for kind in EXPRESSIONS]
        return "\n".join([*starts, *self.block(depth=0, in_loop=False)])

    def fill(self, template, depth=0):
        def replace(match):
            if match[2]:
                return self.random.choice(self.locals[match[2]])
            choices = [
                choice
                for choice in EXPRESSIONS[match[1]]
                if (depth < 2 or "{" not in choice)
                and all(self.locals[kind] for kind in re.findall(r"<(\w+)>", choice))
            ]
            return self.fill(self.random.choice(choices or ["Inner()"]), depth + 1)

        return re.sub(r"\{(\w+)\}|<(\w+)>", replace, template)

    def define(self, kind):
        value = self.fill(DYNAMIC_START.get(kind, f"{{{kind}}}"))
        self.locals[kind].append(f"{kind}{self.random.randrange(3)}")
        return f"{self.locals[kind][-1]} = {value}"

    def block(self, depth, in_loop):
        count = self.random.randint(1, 5 - depth)
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def nested(self, head, depth, in_loop):
        known = {kind: list(names) for kind, names in self.locals.items()}
        lines = [self.fill(head), *("    " + line for line in self.block(depth + 1, in_loop))]
        self.locals = known
        return lines

    def statement(self, depth, in_loop):
        chance = self.random.random()
        if depth == 3 or chance < 0.6:
            return [self.simple(in_loop and depth > 0)]
        if chance < 0.8:
            heads = ["if {bool}:", "elif {bool}:", "else:"]
            heads = self.random.choice([heads[:1], heads[::2], heads])
            return [line for head in heads for line in self.nested(head, depth, in_loop)]
        if chance < 0.86:
            return self.nested("while {bool}:", depth, True)
        counter, bounds = self.random.choice(self.counters), self.random.choice(RANGES)
        head, *body = self.nested(f"for {counter} in range({bounds}):", depth, True)
        return [head, f"    x += a[{counter}]", *body]

    def simple(self, in_loop):
        kind = self.random.choice(list(TARGETS))
        target = self.random.choice([*TARGETS[kind], f"<{kind}>", f"<{kind}>"])
        chance = self.random.random()
        if chance < 0.15:
            return self.random.choice(["break", "continue", "continue"] * in_loop + ["return"])
        if chance < 0.35:
            return self.define(self.random.choice(list(EXPRESSIONS)))
        if chance < 0.4:
            return self.fill("<float>, <int> = split({float}, shift={int})")
        operators = {"float": ["+", "-"], "int": ["+", "|", "*"], "vec": ["+"], "struct": []}[kind]
        return self.fill(f"{target} {self.random.choice(['', '', *operators])}= {{{kind}}}")
