"""What a saved page states for search engines: schema.org's JobPosting, as JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ...contract.stored_documents import EmploymentType
from ...formats.common import flow
from ...formats.markup.html import parse_page
from ...text.dates import parse_date
from ...text.document import TextBuilder
from ..common.lines import Line, lines_of, lines_of_text, tidy
from ..vocabulary.words import joined

MAX_POSTINGS = 200
_SCRIPT = re.compile(r"<script\b[^<>]{0,300}ld\+json[^<>]{0,300}>(.*?)</script", re.IGNORECASE | re.DOTALL)
_SITE = re.compile(r"<meta\b(?=[^<>]{0,300}og:site_name)[^<>]{0,300}?content=[\"']([^\"'<>]{2,80})", re.IGNORECASE)
_OWN_ADDRESS = re.compile(
    r"<(?:link|meta)\b(?=[^<>]{0,600}(?:rel=[\"']?canonical|og:url))[^<>]{0,300}?(?:href"
    r"|content)=[\"']([^\"'<>]{9,600})",
    re.IGNORECASE,
)
_TYPES: dict[str, EmploymentType] = {
    "intern": "internship",
    "fulltime": "full-time",
    "vollzeit": "full-time",
    "parttime": "part-time",
    "teilzeit": "part-time",
    "contract": "contract",
    "temporary": "contract",
    "freelance": "contract",
}
_EMPTY = {"", "-", "n/a", "null", "none", "unavailable", "confidential", "unknown"}
_REQUIREMENTS = ("qualifications", "educationRequirements", "experienceRequirements")


@dataclass
class PageData:
    title: str | None = None
    company: str | None = None
    location: str | None = None
    employment_type: EmploymentType | None = None
    deadline: str | None = None
    reference: str | None = None
    pay: str | None = None
    link: str | None = None
    site: str | None = None
    """The name of the site, which may be a job board or the employer."""
    is_posting: bool = False
    description: list[Line] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    responsibilities: list[str] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)


def page_data(markup: str) -> list[PageData]:
    """One for each posting that it states. With none, one that names just the site."""
    site = tidy(found[1]) if (found := _SITE.search(markup)) else None
    jobs = (job for script in _SCRIPT.findall(markup) for job in _postings(_loaded(script)))
    distinct: dict[object, PageData] = {}
    for each in (_stated(job, site) for job in islice(jobs, MAX_POSTINGS)):
        distinct.setdefault((each.title, each.location), each)
    pages = list(distinct.values()) or [PageData(site=site)]
    if own := _OWN_ADDRESS.search(markup):
        pages[0].link = pages[0].link or html.unescape(own[1])
    return pages


def _stated(job: dict[str, Any], site: str | None) -> PageData:
    company = _text(job.get("hiringOrganization"))
    kinds = re.sub(r"[^a-z]", "", str(job.get("employmentType")).lower())
    identifier = job.get("identifier")
    reference = _text(identifier.get("value") if isinstance(identifier, dict) else identifier)
    return PageData(
        title=_text(job.get("title")) or _text(job.get("name")),
        company=company,
        location=_location(job, company),
        employment_type=next((kind for word, kind in _TYPES.items() if word in kinds), None),
        deadline=parse_date(_text(job.get("validThrough"))),
        # Boards put their own slugs and database keys here, which mean nothing to the employer.
        reference=reference if reference and re.fullmatch(r"(?=.*\d)[A-Z0-9/_.-]{3,20}", reference) else None,
        pay=_pay(job.get("baseSalary")),
        link=job["url"] if isinstance(job.get("url"), str) else None,
        site=site,
        is_posting=True,
        description=_lines(job.get("description")),
        requirements=[item for key in _REQUIREMENTS for item in _items(job.get(key)) if item.count(" ") > 1],
        responsibilities=_items(job.get("responsibilities")),
        skills=[skill for item in _items(job.get("skills")) for skill in item.split(", ") if len(skill) < 40],
    )


def _loaded(script: str) -> Any:
    script = script.strip().removeprefix("<!--").removesuffix("-->").strip().rstrip(";")
    mended = re.sub(r",(\s*[}\]])", r"\1", re.sub(r'\\(["\\/bfnrtu])|\\', lambda m: m[0] if m[1] else "", script))
    for attempt in (script, mended):
        try:
            return json.loads(attempt, strict=False)
        except (ValueError, RecursionError):
            continue
    return None


def _postings(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "JobPosting" in str(value.get("@type")):
        yield value
    elif depth < 4 and isinstance(value, dict | list):
        # Not `itemListElement`: a list of other jobs is not what the page is about.
        inner = value if isinstance(value, list) else [value.get("@graph"), value.get("mainEntity")]
        for each in inner:
            yield from _postings(each, depth + 1)


def _text(value: Any) -> str | None:
    if isinstance(value, list):
        return _text(value[0]) if value else None
    if isinstance(value, dict):
        return _text(value.get("name"))
    text = tidy(html.unescape(str(value)).encode("utf-8", "replace").decode())[:300]
    return None if text.lower() in _EMPTY else text


def _pay(salary: Any) -> str | None:
    if not isinstance(salary, dict):
        return _text(salary)
    value = salary["value"] if isinstance(salary.get("value"), dict) else salary
    given = (_text(value.get(key)) for key in ("minValue", "maxValue", "value"))
    amounts = dict.fromkeys(amount for amount in given if amount and amount.strip("0."))
    unit = _text(value.get("unitText"))
    return (
        joined(" ", "–".join(amounts), _text(salary.get("currency")), unit and f"per {unit.lower()}")
        if amounts
        else None
    )


def _location(job: dict[str, Any], company: str | None) -> str | None:
    places = job.get("jobLocation")
    names: list[str] = []
    for place in places if isinstance(places, list) else [places]:
        address = place.get("address") if isinstance(place, dict) else place
        if isinstance(address, dict):
            town, region = _text(address.get("addressLocality")), _text(address.get("addressRegion"))
            parts = [town, region] if town and region and region not in town else [town or region]
            name = ", ".join(part for part in parts if part and not part.isdigit())
        else:
            name = _text(address)
        name = name or _text(place)
        if name and name != company and name not in names:
            names.append(name)
    listed = "; ".join(names[:8])
    if "TELECOMMUTE" in str(job.get("jobLocationType")).upper() and listed and "remote" not in listed.lower():
        return f"{listed} (remote)"
    return listed or None


def _lines(value: Any) -> list[Line]:
    if not isinstance(value, str):
        return []
    value = value.encode("utf-8", "replace").decode().replace("\\n", "\n")
    for _ in range(2):
        value = html.unescape(value) if "&lt;" in value or "&amp;lt;" in value else value
    if not re.search(r"<(?:p|br|li|div|h\d)\b", value, re.IGNORECASE):
        return lines_of_text(value.replace("\n", "\n\n"))
    builder = TextBuilder()
    flow.add_by_section(builder, parse_page(value.encode(), "utf-8").pieces)
    return lines_of(builder.document("html"))


def _items(value: Any) -> list[str]:
    if isinstance(value, list):
        return [item for each in value if not isinstance(each, list) for item in _items(each)]
    if isinstance(value, dict):
        value = value.get("description") or value.get("name")
    # Lists that were flattened often keep a no-break space where an item ended.
    value = re.sub(r"(?:&nbsp;|\xa0)(?=[A-Z0-9])", "<br>", value) if isinstance(value, str) else None
    return [line.text for line in _lines(value)]
