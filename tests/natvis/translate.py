"""Translates a Natvis file to C++. Usage: translate.py NATVIS

Each Type becomes a function `View view(Of, const Type&)`. An element that is not known here is an error,
so that nothing in the file goes unchecked.
"""

import re
import sys
from xml.etree.ElementTree import Element, parse

WORD = re.compile(r"(?<![\w.:$])(?<!->)[A-Za-z_]\w*\b(?!::)")
KEYWORDS = {"char", "long", "nullptr", "unsigned", "void"}


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class Translator:
    """Translates the contents of one Type."""

    def __init__(self) -> None:
        self.variables: set[str] = set()

    def expression(self, source: str | None) -> str:
        """A debugger looks for a bare name among the members of the object."""
        known = KEYWORDS | self.variables
        code = WORD.sub(lambda word: word[0] if word[0] in known else f"self.{word[0]}", source or "")
        return code.replace("$T1", "int")

    def text(self, source: str | None) -> str:
        """Text in which `{expression,format}` stands for a value."""
        parts = re.split(r"\{([^,}]*)(?:,(?:d|sb))?\}", source or "")
        return "std::string{}" + "".join(
            f" + display({self.expression(part)})" if i % 2 else f' + "{part}"'
            for i, part in enumerate(parts)
        )

    def block(self, element: Element) -> str:
        return "{\n" + "\n".join(self.statement(child) for child in element) + "\n}"

    def statement(self, element: Element) -> str:
        condition = self.expression(element.get("Condition")) or "true"
        match tag(element):
            case "DisplayString":
                return f"if (out.text.empty() && ({condition})) out.text = {self.text(element.text)};"
            case "Item":
                name, value = self.text(element.get("Name")), self.expression(element.text)
                return f"if ({condition}) out.add({name}, {value});"
            case "ArrayItems":
                parts = {tag(child): self.expression(child.text) for child in element}
                return f"out.add_array({parts['ValuePointer']}, {parts['Size']});"
            case "Variable":
                start = self.expression(element.attrib["InitialValue"])
                self.variables.add(element.attrib["Name"])
                return f"auto {element.attrib['Name']} = {start};"
            case "Exec":
                return f"{self.expression(element.text)};"
            case "Loop":
                return f"while ({condition}) {self.block(element)}"
            case "If" | "Expand" | "CustomListItems":
                return f"if ({condition}) {self.block(element)}"
            case "Else":
                return f"else {self.block(element)}"
            case unknown:
                sys.exit(f"{sys.argv[0]} does not know the element {unknown}. Add it there.")


def main() -> None:
    declarations, definitions = [], []
    for element in parse(sys.argv[1]).getroot():
        head = f"View view(Of, const {element.attrib['Name'].replace('*', 'int')}& self)"
        declarations.append(f"{head};")
        definitions.append(f"{head} {{\nView out;\n{Translator().block(element)}\nreturn out;\n}}")
    print(*declarations, *definitions, sep="\n")


if __name__ == "__main__":
    main()
