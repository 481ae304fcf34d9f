# From the repository's root:
#   docker build -f deploy/Dockerfile -t glyphsmith:0.2.0 .
#   docker build -f deploy/Dockerfile -t glyphsmith:0.2.0-gpu --build-arg TORCH_INDEX=https://pypi.org/simple .
FROM python:3.11-slim-bookworm AS build
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/venv && pip install --index-url "$TORCH_INDEX" "torch==2.13.*"
COPY . /source
RUN pip install "/source[serve,train]"

FROM python:3.11-slim-bookworm
# KubeRay's own probes call wget, and tini reaps the workers that Ray leaves behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home glyphsmith \
    && install --directory --owner glyphsmith /data \
    # Without this file, Ray's head probes cloud metadata addresses.
    && echo '{}' > /home/glyphsmith/ray_bootstrap_config.yaml \
    # KubeRay starts Ray from a login shell, which resets PATH.
    && echo 'export PATH=/opt/venv/bin:$PATH' > /etc/profile.d/glyphsmith.sh
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH \
    HOME=/home/glyphsmith \
    NUMBA_CACHE_DIR=/tmp/numba \
    XDG_CACHE_HOME=/tmp/cache \
    AWS_EC2_METADATA_DISABLED=true \
    RAY_GRAFANA_HOST=DISABLED \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled:// \
    RAY_SERVE_GRPC_MAX_MESSAGE_SIZE=8388608
USER 10001
WORKDIR /data
EXPOSE 50051
ENTRYPOINT ["tini", "--", "glyphsmith"]
CMD ["serve", "--host", "0.0.0.0", "--store", "/data/store", "--logs", "/data/logs"]
