"""What `pip install` does about the page's engine, with stand-ins for Rust and for maturin's own build."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import maturin
import pytest
import wheel_backend

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

CARGO = f"""echo "$@ [$RUSTFLAGS]" >> calls
mkdir -p {wheel_backend.MODULE.parent} && printf module > {wheel_backend.MODULE}"""


def stand_in(name: str, script: str) -> None:
    Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
    Path("bin", name).chmod(0o755)


@pytest.fixture(autouse=True)
def clone(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A wheel's name is what maturin was told to build it with."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    for name in ["RUSTC", "RUSTFLAGS", "PROFILE", "MATURIN_PEP517_ARGS"]:
        monkeypatch.delenv(name, raising=False)
    for hook in ["build_wheel", "build_editable"]:
        monkeypatch.setattr(maturin, hook, lambda _, settings, __: " ".join(maturin.get_maturin_pep517_args(settings)))
    for folder in ["bin", "lib"]:
        Path(folder).mkdir()
    Path("lib/libstd-1.rlib").touch()
    stand_in("rustc", "echo lib")
    stand_in("cargo", CARGO)


def test_the_engine_is_built_in_as_build_page_builds_it(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("src/hosts/web").mkdir(parents=True)
    script = shutil.copy(Path(wheel_backend.__file__).with_name("build-page"), "src/hosts/web")
    subprocess.run([script, "--engine-only"], check=True)
    shutil.rmtree("target")
    monkeypatch.setenv("RUSTFLAGS", "-C target-cpu=native")
    assert wheel_backend.build_wheel("out") == "--features python,page"
    assert gzip.decompress(wheel_backend.ENGINE.read_bytes()) == b"module"
    by_script, by_backend = Path("calls").read_text().splitlines()
    assert by_backend == by_script
    assert wheel_backend.build_editable("out", {"build-args": "--strip"}) == "--features python,page --strip"


@pytest.mark.parametrize("rustc", ["echo nowhere", "exit 1"])
def test_one_line_says_what_is_missing(rustc: str, capsys: pytest.CaptureFixture[str]) -> None:
    stand_in("rustc", rustc)
    assert wheel_backend.build_wheel("out") == ""
    [line] = capsys.readouterr().err.splitlines()
    assert "rustup target add wasm32-unknown-unknown" in line
    assert not Path("calls").exists()


def test_an_engine_that_does_not_build_can_be_left_out() -> None:
    stand_in("cargo", "exit 101")
    with pytest.raises(SystemExit, match="page=no"):
        wheel_backend.build_wheel("out")
    assert wheel_backend.build_wheel("out", {"page": "no"}) == ""
