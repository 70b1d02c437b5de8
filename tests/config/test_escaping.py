import pytest
from dropdesk.config.escaping import message_for_markdown, without_words
from dropdesk.handlers.core.problems import _message
from markdown_it import MarkdownIt

render = MarkdownIt().renderInline


@pytest.mark.parametrize(
    ("message", "html"),
    [
        (
            "Raise `limits.file_mb`, or run `dropdesk retry`.",
            "Raise <code>limits.file_mb</code>, or run <code>dropdesk retry</code>.",
        ),
        ("*a* <b> `<i>`", "*a* &lt;b&gt; <code>&lt;i&gt;</code>"),
        ("``a` <b>`` `x|y` it`s", "``a` &lt;b&gt;`` `x|y` it`s"),
    ],
)
def test_only_the_code_in_a_message_is_markup(message, html):
    assert render(message_for_markdown(message)) == html


def test_backticks_in_a_failed_files_name_stay_text():
    shown = _message("inbox/a `b` c.pdf", "a `b` c.pdf is too large. Raise `limits.file_mb`.")
    assert render(shown) == "a `b` c.pdf is too large. Raise <code>limits.file_mb</code>."


def test_a_message_that_outlasts_its_file_loses_the_files_words():
    assert without_words('The attachment "a "b".pdf" is damaged.') == 'The attachment "…" is damaged.'
    assert without_words("outbox/letters/mill-baker-0a1b2c3d/job.toml") == "outbox/letters/…-0a1b2c3d/job.toml"
    assert without_words("print:mill-baker-0a1b2c3d") == "print:…-0a1b2c3d"
