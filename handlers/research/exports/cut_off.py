"""Whether an export ends, or was joined to another, in the middle. A download that broke off looks whole otherwise."""

import re


def ris(text: str) -> bool:
    """Some programs write no ER at all."""
    tags = re.findall(r"(?m)^[ \t]*(TY|ER)(?:[ \t]{1,2}-|[ \t]*$)", text)
    is_unclosed = tags.count("TY") > tags.count("ER") and ("ER" in tags or len(tags) == 1)
    return is_unclosed or bool(re.search(r"\nTY?[ \t]*\Z", text))


def web_of_science(text: str) -> bool:
    """One that opens with FN ends with EF."""
    tags = re.findall(r"(?m)^(FN|PT|ER|EF)(?: |\r?$)", text)
    return tags.count("PT") > tags.count("ER") or ("FN" in tags and tags[-1] != "EF")


def nbib(text: str) -> bool:
    """PubMed closes an article's record with SO. A book's has none."""
    *whole, last = re.split(r"(?m)^PMID-", text)[1:]
    return any("\nSO  -" in record for record in whole) and not re.search(r"\n(?:SO  |BTI )-", last)


def bibtex(text: str) -> bool:
    last = re.split(r"(?m)^[ \t]*@", text)[-1]
    return len(re.findall(r"(?<!\\){", last)) > len(re.findall(r"(?<!\\)}", last))


def table(text: str) -> bool:
    """Within a quoted cell. Tab-delimited exports quote none."""
    return text.count('"') % 2 == 1 and not text.endswith("\n") and "\t" not in text.partition("\n")[0]


def without_cut_doi(text: str) -> str:
    """A DOI that lacks its end may be another paper's."""
    return re.sub(r"\b10\.\d{4,9}/[^\s\"{},;]*\Z", "", text)
