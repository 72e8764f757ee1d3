# Build from the repository's root:
#
#   docker build -f engine-image/Dockerfile -t meerkat .                      every role, and `meerkat play`
#   docker build -f engine-image/Dockerfile --target slim -t meerkat:slim .   every role but the renderer
#
# ffmpeg more than doubles the size, and only the renderer needs it.

# Debian 12, whose freeciv-server is the 3.0 series that meerkat requires.
ARG BASE_IMAGE=node:26-bookworm-slim

FROM $BASE_IMAGE AS build
# For a network whose proxy has its own certificate authority.
ARG NODE_EXTRA_CA_CERTS
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY . .
# The bundle holds its libraries' code. Their manifests and licences go with it, for scanners and `npm ls` to read.
RUN node bin/build.js \
 && npm prune --omit=dev --ignore-scripts --offline --no-audit --no-fund \
 && mkdir -p /opt/meerkat/node_modules \
 && cp -r LICENSE package.json dist docs examples /opt/meerkat \
 && cp -r node_modules/@napi-rs /opt/meerkat/node_modules \
 && find node_modules -type f \( -name package.json -o -iname 'licen[cs]e*' \) -exec cp --parents -t /opt/meerkat {} +

FROM $BASE_IMAGE AS engine
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      freeciv-server redis-server tini fonts-dejavu-core fonts-noto-core fonts-wqy-microhei \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node /data \
 && printf '#!/bin/sh\nexec node --enable-source-maps /opt/meerkat/dist/meerkat.js "$@"\n' >/usr/local/bin/meerkat \
 && chmod 755 /usr/local/bin/meerkat
ENV MEERKAT_DATA=/data PATH=$PATH:/usr/games
WORKDIR /data
# As process 1, Node would ignore SIGTERM and leave orphans unreaped.
ENTRYPOINT ["tini", "--", "meerkat"]
CMD ["--help"]

FROM engine AS slim
COPY --from=build /opt/meerkat /opt/meerkat
# By number, so that Kubernetes can check runAsNonRoot.
USER 1000:1000

FROM engine AS renderer
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ffmpeg \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/meerkat /opt/meerkat
USER 1000:1000
