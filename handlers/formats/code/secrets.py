"""Keep passwords, keys and tokens out of the index, from where they would reach answers and language models."""

import re

from ....config.errors import ErrorType
from ...core.errors import FileFault

MASK = "[secret]"

_SECRET_FILE = re.compile(r"(?:.*[._-])?(?:secrets?|local_settings|wp-config)\.(?:.*\.)?\w+")
_SECRET_DATA = re.compile(
    r"(?<![a-z])(?:secrets?|credentials?|creds|passwords?|passwd|passw(?:o|oe|ö)rte?r?|zugangsdaten|tokens?|auth|oauth2?"
    r"|logins|cookies?|keys?(?=\.)|(?:api|access|private)[._ -]?keys?|key(?:file|store|ring|chain|pair)|jwks?|env|vault"
    r"|wallet|service[._ -]?account|adminsdk|kubeconfig|rclone|wpa_supplicant|recovery[._ -]?codes|postman_environment"
    r"|bitwarden|1password|lastpass|keepass\w*|dashlane|enpass|protonpass|aegis|2fas|andotp)(?![a-z])"
)

# The end of a name that holds a secret: `DB_PASSWORD`, `clientSecret`, but not `password_length` or `max_tokens`.
_NAME = (
    r"(?:pass(?:word|wort|wd|phrase|code)|kennwort|secret|token|credentials?|authorization|cookie|mnemonic"
    r"|(?:api|access|account|app|auth|client|encryption|licen[cs]e|master|preshared|private|secret|signing)[_. -]?key"
    r"|(?<![a-z])(?:pass|pwd?|psk|pin|auth|totp|dsn)|(?-i:(?<=[a-z])(?:Pass|Pwd)|_KEY))"
    r"(?:[_-]?(?:base(?:64)?|data|hash|value|\d{1,2}))?"
)
_QUOTED = r"""(?:"(?P<double>(?:[^"\\\n]|\\.)+)"|'(?P<single>[^'\n]+)')"""
_ASSIGNED = rf"""{_NAME}\\?["']?\]?[ \t]*(?::[ \t]*\w+[ \t]*=|=>|:=|[:=])[ \t]*"""
_ANYWHERE = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<key>(?:[\w\s+/=\\\"',:#.]|-(?!----)){20,})",
        # Tokens whose issuers mark them: AWS, GitHub, GitLab, Slack, Stripe, OpenAI, Google and others; and JWTs.
        r"(?<![\w-])(?P<token>(?:AKIA|ASIA)[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
        r"|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|sk-|AIza|ya29\.|GOCSPX-|hf_|npm_"
        r"|pypi-|SG\.|AGE-SECRET-KEY-)(?=[\w.-]{0,80}[A-Z\d])[\w.-]{20,})",
        r"://[^\s/:@\"']{0,100}:(?P<password>[^\s/\"']{1,200})@",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<hook>[\w/-]+)",
        r"\b(?:Bearer|Basic) (?P<token>(?=[\w.~+/-]{0,80}[\d=])[\w.~+/=-]{12,})",
        rf"(?i){_ASSIGNED}[rbu@]?(?!.(?:\)[\s;.,)]|,? )){_QUOTED}",  # not where a prompt, "Password: ", ends
        rf'(?i){_NAME}\\": ?\\"(?P<in_a_string>[^"\\\n]+)',
        rf"""(?i){_NAME}["'](?:,[ \t]*(?:"value":)?|\s+value[=:])[ \t]*{_QUOTED}(?=\s*(?:[)}}>]|/>))""",
        rf"(?i){_NAME}(?: [^<>\n]{{0,100}})?>(?:<!\[CDATA\[)?(?P<element>[^<>\n]+)(?:\]\]>)?</",
        rf"(?i)(?:identified by|password) {_QUOTED}",
        # In a shell script, a command line, a URL or a connection string.
        rf"(?i:{_NAME})(?<![ (]token)=(?P<bare>[^\s\"'&;,()\[\]{{}}$<]+)(?=[\s\"'&;]|\Z)",
        r"--(?:password|token|api-key|secret)[ =](?P<flag>[^\s\"'$<-]\S*)",
    )
]
# In code, what follows a name without quotation marks is an expression. In data it is the value.
_IN_DATA = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"^(?P<_indent>[ \t]*+)[\w.-]{{0,80}}{_NAME}:[ \t]*[|>][-+]?\n(?P<block>(?:(?P=_indent)[ \t]+\S.*\n?)+)",
        rf"{_NAME}[\"']?,?\n[ \t]*\"?value\"?:[ \t]*(?P<pair>\S.*)",
        rf"{_NAME}[ \t]*[:=][ \t]*(?P<bare>(?![\s\"'{{\[]|[|>][-+]?$)[^\n]+)",
        rf'{_NAME}":[ \t]*(?P<number>\d+)',
        r"^[ \t]*\w{0,20}(?:password|passwd|requirepass|secret)[ \t]+(?P<after_space>[^\s:=]\S*)$",
        rf"""{_NAME}s?["']?[ \t]*[:=][ \t]*\[(?P<list>\s*["'][^\]]{{1,5000}})\]""",
        # A long random string under the plain name "key".
        r"""keys?["']?[ \t]*[:=][ \t]*["']?(?P<key>(?=[\w+/-]{0,80}\d)[A-Za-z\d+/=]{24,})""",
    )
]
_KUBERNETES_SECRET = re.compile(r"(?m)^[ \t-]*kind: *Secret\b")
_KUBERNETES_DATA = re.compile(r"(?m)^(?P<_indent> *)(?:data|stringData):\n(?P<block>(?:(?P=_indent) +\S.*\n?)+)")
_NO_SECRET = re.compile(
    r"(?i)(?:\d{1,3}|true|false|yes|no|on|off|null|none|nil|~"
    r"|\*+|\$\{?\{? ?[\w. ]+\}?\}?|\{\{.*\}\}|\{\w*\}|<[\w -]+>|%s),?\s*"
)


def is_named_as_secret(name: str, is_data: bool) -> bool:
    """A program's `token.py` or `auth.go` is about secrets; a `token.json` holds one."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).lower()
    return bool(_SECRET_FILE.fullmatch(name) or (is_data and _SECRET_DATA.search(name)))


def refusal() -> FileFault:
    advice = "Remove it. If it holds none and you want it found, save it as .txt."
    return FileFault(ErrorType.UNSUPPORTED, "looks like a file of passwords or keys, which dropdesk leaves out", advice)


def mask(text: str, is_data: bool) -> tuple[str, int]:
    """The text with `MASK` for each secret and with its lines where they were, and how many secrets there were."""
    before = text.count(MASK)
    if is_data and _KUBERNETES_SECRET.search(text):
        text = _KUBERNETES_DATA.sub(_masked, text)
    for pattern in (*_ANYWHERE, *(_IN_DATA if is_data else ())):
        text = pattern.sub(_masked, text)
    return text, text.count(MASK) - before


def warnings(count: int) -> list[str]:
    return [f"What looks like a password, key or token is shown as {MASK}, and cannot be found."] if count else []


def _masked(found: re.Match[str]) -> str:
    group = found.lastgroup or 0
    value, (start, end) = found[group], found.span(group)
    if MASK in value or _NO_SECRET.fullmatch(value):
        return found[0]
    indent = value[: len(value) - len(value.lstrip(" \t"))]
    before, after = found.string[found.start() : start], found.string[end : found.end()]
    return before + indent + MASK + "\n" * value.count("\n") + after
