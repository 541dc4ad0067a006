"""Prints Python's result for each expression in a file, one a line, for python_test.cpp.

The expressions run as they are, but for the documented differences: integers have 64 bits,
there are no complex numbers, and tuples and ranges are lists of limited length.
"""

import ast
import functools
import math
import struct
import sys
import warnings


def checked(value):
    if isinstance(value, complex) or (isinstance(value, int) and not -(2**63) <= value < 2**63):
        raise OverflowError
    return value


def growing(operation):
    """Spares Python from building an integer of many gigabytes, which checked() would refuse."""

    def apply(left, right):
        if isinstance(left, int) and isinstance(right, int) and right > 200:
            right = 200 + right % 2
        return operation(left, right)

    return apply


def listed_range(*bounds):
    if len(range(*bounds)) > 100_000:
        raise OverflowError
    return list(range(*bounds))


def multiply(left, right):
    for items, times in (left, right), (right, left):
        if isinstance(items, list) and isinstance(times, int) and len(items) * times > 100_000:
            raise OverflowError
    return left * right


def call(name, *arguments):
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Narrow(ast.NodeTransformer):
    def visit_Tuple(self, node):
        return ast.List(self.generic_visit(node).elts, ast.Load())

    def visit_BinOp(self, node):
        self.generic_visit(node)
        name = {ast.Pow: "power", ast.LShift: "shift", ast.Mult: "multiply"}.get(type(node.op))
        return call("checked", call(name, node.left, node.right) if name else node)

    def visit_Call(self, node):
        return call("checked", self.generic_visit(node))

    visit_UnaryOp = visit_Call


NAMES = {
    "n": 1024,
    "m": -7,
    "x": 0.3,
    "checked": checked,
    "power": growing(pow),
    "shift": growing(lambda a, b: a << b),
    "multiply": multiply,
    "range": listed_range,
    "ceil": math.ceil,
    "floor": math.floor,
    "sqrt": math.sqrt,
    "log2": math.log2,
    # From 3.12 on, Python's own sum() compensates for rounding.
    "sum": lambda items: functools.reduce(lambda a, b: checked(a + b), items, 0),
}


def show(value):
    if isinstance(value, list):
        return "[" + "".join(show(item) + ";" for item in value) + "]"
    if isinstance(value, float):
        return "nan" if math.isnan(value) else "float " + struct.pack(">d", value).hex()
    return repr(value)


def result_of(text):
    try:
        tree = ast.fix_missing_locations(Narrow().visit(ast.parse(text, mode="eval")))
        return show(eval(compile(tree, "expression", "eval"), dict(NAMES)))
    except (ArithmeticError, IndexError, SyntaxError, TypeError, ValueError):
        return "error"


warnings.simplefilter("ignore")
with open(sys.argv[1], encoding="utf-8") as lines:
    for line in lines:
        print(result_of(line.strip()))
