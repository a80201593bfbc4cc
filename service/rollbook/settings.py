"""Settings, from `ROLLBOOK_…` environment variables or the command line."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROLLBOOK_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    database_url: SecretStr | None = None
    admin_token: SecretStr | None = None
    data_dir: Path | None = None
    postgres_bin: Path | None = None
    workers: int = Field(1, ge=1, le=64)
    shutdown_seconds: int = Field(10, ge=1)

    access_log: bool = False
    slow_seconds: float = Field(1, gt=0)

    heartbeat_seconds: float = Field(15, gt=0)
    poll_seconds: float = Field(1, gt=0)

    max_waiting_commands: int = Field(1000, ge=1)
    max_sockets: int = Field(15_000, ge=1)
    max_session_sockets: int = Field(2000, ge=1)
    requests_per_second: float = Field(1000, ge=0)
    burst_seconds: float = Field(20, gt=0)
