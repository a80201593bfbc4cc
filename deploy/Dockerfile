# From the repository's root: docker build --file deploy/Dockerfile --tag rollbook .

FROM python:3.15-slim AS build
WORKDIR /src
COPY pyproject.toml requirements.lock README.md ./
COPY alembic alembic
COPY rules rules
COPY service service
RUN python -m venv /opt/rollbook
RUN /opt/rollbook/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.15-slim
RUN useradd --uid 10001 --user-group --create-home --home-dir /data rollbook
COPY --from=build /opt/rollbook /opt/rollbook
ENV PATH=/opt/rollbook/bin:$PATH ROLLBOOK_HOST=0.0.0.0 ROLLBOOK_PORT=8000 ROLLBOOK_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, httpx; httpx.get(f'http://127.0.0.1:{os.environ[\"ROLLBOOK_PORT\"]}/readyz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["rollbook"]
CMD ["serve"]
