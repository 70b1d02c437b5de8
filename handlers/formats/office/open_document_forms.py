"""What OpenDocument's form controls show. The text only points at them."""

from ..common.zip_package import Element, attribute, local, number
from .runs import box


def controls(root: Element) -> dict[str, str]:
    """By id."""
    defined = (one for form in root.iter("{*}form") for one in form if attribute(one, "id"))
    return {attribute(one, "id"): _shown(one) for one in defined}


def field_mark(mark: Element) -> str:
    """The check boxes and lists of Word's forms, as LibreOffice keeps them."""
    kind = attribute(mark, "type").rpartition(".")[2]
    given = [(attribute(one, "name"), attribute(one, "value")) for one in mark]
    if kind == "FORMCHECKBOX":
        return box(("Checkbox_Checked", "true") in given)
    entries = [value for name, value in given if name == "Dropdown_ListEntry"]
    index = number(dict(given).get("Dropdown_Selected"))
    return entries[index] if index < len(entries) else ""


def _shown(control: Element) -> str:
    def state(name: str) -> str:
        return attribute(control, f"current-{name}") or attribute(control, name)

    match local(control):
        case "checkbox":
            return f"{box(state('state') == 'checked')} {attribute(control, 'label')}"
        case "radio":
            return f"{box(state('selected') == 'true')} {attribute(control, 'label')}"
        case "listbox":
            options = control.findall("{*}option")
            picked = [one for one in options if attribute(one, "current-selected") == "true"]
            picked = picked or [one for one in options if attribute(one, "selected") == "true"]
            return ", ".join(attribute(one, "label") for one in picked)
        case "fixed-text" | "frame":
            return attribute(control, "label")
        case "text" | "textarea" | "formatted-text" | "combobox" | "number" | "date" | "time":
            return state("value")
    return ""
