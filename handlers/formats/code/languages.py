"""The names of source files, which Pygments knows for each language, and those of data files and logs."""

import re

from pygments.lexers import get_all_lexers

# Not all that Pygments knows: the rarer languages claim endings, such as .pro and .db, that mostly mean other things.
_LANGUAGES = {
    *("ada", "awk", "bash", "batch", "c", "clojure", "cmake", "cobol", "common-lisp", "cpp", "csharp", "css", "cuda"),
    *("cython", "dart", "delphi", "docker", "elixir", "elm", "emacs-lisp", "erlang", "fish", "fortran", "fortranfixed"),
    *("fsharp", "go", "graphql", "groovy", "haskell", "java", "javascript", "jsx", "julia", "kotlin", "less", "lua"),
    *("make", "matlab", "nim", "nix", "objective-c++", "ocaml", "perl", "php", "powershell", "protobuf", "python"),
    *("racket", "ruby", "rust", "sas", "sass", "scala", "scheme", "scss", "solidity", "splus", "sql", "stata"),
    *("swift", "tcl", "terraform", "tsx", "typescript", "vb.net", "verilog", "vhdl", "vim", "vue", "zig"),
}
_PATTERNS = {
    pattern.lower()
    for _, aliases, patterns, _ in get_all_lexers(plugins=False)
    if not _LANGUAGES.isdisjoint(aliases)
    for pattern in patterns
}
CODE_ENDINGS = " ".join(sorted(pattern[1:] for pattern in _PATTERNS if re.fullmatch(r"\*\.[\w+]+", pattern)))
CODE_NAMES = {pattern for pattern in _PATTERNS if pattern.isalpha()}
"""Such as `makefile`."""
JSON_ENDINGS = ".json .jsonc .json5 .jsonl .ndjson"
DATA_ENDINGS = f"{JSON_ENDINGS} .yaml .yml .toml .xml .ini .cfg .conf .properties"
LOG_ENDINGS = (".log", ".jsonl", ".ndjson")
"""Of the files that grow by one entry a line."""
