# One image for serve, worker, run and test. See docs/operations.md.
ARG GO_IMAGE=golang:1.26-trixie
ARG BASE_IMAGE=debian:trixie-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /out/feedwright ./cmd/feedwright

FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates chromium-headless-shell fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 feedwright \
 && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home feedwright \
 && install -d -o 10001 -g 10001 /data
COPY --from=build /out/feedwright /usr/local/bin/feedwright

# Only /data and /tmp are written, so the rest may be read-only.
ENV FEEDWRIGHT_HOME=/data FEEDWRIGHT_LISTEN=0.0.0.0:8420 HOME=/tmp LANG=C.UTF-8
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s CMD ["feedwright", "worker", "health"]
# tini collects the processes that a crashed browser leaves.
ENTRYPOINT ["tini", "--", "feedwright"]
CMD ["serve"]
