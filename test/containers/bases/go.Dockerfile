# Stands in for the published Go image. See make.sh.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends git
COPY root /usr/local/go
COPY modules /go/pkg/mod
ENV PATH=/usr/local/go/bin:$PATH GOPATH=/go GOPROXY=off GOTOOLCHAIN=local
