"""JSON Resume (jsonresume.org)."""

from typing import Any

from ..common.content import Education, Job, Profile, Project
from ..common.lines import tidy, without_tags
from ..common.periods import as_month
from ..vocabulary.words import joined, sentences_in
from .skills import is_basic, skills_in


def is_resume(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("basics"), dict)


def profile_of(data: dict[str, Any]) -> Profile:
    basics = data["basics"]
    place = basics["location"] if isinstance(basics.get("location"), dict) else {}
    code, city = _text(place, "postalCode"), _text(place, "city")
    code_first = _text(place, "countryCode") in ("DE", "AT", "CH")
    town = joined(" ", code, city) if code_first else joined(" ", city and f"{city},", _text(place, "region"), code)
    skills = [
        (name, is_slight or is_basic(_text(group, "level") or ""))
        for group in _objects(data, "skills")
        for text in _texts(group, "keywords") or _texts(group, "name")
        for name, is_slight in skills_in(text)
    ]
    profile = Profile(
        name=_text(basics, "name"),
        headline=_text(basics, "label"),
        email=_text(basics, "email"),
        phone=_text(basics, "phone"),
        address=[line for line in (_text(place, "address"), town.rstrip(",")) if line],
        city=city,
        summary=[sentence for text in _texts(basics, "summary") for sentence in sentences_in(text)],
        skills=list(dict.fromkeys(name for name, _ in skills)),
        basic_skills=[name for name, is_slight in skills if is_slight],
        experience=[_job(entry) for key in ("work", "volunteer") for entry in _objects(data, key)],
        projects=list(map(_project, _objects(data, "projects"))),
        education=list(map(_school, _objects(data, "education"))),
        languages=[": ".join(_texts(entry, "language", "fluency")) for entry in _objects(data, "languages")],
        certificates=[name for entry in _objects(data, "certificates") for name in _texts(entry, "name")],
    )
    profile.raw_text = profile.as_text()
    return profile


def _project(entry: dict[str, Any]) -> Project:
    name, impact, stack = _text(entry, "name"), _text(entry, "description"), _texts(entry, "keywords")
    return Project(name=name, stack=stack, impact=impact, highlights=_texts(entry, "description", "highlights"))


def _school(entry: dict[str, Any]) -> Education:
    return Education(
        degree=", ".join(_texts(entry, "studyType", "area")) or None,
        institution=_text(entry, "institution"),
        period=" – ".join(_texts(entry, "startDate", "endDate")) or None,
        end=_text(entry, "endDate"),
        ongoing=bool(entry.get("startDate") and not entry.get("endDate")),
        details=_texts(entry, "courses"),
    )


def _job(entry: dict[str, Any]) -> Job:
    start, end = (as_month(_text(entry, key) or "") for key in ("startDate", "endDate"))
    return Job(
        company=_text(entry, "name", "company", "organization"),
        role=_text(entry, "position"),
        period=f"{start} – {end or 'present'}" if start else None,
        start=start,
        end=end,
        current=bool(start and not end),
        highlights=_texts(entry, "highlights", "summary"),
    )


def _objects(data: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = data.get(key)
    return [entry for entry in value if isinstance(entry, dict)][:200] if isinstance(value, list) else []


def _texts(entry: dict[str, Any], *keys: str) -> list[str]:
    values = (each for value in map(entry.get, keys) for each in (value if isinstance(value, list) else [value]))
    texts = (str(each).encode("utf-8", "replace").decode() for each in values if isinstance(each, str | int))
    return [text for each in texts if (text := tidy(without_tags(each))[:3000])]


def _text(entry: dict[str, Any], *keys: str) -> str | None:
    return next(iter(_texts(entry, *keys)), None)
