"""JSON Resume (jsonresume.org)."""

from typing import Any

from ..common.content import Education, Job, Profile, Project
from ..common.lines import tidy, without_tags
from ..common.periods import as_month
from .skills import BASIC, skills_in


def is_resume(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("basics"), dict)


def profile_of(data: dict[str, Any]) -> Profile:
    """Without its text, which is made from the fields."""
    basics = data["basics"]
    place = basics["location"] if isinstance(basics.get("location"), dict) else {}
    code, city = _text(place, "postalCode"), _text(place, "city")
    code_first = _text(place, "countryCode") in ("DE", "AT", "CH")
    town = " ".join(filter(None, (code, city) if code_first else (city and city + ",", _text(place, "region"), code)))
    skills = [
        (name, is_basic or bool(BASIC.search(_text(group, "level") or "")))
        for group in _objects(data, "skills")
        for text in _texts(group, "keywords") or _texts(group, "name")
        for name, is_basic in skills_in(text)
    ]
    return Profile(
        name=_text(basics, "name"),
        headline=_text(basics, "label"),
        email=_text(basics, "email"),
        phone=_text(basics, "phone"),
        address=[line for line in (_text(place, "address"), town.rstrip(",")) if line],
        city=city,
        summary=_texts(basics, "summary"),
        skills=list(dict.fromkeys(name for name, _ in skills)),
        basic_skills=[name for name, is_basic in skills if is_basic],
        experience=[_job(entry) for key in ("work", "volunteer") for entry in _objects(data, key)],
        projects=[
            Project(
                name=_text(entry, "name"),
                stack=_texts(entry, "keywords"),
                impact=_text(entry, "description"),
                highlights=_texts(entry, "description") + _texts(entry, "highlights"),
            )
            for entry in _objects(data, "projects")
        ],
        education=[
            Education(
                degree=", ".join(_texts(entry, "studyType") + _texts(entry, "area")) or None,
                institution=_text(entry, "institution"),
                period=" – ".join(_texts(entry, "startDate") + _texts(entry, "endDate")) or None,
                end=_month(entry, "endDate"),
                ongoing=bool(entry.get("startDate") and not entry.get("endDate")),
                details=_texts(entry, "courses"),
            )
            for entry in _objects(data, "education")
        ],
        languages=[
            ": ".join(_texts(entry, "language") + _texts(entry, "fluency")) for entry in _objects(data, "languages")
        ],
        certificates=[name for entry in _objects(data, "certificates") for name in _texts(entry, "name")],
    )


def _job(entry: dict[str, Any]) -> Job:
    start, end = _month(entry, "startDate"), _month(entry, "endDate")
    return Job(
        company=_text(entry, "name") or _text(entry, "company") or _text(entry, "organization"),
        role=_text(entry, "position"),
        period=f"{start} – {end or 'present'}" if start else None,
        start=start,
        end=end,
        current=bool(start and not end),
        highlights=_texts(entry, "highlights") + _texts(entry, "summary"),
    )


def _month(entry: dict[str, Any], key: str) -> str | None:
    return as_month(_text(entry, key) or "")


def _objects(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = data.get(key)
    return [entry for entry in value if isinstance(entry, dict)][:200] if isinstance(value, list) else []


def _texts(entry: dict[str, Any], key: str) -> list[str]:
    value = entry.get(key)
    values = (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str | int))
    return [
        text for each in values if (text := tidy(without_tags(str(each).encode("utf-8", "replace").decode()))[:3000])
    ]


def _text(entry: dict[str, Any], key: str) -> str | None:
    return next(iter(_texts(entry, key)), None)
