"""What `pip install` builds with: maturin, after the engine that `publish` needs, if Rust can build that."""

import gzip
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin

TARGET = "wasm32-unknown-unknown"
# As in `build-page`, which needs Bash.
ENGINE_COMMAND = [
    *("cargo", "rustc", "--locked", "--package", "houserules", "--lib", "--crate-type", "cdylib"),
    *("--no-default-features", "--features", "web", "--target", TARGET, "--target-dir", "target/web"),
    *("--profile", "web", "--", "-C", "link-arg=-zstack-size=16777216"),
]
MODULE = Path("target/web", TARGET, "web/houserules.wasm")
ENGINE = Path("target/page/houserules.wasm.gz")

Settings = Mapping[str, Any] | None

build_sdist = maturin.build_sdist
get_requires_for_build_editable = maturin.get_requires_for_build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
prepare_metadata_for_build_editable = maturin.prepare_metadata_for_build_editable
prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    return str(maturin.build_wheel(wheel_directory, with_engine(config_settings), metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return str(maturin.build_editable(wheel_directory, with_engine(config_settings), metadata_directory))


def with_engine(settings: Settings) -> Settings:
    """Builds the engine, and gives the settings that put it in the wheel."""
    if settings and settings.get("page") == "no":
        return settings
    if not has_target():
        print(
            f"`houserules publish` will not work: run `rustup target add {TARGET}` and install again", file=sys.stderr
        )
        return settings
    # Those flags are meant for this machine's processor and linker.
    environment = {
        name: value for name, value in os.environ.items() if not name.endswith("RUSTFLAGS") or "WASM" in name
    }
    if subprocess.run(ENGINE_COMMAND, env=environment, check=False).returncode != 0:
        sys.exit("the engine for `publish` did not build; to install without it, add `--config-settings page=no`")
    ENGINE.parent.mkdir(parents=True, exist_ok=True)
    ENGINE.write_bytes(gzip.compress(MODULE.read_bytes(), mtime=0))
    arguments = ["--features", "python,page", *maturin.get_maturin_pep517_args(settings)]
    return {**(settings or {}), "maturin.build-args": arguments}


def has_target() -> bool:
    command = [os.environ.get("RUSTC", "rustc"), "--print", "target-libdir", "--target", TARGET]
    try:
        folder = subprocess.run(command, capture_output=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return False
    return any(Path(os.fsdecode(folder)).glob("libstd-*"))
