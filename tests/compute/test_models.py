import subprocess
import sys

import pytest

from hardset.compute import models

NAME = "google-t5/t5-small"


@pytest.mark.slow
def test_a_cached_model_is_found_in_silence(hub):
    script = f"from hardset.compute.models import locate; locate({NAME!r})"
    assert "Fetching" not in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr


def test_a_pinned_commit_asks_the_hub_only_for_what_is_missing(tmp_path, write, monkeypatch):
    commit, asked = "a" * 40, []

    def hub(*arguments):
        asked.append(arguments)
        return write(f"{commit}/model.safetensors", "").parent

    monkeypatch.setattr(models, "_ask_hub", hub)
    found = models.locate("owner/model")
    assert (models.locate("owner/model", commit), len(asked)) == (found, 1)
    models.locate("owner/model")
    assert len(asked) == 2
    (found.folder / "model.safetensors").unlink()
    models.locate("owner/model", commit)
    assert len(asked) == 3
