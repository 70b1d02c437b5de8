import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.config.settings import Settings
from dropdesk.state.models import lazy_model


@pytest.mark.parametrize("error", [DropdeskError("No network."), OSError("No network")])
def test_a_failure_stands_until_the_settings_change_or_a_retry_is_due(tmp_path, monkeypatch, error):
    def load(settings, desk):
        tries.append(settings.model.reranker)
        raise error

    tries, model = [], lazy_model.LazyModel(load, tmp_path)
    for name in "aabb":
        with pytest.raises(DropdeskError, match="No network"):
            model.get(Settings(model={"reranker": name}))
        if name == "a":
            monkeypatch.setattr(lazy_model, "RETRY_SECONDS", 0)
        model.release_idle(0)
    assert tries == ["a", "b", "b"]
