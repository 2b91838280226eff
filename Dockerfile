# Debian, not Alpine: Temporal's native module needs glibc.
FROM node:26.15.1-bookworm-slim AS base

FROM base AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm run build
# Everything but the root package's own dependencies is now bundled into dist/.
RUN npm ci --ignore-scripts --omit=dev --workspaces=false

FROM base
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bash ca-certificates git tini util-linux \
  && rm -rf /var/lib/apt/lists/*
# Owned by root, so that no agent can change the program that governs it.
COPY --from=build /source/node_modules /opt/qualm/node_modules
COPY --from=build /source/package.json /opt/qualm/
COPY --from=build /source/dist /opt/qualm/dist
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN chmod +x /opt/qualm/dist/qualm.js \
  && ln -s /opt/qualm/dist/qualm.js /usr/local/bin/qualm \
  && install -d -o node -g node -m 0700 /var/lib/qualm \
  && install -d -o node -g node /workspace
ENV QUALM_HOME=/var/lib/qualm
USER node
WORKDIR /workspace
# tini reaps what shell steps leave behind.
ENTRYPOINT ["tini", "--", "qualm"]
CMD ["worker"]
