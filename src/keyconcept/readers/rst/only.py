"""The conditions of Sphinx's `only` directive, such as `html and not draft`."""

import ast

_BUILDS = [{name, f"format_{name}", f"builder_{name}"} for name in ("html", "latex")]
_LONGEST = 200


def is_published(condition: str) -> bool:
    """Whether it holds for the web pages or the PDF, when the author sets no tag such as `solutions`."""
    try:
        expression = ast.parse(condition.strip()[:_LONGEST].replace("-", "_"), mode="eval").body
    except SyntaxError:
        return False
    return any(_holds(expression, tags) for tags in _BUILDS)


def _holds(expression: ast.expr, tags: set[str]) -> bool:
    match expression:
        case ast.BoolOp(op, values):
            return (all if isinstance(op, ast.And) else any)(_holds(value, tags) for value in values)
        case ast.UnaryOp(ast.Not(), operand):
            return not _holds(operand, tags)
    return isinstance(expression, ast.Name) and expression.id in tags
